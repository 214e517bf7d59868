#pragma once

// NOLINTBEGIN(misc-definitions-in-headers): one source file includes this, or else they are inline
namespace geodescent {

GEODESCENT_MANIFOLDS_INLINE CoordinateModels PoincareBall::models() const {
  return {{{"poincare"}}, fmt::format("curvature={}", curvature)};
}

GEODESCENT_MANIFOLDS_INLINE Eigen::VectorXd PoincareBall::random_point(Random& random) const {
  return lower(sheet().random_point(random));
}

GEODESCENT_MANIFOLDS_INLINE SpaceForm PoincareBall::space_form() const {
  const auto scale = [c = -curvature](SpaceForm::In x) {
    const double gap = detail::rim_gap(c, Eigen::Map<const Point>(x.data(), std::ssize(x)));
    return gap > 0 ? 2 / gap : outside;
  };
  const auto to_image = [scale, radius = 1 / std::sqrt(-curvature)](SpaceForm::In x,
                                                                    SpaceForm::Out image) {
    const double factor = scale(x);
    for (std::size_t i = 0; i < x.size(); ++i) image[i] = factor * x[i];
    image.back() = (factor - 1) * radius;
  };
  const auto to_tangent = [scale](SpaceForm::In x, SpaceForm::In at_image, SpaceForm::Out v) {
    const double factor = scale(x);
    for (std::size_t i = 0; i < x.size(); ++i) v[i] = at_image[i] / factor;
  };
  return {curvature, n + 1, to_image, to_tangent, 1};
}

GEODESCENT_MANIFOLDS_INLINE double PoincareBall::rounding_floor(const Point& x) const {
  return detail::epsilon * lambda(x) / (2 * std::sqrt(-curvature));
}

GEODESCENT_MANIFOLDS_INLINE double PoincareBall::defect(const Point& x) const {
  return x.size() == n && lambda(x) > 0 ? 0 : detail::infinity;
}

GEODESCENT_MANIFOLDS_INLINE Eigen::VectorXd PoincareBall::admit(const Point& x) const {
  detail::require_shape(x, n);
  require(lambda(x) > 0, "its length is {:.6g}, and the rim's is {:.6g}", x.norm(),
          1 / std::sqrt(-curvature));
  return x;
}

GEODESCENT_MANIFOLDS_INLINE PoincareBall::Tangent PoincareBall::whiten(const Point& x,
                                                                       const Tangent& v) const {
  return lambda(x) * v;
}

GEODESCENT_MANIFOLDS_INLINE PoincareBall::Tangent PoincareBall::unwhiten(
    const Point& x, const Tangent& numbers) const {
  return numbers / lambda(x);
}

}  // namespace geodescent
// NOLINTEND(misc-definitions-in-headers)
