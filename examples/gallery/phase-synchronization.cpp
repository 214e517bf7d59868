// Phase synchronization: a complex manifold, and a proof that the minimum is global.
// Topic: Problems on matrix manifolds

#include "phase-synchronization.hpp"

#include <geodescent/manifolds/spd.hpp>
#include <geodescent/minimize.hpp>
#include <geodescent/solvers/descent.hpp>
#include <geodescent/solvers/directions/lbfgs.hpp>
#include <geodescent/solvers/steps/wolfe.hpp>
using namespace geodescent;

int main() {
  const Synchronization problem(0.8);
  const auto result = minimize(problem, Descent{Lbfgs{}, Wolfe{}});
  const Eigen::VectorXcd& z = result.point;

  // No phases have a lower cost if diag(C z / z) - C is positive semidefinite. It has the
  // eigenvalue 0 at z, so a small shift then makes it definite.
  Eigen::MatrixXcd dual = -problem.measured;
  dual.diagonal().array() += (-problem.euclidean_gradient(z).array() / z.array()).real() / 2 + 1e-6;
  const bool global = contains(Hpd{Synchronization::n}, dual);

  // The phases are found up to a common turn.
  const double agreement = std::abs(z.dot(problem.truth)) / Synchronization::n;
  fmt::print("{} at a minimum that is {}; its correlation with the truth is {:.3f}\n",
             to_string(result.status), global ? "global" : "not proved global", agreement);
  return result.succeeded() && global && agreement > 0.98 ? 0 : 1;
}
