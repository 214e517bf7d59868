#include <geodescent/check_manifold.hpp>
#include <geodescent/manifolds/detail/register.hpp>
#include <geodescent/manifolds/sphere.hpp>
#include <geodescent/registry/registry.hpp>
#include <string>

#include "support/catch.hpp"

namespace laws_test {

using namespace geodescent;
using Vector = Eigen::VectorXd;

/// S³, with a mistake that breaks the named law.
struct FaultySphere {
  using Point = Vector;
  using Tangent = Vector;

  std::string law;
  Sphere s{3};

  /// 1 if the law that starts with these words is the one to break, or else 0.
  double fault(std::string_view words) const { return law.starts_with(words) ? 1 : 0; }

  Index dimension() const { return fault("dimension") > 0 ? 2 : 3; }
  double defect(const Point& x) const { return s.defect(x); }
  Point random_point(Random& random) const {
    return (1 + fault("random points")) * s.random_point(random);
  }
  double inner(const Point&, const Tangent& u, const Tangent& v) const {
    return (1 - 2 * fault("inner is positive")) * u.dot(v) +
           fault("inner is symmetric") * u(0) * v(1) +
           fault("inner is bilinear") * u.dot(v) * u.dot(v);
  }
  Tangent project(const Point& x, const Tangent& v) const {
    return (1 + fault("project")) * s.project(x, v);
  }
  Point retract(const Point& x, const Tangent& v) const {
    if (fault("retract stays") > 0) return x + v;
    if (fault("retract is the identity") > 0) return s.retract<double>(x, v + Vector::Ones(4));
    return s.retract<double>(x, (1 + fault("retract leaves")) * v);
  }
  Tangent retraction_velocity(const Point& x, const Tangent& v, double t, const Point& y) const {
    return s.retraction_velocity(x, v, t - fault("retraction_velocity"), y) *
           (1 + fault("retraction_velocity"));
  }
  Tangent transport(const Point&, const Point& y, const Tangent& v) const {
    if (fault("transport gives") > 0) return v;
    return (1 + fault("transport is linear") * v.norm() + fault("transport from")) *
           s.project(y, v);
  }
  Point exp(const Point& x, const Tangent& v) const {
    if (fault("exp follows") > 0) return s.retract(x, v);
    return (1 + fault("exp stays")) * s.exp(x, v);
  }
  Tangent log(const Point& x, const Point& y) const {
    if (fault("log inverts") > 0) return x == y ? Vector(NAN * x) : s.log(x, y);
    if (fault("exp inverts") + fault("the gradient") > 0) return s.project(x, y);
    return s.log(x, y) + fault("log gives") * x;
  }
  double distance(const Point& x, const Point& y) const {
    return fault("distance") > 0 ? (x - y).norm() : std::sqrt(s.squared_distance(x, y));
  }
  Tangent parallel_transport(const Point& x, const Point& y, const Tangent& v) const {
    if (fault("parallel_transport is") > 0) return s.project(y, v);
    return (1 - 2 * fault("parallel_transport takes")) * s.parallel_transport(x, y, v);
  }
  Tangent riemannian_gradient(const Point& x, const Vector& g) const {
    return fault("riemannian_gradient") > 0 ? g : s.project(x, g);
  }
  Tangent riemannian_hessian(const Point& x, const Vector& g, const Vector& h,
                             const Tangent& v) const {
    return fault("riemannian_hessian") > 0 ? s.project(x, h) : s.riemannian_hessian(x, g, h, v);
  }
  LogSum<Tangent> log_sum(const Point& x, Rows rows, std::span<double> distances) const {
    if (fault("log_sum") > 0) rows.weights = nullptr;
    return geodescent::log_sum(s, x, rows, distances);
  }
  void cluster_sums(const Rows& centers, const Rows& rows, std::span<const int> labels,
                    std::span<double> distances, std::span<double> sums) const {
    geodescent::cluster_sums(s, centers, rows, labels, distances, sums);
    sums.front() += fault("cluster_sums");
  }
  void distances(const Rows& centers, const Rows& rows, std::span<double> out) const {
    geodescent::distances(s, centers, rows, out);
    out.back() += fault("distances");
  }
  void logs(const Rows& centers, const Rows& rows, std::span<double> out) const {
    geodescent::logs(s, centers, rows, out);
    out.back() += fault("logs");
  }
  void nearest(const Rows& centers, const Rows& rows, std::span<Nearest> found) const {
    geodescent::nearest(s, fault("nearest") > 0 ? centers.slice(0, 2) : centers, rows, found);
  }
  void capped_distances(const Rows& centers, const Rows& rows, std::span<const double> caps,
                        std::span<double> out) const {
    geodescent::capped_distances(s, centers, rows, caps, out);
    out.back() += fault("capped_distances");
  }
  std::optional<Index> first_outside(const Rows& rows) const {
    return fault("first_outside") > 0 ? 0 : geodescent::first_outside(s, rows);
  }
};

/// The required members and no more.
struct BareSphere {
  using Point = Vector;
  using Tangent = Vector;

  double speed = 1;

  Index dimension() const { return 2; }
  double inner(const Point&, const Tangent& u, const Tangent& v) const { return u.dot(v); }
  Tangent project(const Point& x, const Tangent& v) const { return v - x.dot(v) * x; }
  Point retract(const Point& x, const Tangent& v) const { return (x + speed * v).normalized(); }
  Point random_point(Random& random) const { return random.normal(3).normalized(); }
};

/// The positive numbers, in a type that cannot be flattened.
struct OpaqueRay {
  struct Point {
    double value;
  };
  using Tangent = double;

  Index dimension() const { return 1; }
  double inner(Point x, double u, double v) const { return u * v / (x.value * x.value); }
  double project(Point, double v) const { return v; }
  Point exp(Point x, double v) const { return {x.value * std::exp(v / x.value)}; }
  double log(Point x, Point y) const { return x.value * std::log(y.value / x.value); }
  Point random_point(Random& random) const { return {std::exp(random.normal())}; }
  double random_tangent(Point, Random& random) const { return random.normal(); }
};

Registry manifold_registry() {
  Registry registry;
  detail::register_manifolds(registry);
  return registry;
}

template <Manifold M>
void obeys_the_laws(const M& m) {
  const Report report = check_manifold(m, {.samples = 3});
  INFO(to_string(report));
  CHECK(report.passed());
}

TEST_CASE("every registered manifold obeys the laws") {
  const Registry registry = manifold_registry();
  for (const auto& entry : registry.manifolds()) {
    INFO(entry.name);
    obeys_the_laws(registry.make_manifold(entry.name));
  }
}

// Without exp, check_manifold tests a Hessian only at stationary points, where the connection has
// no effect. But <Hess f v, v> is also the rate at which the gradient's flow stretches |v|² / 2.
TEST_CASE("a manifold without exp has the right Hessian away from stationary points") {
  const Registry registry = manifold_registry();
  int tested = 0;
  for (const auto& entry : registry.manifolds()) {
    const AnyManifold m = registry.make_manifold(entry.name);
    if (supports(m, Capability::exp)) continue;
    detail::Probe probe(m, Random(1));
    const Vector x = random_point(m, probe.random);
    const Vector v = probe.step(x);
    Vector g = probe.random.normal(probe.coordinates(x).size());  // The cost is linear.
    g /= 4 * norm(m, x, riemannian_gradient(m, x, g));
    const auto rate = detail::first_difference<double>([&](double s) {
      const auto carried = [&](double t) -> Vector {
        const Vector y = retract(m, x, t * v);
        return retract(m, y, s * riemannian_gradient(m, y, g));
      };
      const Vector stretched = probe.velocity(carried(0), carried).value();
      return inner(m, carried(0), stretched, stretched) / 2;
    });
    CAPTURE(entry.name);
    CHECK_THAT(inner(m, x, riemannian_hessian(m, x, g, Vector(0 * g), v), v),
               WithinRel(rate, 1e-5));
    ++tested;
  }
  CHECK(tested >= 3);
}

TEST_CASE("the laws hold at extreme shapes and curvatures") {
  const Registry registry = manifold_registry();
  for (const char* name :
       {"poincare-ball:n=2,curvature=-1000", "poincare-ball:n=1,curvature=-0.01", "stiefel:rows=2",
        "stiefel:rows=3,columns=3", "stiefel:columns=1", "grassmann:rows=4,columns=3", "spd:n=1",
        "rotations:n=2", "rotations:n=4", "oblique:rows=2,columns=1", "simplex:n=1",
        "fixed-rank:rows=3,columns=2,rank=2", "fixed-rank:rows=4,columns=4,rank=3",
        "product:[stiefel][fixed-rank]",
        "power:count=2,of=[product:[rotations:n=3][power:of=[euclidean:n=1]]]"}) {
    INFO(name);
    obeys_the_laws(registry.make_manifold(name));
  }
}

TEST_CASE("a matrix manifold takes its size from the data") {
  const Registry registry = manifold_registry();
  CHECK(registry.make_manifold("spd", 4).dimension() == 3);
  CHECK(registry.make_manifold("rotations", 16).dimension() == 6);
  CHECK(registry.make_manifold("grassmann:columns=3", 21).dimension() == 12);
  CHECK_THROWS_WITH(registry.make_manifold("spd", 5), mentions("the rows have 5"));
  CHECK_THROWS_WITH(registry.make_manifold("stiefel:columns=0", 6), mentions("1 <= columns"));
}

TEST_CASE("each law is failed by a manifold that breaks it") {
  const Report sound = check_manifold(FaultySphere{}, {.samples = 1});
  REQUIRE(sound.passed());
  CHECK(sound.laws.size() == 31);
  for (const Law& law : sound.laws) {
    const Report report = check_manifold(FaultySphere{law.name}, {.samples = 1});
    INFO(law.name << '\n' << to_string(report));
    const auto broken = std::ranges::find(report.laws, law.name, &Law::name);
    REQUIRE(broken != report.laws.end());
    CHECK_FALSE(broken->holds());
  }
}

TEST_CASE("a check needs neither optional members nor Eigen's types") {
  obeys_the_laws(BareSphere{});
  obeys_the_laws(OpaqueRay{});
  CHECK_FALSE(check_manifold(BareSphere{.speed = 2}, {.samples = 1}).passed());
}

TEST_CASE("a check of no samples is refused") {
  CHECK_THROWS_WITH(check_manifold(BareSphere{}, {.samples = 0}), mentions("at least 1 sample"));
}

}  // namespace laws_test

TEST_CASE("sectional curvatures lie within each manifold's bounds") {
  Registry registry;
  detail::register_manifolds(registry);
  Random random(1);
  for (const auto& entry : registry.manifolds()) {
    const AnyManifold m = registry.make_manifold(entry.name);
    if (!supports(m, Capability::log)) continue;
    for (int plane = 0; plane < 5; ++plane) {
      const Eigen::VectorXd x = random_point(m, random);
      Eigen::VectorXd u = random_tangent(m, x, random);
      Eigen::VectorXd v = random_tangent(m, x, random);
      u /= norm(m, x, u);
      v -= inner(m, x, u, v) * u;
      v /= norm(m, x, v);
      // Geodesics that leave at a right angle are then d apart, with d² = 2t² - K t⁴/3 + O(t⁵).
      const double t = 0.01;
      const double square = squared_distance(m, exp(m, x, t * u), exp(m, x, t * v));
      const double curvature = 3 * (2 * t * t - square) / std::pow(t, 4);
      CAPTURE(entry.name);
      CHECK(curvature >= curvature_bounds(m).lower - 1e-3);
      CHECK(curvature <= curvature_bounds(m).upper + 1e-3);
    }
  }
}
