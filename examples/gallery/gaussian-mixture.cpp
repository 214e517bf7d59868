// A Gaussian mixture: maximum likelihood on a product of two covariances and a simplex.
// Topic: Problems on matrix manifolds

#include "gaussian-mixture.hpp"

#include <geodescent/minimize.hpp>
#include <geodescent/solvers/descent.hpp>
#include <geodescent/solvers/directions/lbfgs.hpp>
#include <geodescent/solvers/steps/wolfe.hpp>
using namespace geodescent;

int main() {
  const GaussianMixture problem;
  const auto result = minimize(problem, Descent{Lbfgs{}, Wolfe{}});
  const auto& [first, second, weights] = result.point;
  fmt::print("{} after {} iterations\n", to_string(result.status), result.iterations);
  fmt::print(
      "{:.2f} of the samples lie around ({:.2f}, {:.2f}), and the rest around ({:.2f}, {:.2f})\n",
      weights(0), first(0, 2), first(1, 2), second(0, 2), second(1, 2));

  // At the maximum the mixture has exactly the mean and the covariance of the samples. The
  // parameters themselves are the planted ones, to within the error of 400 samples.
  const Eigen::Matrix3d moments = problem.samples.lazyProduct(problem.samples.transpose()) / 400;
  const double off = (weights(0) * first + weights(1) * second - moments).norm();
  const bool planted = std::abs(weights(0) - 0.3) < 0.05 &&
                       std::hypot(first(0, 2) + 1, first(1, 2)) < 0.25 &&
                       std::hypot(second(0, 2) - 2, second(1, 2) - 1) < 0.25;
  return result.succeeded() && off < 1e-8 && planted ? 0 : 1;
}
