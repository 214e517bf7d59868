#pragma once

#include <array>
#include <concepts>
#include <geodescent/progress.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace geodescent {

enum class Status {
  converged,           ///< The gradient is within tolerance, or as small as rounding allows.
  completed,           ///< A stochastic solver finished its schedule.
  stalled,             ///< The solver can get no further.
  budget_exhausted,    ///< Iterations or time ran out.
  cancelled,           ///< An observer asked to stop.
  line_search_failed,  ///< No step along the gradient lowers the cost. Check the gradient.
  non_finite,          ///< The cost or its gradient became infinite or NaN.
  left_manifold,  ///< An iterate is no point of the manifold. Check `retract` and the gradient.
  infeasible,     ///< The constraints could not be met. They may contradict each other.
};

inline std::string_view to_string(Status status) {
  constexpr std::array names{"converged",        "completed",     "stalled",
                             "budget_exhausted", "cancelled",     "line_search_failed",
                             "non_finite",       "left_manifold", "infeasible"};
  return names.at(static_cast<std::size_t>(status));
}

/// The last good point of a run, with the cost and gradient norm of that same point.
template <std::copyable Point>
struct Result {
  Point point;
  double cost;
  double gradient_norm;  ///< Infinite where a solver does not measure it.
  Status status;
  Index iterations;
  Evaluations evaluations;
  double seconds;
  std::vector<std::string> warnings{};  ///< From the problem's `review`, or on a likely mistake.
  decltype(Progress::measures) measures{};
  decltype(Progress::vectors) vectors{};

  bool succeeded() const { return status == Status::converged || status == Status::completed; }
};

}  // namespace geodescent
