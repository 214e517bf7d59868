#pragma once

#include <geodescent/manifolds/detail/homogeneous.hpp>
#include <geodescent/manifolds/rotations.hpp>

namespace geodescent {

/// SE(N): the poses of a rigid body in the plane or in space. A point is the matrix [R t], which
/// maps the body's coordinates p to R p + t. A tangent is the velocity of t, and then the angular
/// velocity ω in the body's frame, so that R moves as R hat(ω). No operation uses the heap.
///
/// The metric is the tangents' dot product: a shift by d with a turn by θ has the length √(d² +
/// θ²). So `exp` follows a straight line while it turns, and is not the group's screw motion.
template <int N>
  requires(N == 2 || N == 3)
struct SpecialEuclidean {
  static constexpr int turns = N * (N - 1) / 2;  ///< The size of ω.

  using Point = Eigen::Matrix<double, N, N + 1, Eigen::RowMajor>;
  using Tangent = Eigen::Matrix<double, N + turns, 1>;
  using Ambient = Point;
  static constexpr bool common_space = true;

  static Index dimension() { return N + turns; }
  static Shapes point_shapes() { return {{N, N + 1}}; }
  static Shapes tangent_shapes() { return {{N + turns}}; }
  static CoordinateModels models() {
    return {{{"special-euclidean"}, detail::homogeneous_model(2), detail::homogeneous_model(3)}};
  }
  static CurvatureBounds curvature_bounds() { return {0, N == 2 ? 0 : 0.25}; }
  static double rounding_floor(const Point& x) {
    return detail::epsilon * std::sqrt(detail::small::dot(x, x));
  }
  static double defect(const Point& x) { return Turning::defect(rotation(x)); }
  static Point admit(const Point& x) {
    return pose(Rotations{N}.admit(rotation(x)), [&](int i) { return x(i, N); });
  }

  static Point random_point(Random& random) {
    const Eigen::MatrixXd r = Rotations{N}.random_point(random);
    return pose(r, random.normal(N));
  }
  static Tangent random_tangent(const Point&, Random& random) { return random.normal(N + turns); }

  /// The motion b followed by a. If b is a pose as seen from a, this is that pose in the world.
  static Point compose(const Point& a, const Point& b) {
    auto x = detail::small::product<Point>(a, b);
    for (int i = 0; i < N; ++i) x(i, N) += a(i, N);
    return x;
  }
  /// The motion that undoes x.
  static Point inverse(const Point& x) {
    return pose(detail::small::transposed(x), [&](int i) {
      return -detail::small::sum<N>([&](int k) { return x(k, i) * x(k, N); });
    });
  }

  static double inner(const Point&, const Tangent& u, const Tangent& v) {
    return detail::small::dot(u, v);
  }
  static Tangent project(const Point&, const Tangent& v) { return v; }
  static Tangent transport(const Point&, const Point&, const Tangent& v) { return v; }

  static Point exp(const Point& x, const Tangent& v) {
    return pose(Turning::exp(rotation(x), hat(v)), [&](int i) { return x(i, N) + v(i); });
  }
  static Tangent log(const Point& x, const Point& y) {
    return tangent([&](int i) { return y(i, N) - x(i, N); }, 1,
                   Turning::log(rotation(x), rotation(y)));
  }
  static Tangent parallel_transport(const Point& x, const Point& y, const Tangent& v) {
    return tangent(v, 1, Turning::parallel_transport(rotation(x), rotation(y), hat(v)));
  }

  template <Real T>
  static T squared_distance(const Eigen::Matrix<T, N, N + 1, Eigen::RowMajor>& x,
                            const Eigen::Matrix<T, N, N + 1, Eigen::RowMajor>& y) {
    if constexpr (std::same_as<T, double>) {
      const Tangent v = log(x, y);
      return detail::small::dot(v, v);
    } else {
      return (x.col(N) - y.col(N)).squaredNorm() +
             0.5 * Rotations{N}.squared_distance<T>(x.leftCols(N), y.leftCols(N));
    }
  }

  static Ambient ambient_tangent(const Point& x, const Tangent& v) {
    return pose(Turning::ambient_tangent(rotation(x), hat(v)), v);
  }

  // The metric of Rotations is twice this one, so its gradients are half as long.

  static Tangent riemannian_gradient(const Point& x, const Ambient& g) {
    return tangent([&](int i) { return g(i, N); }, 2,
                   Turning::riemannian_gradient(rotation(x), rotation(g)));
  }
  static Tangent riemannian_hessian(const Point& x, const Ambient& g, const Ambient& h,
                                    const Tangent& v) {
    return tangent([&](int i) { return h(i, N); }, 2,
                   Turning::riemannian_hessian(rotation(x), rotation(g), rotation(h), hat(v)));
  }

 private:
  using Turning = detail::SmallRotations<N>;
  using Square = typename Turning::Point;

  static Square rotation(const Point& x) { return detail::small::tabulated<Square>(x); }

  template <detail::small::Entries R, std::invocable<int> T>
  static Point pose(const R& r, const T& t) {
    return detail::small::tabulated<Point>([&](int i, int j) { return j < N ? r(i, j) : t(i); });
  }

  /// The skew matrix of the tangent's ω.
  static Square hat(const Tangent& v) {
    if constexpr (N == 2) {
      return Turning::hat({v(2)});
    } else {
      return Turning::hat({v(3), v(4), v(5)});
    }
  }

  /// The velocity t, and then the ω of `scale` times the skew matrix.
  template <std::invocable<int> T>
  static Tangent tangent(const T& t, double scale, const Square& skew) {
    return detail::small::tabulated<Tangent>([&](int k, int) {
      if (k < N) return t(k);
      return scale * (N == 2 ? skew(1, 0) : skew((k + 2) % 3, (k + 1) % 3));
    });
  }
};

}  // namespace geodescent
