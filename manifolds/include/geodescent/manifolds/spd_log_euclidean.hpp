#pragma once

#include <algorithm>
#include <array>
#include <geodescent/manifolds/detail/series.hpp>
#include <geodescent/manifolds/spd.hpp>
#include <geodescent/space_form.hpp>
#include <numbers>
#include <vector>

namespace geodescent {

/// The symmetric positive definite n by n matrices, with the metric that makes the matrix logarithm
/// an isometry onto flat space (Arsigny, Fillard, Pennec and Ayache, 2007). A tangent is the
/// velocity S of log X, which is a symmetric matrix; `ambient_tangent` gives that of X.
template <std::same_as<double> Scalar>
struct BasicSpdLogEuclidean {
  using Point = MatrixOf<Scalar>;
  using Tangent = MatrixOf<Scalar>;
  static constexpr bool same_shapes = true;
  static constexpr bool common_space = true;

  Index n = 2;  ///< The number of rows and of columns.
  /// The spectra of the latest points, so that a solver's many operations there find them once.
  std::shared_ptr<const detail::RecentResults<detail::Spectrum<Scalar>, 2>> recent =
      std::make_shared<const detail::RecentResults<detail::Spectrum<Scalar>, 2>>();

  void validate() const { Spd{n}.validate(); }

  Index dimension() const { return Spd{n}.dimension(); }
  Shapes point_shapes() const { return {{n, n}}; }
  CurvatureBounds curvature_bounds() const { return {0, 0}; }
  double longest_step() const { return Spd{n}.longest_step(); }
  double defect(const Point& x) const { return Spd{n}.defect(x); }
  Point admit(const Point& x) const { return Spd{n}.admit(x); }
  Point random_point(Random& random) const { return Spd{n}.random_point(random); }

  /// ε times the condition number, and the rounding of the logarithms themselves.
  double rounding_floor(const Point& x) const {
    const VectorOf<Scalar> logs = logarithm(x).values;
    return detail::epsilon * (std::exp(logs(0) - logs(n - 1)) + logs.norm());
  }

  /// An image is the lower triangle of log X, with each entry off the diagonal times √2.
  GEODESCENT_MANIFOLDS_ABI SpaceForm space_form() const {
    const auto to_image = [size = n](SpaceForm::In x, SpaceForm::Out image) {
      write_triangle(size, whole(fresh_logarithm(Point::Map(x.data(), size, size))).data(),
                     image.data());
    };
    const auto to_tangent = [size = n](SpaceForm::In, SpaceForm::In u, SpaceForm::Out v) {
      for (Index i = 0, next = 0; i < size; ++i) {
        for (Index j = 0; j <= i; ++j)
          v[i * size + j] = v[j * size + i] = u[next++] / (i == j ? 1 : std::numbers::sqrt2);
      }
    };
    SpaceForm form{0, dimension(), to_image, to_tangent, dimension() - n * n};
    if constexpr (detail::links_manifolds<Scalar>) {
      form.to_images = [own = kernels()](const Rows& rows, SpaceForm::Out images) {
        const Point identity = Point::Identity(own.n, own.n);
        std::vector<double> logs(rows.size * identity.size());
        if (!own.logs({identity.data(), 1, identity.size()}, rows, logs)) return false;
        for (Index i = 0; i < rows.size; ++i)
          write_triangle(own.n, &logs[i * identity.size()], &images[i * own.n * (own.n + 1) / 2]);
        return true;
      };
    }
    return form;
  }

  GEODESCENT_MANIFOLDS_ABI void extend([[maybe_unused]] Extensions& offered) const {
    if constexpr (detail::links_manifolds<Scalar>) kernels().extend(offered);
  }

  double inner(const Point&, const Tangent& u, const Tangent& v) const {
    return detail::frobenius(u, v);
  }
  Tangent project(const Point&, const Tangent& v) const { return detail::symmetric_part(v); }
  Eigen::VectorXd coordinates(const Point&, const Tangent& v) const {
    return detail::triangle_of(v, 1);
  }
  Tangent tangent(const Point&, const Eigen::VectorXd& c) const {
    return detail::from_triangle<Scalar>(c, n, 1);
  }
  Tangent log(const Point& x, const Point& y) const { return flat(y) - flat(x); }
  Tangent parallel_transport(const Point&, const Point&, const Tangent& v) const { return v; }

  Point exp(const Point& x, const Tangent& v) const {
    const Spectrum sum = detail::spectrum(detail::symmetric_part<double>(flat(x) + v));
    return sum.with_values(sum.values.array().exp());
  }

  /// The derivative of the matrix exponential. In the eigenbasis it multiplies each entry by a
  /// divided difference of exp (Daleckii and Krein, 1965).
  Point ambient_tangent(const Point& x, const Tangent& v) const {
    const Spectrum at = logarithm(x);
    return project(x, at.from_basis(at.to_basis(v).cwiseProduct(differences(at.values))));
  }

  /// That derivative is its own adjoint.
  Tangent riemannian_gradient(const Point& x, const Point& g) const {
    return ambient_tangent(x, g);
  }

  /// The second derivative of the exponential has second divided differences.
  Tangent riemannian_hessian(const Point& x, const Point& g, const Point& h,
                             const Tangent& v) const {
    const Spectrum at = logarithm(x);
    const VectorOf<Scalar>& a = at.values;
    const Point first = differences(a);
    const Point own_g = at.to_basis(project(x, g));
    const Point own_v = at.to_basis(v);
    const auto second = [&](std::array<Index, 3> three) {
      std::ranges::sort(three);
      const auto [i, j, k] = three;
      constexpr double close = 1e-4;  // Below this the difference cancels, and the limit is better.
      if (a(i) - a(k) < close) return std::exp((a(i) + a(j) + a(k)) / 3) / 2;
      return (first(i, j) - first(j, k)) / (a(i) - a(k));
    };
    // Where aᵢ and aⱼ differ, the sum over k is a difference of two products of matrices.
    const Point left = detail::times<Scalar>(own_v.cwiseProduct(first), own_g);
    const Point right = detail::times<Scalar>(own_v, own_g.cwiseProduct(first));
    Point sum = at.to_basis(h).cwiseProduct(first);
    for (Index j = 0; j < n; ++j) {
      for (Index i = 0; i < n; ++i) {
        constexpr double apart = 1e-3;
        if (std::abs(a(i) - a(j)) > apart) {
          sum(i, j) += 2 * (left(i, j) - right(i, j)) / (a(i) - a(j));
          continue;
        }
        for (Index k = 0; k < n; ++k)
          sum(i, j) += 2 * second({i, j, k}) * own_v(i, k) * own_g(k, j);
      }
    }
    return project(x, at.from_basis(sum));
  }

 private:
  friend struct detail::BatchAccess;

  using BatchOwner = BasicSpdLogEuclidean;
  detail::SpdKernels kernels() const { return {n, false, detail::SpdMetric::log_euclidean}; }

  using Spectrum = detail::Spectrum<Scalar>;

  static void write_triangle(Index size, const double* matrix, double* out) {
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j <= i; ++j)
        *out++ = matrix[i * size + j] * (i == j ? 1 : std::numbers::sqrt2);
    }
  }

  Spectrum logarithm(const Point& x) const {
    return *recent->of(x, [&] { return fresh_logarithm(x); });
  }

  static Spectrum fresh_logarithm(const Point& x) {
    detail::SvdOf<Scalar> factor = detail::svd(detail::cholesky(x));
    for (double& s : factor.s) s = 2 * std::log(s);
    return {std::move(factor.u), std::move(factor.s)};
  }

  /// log X
  Tangent flat(const Point& x) const { return whole(logarithm(x)); }
  static Tangent whole(const Spectrum& found) { return found.with_values(found.values); }

  /// (exp aᵢ - exp aⱼ) / (aᵢ - aⱼ), in a form that does not cancel.
  static Point differences(const VectorOf<Scalar>& a) {
    Point found(a.size(), a.size());
    VectorOf<Scalar> powers(a.size());
    for (Index j = 0; j < a.size(); ++j) {
      powers(j) = std::exp(a(j));
      for (Index i = 0; i <= j; ++i) {
        const double gap = std::abs(a(i) - a(j));
        const double larger = std::max(powers(i), powers(j));
        found(i, j) = found(j, i) = gap == 0 ? larger : larger * (-std::expm1(-gap) / gap);
      }
    }
    return found;
  }
};

/// The symmetric positive definite matrices, flat in their logarithms.
using SpdLogEuclidean = BasicSpdLogEuclidean<double>;

}  // namespace geodescent
