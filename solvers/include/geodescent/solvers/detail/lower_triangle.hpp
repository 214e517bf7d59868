#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <geodescent/solvers/detail/elimination.hpp>

namespace geodescent::detail {

/// A symmetric matrix, as SparsePattern describes. It must be compressed.
using LowerTriangle = Eigen::SparseMatrix<double>;

/// A matrix of zeros.
template <std::same_as<LowerTriangle> Matrix = LowerTriangle>
Matrix with_pattern(const SparsePattern& pattern) {
  Matrix a(pattern.size(), pattern.size());
  a.resizeNonZeros(std::ssize(pattern.rows));
  std::ranges::copy(pattern.starts, a.outerIndexPtr());
  std::ranges::copy(pattern.rows, a.innerIndexPtr());
  a.coeffs().setZero();
  return a;
}

/// The entry (j, j), which the pattern must have.
template <std::same_as<LowerTriangle> Matrix>
double& diagonal_entry(Matrix& a, Index j) {
  Index e = a.outerIndexPtr()[j];
  while (a.innerIndexPtr()[e] != j) ++e;
  return a.valuePtr()[e];
}

/// Copies `a`, but with the rows and columns of the identity for the unknowns that are held.
template <std::same_as<LowerTriangle> Matrix>
void copy_holding(const Matrix& a, const std::vector<bool>& is_held, Matrix& copy) {
  copy = a;
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index e = a.outerIndexPtr()[j]; e < a.outerIndexPtr()[j + 1]; ++e) {
      const Index i = a.innerIndexPtr()[e];
      if (is_held[i] || is_held[j]) copy.valuePtr()[e] = i == j ? 1 : 0;
    }
  }
}

}  // namespace geodescent::detail
