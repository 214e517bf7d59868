#pragma once

// How check_manifold measures points, tangents and curves, with whatever the manifold offers.

#include <algorithm>
#include <cmath>
#include <geodescent/geometry.hpp>
#include <list>
#include <optional>
#include <vector>

namespace geodescent::detail {

/// The spacing of the differences below. Both are of fourth order, and good to about 1e-9.
inline constexpr double probe_step = 1e-2;

/// f'(0), for values of type V.
template <TangentVector V, std::invocable<double> F>
V first_difference(const F& f) {
  constexpr double h = probe_step;
  const V near = f(h) - f(-h);
  const V far = f(2 * h) - f(-2 * h);
  return V(2 / (3 * h) * near) - V(1 / (12 * h) * far);
}

/// f''(0)
template <std::invocable<double> F>
double second_difference(const F& f) {
  constexpr double h = probe_step;
  return (16 * (f(h) + f(-h)) - (f(2 * h) + f(-2 * h)) - 30 * f(0.0)) / (12 * h * h);
}

template <class M>
concept FlatlyEmbedded = Embedded<M> && Flat<AmbientOf<M>> &&
                         (std::convertible_to<PointOf<M>, AmbientOf<M>> ||
                          requires(const M& m, PointOf<M> x) { m.ambient_point(x); });

template <Manifold M>
class Probe {
 public:
  using Point = PointOf<M>;
  using Tangent = TangentOf<M>;
  using Vector = Deferred<Eigen::VectorXd, M>;

  /// A tangent's part across all earlier axes, as a unit vector of the ambient space.
  struct Axis {
    Vector ambient;
    Tangent whole;
    Vector parts;  ///< Those of the whole tangent, along the earlier axes and then this one.
  };

  Probe(const M& manifold, const Random& source) : m(manifold), random(source) {}

  const M& m;
  Random random;

  bool has(Capability capability) const { return supports(m, capability); }
  bool geodesic() const { return has(Capability::exp) && has(Capability::log); }
  bool embedded() const { return FlatlyEmbedded<M> && has(Capability::riemannian_gradient); }

  /// A norm that stays real under a faulty metric, so that the fault fails its own law alone.
  double length(const Point& x, const Tangent& v) const {
    return std::sqrt(std::abs(m.inner(x, v, v)));
  }

  /// A random tangent, short enough for finite differences, and to stay clear of the cut locus.
  Tangent step(const Point& x) {
    const Tangent v = random_tangent(m, x, random);
    const auto [lower, upper] = curvature_bounds(m);
    const double sharpest = std::max({1.0, -lower, upper});
    const double radius = std::isfinite(sharpest) ? 1 / std::sqrt(sharpest) : 1;
    return std::min(radius / 4, longest_step(m) / 8) / length(x, v) * v;
  }

  /// How far apart two points are: the lesser of their geodesic distance and the relative
  /// difference of their coordinates. Neither is enough alone. The distance may be inaccurate near
  /// 0, and on a quotient two representatives of one point have different coordinates.
  std::optional<double> gap(const Point& x, const Point& y) const {
    std::optional<double> least;
    if (const Vector a = coordinates(x); a.size() > 0) {
      least = (a - coordinates(y)).norm() / (1 + a.norm());
    }
    if constexpr (Geodesic<M>) {
      if (geodesic()) least = std::fmin(least.value_or(NAN), distance(m, x, y));
    }
    return least;
  }

  /// The velocity of a curve that passes x at time 0, if the manifold gives any way to tell it.
  template <std::invocable<double> Curve>
  std::optional<Tangent> velocity(const Point& x, const Curve& curve) {
    if constexpr (Geodesic<M>) {
      if (geodesic() && !embedded()) {
        return first_difference<Tangent>([&](double t) { return log(m, x, curve(t)); });
      }
    }
    const std::vector<Axis>& basis = axes(x);
    if (basis.empty()) return std::nullopt;
    const auto ambient = first_difference<Vector>([&](double t) { return coordinates(curve(t)); });
    Vector rest(basis.size());
    for (Index i = 0; i < rest.size(); ++i) rest(i) = basis[i].ambient.dot(ambient);
    Tangent sum = 0.0 * basis.front().whole;
    for (Index i = rest.size() - 1; i >= 0; --i) {
      const double share = rest(i) / basis[i].parts(i);
      for (Index j = 0; j < i; ++j) rest(j) -= share * basis[i].parts(j);
      sum = sum + Tangent(share * basis[i].whole);
    }
    return sum;
  }

  /// The number of independent random tangents, counted up to a few more than the dimension.
  Index rank(const Point& x) {
    std::vector<Tangent> basis;
    for (Index i = 0; i < m.dimension() + spare; ++i) {
      Tangent v = random_tangent(m, x, random);
      const double before = length(x, v);
      for (int pass = 0; pass < 2; ++pass) {
        for (const Tangent& e : basis) v = v - Tangent(m.inner(x, e, v) * e);
      }
      if (length(x, v) > independent * before) basis.push_back(1 / length(x, v) * v);
    }
    return std::ssize(basis);
  }

  /// A basis of the tangent space that is orthonormal in the ambient space; empty without one. It
  /// takes most of a check's time, so each point's is made once.
  const std::vector<Axis>& axes(const Point& x) {
    const Vector place = coordinates(x);
    for (const auto& [at, known] : bases_) {
      if (at == place) return known;
    }
    std::vector<Axis>& basis = bases_.emplace_back(place, std::vector<Axis>()).second;
    for (Index i = 0; i < m.dimension() + spare; ++i) {
      const Tangent v = random_tangent(m, x, random);
      Vector ambient = coordinates(x, v);
      Vector parts = Vector::Zero(std::ssize(basis) + 1);
      const double before = ambient.norm();
      for (int pass = 0; pass < 2; ++pass) {
        for (Index j = 0; j < std::ssize(basis); ++j) {
          const double along = basis[j].ambient.dot(ambient);
          parts(j) += along;
          ambient -= along * basis[j].ambient;
        }
      }
      const double after = parts(std::ssize(basis)) = ambient.norm();
      if (after > independent * before) basis.push_back({ambient / after, v, parts});
    }
    return basis;
  }

  /// On a quotient, an orthonormal basis of the ambient directions that change only how a point is
  /// represented. It is empty on any other manifold. They are the parts of Lie brackets of tangent
  /// fields that are not tangent (O'Neill, 1966).
  std::vector<Vector> vertical_axes(const Point& x) {
    std::vector<Vector> known;
    for (const Axis& axis : axes(x)) known.push_back(axis.ambient);
    const Index tangents = std::ssize(known);
    const auto derivative = [&](const Tangent& of, const Tangent& along) {
      return first_difference<Vector>([&](double t) {
        const Point y = retract(m, x, t * along);
        return coordinates(y, transport(m, x, y, of));
      });
    };
    for (bool found = true; found && std::ssize(known) < coordinates(x).size();) {
      const Tangent u = step(x);
      const Tangent v = step(x);
      const Vector first = derivative(v, u);
      Vector bracket = first - derivative(u, v);
      for (const Vector& axis : known) bracket -= axis.dot(bracket) * axis;
      found = bracket.norm() > 1e-5 * (first.norm() + coordinates(x, u).squaredNorm());
      if (found) known.push_back(bracket.normalized());
    }
    return {known.begin() + tangents, known.end()};
  }

  /// The point in the ambient space, or else its own numbers, or else nothing.
  Vector coordinates(const Point& x) const {
    if constexpr (FlatlyEmbedded<M>) {
      if (embedded()) return flatten(ambient_point(m, x));
    }
    if constexpr (Flat<Point>) return flatten(x);
    return {};
  }

  /// The tangent in the ambient space, or nothing. One of a point's type and size is taken to lie
  /// there already.
  Vector coordinates([[maybe_unused]] const Point& x, [[maybe_unused]] const Tangent& v) const {
    if constexpr (FlatlyEmbedded<M>) {
      if (embedded()) return flatten(ambient_tangent(m, x, v));
    }
    if constexpr (Flat<Point> && std::same_as<Point, Tangent>) {
      if (flat_size(v) == flat_size(x)) return flatten(v);
    }
    return {};
  }

 private:
  static constexpr Index spare = 3;
  static constexpr double independent = 1e-6;

  std::list<std::pair<Vector, std::vector<Axis>>> bases_;
};

}  // namespace geodescent::detail
