#pragma once

#include <geodescent/types.hpp>

namespace geodescent::detail {

/// The dot product of each column of A with the same column of B.
inline Eigen::VectorXd column_dots(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
  Eigen::VectorXd dots(a.cols());
  for (Index j = 0; j < a.cols(); ++j) dots(j) = a.col(j).dot(b.col(j));
  return dots;
}

}  // namespace geodescent::detail
