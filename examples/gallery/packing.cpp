// Packing on the sphere: twelve points that keep apart form an icosahedron.
// Topic: Problems on matrix manifolds

#include "packing.hpp"

#include <geodescent/finite_differences.hpp>
#include <geodescent/minimize.hpp>
#include <geodescent/solvers/cubic_regularization.hpp>
using namespace geodescent;

int main() {
  const auto result = minimize(FiniteDifferences{Packing{}}, CubicRegularization{});

  Eigen::MatrixXd cosines = result.point.transpose() * result.point;
  cosines.diagonal().setZero();
  const double least_angle = std::acos(cosines.maxCoeff());
  const double exact = std::atan(2.0);  // Between neighboring corners of an icosahedron.
  fmt::print("{} after {} iterations: the nearest two are {:.10f} apart, of {:.10f}\n",
             to_string(result.status), result.iterations, least_angle, exact);
  return result.succeeded() && std::abs(least_angle - exact) < 1e-8 ? 0 : 1;
}
