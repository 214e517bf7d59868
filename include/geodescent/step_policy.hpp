#pragma once

#include <concepts>
#include <functional>
#include <geodescent/types.hpp>
#include <optional>
#include <span>

namespace geodescent {

/// The cost along one search direction, as an ordinary function of the step t.
struct Curve {
  /// A finished search, by the numbers of its own curve.
  struct Search {
    double value;  ///< At 0.
    double slope;  ///< At 0.
    double length;
    double step;  ///< The one accepted.
  };

  static constexpr Index remembered = 100;

  /// Both are free at 0, and at the latest t. Either may be infinite or NaN away from 0.
  std::function<double(double)> value{};
  std::function<double(double)> slope{};

  double length = 1;                  ///< Of the direction: the step t covers about t * length.
  double longest = detail::infinity;  ///< The largest t worth trying.
  bool scaled = false;                ///< The direction knows its own scale, so try t = 1 first.
  Index iteration = 0;
  Index planned = 0;                  ///< How many iterations there will be, if that is set.
  std::span<const Search> earlier{};  ///< At least the last `remembered` searches, oldest first.
  /// A step to try when nothing else is known. It suits the units of the cost and of the points.
  double guess = 1;
  /// The rounding error of `value`, if it was found to be more than the size of the values
  /// explains.
  double noise = 0;
  /// Eight numbers that the policy may keep from search to search. They are 0 at first.
  std::span<double> memory{};
  /// How far the point is from the run's start. It is given to a policy that declares
  /// `static constexpr bool uses_distance = true`, and to any that was chosen at run time.
  std::function<double()> distance{};
};

/// Chooses a step along a curve whose slope at 0 is negative, or gives up.
template <class S>
concept StepPolicy = std::copy_constructible<S> && requires(const S& policy, const Curve& curve) {
  { policy(curve) } -> std::convertible_to<std::optional<double>>;
};

}  // namespace geodescent
