#pragma once

#include <geodescent/extension.hpp>
#include <geodescent/geometry.hpp>

namespace geodescent {

/// A manifold offers this in its `extend` if any points have only one mean, though its curvature
/// can be positive. A mean then takes one start, and gets no warning.
struct UniqueMeans {};

namespace detail {

template <Manifold M>
bool means_are_unique(const M& m) {
  if (curvature_bounds(m).upper <= 0) return true;
  Extensions offered;
  offered.add_all_of(m);
  return offered.find<UniqueMeans>() != nullptr;
}

}  // namespace detail
}  // namespace geodescent
