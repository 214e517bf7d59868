#include <geodescent/bundled.hpp>
#include <geodescent/geodescent.hpp>

#include "support/catch.hpp"

namespace least_squares_test {

using namespace geodescent;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// A x - b, with a Jacobian that is right only if the factor is 1.
struct Linear {
  MatrixXd a;
  VectorXd b;
  double factor = 1;

  VectorXd operator()(const VectorXd& x) const { return a * x - b; }
  MatrixXd jacobian(const VectorXd&) const { return factor * a; }
};

Result<VectorXd> solved(const AnyProblem& problem, const VectorXd& start,
                        const std::string& solver = "levenberg-marquardt") {
  static const Registry registry = bundled_registry();
  return minimize(problem, start, registry.make_solver(solver));
}

TEST_CASE("every linear solve and every other solver finds a linear fit, in any units") {
  const std::string solver =
      GENERATE("levenberg-marquardt", "levenberg-marquardt:linear_solve=dense",
               "levenberg-marquardt:linear_solve=conjugate-gradient", "lbfgs", "trust-regions");
  const double unit = GENERATE(1e-12, 1.0, 1e12);
  CAPTURE(solver, unit);
  Random random(1);
  const MatrixXd a = random.normal(12, 5);
  const VectorXd truth = random.normal(5);
  // What is orthogonal to the columns of A cannot move the fit.
  const VectorXd noise =
      project(Grassmann{12, 5}, detail::orthonormalized(a), random.normal(12, 5)).col(0);
  LeastSquares problem(Euclidean{5});
  problem.add(Linear{unit * a, unit * (a * truth + noise)}, problem.unknown());
  const auto result = solved({"fit", problem}, VectorXd::Zero(5), solver);
  CHECK(result.status == Status::converged);
  CHECK(result.point.isApprox(truth, 1e-9));
  CHECK_THAT(result.cost, WithinRel(unit * unit * noise.squaredNorm() / 2, 1e-12));
}

TEST_CASE("robust losses give their known estimates of a location") {
  const auto location = [](const auto& loss) {
    LeastSquares problem(Euclidean{1});
    for (const double y : {-0.5, 0.0, 0.5, 1000.0})
      problem.add(Linear{MatrixXd{{1}}, VectorXd{{y}}}, loss, problem.unknown());
    CHECK(check_gradient(problem, VectorXd{{0.7}}).passed());
    const auto result = solved({"location", problem}, VectorXd{{2.0}});
    CHECK(result.status == Status::converged);
    return result.point(0);
  };
  // The three near points pull by their distances, and the outlier by the scale alone.
  CHECK_THAT(location(Huber{1.5}), WithinRel(0.5, 1e-9));
  double pull = 0;
  const double x = location(Cauchy{2});
  for (const double y : {-0.5, 0.0, 0.5, 1000.0}) pull += (y - x) / (4 + (y - x) * (y - x));
  CHECK(std::abs(pull) < 1e-10);
  CHECK(std::abs(x) < 0.01);
  CHECK_THROWS_WITH(location(Huber{0}), mentions("scale must be positive"));
}

TEST_CASE("a wrong Jacobian is named by the check, and does not converge") {
  LeastSquares problem(Euclidean{2});
  for (const double factor : {1.0, -3.0, 1.0})
    problem.add(Linear{MatrixXd{{1, 2}, {0, 1}}, VectorXd{{1, factor}}, factor}, problem.unknown());
  const Report report = check_jacobians(problem, VectorXd{{0.3, 0.4}});
  CHECK(!report.passed());
  CHECK_THAT(report.diagnosis, mentions("residual 1,"));
  CHECK(!solved({"wrong", problem}, VectorXd{{0.3, 0.4}}).succeeded());
}

TEST_CASE("Levenberg-Marquardt follows Rosenbrock's valley, and keeps its last good point at NaN") {
  const double wall = GENERATE(-0.5, 9.0);
  LeastSquares problem(Euclidean{6});  // No residual feels the last four unknowns.
  problem.add(
      [=](const auto& x) {
        using Number = std::remove_cvref_t<decltype(x(0))>;
        return Eigen::Vector2<Number>(10 * (x(1) - x(0) * x(0)), 1 - x(0) + 0 * sqrt(wall - x(0)));
      },
      problem.unknown());
  const VectorXd start{{-1.2, 1, 3, 4, 5, 6}};
  CHECK(check_jacobians(problem, start).passed());
  const auto result = solved({"valley", problem}, start);
  CHECK(result.succeeded() == (wall > 1));
  CHECK(result.point(0) <= wall);
  CHECK(result.cost == problem.cost(result.point));
  if (wall > 1) CHECK(result.point.isApprox(VectorXd{{1, 1, 3, 4, 5, 6}}, 1e-12));
}

TEST_CASE("Levenberg-Marquardt takes no step that raises the cost") {
  // From beyond 1.4, each undamped step on this residual lands farther from its root.
  LeastSquares problem(Euclidean{1});
  problem.add(
      [](const auto& x) {
        using Number = std::remove_cvref_t<decltype(x(0))>;
        return Eigen::Vector<Number, 1>(atan(x(0)));
      },
      problem.unknown());
  const VectorXd start{{3.0}};
  const auto first = minimize(problem, start, LevenbergMarquardt{}, MaxIterations{1});
  CHECK(first.cost < problem.cost(start));
  const auto last = minimize(problem, start, LevenbergMarquardt{});
  CHECK(last.status == Status::converged);
  CHECK(std::abs(last.point(0)) < 1e-9);
}

TEST_CASE("cameras and directions in nested products are recovered, around a held one") {
  const std::string solver = GENERATE("levenberg-marquardt", "lbfgs");
  const Product space{Power{SpecialEuclidean<3>{}, 3}, Power{Sphere{2}, 4}};
  Random random(2);
  const auto truth = random_point(space, random);
  LeastSquares problem(space);
  const auto x = problem.unknown();
  for (Index c = 0; c < 3; ++c) {
    for (Index p = 0; p < 4; ++p) {
      const auto image = [](const auto& pose, const auto& point) {
        using Number = std::remove_cvref_t<decltype(point(0))>;
        Eigen::Vector3<Number> seen = pose.col(3);
        for (Index j = 0; j < 3; ++j) seen += pose.col(j) * point(j);
        return seen;
      };
      const Eigen::Vector3d seen = image(space.factors().get<0>().factor(truth.get<0>(), c),
                                         space.factors().get<1>().factor(truth.get<1>(), p));
      problem.add(
          [=](const auto& pose, const auto& point) { return (image(pose, point) - seen).eval(); },
          x.get<0>()[c], x.get<1>()[p]);
    }
  }
  problem.hold(x.get<0>()[1]);
  CHECK(problem.manifold().dimension() == 2 * 6 + 4 * 2);
  const auto start =
      retract(problem.manifold(), truth, 0.1 * random_tangent(problem.manifold(), truth, random));
  CHECK(check_jacobians(problem, start, {.samples = 1}).passed());
  CHECK(check_gradient(problem, start, {.samples = 2}).passed());
  const auto result = solved({"cameras", problem}, flatten(start), solver);
  CHECK(result.status == Status::converged);
  CHECK(result.point.isApprox(flatten(truth), 1e-8));
  CHECK(result.point.segment(12, 12) == flatten(truth).segment(12, 12));

  CHECK_THROWS_WITH(x.get<1>()[4], mentions("no factor 4"));
  CHECK_THROWS_WITH(problem.hold(LeastSquares(space).unknown()), mentions("another problem"));
  problem.hold(x.get<0>());
  CHECK(problem.manifold().dimension() == 8);
}

TEST_CASE("a metric that is not the dot product gives the Riemannian gradient") {
  LeastSquares problem(Positive{2});
  problem.add(Linear{MatrixXd::Identity(2, 2), VectorXd{{1, 5}}}, problem.unknown());
  CHECK(gradient(problem, VectorXd{{2, 3}}).isApprox(VectorXd{{4, -18}}));
}

TEST_CASE("misuse of least squares is refused by its cause") {
  LeastSquares problem(Euclidean{2});
  struct Narrow : Linear {
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): that is the mistake under test
    MatrixXd jacobian(const VectorXd&) const { return a.leftCols(1); }
  };
  problem.add(Narrow{{MatrixXd::Ones(3, 2), VectorXd::Ones(3)}}, problem.unknown());
  CHECK_THROWS_WITH(gradient(problem, VectorXd{{1, 2}}), mentions("a Jacobian is 3 by 1"));
  CHECK_THROWS_WITH(problem.cost(VectorXd::Ones(3)), mentions("needs 2 numbers"));
  const Task other =
      bundled_registry().make_task("eigenvectors:count=1", {.rows = RowMatrix::Identity(2, 2)});
  CHECK_THROWS_WITH(solved(other.problem, other.problem.start()), mentions("needs residuals"));
}

}  // namespace least_squares_test
