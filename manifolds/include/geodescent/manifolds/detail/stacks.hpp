#pragma once

// A manifold's operations on stacks of points, for the manifolds that have kernels for them: the
// space forms in their own coordinates, the rotations of the plane and of space, and positive
// definite matrices. geodescent::manifolds defines them.

#include <geodescent/manifolds/detail/row_by_row.hpp>
#include <geodescent/registry/any_manifold.hpp>
#include <span>

namespace geodescent::detail {

class GEODESCENT_EIGEN_ABI Stacks {
 public:
  explicit Stacks(const AnyManifold& m);

  bool has_kernel(RowOperation operation) const;

  /// Checks the operands and writes the results, in one pass. It returns false unless there is a
  /// kernel, and it can vouch for every row. The manifold's own members must then decide.
  bool apply(const RowByRow& work) const;

  /// The operation on each checked point of x and its row of `other`, with or without a kernel.
  RowMatrix results(RowOperation operation, const Rows& x, const Rows& other) const;

  /// The logarithm at x of each checked point.
  RowMatrix logs_from(const Eigen::VectorXd& x, const Rows& points) const;

  /// The end of the geodesic from x along each of the tangents.
  RowMatrix exps_from(const Eigen::VectorXd& x, const RowMatrix& tangents) const;

  /// The batch operation `distances`, on checked points. Where rows are long, it takes a product
  /// of matrices for the pairs that it is accurate for.
  void distances(const Rows& centers, const Rows& rows, std::span<double> out) const;

 private:
  /// How many numbers one result has.
  Index width_of(RowOperation operation) const;

  AnyManifold m_;
  std::optional<double> curvature_;
  Index rotation_size_ = 0;
};

}  // namespace geodescent::detail
