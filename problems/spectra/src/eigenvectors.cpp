#include <cmath>
#include <geodescent/problems/eigenvectors.hpp>
#include <geodescent/stop_rules.hpp>
#include <utility>

#include "column_dots.hpp"

namespace geodescent {
namespace {

/// Some eigenvalue lies within a unit vector's residual of its Rayleigh quotient.
constexpr double residual_tolerance = 1e-11;

}  // namespace

Eigenvectors::Eigenvectors(PointSet matrix, Index count, std::uint64_t seed)
    : Eigenvectors(detail::SymmetricMap(std::move(matrix)), count, seed) {}

Eigenvectors::Eigenvectors(detail::SymmetricMap matrix, Index count, std::uint64_t seed)
    : matrix_(std::move(matrix)), manifold_{matrix_.size(), count}, seed_(seed) {
  require(count >= 1 && count <= matrix_.size(),
          "the number of eigenvectors must be from 1 to {}, not {}", matrix_.size(), count);
  // No eigenvalue exceeds s sqrt(n), and the cost's factors are up to 2 k / s.
  require(std::isfinite(matrix_.scale() * std::sqrt(matrix_.size())) &&
              std::isfinite(4 * static_cast<double>(count) / matrix_.scale()),
          "the matrix's entries are too {} for doubles to hold the work; rescale it",
          matrix_.scale() > 1 ? "large" : "small");
  factors_.resize(count);
  for (Index j = 0; j < count; ++j)
    factors_(j) = -2 / matrix_.scale() * static_cast<double>(count - j);
}

Eigen::MatrixXd Eigenvectors::derivative(const Eigen::MatrixXd& v) const {
  require(v.rows() == matrix_.size() && v.cols() == factors_.size(), "expected a {} by {} matrix",
          matrix_.size(), factors_.size());
  return detail::scale_columns(matrix_.times(v), factors_);
}

CostAndGradient<Eigen::MatrixXd> Eigenvectors::cost_and_gradient(const Eigen::MatrixXd& x) const {
  const Eigen::MatrixXd g = derivative(x);
  // The divisor s leaves the cost with no units, and `review` finishes any small eigenvalues.
  constexpr double negligible = 1e-10;
  return {detail::frobenius(x, g) / 2, riemannian_gradient(manifold_, x, g), 0, negligible};
}

std::function<Eigen::MatrixXd(const Eigen::MatrixXd&)> Eigenvectors::hessian(
    const Eigen::MatrixXd& x) const {
  return [this, x, g = derivative(x)](const Eigen::MatrixXd& v) {
    return riemannian_hessian(manifold_, x, g, derivative(v), v);
  };
}

/// No eigenvalue exceeds s sqrt(n), and each of the k columns is scaled by at most k.
double Eigenvectors::gradient_floor(const Eigen::MatrixXd& x, double) const {
  return 16 * detail::epsilon * std::sqrt(x.size()) * static_cast<double>(x.cols());
}

Eigen::MatrixXd Eigenvectors::start() const {
  Random random(seed_);
  return manifold_.random_point(random);
}

Eigen::VectorXd Eigenvectors::eigenvalues(const Eigen::MatrixXd& x) const {
  return detail::column_dots(x, derivative(x)).cwiseQuotient(factors_);
}

Review<Eigen::MatrixXd> Eigenvectors::review(const Eigen::MatrixXd& x) const {
  const auto finished = [&](const Eigen::MatrixXd& start, double tolerance) {
    detail::BlockLanczos lanczos(matrix_, start, tolerance);
    lanczos.separate();
    for (Index i = 0; i < MaxIterations{}.count && !lanczos.done(); ++i) lanczos.iterate();
    return lanczos;
  };
  const Eigen::VectorXd given = eigenvalues(x) / matrix_.scale();
  const detail::BlockLanczos found = finished(x, 10 * residual_tolerance);
  bool agrees = true;
  for (Index j = 0; j < given.size(); ++j) {
    const double allowed = 1e-9 * std::abs(given(j)) + 32 * detail::epsilon * found.norm();
    agrees &= std::abs(found.values()(j) - given(j)) <= allowed;
  }
  if (agrees) return {};
  // Refine the vectors down to the rounding floor. A solver on Brockett's cost that restarts from
  // them then has no step left to take, so it cannot spoil the small eigenvalues.
  return {.better = finished(found.vectors(), 0).vectors()};
}

detail::LanczosRun::LanczosRun(const Eigenvectors& problem, const Eigen::MatrixXd& start)
    : problem_(problem), lanczos_(problem.matrix_, start, residual_tolerance) {}

Progress detail::LanczosRun::progress() const {
  const Eigen::MatrixXd g =
      scale_columns<double>(lanczos_.images(), problem_.matrix_.scale() * problem_.factors_);
  const double norm = riemannian_gradient(problem_.manifold_, point(), g).norm();
  return {.cost = frobenius(point(), g) / 2,
          .gradient_norm = norm,
          .stationarity = lanczos_.done() ? Stationarity::negligible : Stationarity::distant,
          .evaluations = {lanczos_.products(), lanczos_.products()}};
}

std::optional<Status> detail::LanczosRun::advance() {
  if (lanczos_.done() && !lanczos_.tighten()) return Status::converged;
  lanczos_.iterate();
  return std::nullopt;
}

}  // namespace geodescent
