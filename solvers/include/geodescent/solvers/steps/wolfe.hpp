#pragma once

#include <geodescent/detail/build/linkage.hpp>
#include <geodescent/solvers/detail/bracket.hpp>

namespace geodescent {

/// A step that lowers the cost enough and leaves little of the slope: the strong Wolfe conditions
/// (Nocedal and Wright, 2006, section 3.5). Unlike backtracking, it can lengthen a trial.
struct Wolfe {
  /// The fraction of the promised fall that a step must achieve.
  double sufficient_decrease = 1e-4;
  /// The fraction of the slope that may remain. For conjugate gradients, 0.1 to 0.25 is better.
  double curvature = 0.9;
  double initial_step = 0;  ///< The first search's first trial; 0 takes the curve's guess.

  void validate() const {
    detail::validate_search(sufficient_decrease, initial_step);
    require(sufficient_decrease < curvature && curvature < 1,
            "curvature must lie between sufficient_decrease and 1, not {}", curvature);
  }

  std::optional<double> operator()(const Curve& curve) const;
};

}  // namespace geodescent

#ifndef GEODESCENT_COMPILED_SOLVERS
#include <geodescent/solvers/detail/wolfe-inl.hpp>
#endif
