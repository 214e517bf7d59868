#pragma once

// Passes over the columns of matrices that are stored alike, of which one argument gives the shape.
// The library compiles these same loops for each instruction set.

#include <array>
#include <geodescent/detail/dense/view.hpp>

namespace geodescent::detail::dense {

/// For so short a column, a vector register holds several.
inline constexpr Index most_interleaved = 3;

/// Calls loop(rows). A small number is a constant there, so that the compiler unrolls by it.
template <class Loop>
[[gnu::always_inline]] inline void with_height(Index rows, const Loop& loop) {
  if (rows == 2) return loop(std::integral_constant<Index, 2>());
  if (rows == most_interleaved) return loop(std::integral_constant<Index, most_interleaved>());
  loop(rows);
}

/// Writes the dot product of each column of U with that of V.
[[gnu::always_inline]] inline void plain_column_dots(const View<const double> u, const double* v,
                                                     double* __restrict out) {
  if (u.row_step != 1) {
    for (Index j = 0; j < u.columns; ++j) out[j] = u.data[j] * v[j];
    for (Index at = u.row_step; at < u.rows * u.row_step; at += u.row_step) {
      for (Index j = 0; j < u.columns; ++j) out[j] += u.data[at + j] * v[at + j];
    }
    return;
  }
  with_height(
      u.rows, [&](auto rows) __attribute__((always_inline)) {
        for (Index j = 0; j < u.columns; ++j) {
          double sum = u.data[j * rows] * v[j * rows];
          for (Index i = 1; i < rows; ++i) sum += u.data[j * rows + i] * v[j * rows + i];
          out[j] = sum;
        }
      });
}

/// Writes U diag(a) + V diag(b), which may replace U.
[[gnu::always_inline]] inline void plain_combine_columns(const double* __restrict a,
                                                         const double* u,
                                                         const double* __restrict b,
                                                         const double* __restrict v,
                                                         const View<double> out) {
  const auto from = [&](const double* first) __attribute__((always_inline)) {
    if (out.row_step != 1) {
      for (Index at = 0; at < out.rows * out.row_step; at += out.row_step) {
        for (Index j = 0; j < out.columns; ++j)
          out.data[at + j] = a[j] * first[at + j] + b[j] * v[at + j];
      }
      return;
    }
    with_height(
        out.rows, [&](auto rows) __attribute__((always_inline)) {
          for (Index j = 0; j < out.columns; ++j) {
            for (Index i = 0; i < rows; ++i)
              out.data[j * rows + i] = a[j] * first[j * rows + i] + b[j] * v[j * rows + i];
          }
        });
  };
  // The compiler vectorizes only if it knows which of the two it is.
  u == out.data ? from(out.data) : from(u);
}

/// Writes Y = X + t V, and the squared norm of each of its columns.
[[gnu::always_inline]] inline void plain_sum_columns(const double* __restrict x, double t,
                                                     const double* __restrict v,
                                                     const View<double> y,
                                                     double* __restrict squares) {
  const auto square_at = [&](Index k) __attribute__((always_inline)) {
    const double sum = y.data[k] = x[k] + t * v[k];
    return sum * sum;
  };
  if (y.row_step != 1) {
    for (Index j = 0; j < y.columns; ++j) squares[j] = square_at(j);
    for (Index at = y.row_step; at < y.rows * y.row_step; at += y.row_step) {
      for (Index j = 0; j < y.columns; ++j) squares[j] += square_at(at + j);
    }
    return;
  }
  with_height(
      y.rows, [&](auto rows) __attribute__((always_inline)) {
        for (Index j = 0; j < y.columns; ++j) {
          double sum = square_at(j * rows);
          for (Index i = 1; i < rows; ++i) sum += square_at(j * rows + i);
          squares[j] = sum;
        }
      });
}

/// Replaces Y by Y diag(a).
[[gnu::always_inline]] inline void plain_scale_columns(const View<double> y,
                                                       const double* __restrict a) {
  if (y.row_step != 1) {
    for (Index at = 0; at < y.rows * y.row_step; at += y.row_step) {
      for (Index j = 0; j < y.columns; ++j) y.data[at + j] *= a[j];
    }
    return;
  }
  with_height(
      y.rows, [&](auto rows) __attribute__((always_inline)) {
        for (Index j = 0; j < y.columns; ++j) {
          for (Index i = 0; i < rows; ++i) y.data[j * rows + i] *= a[j];
        }
      });
}

/// Writes two real columns for each complex one, in which an entry z has become the block
/// [Re z, signs[1] Im z; signs[0] Im z, signs[2] Re z].
inline void plain_real_blocks(View<const double> parts, std::array<double, 3> signs, double* out) {
  for (Index j = 0; j < parts.columns; ++j, out += 2 * parts.rows) {
    for (Index i = 0; i < parts.rows; i += 2) {
      out[i] = parts(i, j);
      out[i + 1] = signs[0] * parts(i + 1, j);
      out[parts.rows + i] = signs[1] * parts(i + 1, j);
      out[parts.rows + i + 1] = signs[2] * parts(i, j);
    }
  }
}

}  // namespace geodescent::detail::dense
