#pragma once

// The linear algebra of a pose graph. With X = [R t] for each pose, and the measurement as the
// matrix T = [R̃ t̃; 0 1], an edge's error is Xⱼ - Xᵢ T. So the cost is a quadratic form in the rows
// of all the X.

#include <geodescent/detail/lazy.hpp>
#include <geodescent/problems/pose_graph.hpp>

namespace geodescent::detail {

template <int N>
  requires(N == 2 || N == 3)
struct PoseMeasurements {
  std::vector<RelativePose<N>> edges;
  std::vector<Index> anchors;      ///< For each pose, the first one of its component.
  Lazy<std::vector<int>> order{};  ///< In which the linear systems eliminate the poses.

  RowMatrix chordal_start() const;
  /// A bound on the isotropic cost, which is tight if x is its minimum and the noise is small.
  double lower_bound(const RowMatrix& x) const;
};

}  // namespace geodescent::detail
