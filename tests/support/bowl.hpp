#pragma once

#include <geodescent/bundled.hpp>
#include <geodescent/minimize.hpp>

namespace samples {

using namespace geodescent;

inline const Registry& registry() {
  static const Registry bundled = bundled_registry();
  return bundled;
}

/// scale |x - target|² / 2, on the numbers of a point of any named manifold.
struct Bowl {
  AnyManifold domain;
  Eigen::VectorXd target;
  double scale = 1;
  std::shared_ptr<Index> calls_left{};  ///< After these, the cost is NaN.

  Bowl(const char* name, std::vector<double> numbers)
      : domain(registry().make_manifold(name)),
        target(Eigen::VectorXd::Map(numbers.data(), std::ssize(numbers))) {}

  Bowl failing_after(Index calls) const {
    Bowl copy = *this;
    copy.calls_left = std::make_shared<Index>(calls);
    return copy;
  }

  const AnyManifold& manifold() const { return domain; }
  double cost(const Eigen::VectorXd& x) const {
    return calls_left && --*calls_left < 0 ? NAN : scale * (x - target).squaredNorm() / 2;
  }
  Eigen::VectorXd euclidean_gradient(const Eigen::VectorXd& x) const {
    return scale * (x - target);
  }

  Eigen::VectorXd start() const {
    Random random(2);
    return domain.random_point(random);
  }
};

inline Result<Eigen::VectorXd> solve(const AnyProblem& problem, const Selection& solver,
                                     const std::optional<Selection>& step = {}) {
  return minimize(problem, registry().make_solver(solver, step));
}

/// The distance between a result's numbers and these.
inline double off_by(const Result<Eigen::VectorXd>& result, const std::vector<double>& numbers) {
  return (result.point - Eigen::VectorXd::Map(numbers.data(), std::ssize(numbers))).norm();
}

}  // namespace samples
