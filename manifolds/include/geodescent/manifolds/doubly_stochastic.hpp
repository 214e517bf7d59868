#pragma once

#include <cmath>
#include <functional>
#include <geodescent/geometry.hpp>
#include <geodescent/manifolds/detail/matrix_functions.hpp>

namespace geodescent {

/// The n by n matrices of positive numbers whose rows and columns each sum to 1, with Fisher's
/// metric Σ u v / x (Douik and Hassibi, 2019). A tangent's rows and columns sum to 0. Products and
/// quotients below are taken entry by entry.
template <std::same_as<double> T>
struct BasicDoublyStochastic {
  using Point = MatrixOf<T>;
  using Tangent = MatrixOf<T>;
  static constexpr bool same_shapes = true;

  Index n = 3;  ///< The number of rows and of columns.

  void validate() const { require(n >= 2, "the size must be at least 2, not {}", n); }

  Index dimension() const { return (n - 1) * (n - 1); }
  Shapes point_shapes() const { return {{n, n}}; }
  double longest_step() const { return std::sqrt(n); }
  double rounding_floor(const Point&) const { return detail::epsilon * std::sqrt(n); }
  Point random_point(Random& random) const {
    return balanced(entrywise([](T z) { return std::exp(z / 2); }, Point(random.normal(n, n))));
  }

  double defect(const Point& x) const {
    if (x.rows() != n || x.cols() != n || !(x.minCoeff() > 0)) return detail::infinity;
    return imbalance(x);
  }

  Point admit(const Point& x) const {
    detail::require_shape(x, n, n);
    require(x.minCoeff() >= 0, "it has the negative entry {:.6g}", x.minCoeff());
    const double allowance =
        detail::fourth_decimal * std::clamp(0.5 * static_cast<double>(n), 10.0, 500.0);
    require(imbalance(x) <= allowance, "the sum of a row or a column differs from 1 by {:.3g}",
            imbalance(x));
    return balanced(x);
  }

  double inner(const Point& x, const Tangent& u, const Tangent& v) const {
    return detail::frobenius(u, entrywise(std::divides(), v, x));
  }

  Tangent project(const Point& x, const Tangent& v) const {
    return entrywise([](T vi, T xi, T shift) { return vi - xi * shift; }, v, x,
                     shifts(x, row_sums(v), column_sums(v)));
  }

  Tangent whiten(const Point& x, const Tangent& v) const {
    return entrywise([](T vi, T xi) { return vi / std::sqrt(xi); }, v, x);
  }
  Tangent unwhiten(const Point& x, const Tangent& numbers) const {
    return project(x, entrywise([](T ci, T xi) { return ci * std::sqrt(xi); }, numbers, x));
  }

  /// X (1 + t + t²/2) with t = V / X, which is positive and cannot overflow, balanced anew.
  Point retract(const Point& x, const Tangent& v) const {
    return balanced(entrywise([](T xi, T vi) { return xi + vi + vi * vi / (2 * xi); }, x, v));
  }

  Tangent retraction_velocity(const Point& x, const Tangent& v, double t, const Point& y) const {
    const auto velocity = [t](T yi, T xi, T vi) {
      const T rate = vi / xi;
      return yi * rate * (1 + t * rate) / (1 + t * rate * (1 + t * rate / 2));
    };
    return project(y, entrywise(velocity, y, x, v));
  }

  /// The tangent part of V √(Y / X), which has the length at Y that V has at X.
  Tangent transport(const Point& x, const Point& y, const Tangent& v) const {
    return project(y, entrywise([](T vi, T xi, T yi) { return vi * std::sqrt(yi / xi); }, v, x, y));
  }

  Tangent riemannian_gradient(const Point& x, const Point& g) const {
    return project(x, entrywise(std::multiplies(), x, g));
  }

  /// The tangent part of H X + grad V / (2 X).
  Tangent riemannian_hessian(const Point& x, const Point& g, const Point& h,
                             const Tangent& v) const {
    const auto entry = [](T hi, T xi, T grad, T vi) { return hi * xi + grad * vi / (2 * xi); };
    return project(x, entrywise(entry, h, x, riemannian_gradient(x, g), v));
  }

 private:
  /// The matrix of f at each entry of these matrices.
  template <class F, std::same_as<Point>... Others>
  static Point entrywise(const F& f, Point first, const Others&... others) {
    (detail::check_shapes(first, others), ...);
    for (Index k = 0; k < first.size(); ++k) first(k) = f(first(k), others(k)...);
    return first;
  }

  /// Both give a column.
  static Point row_sums(const Point& a) { return detail::times<T>(a, Point::Ones(a.cols(), 1)); }
  static Point column_sums(const Point& a) {
    return detail::transpose_times<T>(a, Point::Ones(a.rows(), 1));
  }

  static double imbalance(const Point& x) {
    const auto miss = [](T sum) { return std::abs(sum - 1); };
    return std::max(entrywise(miss, row_sums(x)).maxCoeff(),
                    entrywise(miss, column_sums(x)).maxCoeff());
  }

  /// The matrix S of αᵢ + βⱼ for which X S has these sums of rows and of columns. X's rows sum to
  /// 1, so α = rows - X β. That leaves a graph's Laplacian for β, which a small ridge makes
  /// definite.
  Point shifts(const Point& x, const Point& rows, const Point& columns) const {
    using namespace detail;
    const double level = 1.0 / static_cast<double>(n);  // It fixes the sum of β, which is free.
    Point links = transpose_times(x, x);
    for (Index i = 0; i < links.rows(); ++i) links(i, i) = 0;
    const Point degrees = row_sums(links);
    for (Index i = 0; i < links.rows(); ++i) links(i, i) = -degrees(i) - 16 * epsilon;
    const Point w = lower_inverse(cholesky(entrywise([=](T link) { return level - link; }, links)));
    const Point beta = transpose_times(w, times<T>(w, columns - transpose_times(x, rows)));
    const Point alpha = minus_times(rows, x, beta);
    Point s(x.rows(), x.cols());
    for (Index j = 0; j < x.cols(); ++j) {
      for (Index i = 0; i < x.rows(); ++i) s(i, j) = alpha(i) + beta(j);
    }
    return s;
  }

  /// Scales the rows and the columns to the sum 1, by Newton's method. Sinkhorn's iteration alone
  /// would crawl near a permutation.
  Point balanced(Point x) const {
    constexpr double least_entry = 1e-100;  // The metric divides by the entries.
    for (int step = 0; step < 100; ++step) {
      x = entrywise([=](T xi) { return std::max(xi, least_entry); }, std::move(x));
      const Point columns = column_sums(x);
      for (Index j = 0; j < x.cols(); ++j) {
        for (Index i = 0; i < x.rows(); ++i) x(i, j) /= columns(j);
      }
      const Point rows = row_sums(x);
      for (Index j = 0; j < x.cols(); ++j) {
        for (Index i = 0; i < x.rows(); ++i) x(i, j) /= rows(i);
      }
      if (!(imbalance(x) > 4 * detail::epsilon * std::sqrt(n))) break;
      const Point s =
          shifts(x, Point::Zero(n, 1), entrywise([](T sum) { return 1 - sum; }, column_sums(x)));
      const double damping = std::max({1.0, s.maxCoeff(), -s.minCoeff()});
      x = entrywise([=](T xi, T si) { return xi * std::exp(si / damping); }, std::move(x), s);
    }
    return x;
  }
};

/// The positive matrices whose rows and columns each sum to 1.
using DoublyStochastic = BasicDoublyStochastic<double>;

}  // namespace geodescent
