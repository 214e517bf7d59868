// Distances, projections and means on the matrix manifolds, against answers made another way.

#include <geodescent/geodescent.hpp>

#include "support/bowl.hpp"
#include "support/catch.hpp"

namespace closed_forms_test {

using namespace samples;
using Eigen::MatrixXcd;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Complex = std::complex<double>;

/// The product by its definition.
MatrixXcd operator%(const MatrixXcd& a, const MatrixXcd& b) { return a.lazyProduct(b); }

/// A Householder reflection, which is unitary, and real if it is asked to be.
MatrixXcd reflection(Index n, bool real, Random& random) {
  MatrixXcd u = random.normal(n, 1).cast<Complex>();
  if (!real) u.imag() = random.normal(n, 1);
  return MatrixXcd::Identity(n, n) - 2 / u.squaredNorm() * (u % u.adjoint());
}

/// Q diag(values) Qᴴ
MatrixXcd around(const MatrixXcd& q, const Eigen::VectorXcd& values) {
  return q % MatrixXcd(values.asDiagonal()) % q.adjoint();
}

VectorXd numbers(const AnyManifold& m, const MatrixXcd& x) {
  return m.point_size() == x.size() ? flatten(MatrixXd(x.real())) : flatten(x);
}

double distance_on(const char* name, const MatrixXcd& x, const MatrixXcd& y) {
  const AnyManifold m = registry().make_manifold(name);
  const VectorXd from = numbers(m, x), to = numbers(m, y);
  CHECK(m.distance(m.exp(from, m.log(from, to)), to) < 1e-12);
  return m.distance(from, to);
}

TEST_CASE("complex distances are those of the angles that made the points") {
  constexpr double pi = std::numbers::pi;
  Random random(1);
  const MatrixXcd q = reflection(4, false, random) % reflection(4, false, random);
  const MatrixXcd turn = reflection(4, false, random);
  const Eigen::Array4d angles = GENERATE_COPY(
      Eigen::Array4d(0.3, -1.2, 2.9, 0), Eigen::Array4d(pi, pi, -1, 1),
      Eigen::Array4d(1e-7, 2e-7, 0, -1e-7), Eigen::Array4d(pi, pi - 1e-9, 1e-9 - pi, pi));
  const Eigen::VectorXcd phases = angles.unaryExpr([](double a) { return std::polar(1.0, a); });
  const auto exactly = [](double length) { return WithinAbs(length, 1e-13); };
  CHECK_THAT(distance_on("unitary:n=4", turn, turn % around(q, phases)),
             exactly(angles.matrix().norm()));
  CHECK_THAT(distance_on("complex-circle:n=4", phases.conjugate(), MatrixXcd::Ones(4, 1)),
             exactly(angles.matrix().norm()));
  CHECK_THAT(distance_on("complex-sphere:n=3", q.col(0), phases(0) * q.col(0)), exactly(angles(0)));
  CHECK_THAT(distance_on("hpd:n=4", around(q, phases.cwiseAbs2() * 3),
                         around(q, 3 * angles.exp().matrix())),
             exactly(angles.matrix().norm()));

  // Each of two columns leans out of the subspace, and the basis is then mixed.
  const Eigen::Array2d lean = angles.head<2>() / 2.1;
  MatrixXcd leaning = q.leftCols(2);
  for (Index j = 0; j < 2; ++j)
    leaning.col(j) = std::cos(lean(j)) * q.col(j) + std::sin(lean(j)) * q.col(2 + j);
  CHECK_THAT(distance_on("complex-grassmann:rows=4,columns=2", q.leftCols(2),
                         leaning % reflection(2, false, random)),
             exactly(lean.matrix().norm()));
}

TEST_CASE("distances between positive matrices agree with their eigenvalues and traces") {
  Random random(1);
  const MatrixXcd p = reflection(2, true, random), q = reflection(2, true, random);
  const Eigen::Array2d a(4, 0.01), b(9, 2);
  const MatrixXcd x = around(p, a.matrix()), y = around(q, b.matrix());
  CHECK_THAT(distance_on("spd-log-euclidean:n=2", x, y),
             WithinRel((around(p, a.log().matrix()) - around(q, b.log().matrix())).norm(), 1e-13));

  // The square root of a 2 by 2 matrix A has the trace √(tr A + 2 √det A).
  const double root = std::sqrt((x % y).trace().real() + 2 * std::sqrt(a.prod() * b.prod()));
  const auto bures = WithinRel(std::sqrt(a.sum() + b.sum() - 2 * root), 1e-13);
  CHECK_THAT(distance_on("spd-bures-wasserstein:n=2", x, y), bures);
  for (const bool real : {true, false}) {
    const MatrixXcd frame = reflection(5, real, random).leftCols(2);
    CHECK_THAT(distance_on(real ? "psd-fixed-rank" : "complex-psd-fixed-rank",
                           frame % around(p, a.sqrt().matrix()),
                           frame % around(q, b.sqrt().matrix()) % reflection(2, real, random)),
               bures);
  }
}

/// The tangents at x are the vectors v for which the linear map conditions(x, v) gives 0.
void check_projection(const AnyManifold& m,
                      const std::function<VectorXd(const VectorXd&, const VectorXd&)>& conditions) {
  CAPTURE(m.name());
  Random random(1);
  const VectorXd x = m.random_point(random);
  const VectorXd v = random.normal(x.size());
  const VectorXd found = m.project(x, v);
  CHECK(conditions(x, found).norm() < 1e-12);

  // What it takes away is orthogonal to every tangent, so it is a mix of the conditions' rows.
  const auto unit = [&](Index j) -> VectorXd { return VectorXd::Unit(x.size(), j); };
  MatrixXd rows(conditions(x, v).size(), x.size());
  VectorXd rest(x.size());
  for (Index j = 0; j < x.size(); ++j) {
    rows.col(j) = conditions(x, unit(j));
    rest(j) = m.inner(x, unit(j), v - found);
  }
  for (Index i = 0; i < rows.rows(); ++i) {
    if (rows.row(i).norm() < 1e-9) continue;
    const VectorXd axis = rows.row(i).normalized();
    rest -= axis.dot(rest) * axis;
    for (Index k = i + 1; k < rows.rows(); ++k) rows.row(k) -= rows.row(k).dot(axis) * axis;
  }
  CHECK(rest.norm() < 1e-11);
}

TEST_CASE("projections are orthogonal, onto the vectors that meet the defining equations") {
  const auto named = [](const char* name) { return registry().make_manifold(name); };
  const auto matrix = [](const VectorXd& x, Index rows) -> MatrixXd {
    return x.reshaped(x.size() / rows, rows).transpose();
  };
  const auto joined = [](const VectorXd& a, const VectorXd& b) {
    return (VectorXd(a.size() + b.size()) << a, b).finished();
  };
  using Row = const VectorXd&;
  check_projection(named("complex-stiefel"), [](Row x, Row v) {
    const auto complex = [](Row a) { return unflattened(detail::numbers_of(a), MatrixXcd(5, 2)); };
    const MatrixXcd half = complex(x).adjoint() % complex(v);
    return flatten(MatrixXcd(half + half.adjoint()));
  });
  check_projection(named("elliptope"), [&](Row x, Row v) {
    const MatrixXd half = matrix(x, 5).transpose() * matrix(v, 5);
    return joined(matrix(x.cwiseProduct(v), 5).rowwise().sum(),
                  (half - half.transpose()).reshaped());
  });
  check_projection(named("doubly-stochastic:n=4"), [&](Row, Row v) {
    return joined(matrix(v, 4).rowwise().sum(), matrix(v, 4).colwise().sum());
  });
  check_projection(named("symmetric"),
                   [&](Row, Row v) -> VectorXd { return v - matrix(v, 3).reshaped(); });
  check_projection(named("skew-symmetric"),
                   [&](Row, Row v) -> VectorXd { return v + matrix(v, 3).reshaped(); });
  check_projection(named("matrices"), [](Row, Row) { return VectorXd(0); });

  const MatrixXd b{{4, 1, 0, 0}, {1, 3, -1, 0}, {0, -1, 2, 0.5}, {0, 0, 0.5, 1}};
  const AnyManifold dense = registry().make_manifold({"generalized-stiefel", {{"b", PointSet(b)}}});
  const AnyManifold sparse("sparse",
                           GeneralizedStiefel(Eigen::SparseMatrix<double>(b.sparseView()), 2));
  for (const AnyManifold& m : {dense, sparse}) {
    CHECK(check_manifold(m, {.samples = 2}).passed());
    Random random(1);
    const VectorXd at = m.random_point(random);
    const VectorXd u = m.random_tangent(at, random);
    CHECK(std::abs(m.whiten(at, u).squaredNorm() / m.inner(at, u, u) - 1) < 1e-13);
    CHECK((m.unwhiten(at, m.whiten(at, u)) - u).norm() < 1e-13 * u.norm());
    check_projection(m, [&](Row x, Row v) -> VectorXd {
      const MatrixXd half = matrix(x, 4).transpose() * MatrixXd(b * matrix(v, 4));
      return (half + half.transpose()).reshaped();
    });
  }
  CHECK_THROWS_WITH(GeneralizedStiefel(MatrixXd(-b), 2), mentions("not positive definite"));
  CHECK_THROWS_WITH(GeneralizedStiefel(MatrixXd(b.triangularView<Eigen::Lower>()), 2),
                    mentions("symmetric"));
}

TEST_CASE("matrices that commute have the mean of their logarithms, or of their square roots") {
  Random random(1);
  const MatrixXcd q = reflection(3, true, random);
  const bool logs = GENERATE(true, false);
  const AnyManifold m =
      registry().make_manifold(logs ? "spd-log-euclidean" : "spd-bures-wasserstein");
  const auto point = [&](const Eigen::ArrayXd& flat) {
    return numbers(m, around(q, (logs ? flat.exp().eval() : flat.square().eval()).matrix()));
  };
  const Eigen::ArrayXXd flat = 0.05 + 3 * random.normal(3, 9).array().abs();
  std::vector<VectorXd> points(flat.cols());
  for (Index i = 0; i < flat.cols(); ++i) points[i] = point(flat.col(i));
  const auto result =
      solve(registry().make_task("barycenter", {m, points}).problem, "barzilai-borwein");
  CHECK(result.status == Status::converged);
  CHECK(result.warnings.empty());
  CHECK(m.distance(result.point, point(flat.rowwise().mean())) < 1e-9);
}

TEST_CASE("the best doubly stochastic matching is a permutation, which solvers approach safely") {
  const Bowl bowl("doubly-stochastic:n=3", {0, 2, 0, 0, 0, 2, 2, 0, 0});
  const auto result = solve({"bowl", bowl}, "lbfgs");
  CHECK(result.status == Status::converged);
  CHECK(off_by(result, {0, 1, 0, 0, 0, 1, 1, 0, 0}) < 1e-9);
  CHECK(bowl.manifold().contains(result.point));
}

}  // namespace closed_forms_test
