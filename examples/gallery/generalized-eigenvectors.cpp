// Generalized eigenvectors: the modes of a string, orthonormal under its sparse mass matrix.
// Topic: Problems on matrix manifolds

#include "generalized-eigenvectors.hpp"

#include <fstream>
#include <geodescent/minimize.hpp>
#include <geodescent/plot/chart.hpp>
#include <geodescent/solvers/descent.hpp>
#include <geodescent/solvers/directions/lbfgs.hpp>
#include <geodescent/solvers/steps/wolfe.hpp>
using namespace geodescent;

int main() {
  const StringModes problem;
  const auto result = minimize(problem, Descent{Lbfgs{}, Wolfe{}});
  fmt::print("{} after {} iterations\n", to_string(result.status), result.iterations);

  plot::Chart chart{"The lowest modes of a string", {"node"}, {"displacement"}};
  const Eigen::MatrixXd forces = problem.stiffness * result.point;
  double error = 0;
  for (int k = 1; k <= 3; ++k) {
    const Eigen::VectorXd mode = result.point.col(k - 1);
    const double found = mode.dot(forces.col(k - 1));
    const double cosine = std::cos(k * std::numbers::pi * StringModes::h);
    const double exact = 6 / std::pow(StringModes::h, 2) * (1 - cosine) / (2 + cosine);
    fmt::print("eigenvalue {} is {:.8f}, of {:.8f}\n", k, found, exact);
    error = std::max(error, std::abs(found / exact - 1));
    chart.series.push_back({fmt::format("mode {}", k), {}, {mode.begin(), mode.end()}});
  }
  std::ofstream picture("generalized-eigenvectors.svg");
  picture << plot::draw(chart);
  return picture.flush() && result.succeeded() && error < 1e-10 ? 0 : 1;
}
