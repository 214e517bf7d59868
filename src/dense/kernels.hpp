#pragma once

// The work on one tile, on one thread, with the best instruction set that the processor has.

#include <array>
#include <geodescent/detail/dense/library.hpp>

namespace geodescent::detail::dense::kernels {

/// C is stored by columns.
void multiply(const Product<double>& product);

/// As `plain_real_blocks`.
void real_blocks(View<const double> parts, std::array<double, 3> signs, double* out);

/// On the numbers from `first` up to `end`.
void combine(std::span<const Term> terms, Index first, Index end, double* out);
void dots(std::span<const Pair> pairs, Index first, Index end, double* out);

/// As in `Library`.
void column_dots(View<const double> u, const double* v, double* out);
void combine_columns(const double* a, const double* u, const double* b, const double* v,
                     View<double> out);
void step_columns(const double* x, double t, const double* v, View<double> y, double* shrinks);
void round_to_floats(std::span<double> v, double unit, float* out);
void float_dots(const float* a, const float* b, Pair doubles, Index size, double* out);
void add_floats(double s, const float* a, double t, const float* b, std::span<double> out);

/// For a symmetric matrix, of which `panel` holds some columns from their diagonal down, it adds to
/// y what those columns and their mirror images add to A x. Both vectors begin at the panel's top.
void add_symmetric_product(View<const double> panel, const double* x, double* y);

inline constexpr Index counted_shifts = 16;

/// For each of so many shifts, how many eigenvalues of a tridiagonal matrix lie below it. Entry i
/// of `squares` is the square of the entry that joins rows i - 1 and i.
void count_below(std::span<const double> diagonal, const double* squares, const double* shifts,
                 double* counts);

/// Turns the plane of two neighboring rows.
struct Rotation {
  double cosine;
  double sine;
};

/// The rotations of the rows (first, first + 1), (first + 1, first + 2), and so on up to `last`.
struct Sweep {
  Index first;
  Index last;
};

inline constexpr Index rotated_columns = 32;

/// Multiplies a matrix from the left by the product of these sweeps, whose rotations end at `end`.
/// It is stored by rows, each with room for `rotated_columns` numbers, of which `columns` count.
void rotate(std::span<const Sweep> sweeps, const Rotation* end, double* matrix, Index columns);

}  // namespace geodescent::detail::dense::kernels
