#pragma once

// The dense work inside a sparse Cholesky factorization. Matrices lie column after column.

#include <geodescent/detail/dense/view.hpp>
#include <geodescent/solvers/detail/row_run.hpp>
#include <span>

namespace geodescent::detail {

using dense::Index;  // The kernels compile faster without Eigen.

/// C -= A Bᵀ on and below the diagonal of C, where B is the top of A. Entries just above it may
/// change too.
struct PanelUpdate {
  double* c;
  Index c_stride;
  const double* a;
  Index a_stride;
  Index columns;  ///< Of C.
  Index depth;    ///< The columns of A.
  bool replaces;  ///< Whether C is taken to be 0 at first.
};

/// Updates these rows of C. Each entry's rounding is the same however the rows are divided.
void update_rows(const PanelUpdate& update, Index first, Index end);

/// Replaces a narrow panel by its columns of the Cholesky factor. False if a pivot is not positive.
bool factor_columns(double* panel, Index stride, Index height, Index width);

/// The columns from `first` up to `end` of a frontal matrix, within a block of it that starts at
/// row and column `skipped`.
struct FrontColumns {
  double* block;
  Index stride;
  Index skipped;
  Index first;
  Index end;

  double* entry(Index i, Index j) const { return block + (j - skipped) * stride + (i - skipped); }
};

inline constexpr Index widest_leaf = 9;

/// Subtracts B Bᵀ from those columns, on and below the diagonal. B has at most `widest_leaf`
/// columns, and `runs` say where its rows go. Entries just above the diagonal may change too.
void subtract_leaf(const double* b, Index stride, Index width, std::span<const RowRun> runs,
                   const FrontColumns& front);

/// For a panel [L; B] and x = [y; z], sets y to L⁻¹ y, and subtracts B y from z.
void substitute_down(const double* panel, Index height, Index width, double* x);

/// Sets y to L⁻ᵀ (y - Bᵀ z).
void substitute_up(const double* panel, Index height, Index width, double* x);

}  // namespace geodescent::detail
