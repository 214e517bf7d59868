#pragma once

#include <geodescent/geometry.hpp>
#include <geodescent/manifolds/detail/complement.hpp>
#include <geodescent/manifolds/detail/gram_factors.hpp>
#include <geodescent/manifolds/detail/nearest_rotation.hpp>
#include <geodescent/manifolds/detail/recent_results.hpp>
#include <geodescent/manifolds/detail/series.hpp>
#include <numbers>

namespace geodescent {

/// The shapes of landmarks in the plane or in space: all that is left once their place, size and
/// turn are ignored (Kendall, 1984). Mirror images differ. A point is a matrix X with a row for
/// each landmark, centered and of norm 1, and a cost must not depend on how it is turned. A tangent
/// is centered too, is orthogonal to X, has a symmetric XᵀV, and belongs to that X. The metric is
/// tr(UᵀV).
template <std::same_as<double> Scalar>
struct BasicKendall {
  using Point = MatrixOf<Scalar>;
  using Tangent = MatrixOf<Scalar>;
  static constexpr bool same_shapes = true;

  Index landmarks = 4;  ///< The number of landmarks.
  Index n = 2;          ///< 2 for the plane, or 3 for space.
  /// The basis at the latest point, where the coordinates of many tangents are often wanted.
  std::shared_ptr<const detail::RecentResults<detail::Complement<Scalar>, 1>> recent =
      std::make_shared<const detail::RecentResults<detail::Complement<Scalar>, 1>>();

  void validate() const {
    require(n == 2 || n == 3, "kendall needs n to be 2 or 3, not {}", n);
    require(landmarks >= 3, "a shape needs at least 3 landmarks, not {}", landmarks);
  }

  Index dimension() const { return n * (landmarks - 1) - 1 - n * (n - 1) / 2; }
  Shapes point_shapes() const { return {{landmarks, n}}; }

  /// In space the curvature grows without bound as the landmarks come into one line.
  CurvatureBounds curvature_bounds() const { return {1, n == 2 ? 4 : detail::infinity}; }
  double longest_step() const { return std::numbers::pi; }
  double rounding_floor(const Point&) const { return 4 * detail::epsilon; }
  Point random_point(Random& random) const { return admit(random.normal(landmarks, n)); }

  double defect(const Point& x) const {
    if (x.rows() != landmarks || x.cols() != n) return detail::infinity;
    return std::abs(length(x) - 1) + length(x - centered(x));
  }

  /// Any landmarks will do, unless they all coincide.
  Point admit(const Point& x) const {
    detail::require_shape(x, landmarks, n);
    const Point offsets = centered(x);
    const double size = offsets.cwiseAbs().maxCoeff();
    require(size > 4 * detail::epsilon * x.cwiseAbs().maxCoeff(), "its landmarks all coincide");
    return normalized(offsets / size);
  }

  double inner(const Point&, const Tangent& u, const Tangent& v) const {
    return detail::frobenius(u, v);
  }

  Tangent project(const Point& x, const Tangent& v) const {
    return detail::horizontal_part<Scalar>(x, centered(v - inner(x, x, v) * x));
  }

  Eigen::VectorXd coordinates(const Point& x, const Tangent& v) const {
    return tangents_at(x)->coordinates(Point::Map(v.data(), v.size(), 1));
  }
  Tangent tangent(const Point& x, const Eigen::VectorXd& c) const {
    return Point::Map(tangents_at(x)->columns(c).data(), landmarks, n);
  }

  /// A great circle of the unit matrices that starts as a tangent stays one.
  Point exp(const Point& x, const Tangent& v) const {
    const double square = inner(x, v, v);
    return normalized(detail::cos_of_square(square) * x + detail::sinc_of_square(square) * v);
  }

  Tangent retraction_velocity(const Point& x, const Tangent& v, double t, const Point&) const {
    const double speed = length(v);
    return std::cos(t * speed) * v - speed * std::sin(t * speed) * x;
  }

  /// The great circle from X to Y, once that is turned as near to X as it can be.
  Tangent log(const Point& x, const Point& y) const {
    const Point chord = detail::times(y, best_turn(x, y)) - x;
    const double inward = inner(x, x, chord);
    const Tangent across = chord - inward * x;
    const double angle = std::atan2(length(across), 1 + inward);
    return across / detail::sinc_of_square(angle * angle);
  }

  Tangent transport(const Point& x, const Point& y, const Tangent& v) const {
    return project(y, detail::times_transpose(v, best_turn(x, y)));
  }

  /// It solves the equation in `rate` by Runge and Kutta's method, with ever more steps.
  Tangent parallel_transport(const Point& x, const Point& y, const Tangent& v) const {
    constexpr int most_steps = 1 << 14;
    const Tangent way = log(x, y);
    Tangent fine = carried(x, way, v, 2);
    for (int steps = 4; steps <= most_steps; steps *= 2) {
      const Tangent coarse = std::exchange(fine, carried(x, way, v, steps));
      // A fifteenth of the difference is the error that remains, which is then taken away.
      if (length(fine - coarse) <= 1e-10 * length(v))
        return transport(x, y, fine + (fine - coarse) / 15);
    }
    throw std::invalid_argument("the geodesic passes too near to landmarks that lie in one line");
  }

  Tangent riemannian_gradient(const Point& x, const Point& g) const { return project(x, g); }
  Tangent riemannian_hessian(const Point& x, const Point& g, const Point& h,
                             const Tangent& v) const {
    return project(x, h) - inner(x, x, g) * v;
  }

 private:
  static double length(const Point& a) { return std::sqrt(detail::frobenius(a, a)); }

  static Point centered(Point a) {
    for (Index j = 0; j < a.cols(); ++j) a.col(j).array() -= a.col(j).mean();
    return a;
  }

  static Point normalized(Point a) {
    a = centered(std::move(a));
    return a / length(a);
  }

  /// The rotation Q for which Y Q is nearest to X (Kabsch, 1976).
  Point best_turn(const Point& x, const Point& y) const {
    Point turn = detail::transpose_times(y, x);
    n == 2 ? make_rotation<2>(turn) : make_rotation<3>(turn);
    return turn;
  }

  template <int N>
  static void make_rotation(Point& a) {
    using Square = Eigen::Matrix<Scalar, N, N, Eigen::RowMajor>;
    const Square rotation = detail::nearest_rotation(detail::small::tabulated<Square>(a));
    detail::small::for_each_entry<N, N>([&](int i, int j) { a(i, j) = rotation(i, j); });
  }

  std::shared_ptr<const detail::Complement<Scalar>> tangents_at(const Point& x) const {
    return recent->of(x, [&] { return detail::Complement<Scalar>(normals_at(x)); });
  }

  /// The shifts, the stretch and the turns of X, with each as one column.
  Point normals_at(const Point& x) const {
    Point normals = Point::Zero(x.size(), x.size() - dimension());
    std::copy_n(x.data(), x.size(), &normals(0, n));
    for (Index a = 0, turn = n + 1; a < n; ++a) {
      std::fill_n(&normals(a * landmarks, a), landmarks, 1.0);
      for (Index b = 0; b < a; ++b, ++turn) {
        for (Index i = 0; i < landmarks; ++i) {
          normals(a * landmarks + i, turn) = x(i, b);
          normals(b * landmarks + i, turn) = -x(i, a);
        }
      }
    }
    return normals;
  }

  /// Along a geodesic Z, a parallel V changes only as it must to stay a tangent (Kim, Dryden, Le
  /// and Severn, 2021): V' = Z A - tr(Z'ᵀV) Z, where ZᵀZ A + A ZᵀZ = VᵀZ' - Z'ᵀV.
  Tangent rate(const Point& x, const Tangent& way, double t, const Tangent& v) const {
    using namespace detail;
    const Point z = exp(x, t * way);
    const Tangent velocity = retraction_velocity(x, way, t, z);
    const Point twist = 2.0 * skew_part(transpose_times(v, velocity));
    return times(z, lyapunov(transpose_times(z, z), twist)) - inner(z, velocity, v) * z;
  }

  Tangent carried(const Point& x, const Tangent& way, Tangent v, int steps) const {
    const double h = 1.0 / steps;
    for (int i = 0; i < steps; ++i) {
      const Tangent a = rate(x, way, i * h, v);
      const Tangent b = rate(x, way, (i + 0.5) * h, v + h / 2 * a);
      const Tangent c = rate(x, way, (i + 0.5) * h, v + h / 2 * b);
      v += h / 6 * (a + 2 * b + 2 * c + rate(x, way, (i + 1) * h, v + h * c));
    }
    return v;
  }
};

/// Kendall's space of shapes.
using Kendall = BasicKendall<double>;

}  // namespace geodescent
