// The nearest correlation matrix, on the elliptope.
// Topic: Problems on matrix manifolds

#include "nearest-correlation.hpp"

#include <geodescent/minimize.hpp>
#include <geodescent/solvers/descent.hpp>
#include <geodescent/solvers/directions/lbfgs.hpp>
#include <geodescent/solvers/steps/wolfe.hpp>
using namespace geodescent;

int main() {
  const auto result = minimize(NearestCorrelation{}, Descent{Lbfgs{}, Wolfe{}});
  const Eigen::MatrixXd found = result.point * result.point.transpose();
  fmt::print("{} at the distance {:.2f}\n", to_string(result.status), std::sqrt(result.cost));
  for (const auto& row : found.rowwise())
    fmt::print("{:8.4f}{:8.4f}{:8.4f}{:8.4f}\n", row(0), row(1), row(2), row(3));

  // Higham (2002) gives this answer to four decimals, from another method. It has the rank 3.
  const Eigen::MatrixXd published{{1, -0.8084, 0.1916, 0.1068},
                                  {-0.8084, 1, -0.6562, 0.1916},
                                  {0.1916, -0.6562, 1, -0.8084},
                                  {0.1068, 0.1916, -0.8084, 1}};
  return result.succeeded() && (found - published).cwiseAbs().maxCoeff() < 1e-4 ? 0 : 1;
}
