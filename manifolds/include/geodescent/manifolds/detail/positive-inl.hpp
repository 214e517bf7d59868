#pragma once

// NOLINTBEGIN(misc-definitions-in-headers): one source file includes this, or else they are inline
namespace geodescent {

GEODESCENT_MANIFOLDS_INLINE SpaceForm Positive::space_form() const {
  const auto to_image = [](SpaceForm::In x, SpaceForm::Out image) {
    for (std::size_t i = 0; i < x.size(); ++i) image[i] = std::log(x[i]);
  };
  const auto to_tangent = [](SpaceForm::In x, SpaceForm::In u, SpaceForm::Out v) {
    for (std::size_t i = 0; i < x.size(); ++i) v[i] = x[i] * u[i];
  };
  return {0, n, to_image, to_tangent};
}

GEODESCENT_MANIFOLDS_INLINE Eigen::VectorXd Positive::random_point(Random& random) const {
  return exp<double>(Point::Ones(n), random.normal(n));
}

GEODESCENT_MANIFOLDS_INLINE Eigen::VectorXd Positive::whiten(const Point& x,
                                                             const Tangent& v) const {
  return v.cwiseQuotient(x);
}

GEODESCENT_MANIFOLDS_INLINE Eigen::VectorXd Positive::unwhiten(const Point& x,
                                                               const Tangent& numbers) const {
  return numbers.cwiseProduct(x);
}

GEODESCENT_MANIFOLDS_INLINE double Positive::defect(const Point& x) const {
  return x.size() == n && x.minCoeff() > 0 ? 0 : detail::infinity;
}

GEODESCENT_MANIFOLDS_INLINE Eigen::VectorXd Positive::admit(const Point& x) const {
  detail::require_shape(x, n);
  Index least = 0;
  const double lowest = x.minCoeff(&least);
  require(lowest > 0, "entry {} is {:.6g}, which is not positive", least + 1, lowest);
  return x;
}

}  // namespace geodescent
// NOLINTEND(misc-definitions-in-headers)
