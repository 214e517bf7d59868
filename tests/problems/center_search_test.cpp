// The default search of k-means: in floats, on a stand-in, and within a budget.

#include "center_search.hpp"

#include <geodescent/geodescent.hpp>

#include "float_space.hpp"
#include "stand_in.hpp"
#include "support/bowl.hpp"
#include "support/instruction_sets.hpp"

namespace center_search_test {

using namespace geodescent;
using Eigen::VectorXd;

/// The rows take turns among `groups` places, which lie `apart` from one point.
RowMatrix grouped(const AnyManifold& m, Index count, Index groups, double apart, double spread) {
  Random random(1);
  const auto near = [&](const VectorXd& x, double length) {
    const VectorXd v = m.random_tangent(x, random);
    return m.exp(x, length / norm(m, x, v) * v);
  };
  const VectorXd middle = m.random_point(random);
  std::vector<VectorXd> places(groups);
  for (VectorXd& place : places) place = near(middle, apart);
  RowMatrix points(count, m.point_size());
  for (Index i = 0; i < count; ++i)
    points.row(i) = near(places[i % groups], spread * random.uniform());
  return points;
}

TEST_CASE("an isometric stand-in keeps distances, and its iteration ends at the clusters' means") {
  const AnyManifold m = samples::registry().make_manifold(
      GENERATE("euclidean:n=5", "hyperboloid:n=3,curvature=-0.3", "poincare-ball:n=2", "sphere:n=4",
               "rotations:n=3", "complex-circle:n=3", "spd-log-euclidean:n=2",
               "product:[hyperboloid:n=2][sphere:n=2][positive:n=1]"));
  CAPTURE(m.name());
  constexpr Index count = 70;
  const RowMatrix points = grouped(m, count, 3, 1.5, 0.5);
  const Sample sample(m, points, VectorXd(Random(2).normal(count).cwiseAbs()));
  const auto stand_in = detail::StandIn::around(sample);
  REQUIRE((stand_in && stand_in->is_isometry()));
  on_each_instruction_set([&] {
    detail::FloatSpace space(stand_in->rows_of(sample));
    RowMatrix images(3, stand_in->stride());
    images << space.point(0).transpose(), space.point(1).transpose(), space.point(2).transpose();
    const auto found = space.settled(space.converged(images));
    std::vector<VectorXd> centers, sums(3, VectorXd::Zero(m.tangent_size()));
    for (Index c = 0; c < 3; ++c)
      centers.push_back(stand_in->point_of(found.centers.row(c), points.row(c)));
    double error = 0;
    for (Index i = 0; i < count; ++i) {
      const double d = stand_in->unit() * found.distances[i];
      const VectorXd log = m.log(centers[found.labels[i]], points.row(i));
      sums[found.labels[i]] += sample.weight(i) / sample.total_weight() * log;
      error = std::max(error, std::abs(d - norm(m, centers[found.labels[i]], log)));
      for (const VectorXd& center : centers)
        error = std::max(error, d - m.distance(center, points.row(i)));
    }
    CHECK(error < 1e-4);
    for (Index c = 0; c < 3; ++c) CHECK(norm(m, centers[c], sums[c]) < 1e-4);
  });
}

TEST_CASE("no round of the search starts once the budget is spent") {
  const Sample sample(AnyManifold("flat", Euclidean{2}), Random(3).normal(200, 2));
  const auto stand_in = detail::StandIn::around(sample);
  const auto work_and_cost = [&](double budget) {
    detail::FloatSpace space(stand_in->rows_of(sample));
    Random random(4);
    const double cost = detail::CenterSearch(space, 12, random).run(5, budget, 10).cost;
    return std::pair(space.work(), cost);
  };
  const auto [least_work, first_cost] = work_and_cost(0);
  const auto [all_work, best_cost] = work_and_cost(detail::infinity);
  CHECK(best_cost < first_cost);
  CHECK(all_work > 8 * least_work);
  CHECK(work_and_cost(2 * least_work).first < 4 * least_work);
}

TEST_CASE("the search finds each of the groups that overlap in many dimensions") {
  constexpr Index groups = 12;
  constexpr Index dimension = 32;
  Random draws(5);
  const RowMatrix means = 0.5 * draws.normal(groups, dimension);
  const RowMatrix points = means.replicate(80, 1) + draws.normal(80 * groups, dimension);
  const Sample sample(AnyManifold("flat", Euclidean{dimension}), points);
  const auto stand_in = detail::StandIn::around(sample);
  detail::FloatSpace space(stand_in->rows_of(sample));
  for (const int seed : {5, 22}) {  // With these, splitting clusters alone misses a group.
    Random random(seed);
    const auto found = detail::CenterSearch(space, groups, random).run(5, detail::infinity, 3);
    RowMatrix centers(groups, dimension);
    for (Index c = 0; c < groups; ++c)
      centers.row(c) = stand_in->point_of(found.centers.row(c), points.row(0));
    double furthest = 0;
    for (const auto mean : means.rowwise())
      furthest = std::max(furthest, (centers.rowwise() - mean).rowwise().norm().minCoeff());
    CAPTURE(seed);
    CHECK(furthest < 2);  // Two groups' means lie about 4 apart.
  }
}

TEST_CASE("clusters that floats cannot tell apart are found all the same") {
  // Two pairs of clusters lie 1e9 apart. Each cluster has 4 points, at the cost 4 * 2.
  RowMatrix points(16, 2);
  for (int i = 0; i < 16; ++i) points.row(i) << (i & 8) * 1.25e8 + (i & 4) * 5 + 2 * (i & 1), i & 2;
  CHECK_THAT(minimize(KMeans{Euclidean{2}, points, {.clusters = 4}}).cost, WithinRel(32, 1e-9));
}

/// Headings in degrees, which state that they are a line folded onto itself.
struct Compass {
  using Point = VectorXd;
  using Tangent = VectorXd;

  Index dimension() const { return 1; }
  double inner(const Point&, const Tangent& u, const Tangent& v) const { return u.dot(v); }
  Tangent project(const Point&, const Tangent& v) const { return v; }
  Point exp(const Point& x, const Tangent& v) const {
    return Point::Constant(1, std::remainder(x(0) + v(0), 360));
  }
  Tangent log(const Point& x, const Point& y) const { return exp(y, -x); }
  Point random_point(Random& random) const { return 90 * random.normal(1); }
  SpaceForm space_form() const { return {.curvature = 0, .columns = 1, .period = 360}; }
};

TEST_CASE("a user's manifold with a period has a cluster across the seam") {
  const VectorXd headings{{170, 178, -176, -168, 20, 30}};
  REQUIRE(detail::StandIn::around(Sample(detail::erased(Compass{}), headings))->is_isometry());
  const auto result = minimize(KMeans{Compass{}, headings, {.clusters = 2}});
  CHECK_THAT(result.point.minCoeff(), WithinAbs(-179, 1e-9));
  CHECK_THAT(result.point.maxCoeff(), WithinAbs(25, 1e-9));
  CHECK_THAT(result.cost, WithinRel(121 + 9 + 9 + 121 + 50, 1e-12));
}

}  // namespace center_search_test
