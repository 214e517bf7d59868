#pragma once

#include <geodescent/manifolds/detail/gram_factors.hpp>
#include <geodescent/manifolds/spd.hpp>
#include <geodescent/unique_means.hpp>

namespace geodescent {

/// The symmetric positive definite n by n matrices, as the covariances of centered normal
/// distributions under the Wasserstein distance (Bhatia, Jain and Lim, 2019). A tangent is a
/// symmetric matrix S, which stands for the velocity S X + X S. The metric is tr(S X T).
template <std::same_as<double> Scalar>
struct BasicSpdBuresWasserstein {
  using Point = MatrixOf<Scalar>;
  using Tangent = MatrixOf<Scalar>;
  static constexpr bool same_shapes = true;

  Index n = 2;  ///< The number of rows and of columns.
  /// The spectrum of the latest point, which each product with the Hessian there needs.
  std::shared_ptr<const detail::RecentResults<detail::Spectrum<Scalar>, 1>> recent =
      std::make_shared<const detail::RecentResults<detail::Spectrum<Scalar>, 1>>();

  void validate() const { Spd{n}.validate(); }

  Index dimension() const { return Spd{n}.dimension(); }
  Shapes point_shapes() const { return {{n, n}}; }
  CurvatureBounds curvature_bounds() const { return {.lower = 0}; }
  double defect(const Point& x) const { return Spd{n}.defect(x); }
  Point admit(const Point& x) const { return Spd{n}.admit(x); }
  Point random_point(Random& random) const { return Spd{n}.random_point(random); }

  /// Rounding a diagonal entry by ε xᵢᵢ moves X by up to about ε xᵢᵢ √(X⁻¹)ᵢᵢ.
  double rounding_floor(const Point& x) const {
    return detail::epsilon *
           std::sqrt(x.diagonal().cwiseAbs2().dot(detail::spd_inverse(x).diagonal()));
  }

  /// The curvature is positive, and yet there is only one mean (Agueh and Carlier, 2011).
  GEODESCENT_MANIFOLDS_ABI void extend(Extensions& offered) const {
    offered.add(UniqueMeans{});
    if constexpr (detail::links_manifolds<Scalar>) kernels().extend(offered);
  }

  double inner(const Point& x, const Tangent& u, const Tangent& v) const {
    return detail::frobenius(u, detail::times(x, v));
  }
  Tangent project(const Point&, const Tangent& v) const { return detail::symmetric_part(v); }

  Eigen::VectorXd coordinates(const Point& x, const Tangent& v) const {
    return detail::triangle_of(times_root_of_metric(x, v, false), 1);
  }
  Tangent tangent(const Point& x, const Eigen::VectorXd& c) const {
    return times_root_of_metric(x, detail::from_triangle<Scalar>(c, n, 1), true);
  }

  /// (I + S) X (I + S), formed as a square so that it stays positive. The geodesic is reflected
  /// where I + S is singular.
  Point exp(const Point& x, const Tangent& v) const {
    using namespace detail;
    const Point l = cholesky(x);
    const Point moved = l + times(v, l);
    return symmetric_part(times_transpose(moved, moved));
  }

  /// S (I + t S)⁻¹, since S itself belongs to X.
  Tangent retraction_velocity(const Point&, const Tangent& v, double t, const Point&) const {
    using namespace detail;
    const Point w = lower_inverse(cholesky<Scalar>(Point::Identity(n, n) + t * v));
    if (all_finite(w)) return symmetric_part(transpose_times(w, times(w, v)));
    const auto eigen = spectrum(v);  // The geodesic has been reflected.
    return eigen.with_values(eigen.values.array() / (1 + t * eigen.values.array()));
  }

  /// With X = L Lᵀ, the matrix I + S takes L to the nearest factor of Y.
  Tangent log(const Point& x, const Point& y) const {
    using namespace detail;
    const Point l = cholesky(x);
    return symmetric_part(times<double>(turned_toward(l, cholesky(y)) - l, lower_inverse(l)));
  }

  /// The distance between those factors, which does not cancel as the formula with traces does.
  double distance(const Point& x, const Point& y) const {
    const Point l = detail::cholesky(x);
    return (detail::turned_toward(l, detail::cholesky(y)) - l).norm();
  }

  Point ambient_tangent(const Point& x, const Tangent& v) const {
    return 2 * detail::symmetric_part(detail::times(x, v));
  }

  Tangent riemannian_gradient(const Point& x, const Point& g) const { return 2 * project(x, g); }

  /// 2 sym(H) + K, where K X + X K = 4 sym(sym(G) S X).
  Tangent riemannian_hessian(const Point& x, const Point& g, const Point& h,
                             const Tangent& v) const {
    using namespace detail;
    const Point bend = symmetric_part(times(project(x, g), times(v, x)));
    return project(x, 2 * h + 4 * lyapunov(*spectrum_at(x), bend));
  }

 private:
  friend struct detail::BatchAccess;

  std::shared_ptr<const detail::Spectrum<Scalar>> spectrum_at(const Point& x) const {
    return recent->of(x, [&] { return detail::definite_spectrum(x); });
  }

  /// In the eigenbasis of X, the metric weighs each entry by the mean of two eigenvalues.
  Tangent times_root_of_metric(const Point& x, const Tangent& v, bool is_inverted) const {
    const auto kept = spectrum_at(x);
    const detail::Spectrum<Scalar>& eigen = *kept;
    Tangent own = eigen.to_basis(v);
    for (Index j = 0; j < own.cols(); ++j) {
      for (Index i = 0; i < own.rows(); ++i) {
        const double root = std::sqrt((eigen.values(i) + eigen.values(j)) / 2);
        own(i, j) *= is_inverted ? 1 / root : root;
      }
    }
    return detail::symmetric_part(eigen.from_basis(own));
  }

  using BatchOwner = BasicSpdBuresWasserstein;
  detail::SpdKernels kernels() const { return {n, false, detail::SpdMetric::wasserstein}; }
};

/// Covariances, under the Wasserstein distance.
using SpdBuresWasserstein = BasicSpdBuresWasserstein<double>;

}  // namespace geodescent
