#include <geodescent/geodescent.hpp>

#include "support/catch.hpp"
#include "support/instruction_sets.hpp"

namespace common_space_test {

using namespace geodescent;
using Vector = Eigen::VectorXd;

/// A user's sphere of four members, which counts its projections. It may claim a transport of its
/// own, and its metric may be a multiple of the dot product.
struct CountingSphere {
  using Point = Vector;
  using Tangent = Vector;

  Index n;
  Index* projections;
  bool has_common_space = true;
  double stretch = 1;

  bool supports(Capability capability) const {
    return capability == Capability::common_space && has_common_space;
  }
  Index dimension() const { return n - 1; }
  double inner(const Point&, const Tangent& u, const Tangent& v) const {
    return stretch * u.dot(v);
  }
  Tangent project(const Point& x, const Tangent& v) const {
    ++*projections;
    return v - x.dot(v) * x;
  }
  Point retract(const Point& x, const Tangent& v) const { return (x + v).normalized(); }
};

struct Rayleigh {
  CountingSphere m;
  Vector a = Vector::LinSpaced(m.n, 1, 1000);

  const CountingSphere& manifold() const { return m; }
  double cost(const Vector& x) const { return x.dot(a.cwiseProduct(x)); }
  Vector gradient(const Vector& x) const {
    return 2 / m.stretch * (a.cwiseProduct(x) - cost(x) * x);
  }
};

TEST_CASE("directions need one projection an iteration, and converge as well as by carrying") {
  const auto check = [](const auto& solver) {
    Index projections = 0;
    const auto solve = [&](bool has_common_space, double stretch) {
      projections = 0;
      Result result = minimize(Rayleigh{{200, &projections, has_common_space, stretch}},
                               Vector::Ones(200).normalized(), solver,
                               Unchecked{GradientBelow{1e-7}} || MaxIterations{});
      CHECK_THAT(result.cost, WithinAbs(1, 1e-12));
      return result;
    };
    const Index carried = solve(false, 1).iterations;
    const Result common = solve(true, 1);
    // Each slope along a line projects too, since this sphere states no velocity.
    CHECK(projections <= common.iterations + common.evaluations.gradient);
    CHECK(10 * common.iterations <= 11 * carried);
    CHECK(solve(true, 4).iterations == solve(false, 4).iterations);
  };
  check(Descent{Lbfgs{}, Wolfe{}});
  check(Descent{ConjugateGradient{}, Wolfe{.curvature = 0.1}});
}

TEST_CASE("L-BFGS in flat space multiplies by the matrix of the BFGS updates") {
  constexpr Index n = 6, capacity = 3;
  Random random(4);
  const Vector curvatures = Vector::LinSpaced(n, 1, 9);
  detail::FlatLbfgs memory(capacity);
  std::vector<Vector> moves;
  Vector g = random.normal(n), direction(n);
  for (int iteration = 0; iteration < 5; ++iteration) {
    const Vector d = random.normal(n);
    moves.emplace_back(0.5 * d);
    const Vector before = std::exchange(g, Vector(g + curvatures.cwiseProduct(moves.back())));
    memory.learn(n, 0.5, d.data(), before.data(), g.data());
    REQUIRE(memory.write_direction(g.data(), detail::dense::room_in(direction)));

    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(n, n);
    Eigen::MatrixXd inverse = moves.back().dot(g - before) / (g - before).squaredNorm() * identity;
    for (const Vector& s : std::span(moves).last(std::min<std::size_t>(capacity, moves.size()))) {
      const Vector y = curvatures.cwiseProduct(s);
      inverse = detail::congruence<double>(identity - s * y.transpose() / s.dot(y), inverse) +
                s * s.transpose() / s.dot(y);
    }
    CHECK((direction + detail::times<double>(inverse, g)).norm() < 1e-13 * direction.norm());
  }
  const Vector falling = g - moves.back();
  memory.learn(n, 1, moves.back().data(), g.data(), falling.data());
  CHECK(!memory.write_direction(falling.data(), detail::dense::room_in(direction)));
}

TEST_CASE("L-BFGS on long vectors gives the two-loop recursion's direction, in any units") {
  constexpr Index n = detail::FlatLbfgs::long_vector + 11, capacity = 2;
  const double unit = GENERATE(1e-100, 1.0, 1e100);
  on_each_instruction_set([&] {
    Random random(4);
    const Vector curvatures = Vector::LinSpaced(n, 1, 9);
    detail::FlatLbfgs memory(capacity);
    std::vector<Vector> moves;
    Vector g = unit * random.normal(n), direction(n);
    for (int iteration = 0; iteration < capacity + 1; ++iteration) {
      moves.emplace_back(unit * random.normal(n));
      const Vector before = std::exchange(g, Vector(g + curvatures.cwiseProduct(moves.back())));
      const double square = memory.learn(n, 1, moves.back().data(), before.data(), g.data());
      CHECK(std::abs(square / g.dot(g) - 1) < 1e-13);
    }
    REQUIRE(memory.write_direction(g.data(), detail::dense::room_in(direction)));

    const Vector &s = moves[2], &older_s = moves[1];
    const Vector y = curvatures.cwiseProduct(s), older_y = curvatures.cwiseProduct(older_s);
    const double alpha = s.dot(g) / s.dot(y);
    Vector q = g - alpha * y;
    const double older_alpha = older_s.dot(q) / older_s.dot(older_y);
    q -= older_alpha * older_y;
    q *= s.dot(y) / y.dot(y);
    q += (older_alpha - older_y.dot(q) / older_s.dot(older_y)) * older_s;
    q += (alpha - y.dot(q) / s.dot(y)) * s;
    CHECK((direction + q).norm() < 2e-7 * q.norm());
  });
}

}  // namespace common_space_test
