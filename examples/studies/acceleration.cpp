// Iterations against condition number, with and without acceleration.
// Topic: Studies

#include <geodescent/solvers/accelerated.hpp>
#include <geodescent/solvers/descent.hpp>
#include <geodescent/solvers/directions/steepest.hpp>
#include <geodescent/solvers/steps/constant.hpp>
#include <geodescent/solvers/zhang_sra.hpp>

#include "study.hpp"

namespace {

/// Σ aᵢ dᵢ²/2, where dᵢ = asinh(xᵢ) is the distance from the hyperplane xᵢ = 0. It is convex along
/// geodesics, and at its minimum, the origin, the Hessian is diag(a).
struct Hyperplanes {
  Eigen::ArrayXd a;

  Hyperboloid manifold() const { return {a.size()}; }

  Eigen::ArrayXd offsets(const VectorXd& x) const {
    return x.head(a.size()).unaryExpr([](double value) { return std::asinh(value); });
  }

  double cost(const VectorXd& x) const { return (a * offsets(x).square()).sum() / 2; }

  VectorXd euclidean_gradient(const VectorXd& x) const {
    VectorXd g(a.size() + 1);
    g << a * offsets(x) / (1 + x.head(a.size()).array().square()).sqrt(), 0;
    return g;
  }

  /// The Hessian of d²/2 is 1 across its hyperplane, and d tanh d <= d² along it.
  Convexity convexity(const VectorXd& x) const {
    return {a.minCoeff(), a.maxCoeff() + 2 * cost(x)};
  }
};

/// The slope of log y against log x, by least squares.
double exponent(const std::vector<double>& x, const std::vector<double>& y) {
  const Eigen::ArrayXd u = Eigen::ArrayXd::Map(x.data(), std::ssize(x)).log();
  const Eigen::ArrayXd v = Eigen::ArrayXd::Map(y.data(), std::ssize(y)).log();
  return ((u - u.mean()) * v).sum() / (u - u.mean()).square().sum();
}

}  // namespace

int main(int argc, char** argv) {
  Study study(argc, argv);
  std::vector<double> conditions{10, 30, 100, 300, 1000, 3000, 10000};
  conditions.resize(study.size(7, 3));
  bool converged = true;
  bool accelerates = true;
  bool linear = true;
  fmt::print("| Dimension | Solver | Iterations at each condition number | Exponent |\n");
  for (const Index n : {2, 10, 100}) {
    if (n > study.size(100, 10)) break;
    plot::Chart chart{fmt::format("Acceleration in hyperbolic space of dimension {}", n),
                      {"condition number", true},
                      {"iterations to come within 1e-6", true}};
    const auto measure = [&](const char* name, const auto& solver_for) {
      std::vector<double> counts;
      fmt::print("| {} | {} |", n, name);
      for (const double condition : conditions) {
        const Hyperplanes problem{Eigen::ArrayXd::LinSpaced(n, -std::log(condition), 0).exp()};
        const VectorXd start =
            exp(problem.manifold(), problem.manifold().origin(), VectorXd::Ones(n).normalized());
        // The gradient norm over the strong convexity bounds the distance to the minimum.
        const auto result = minimize(problem, start, solver_for(problem.convexity(start)),
                                     GradientBelow{1e-6 / condition} || MaxIterations{1'000'000});
        converged &= result.succeeded() && result.point.head(n).norm() < 1.01e-6;
        counts.push_back(static_cast<double>(result.iterations));
        fmt::print(" {} |", result.iterations);
      }
      const double power = exponent(conditions, counts);
      fmt::print(" {:.2f} |\n", power);
      chart.series.push_back({fmt::format("{}, exponent {:.2f}", name, power), conditions, counts});
      return power;
    };
    const auto plain = [](Convexity c) { return Descent{Steepest{}, Constant{1 / c.smoothness}}; };
    linear &= std::abs(measure("descent, step 1/L", plain) - 1) < 0.1;
    accelerates &= measure("accelerated", [](Convexity) { return Accelerated{}; }) < 0.65;
    accelerates &= measure("zhang-sra", [](Convexity) { return ZhangSra{}; }) < 0.65;
    if (n == 10) study.save("acceleration", plot::draw(chart));
  }
  study.finding(converged, "every solver reaches the minimum, in every dimension");
  study.finding(linear, "with a constant step, the exponent is within 0.1 of 1");
  study.finding(accelerates, "with either acceleration, it is under 0.65");
  return study.exit_code();
}
