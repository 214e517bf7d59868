// The general solvers against Ceres, against OpenBLAS's matrix products, and against a bare loop.

#include <cblas.h>
#include <ceres/gradient_problem.h>
#include <ceres/gradient_problem_solver.h>
#include <ceres/sphere_manifold.h>

#include <geodescent/bundled.hpp>
#include <geodescent/geodescent.hpp>

#include "benchmarks/timing.hpp"

using namespace geodescent;
using Eigen::MatrixXd;
using Eigen::VectorXd;

namespace {

MatrixXd random_symmetric(Index n) {
  Random random(n);
  const MatrixXd half = random.normal(n, n) / std::sqrt(2 * n);
  return half + half.transpose();
}

struct Rayleigh {
  MatrixXd a;

  Sphere manifold() const { return {a.rows() - 1}; }
  double cost(const VectorXd& x) const { return x.dot(a * x); }
  CostAndGradient<VectorXd> cost_and_gradient(const VectorXd& x) const {
    const VectorXd ax = a * x;
    const double value = x.dot(ax);
    return {value, 2 * (ax - value * x)};
  }
};

struct CeresRayleigh final : ceres::FirstOrderFunction {
  const MatrixXd& a;

  explicit CeresRayleigh(const MatrixXd& matrix) : a(matrix) {}
  int NumParameters() const override { return static_cast<int>(a.rows()); }
  bool Evaluate(const double* parameters, double* cost, double* gradient) const override {
    const Eigen::Map<const VectorXd> x(parameters, a.rows());
    const VectorXd ax = a * x;
    *cost = x.dot(ax);
    if (gradient != nullptr) Eigen::Map<VectorXd>(gradient, a.rows()) = 2 * ax;
    return true;
  }
};

/// Ceres goes first, and we must reach the gradient norm that it reached.
bool against_ceres(Index n, int repeats) {
  const Rayleigh problem{random_symmetric(n)};
  const VectorXd start = VectorXd::Ones(n).normalized();
  const ceres::GradientProblem theirs(
      new CeresRayleigh(problem.a), new ceres::SphereManifold<ceres::DYNAMIC>(static_cast<int>(n)));
  ceres::GradientProblemSolver::Options options;
  options.logging_type = ceres::SILENT;
  options.max_num_iterations = 10000;
  options.max_lbfgs_rank = static_cast<int>(detail::FlatLbfgs::usual_capacity(n));
  options.use_approximate_eigenvalue_bfgs_scaling = true;
  options.function_tolerance = options.parameter_tolerance = 0;
  options.gradient_tolerance = 1e-7;
  VectorXd x;
  const double peer = median_seconds(repeats, [&] {
    ceres::GradientProblemSolver::Summary summary;
    x = start;
    ceres::Solve(options, theirs, x.data(), &summary);
    require(summary.IsSolutionUsable(), "Ceres failed: {}", summary.message);
  });
  const auto stop = GradientBelow{gradient(problem, x).norm()} || MaxIterations{};
  double cost = 0;
  const double ours = median_seconds(repeats, [&] {
    cost = minimize(problem, start, Descent{Lbfgs{}, Wolfe{}}, stop).cost;
  });
  print_row(fmt::format("L-BFGS, Rayleigh quotient, n = {}", n).c_str(), ours, "Ceres", peer);
  return std::abs(cost - problem.cost(x)) < 1e-9;
}

bool against_openblas() {
  constexpr int n = 1000;
  constexpr int k = 5;
  const MatrixXd a = random_symmetric(n);
  const PointSet shared = a;
  Result<MatrixXd> result{};
  const double ours =
      median_seconds(5, [&] { result = minimize(Eigenvectors(shared, k), TrustRegions{}); });
  const Index products = result.evaluations.hessian + result.evaluations.cost;

  // Its speed depends much on the layouts, so it gets the best of them.
  MatrixXd product(n, k);
  double best = detail::infinity;
  for (const CBLAS_ORDER order : {CblasColMajor, CblasRowMajor}) {
    for (const CBLAS_TRANSPOSE side : {CblasNoTrans, CblasTrans}) {
      const int stride = order == CblasColMajor ? n : k;
      best = std::min(best, median_seconds(201, [&] {
                        cblas_dgemm(order, side, CblasNoTrans, n, k, n, 1, a.data(), n,
                                    result.point.data(), stride, 0, product.data(), stride);
                      }));
    }
  }
  print_row(
      "Trust regions, Brockett cost on Stiefel(1000, 5)", ours,
      fmt::format("its {} products by OpenBLAS ({})", products, openblas_get_corename()).c_str(),
      best * static_cast<double>(products));
  const MatrixXd ax = a * result.point;
  return result.succeeded() && (ax - result.point * (result.point.transpose() * ax)).norm() < 1e-9;
}

/// Steepest descent with Armijo's search, step for step as the framework does it.
double bare_loop(const MatrixXd& a, VectorXd x, Index iterations) {
  VectorXd ax = a * x;
  double cost = x.dot(ax);
  VectorXd g = 2 * (ax - cost * x);
  VectorXd y(x.size());
  double t = 1;
  for (Index i = 0; i < iterations; ++i) {
    const double slope = -g.squaredNorm();
    t = std::min(t, std::numbers::pi / std::sqrt(-slope));
    while (true) {
      y = x - t * g;
      y.normalize();
      ax.noalias() = a * y;
      const double trial = y.dot(ax);
      if (trial <= cost + 1e-4 * t * slope) {
        cost = trial;
        break;
      }
      t *= std::clamp(-slope / (2 * ((trial - cost) / t - slope)), 0.1, 0.5);
    }
    x.swap(y);
    g = 2 * (ax - cost * x);
    t *= 1.5;
  }
  return cost;
}

bool against_bare_loop() {
  const Rayleigh problem{random_symmetric(100)};
  const AnyProblem erased("rayleigh", problem);
  const AnySolver named =
      bundled_registry().make_solver("gradient-descent", "armijo:initial_step=1");
  const VectorXd start = VectorXd::Ones(100).normalized();
  const MaxIterations stop{40};
  Eigen::Array3d costs = Eigen::Array3d::Zero();
  const double bare =
      median_seconds(2001, [&] { costs(0) = bare_loop(problem.a, start, stop.count); });
  const double direct = median_seconds(2001, [&] {
    costs(1) = minimize(problem, start, Descent{Steepest{}, Armijo{.initial_step = 1}}, stop).cost;
  });
  const double registered =
      median_seconds(2001, [&] { costs(2) = minimize(erased, start, named, stop).cost; });
  print_row("Descent on the sphere, n = 100", direct, "a bare loop", bare);
  print_row("The same through the registry", registered, "a bare loop", bare);
  return costs.maxCoeff() - costs.minCoeff() < 1e-9;
}

}  // namespace

int main() {
  const bool agree = against_ceres(10, 2001) && against_ceres(1000, 7) && against_bare_loop() &&
                     against_openblas();
  if (!agree) std::puts("the answers disagree");
  return agree ? 0 : 1;
}
