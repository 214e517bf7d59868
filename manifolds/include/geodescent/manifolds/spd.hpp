#pragma once

#include <cmath>
#include <geodescent/detail/batch/delegated_batches.hpp>
#include <geodescent/geometry.hpp>
#include <geodescent/manifolds/detail/factor_curve.hpp>
#include <geodescent/manifolds/detail/matrix_functions.hpp>
#include <geodescent/manifolds/detail/spd_in_place.hpp>
#include <geodescent/manifolds/detail/spd_kernels.hpp>
#include <geodescent/manifolds/detail/svd.hpp>
#include <geodescent/manifolds/detail/triangle.hpp>
#include <geodescent/unique_means.hpp>
#include <numbers>
#include <optional>

namespace geodescent {

/// The symmetric positive definite n by n matrices, with the affine-invariant metric
/// tr(X⁻¹ U X⁻¹ V). A tangent is a symmetric matrix.
///
/// Below, X = L Lᵀ and Y = M Mᵀ. The map V -> L⁻¹ V L⁻ᵀ is an isometry that takes X to I.
template <detail::RealOrComplex Scalar>
struct BasicSpd {
  using Point = MatrixOf<Scalar>;
  using Tangent = MatrixOf<Scalar>;
  static constexpr bool same_shapes = true;
  using HasMeanHessians = void;  ///< Tells Barycenter that Newton's method pays here.

  Index n = 2;  ///< The number of rows and of columns.
  /// The factors of the latest points, so that a solver's many operations there find them once.
  std::shared_ptr<const detail::RecentPoints<Scalar>> recent =
      std::make_shared<const detail::RecentPoints<Scalar>>();

  void validate() const { require(n >= 1, "the size must be at least 1, not {}", n); }

  Index dimension() const { return detail::Complex<Scalar> ? n * n : n * (n + 1) / 2; }
  Shapes point_shapes() const { return {{n, n}}; }
  CurvatureBounds curvature_bounds() const { return {-0.5, 0}; }
  GEODESCENT_MANIFOLDS_ABI void extend(Extensions& offered) const {
    offered.add(UniqueMeans{});
    if constexpr (detail::links_manifolds<Scalar>) kernels().extend(offered);
  }

  /// A longer step can raise the condition number beyond what doubles resolve.
  double longest_step() const { return 20; }

  /// ε times the condition number that is left once the diagonal is scaled to 1.
  double rounding_floor(const Point& x) const {
    const auto at = factored(x);
    return detail::epsilon * x.diagonal().real().dot(at->w.colwise().squaredNorm());
  }

  double defect(const Point& x) const {
    const bool definite = x.rows() == n && x.cols() == n && is_definite(x);
    return definite ? asymmetry(x) : detail::infinity;
  }

  Point admit(const Point& x) const {
    detail::require_shape(x, n, n);
    require(!(asymmetry(x) > 10 * detail::fourth_decimal),
            "it is not {}: its skew part is {:.3g} of it", Real<Scalar> ? "symmetric" : "Hermitian",
            asymmetry(x));
    Point symmetric = detail::symmetric_part(x);
    if (is_definite(symmetric)) return symmetric;
    const Eigen::VectorXd values = detail::spectrum(symmetric).values;
    const double least = values(n - 1);
    throw std::invalid_argument(fmt::format(
        "it is not positive definite: its eigenvalues go from {:.3g} to {:.3g}{}", least, values(0),
        least > -1e-12 * values.norm() ? ", which is singular to rounding" : ""));
  }

  Point random_point(Random& random) const {
    const Tangent v = detail::symmetric_part(detail::normal_matrix<Scalar>(random, n, n));
    return detail::symmetric_part(detail::matrix_exp<Scalar>(0.7 / std::sqrt(n) * v));
  }

  template <detail::Number T>
  detail::RealOf<T> inner(const MatrixOf<T>& x, const MatrixOf<T>& u, const MatrixOf<T>& v) const {
    using namespace detail;
    if constexpr (std::same_as<T, Scalar>) {
      return in_place().inner(x, u, v);
    } else {
      const MatrixOf<T> w = factored(x)->w;
      return frobenius(congruence(w, u), congruence(w, v));
    }
  }

  template <detail::Number T>
  MatrixOf<T> project(const MatrixOf<T>&, const MatrixOf<T>& v) const {
    return detail::symmetric_part(v);
  }

  /// L B² Lᵀ, where B = I + S / 2 + S² / 8 and S = L⁻¹ V L⁻ᵀ. That is positive definite for every
  /// V, and follows the geodesic to second order. One step can shrink an eigenvalue fourfold. The
  /// usual I + S + S² / 2 turns back at a half, and a descent along it needs twice the iterations.
  /// If X is ill conditioned, it is a FactorCurve instead.
  template <detail::Number T>
  MatrixOf<T> retract(const MatrixOf<T>& x, const MatrixOf<T>& v) const {
    const auto at = factored(x);
    if constexpr (std::same_as<T, Scalar>) {
      if (at->is_ill_conditioned) return Curve(x, at->w, v).point(1);
    }
    const auto powers = at->powers(detail::congruence(at->w, v));
    MatrixOf<T> sum = v;
    for (int k = 0; k < 3; ++k)
      sum += detail::RealOf<T>(detail::spd_retraction_weights[k]) * powers[k];
    return detail::symmetric_part<T>(x + sum);
  }

  Tangent retraction_velocity(const Point& x, const Tangent& v, double t, const Point&) const {
    const auto at = factored(x);
    if (at->is_ill_conditioned) return Curve(x, at->w, v).velocity(t);
    if (t == 0) return v;
    const auto powers = at->powers(t * detail::congruence(at->w, v));
    Tangent sum = v;
    for (int k = 0; k < 3; ++k) sum += (k + 2) * detail::spd_retraction_weights[k] / t * powers[k];
    return sum;
  }

  /// M L⁻¹ V L⁻ᵀ Mᵀ: an isometry, though not the parallel one.
  template <detail::Number T>
  MatrixOf<T> transport(const MatrixOf<T>& x, const MatrixOf<T>& y, const MatrixOf<T>& v) const {
    using namespace detail;
    return symmetric_part(congruence(times(factored(y)->l, factored(x)->w), v));
  }

  /// L⁻¹ V L⁻ᵀ, which `transport` leaves as it is.
  Tangent whiten(const Point& x, Tangent v) const {
    in_place().whiten(x, v, detail::dense::room_in(v));
    return v;
  }
  Tangent unwhiten(const Point& x, Tangent numbers) const {
    in_place().unwhiten(x, numbers, detail::dense::room_in(numbers));
    return numbers;
  }

  /// The upper triangle of L⁻¹ V L⁻ᵀ, row after row, with √2 times each entry off the diagonal.
  Eigen::VectorXd coordinates(const Point& x, const Tangent& v) const {
    return detail::triangle_of(whiten(x, v), 1);
  }
  Tangent tangent(const Point& x, const Eigen::VectorXd& c) const {
    return unwhiten(x, detail::from_triangle<Scalar>(c, n, 1));
  }

  /// L exp(L⁻¹ V L⁻ᵀ) Lᵀ, formed as a square so that it stays positive.
  template <detail::Number T>
  MatrixOf<T> exp(const MatrixOf<T>& x, const MatrixOf<T>& v) const {
    using namespace detail;
    const auto at = factored(x);
    const MatrixOf<T> root = times(at->l, matrix_exp<T>(T(0.5) * congruence(at->w, v)));
    return symmetric_part(times_transpose(root, root));
  }

  /// L log(L⁻¹ Y L⁻ᵀ) Lᵀ = L U (2 log Σ) Uᵀ Lᵀ, where L⁻¹ M = U Σ Vᵀ. Working with the factors
  /// takes the square root of the condition number.
  GEODESCENT_MANIFOLDS_ABI Tangent log(const Point& x, const Point& y) const {
    using namespace detail;
    if constexpr (links_manifolds<Scalar>) {
      Tangent v(n, n);
      if (kernels().logs(as_row(x), as_row(y), dense::room_in(v))) return v;
    }
    const Point l = cholesky(x);
    SvdOf<Scalar> ratio = svd(times(lower_inverse(l), cholesky(y)));
    for (double& s : ratio.s) s = 2 * std::log(s);
    const Point axes = times(l, ratio.u);
    return symmetric_part(times_transpose(scale_columns(axes, ratio.s), axes));
  }

  /// The sum of (2 log σ)². The matrix (L⁻¹M - LᵀM⁻ᵀ) / 2 has the singular values |sinh log σ|.
  template <detail::Number T>
  GEODESCENT_MANIFOLDS_ABI detail::RealOf<T> squared_distance(const MatrixOf<T>& x,
                                                              const MatrixOf<T>& y) const {
    using namespace detail;
    if constexpr (links_manifolds<T> && std::same_as<T, Scalar>) {
      double d = 0;
      if (kernels().distances(as_row(x), as_row(y), std::span(&d, 1))) return d * d;
    }
    const MatrixOf<T> ratio = times(lower_inverse(cholesky(x)), cholesky(y));
    if constexpr (std::same_as<T, Scalar>) {
      Eigen::VectorXd logs = svd(ratio).s;
      for (double& s : logs) s = 2 * std::log(s);
      return logs.squaredNorm();
    } else {
      const MatrixOf<T> sinh = T(0.5) * (ratio - lower_inverse(ratio).transpose());
      return -4.0 * sum_of_squared_angles<T>(-transpose_times(sinh, sinh));
    }
  }

  /// E V Eᵀ, with E = (Y X⁻¹)^½ = L U Σ Uᵀ L⁻¹.
  Tangent parallel_transport(const Point& x, const Point& y, const Tangent& v) const {
    using namespace detail;
    const Point l = cholesky(x);
    const Point w = lower_inverse(l);
    const SvdOf<Scalar> ratio = svd(times(w, cholesky(y)));
    const Point root = times_transpose(scale_columns(ratio.u, ratio.s), ratio.u);
    return symmetric_part(congruence(times(l, root), congruence(w, v)));
  }

  /// X sym(G) X
  template <detail::Number T>
  MatrixOf<T> riemannian_gradient(const MatrixOf<T>& x, const MatrixOf<T>& g) const {
    return detail::symmetric_part(detail::congruence(x, g));
  }

  /// X sym(H) X + sym(V sym(G) X)
  template <detail::Number T>
  MatrixOf<T> riemannian_hessian(const MatrixOf<T>& x, const MatrixOf<T>& g, const MatrixOf<T>& h,
                                 const MatrixOf<T>& v) const {
    using namespace detail;
    return symmetric_part(times<T>(times(x, h) + times(v, symmetric_part(g)), x));
  }

 private:
  friend struct detail::BatchAccess;
  friend struct detail::InPlaceAccess;
  using Curve = detail::FactorCurve<Scalar>;

  using BatchOwner = BasicSpd;
  detail::SpdKernels kernels() const {
    return {n, detail::Complex<Scalar>, detail::SpdMetric::affine_invariant};
  }

  template <detail::Number T>
  auto factored(const MatrixOf<T>& x) const {
    if constexpr (std::same_as<T, Scalar>) {
      return in_place().factored(x);
    } else {
      return std::optional<detail::FactoredPoint<T>>(x);
    }
  }

  using InPlaceOwner = BasicSpd;
  detail::SpdInPlace<Scalar> in_place(detail::dense::Order = {}) const {
    return {{n, n, detail::dense::Order::by_columns}, *recent};
  }

  static Rows as_row(const Point& x) {
    const detail::dense::Numbers numbers(x);
    return {numbers.data(), 1, std::ssize(numbers)};
  }

  /// The share of the skew part, once the diagonal is scaled to 1, so that no huge entry hides it.
  static double asymmetry(const Point& x) {
    using detail::frobenius;
    Eigen::VectorXd unit(x.rows());
    for (Index i = 0; i < x.rows(); ++i) unit(i) = 1 / std::sqrt(std::abs(x(i, i)));
    Point balanced(x.rows(), x.cols());
    for (Index j = 0; j < x.cols(); ++j) {
      for (Index i = 0; i < x.rows(); ++i) balanced(i, j) = unit(i) * x(i, j) * unit(j);
    }
    const Point skew = detail::skew_part(balanced);
    return std::sqrt(frobenius(skew, skew) / frobenius(balanced, balanced));
  }

  /// Rounding can leave a singular matrix with a tiny positive pivot. Its rounding floor is then
  /// about 1 / n or more, and it is NaN if a pivot is negative.
  bool is_definite(const Point& x) const {
    return 16 * static_cast<double>(n) * rounding_floor(x) < 1;
  }
};

/// The real symmetric positive definite matrices.
using Spd = BasicSpd<double>;

/// The Hermitian positive definite matrices: the same, with every transpose conjugated.
using Hpd = BasicSpd<std::complex<double>>;

}  // namespace geodescent
