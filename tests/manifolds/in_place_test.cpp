// The operations that work in place, and those on stacks, are held to the manifolds' plain members.

#include <geodescent/bundled.hpp>
#include <geodescent/geodescent.hpp>
#include <geodescent/manifolds/detail/stacks.hpp>

#include "support/instruction_sets.hpp"

namespace in_place_test {

using namespace geodescent;
using detail::InPlaceAccess;
using detail::RowOperation;
using Vector = Eigen::VectorXd;

template <detail::works_in_place M>
void check_against_members(const M& m, const std::string& selection) {
  CAPTURE(selection);
  Random random(1);
  const PointOf<M> x = m.random_point(random);
  const PointOf<M> g = m.random_point(random).colwise().reverse(), h = g.reverse();
  TangentOf<M> v = random_tangent(m, x, random);
  v *= 1 / norm(m, x, v);
  const double t = 1.5;
  const PointOf<M> y = retract(m, x, t * v);
  const TangentOf<M> at_y = m.riemannian_gradient(y, g);
  const double slope = m.inner(y, at_y, retraction_velocity(m, x, v, t, y));
  const Vector hessian = flatten(m.riemannian_hessian(x, g, h, v));
  const auto is_near = [](const Vector& a, const Vector& b) {
    return (a - b).norm() <= 1e-13 * b.norm();
  };

  const auto own = InPlaceAccess::of(m);
  detail::StepMemo memo;
  PointOf<M> out = x;
  own.step(x, v, t, detail::dense::room_in(out), memo);
  CHECK(is_near(flatten(out), flatten(y)));
  CHECK_THAT(own.slope(x, v, t, y, at_y, memo), WithinAbs(slope, 1e-13));
  own.hessian(x, g, h, v, detail::dense::room_in(out));
  CHECK(is_near(flatten(out), hessian));
  detail::project_in_place(m, y, out = g);
  CHECK(is_near(flatten(out), flatten(m.project(y, g))));

  // The erased manifold works on rows, so it has the other order of storage.
  Vector earlier;
  const AnyManifold any = bundled_registry().make_manifold(selection);
  detail::Spares<Vector> spares;
  memo = {};
  spares.keep(earlier = detail::step_from(any, flatten(x), flatten(v), 0.1, spares, memo));
  CHECK(is_near(detail::step_from(any, flatten(x), flatten(v), t, spares, memo), flatten(y)));
  CHECK_THAT(
      detail::retraction_slope(any, flatten(x), flatten(v), t, flatten(y), flatten(at_y), memo),
      WithinAbs(slope, 1e-13));
  CHECK(is_near(any.riemannian_gradient(flatten(y), flatten(g)), flatten(at_y)));
  CHECK(is_near(any.riemannian_hessian(flatten(x), flatten(g), flatten(h), flatten(v)), hessian));
  CHECK(is_near(any.transport(flatten(x), flatten(y), flatten(v)), flatten(transport(m, x, y, v))));
}

TEST_CASE("a manifold that works in place agrees with its own members") {
  check_against_members(Euclidean{5}, "euclidean:n=5");
  check_against_members(Matrices{3, 2}, "matrices:rows=3,columns=2");
  check_against_members(Sphere{4}, "sphere:n=4");
  check_against_members(ComplexSphere{4}, "complex-sphere:n=4");
  check_against_members(ComplexCircle{300}, "complex-circle:n=300");
  check_against_members(Oblique{3, 300}, "oblique:rows=3,columns=300");
  check_against_members(Oblique{130, 270}, "oblique:rows=130,columns=270");
  check_against_members(Stiefel{9, 4}, "stiefel:rows=9,columns=4");
  check_against_members(Stiefel{27, 27}, "stiefel:rows=27,columns=27");
  check_against_members(ComplexStiefel{9, 4}, "complex-stiefel:rows=9,columns=4");
  check_against_members(Rotations{3}, "rotations:n=3");
  check_against_members(Rotations{9}, "rotations:n=9");
  check_against_members(Unitary{5}, "unitary:n=5");
  check_against_members(Unitary{27}, "unitary:n=27");
  check_against_members(Spd{2}, "spd:n=2");
  check_against_members(Spd{27}, "spd:n=27");
  check_against_members(Hpd{5}, "hpd:n=5");
  check_against_members(Grassmann{9, 4}, "grassmann:rows=9,columns=4");
  check_against_members(ComplexGrassmann{9, 4}, "complex-grassmann:rows=9,columns=4");
}

struct DerivedSphere : Sphere {};
static_assert(!detail::works_in_place<DerivedSphere>, "it may have changed the geometry");

TEST_CASE("remembered factors serve only the point that they were found for") {
  const Spd m{7};
  Random random(2);
  Eigen::MatrixXd x = m.random_point(random);
  const Eigen::MatrixXd u = random_tangent(m, x, random), v = random_tangent(m, x, random);
  for (const double last : {1.0, 2.0, 1e9, 1.0}) {  // The third is ill conditioned.
    const Vector diagonal = Vector::LinSpaced(7, 3, last);
    x = diagonal.asDiagonal();
    const Eigen::MatrixXd weights = (diagonal * diagonal.transpose()).cwiseInverse();
    CHECK_THAT(m.inner(x, u, v), WithinRel(u.cwiseProduct(v).cwiseProduct(weights).sum(), 1e-13));
    CHECK_THAT(norm(m, x, u),
               WithinRel(std::sqrt(u.cwiseAbs2().cwiseProduct(weights).sum()), 1e-13));
  }
}

TEST_CASE(
    "whitened tangents have the dot product as their metric, and unwhitening is its adjoint") {
  const AnyManifold m = bundled_registry().make_manifold(GENERATE(
      "spd:n=7", "hpd:n=3", "simplex", "positive", "doubly-stochastic", "sphere:scale=3",
      "poincare-ball", "power:of=[spd:n=2],count=2", "product:factors=[sphere:n=2][simplex:n=2]"));
  CAPTURE(m.name());
  REQUIRE((m.whitens() && m.supports(Capability::common_space)));
  Random random(3);
  const Vector x = m.random_point(random);
  const Vector u = m.random_tangent(x, random), v = m.random_tangent(x, random);
  const Vector elsewhere = m.random_point(random);
  const Vector numbers = m.whiten(elsewhere, m.random_tangent(elsewhere, random));
  const Vector back = m.unwhiten(x, numbers);
  CHECK_THAT(m.whiten(x, u).dot(m.whiten(x, v)), WithinRel(m.inner(x, u, v), 1e-12));
  CHECK_THAT(m.inner(x, u, back), WithinRel(m.whiten(x, u).dot(numbers), 1e-12));
  CHECK((m.project(x, back) - back).norm() < 1e-13 * back.norm());
}

/// Pairs of points, of which some coincide, nearly coincide, or are three apart.
struct Pairs {
  RowMatrix x, y, v;

  Pairs(const AnyManifold& m, Index count)
      : x(count, m.point_size()), y(count, m.point_size()), v(count, m.tangent_size()) {
    Random random(count);
    for (Index i = 0; i < count; ++i) {
      const Vector from = m.random_point(random);
      const Vector along = m.random_tangent(from, random);
      const double length = std::array{0.0, 1e-9, 1e-3, 0.3, 1.0, 2.0, 3.14}.at(i % 7);
      const Vector step = length / norm(m, from, along) * along;
      x.row(i) = from;
      v.row(i) = step;
      y.row(i) = length == 0 ? from : m.exp(from, step);
    }
  }
};

Rows rows_in(const RowMatrix& a) { return {a.data(), a.rows(), a.cols()}; }

TEST_CASE("operations on stacks agree with the members, and refuse what is no point") {
  const std::string selection =
      GENERATE("sphere:n=2", "sphere:n=12", "hyperboloid:n=3", "hyperboloid:n=9,curvature=-0.3",
               "euclidean:n=9", "rotations:n=2", "rotations:n=3");
  CAPTURE(selection);
  const AnyManifold m = bundled_registry().make_manifold(selection);
  const detail::Stacks stacks(m);
  const Index count = 37;
  const Pairs pairs(m, count);
  RowMatrix distances(count, 1), logs(count, m.tangent_size()), table(count, count);
  for (Index i = 0; i < count; ++i) {
    distances(i) = m.distance(pairs.x.row(i), pairs.y.row(i));
    logs.row(i) = m.log(pairs.x.row(i), pairs.y.row(i));
    for (Index j = 0; j < count; ++j) table(i, j) = m.distance(pairs.x.row(i), pairs.y.row(j));
  }
  const auto apply = [&](RowOperation operation, const RowMatrix& x, const RowMatrix& other,
                         RowMatrix& out) {
    out.setConstant(NAN);
    return stacks.apply(
        {operation, rows_in(x), rows_in(other), false, detail::dense::room_in(out)});
  };
  const auto is_near = [](const RowMatrix& a, const RowMatrix& b) {
    return ((a - b).array().abs() <= 1e-14).all();
  };
  on_each_instruction_set([&] {
    RowMatrix out = distances;
    CHECK((apply(RowOperation::distance, pairs.x, pairs.y, out) && is_near(out, distances)));
    CHECK(out(0) == 0);
    CHECK((apply(RowOperation::log, pairs.x, pairs.y, out = logs) && is_near(out, logs)));
    if (stacks.has_kernel(RowOperation::exp))
      CHECK((apply(RowOperation::exp, pairs.x, pairs.v, out = pairs.y) && is_near(out, pairs.y)));
    out = table;
    stacks.distances(rows_in(pairs.x), rows_in(pairs.y), detail::dense::room_in(out.setZero()));
    CHECK(is_near(out, table));

    for (const double error : {1e-6, double{NAN}}) {
      if (m.curvature_bounds().lower == 0 && m.curvature_bounds().upper == 0 && error < 1) continue;
      RowMatrix off = pairs.y;
      off(count - 1, m.point_size() - 1) += error;
      CHECK(!apply(RowOperation::distance, pairs.x, off, out = distances));
      CHECK(!apply(RowOperation::log, off, pairs.x, out = logs));
    }
    if (m.curvature_bounds().upper > 0)
      CHECK(!apply(RowOperation::exp, pairs.x, pairs.x, out = pairs.y));
  });
}

}  // namespace in_place_test
