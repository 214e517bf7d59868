#pragma once

#include <cmath>
#include <geodescent/manifolds/detail/fixed_size.hpp>
#include <geodescent/manifolds/detail/quaternion.hpp>
#include <geodescent/manifolds/detail/series.hpp>
#include <geodescent/manifolds/detail/small_matrices.hpp>

namespace geodescent::detail {

/// The geometry of Rotations in the plane or in space, by closed forms, on matrices of a fixed size
/// that need no heap.
template <int N>
  requires(N == 2 || N == 3)
struct SmallRotations : LeftInvariant {
  using Point = Eigen::Matrix<double, N, N, Eigen::RowMajor>;
  using Tangent = Point;

  static Index dimension() { return N * (N - 1) / 2; }
  static double rounding_floor(const Point&) { return epsilon * std::sqrt(N); }

  static double inner(const Point&, const Tangent& u, const Tangent& v) { return small::dot(u, v); }
  static Tangent project(const Point&, const Tangent& v) { return skew(v); }

  static double defect(const Point& x) {
    const Point off = excess(x);
    const double error = std::sqrt(small::dot(off, off));
    return error < 1 && small::determinant<N>(x) < 0 ? infinity : error;
  }

  /// Rodrigues's formula, I + sin θ Ω / θ + (1 - cos θ) Ω² / θ², in half angles. A step of Newton
  /// and Schulz's iteration keeps rounding errors from adding up.
  static Point exp(const Point& x, const Tangent& tangent) {
    const Tangent v = skew(tangent);
    const double half_squared = small::dot(v, v) / 8;
    const double sinc = sinc_of_square(half_squared);
    const Point turn =
        combined(sinc * cos_of_square(half_squared), v, sinc * sinc / 2, times(v, v));
    const Point y = combined(1, x, 1, times(x, turn));
    return combined(1, y, -0.5, times(y, excess(y)));
  }

  /// In space it goes by the quaternion, which stays accurate near a half turn.
  static Tangent log(const Point& x, const Point& y) {
    const Point r = transpose_times(x, y);
    if constexpr (N == 2) {
      return hat({std::atan2(r(1, 0) - r(0, 1), r(0, 0) + r(1, 1))});
    } else {
      const auto [w, i, j, k] = quaternion_of({r.data(), 9});
      const double sine = std::sqrt(i * i + j * j + k * k);
      const double stretch = sine < 1e-150 ? 2 : 2 * std::atan2(sine, w) / sine;
      return hat({stretch * i, stretch * j, stretch * k});
    }
  }

  static double squared_distance(const Point& x, const Point& y) {
    const Tangent v = log(x, y);
    return small::dot(v, v);
  }
  static Tangent transport(const Point&, const Point&, const Tangent& v) { return v; }

  static Tangent parallel_transport(const Point& x, const Point& y, const Tangent& v) {
    const auto identity = small::tabulated<Point>([](int i, int j) { return i == j ? 1.0 : 0.0; });
    const Point half_way = exp(identity, combined(0.5, log(x, y), 0, identity));
    return skew(transpose_times(half_way, times(v, half_way)));
  }

  static Point ambient_tangent(const Point& x, const Tangent& v) { return times(x, v); }
  static Tangent riemannian_gradient(const Point& x, const Point& g) {
    return skew(transpose_times(x, g));
  }
  static Tangent riemannian_hessian(const Point& x, const Point& g, const Point& h,
                                    const Tangent& v) {
    const Point turn = transpose_times(x, g);
    const auto twice =
        small::tabulated<Point>([&](int i, int j) { return turn(i, j) + turn(j, i); });
    return skew(combined(1, transpose_times(x, h), -0.5, times(v, twice)));
  }

  /// The skew matrix of an angular velocity ω. In space, it maps p to ω × p.
  static Tangent hat(const std::array<double, N*(N - 1) / 2>& w) {
    return small::tabulated<Tangent>([&](int i, int j) {
      if (i == j) return 0.0;
      const double part = w[N == 2 ? 0 : 3 - i - j];
      return i == (j + 1) % 3 ? part : -part;
    });
  }

 private:
  static Point times(const Point& a, const Point& b) { return small::product<Point>(a, b); }
  static Point transpose_times(const Point& a, const Point& b) {
    return small::product<Point>(small::transposed(a), b);
  }
  /// s A + t B
  static Point combined(double s, const Point& a, double t, const Point& b) {
    return small::tabulated<Point>([&](int i, int j) { return s * a(i, j) + t * b(i, j); });
  }
  /// XᵀX - I
  static Point excess(const Point& x) {
    Point gram = transpose_times(x, x);
    for (int i = 0; i < N; ++i) gram(i, i) -= 1;
    return gram;
  }
  static Tangent skew(const Point& a) {
    return small::tabulated<Tangent>([&](int i, int j) { return 0.5 * (a(i, j) - a(j, i)); });
  }
};

}  // namespace geodescent::detail
