#pragma once

// Cholesky's factorization and QR, for any type of number. They do nearly all their arithmetic in
// products. For a complex matrix, every transpose here is conjugated too.

#include <cmath>
#include <geodescent/detail/dense/product.hpp>
#include <vector>

namespace geodescent::detail::dense {

/// So many columns are updated by one product, before they are finished one by one.
inline constexpr Index panel_width = 24;

template <Number T>
void set_identity(View<T> a) {
  for (Index j = 0; j < a.columns; ++j) {
    for (Index i = 0; i < a.rows; ++i) a(i, j) = T(i == j ? 1.0 : 0.0);
  }
}

/// Replaces a square matrix by (A + sign Aᵀ) / 2.
template <Number T>
void mirror(View<T> a, double sign) {
  constexpr Index side = 16;  // Two squares of this size stay in the cache.
  for (Index left = 0; left < a.columns; left += side) {
    for (Index top = left; top < a.rows; top += side) {
      for (Index j = left; j < std::min(left + side, a.columns); ++j) {
        for (Index i = std::max(top, j); i < std::min(top + side, a.rows); ++i) {
          const T mean = 0.5 * (a(i, j) + sign * conjugate(a(j, i)));
          a(j, i) = sign * conjugate(mean);
          a(i, j) = mean;
        }
      }
    }
  }
}

/// Completes a symmetric matrix from its lower triangle, or with the sign -1 a skew one.
template <Number T>
void fill_upper(View<T> a, double sign = 1) {
  constexpr Index side = 16;
  for (Index left = 0; left < a.columns; left += side) {
    for (Index i = left; i < a.rows; ++i) {
      for (Index j = left; j < std::min(left + side, i); ++j) a(j, i) = sign * conjugate(a(i, j));
    }
  }
  if constexpr (Complex<T>) {
    for (Index i = 0; i < a.rows; ++i) sign > 0 ? a(i, i).imag(0) : a(i, i).real(0);
  }
}

/// C = A B, where that is known to be symmetric. It takes half the work, and is exactly so.
template <Number T>
void set_symmetric_product(View<T> c, FactorOf<T> a, FactorOf<T> b) {
  set_product(c.lower(), a, b);
  fill_upper(c);
}

template <Number T>
void scale_column(View<T> a, Index j, const RealOf<T>& factor) {
  for (Index i = 0; i < a.rows; ++i) a(i, j) *= factor;
}

/// Replaces a symmetric matrix by the lower triangular L with A = L Lᵀ. The last entry of L is
/// positive only if A is positive definite. A may also be the first columns of such a matrix.
template <Number T>
void cholesky(View<T> a) {
  using std::sqrt;
  const Index step = a.columns > panel_width ? panel_width : 1;
  for (Index j = 0; j < a.columns; j += step) {
    const Index width = std::min(step, a.columns - j);
    const View<T> panel = a.block(j, j, a.rows - j, width);
    const View<T> done = a.block(j, 0, a.rows - j, j);
    if (j > 0) subtract_product(panel, done, adjoint(done.some_rows(0, width)));
    if (step > 1) {
      cholesky(panel);
    } else {
      const RealOf<T> pivot = sqrt(real_part(a(j, j)));
      scale_column(panel, 0, RealOf<T>(1.0 / pivot));
      a(j, j) = pivot;
    }
    for (Index k = j; k < j + width; ++k) {
      for (Index i = 0; i < j; ++i) a(i, k) = T(0.0);
    }
  }
}

/// Replaces B by B L⁻¹. Both are lower triangular, though B may have more rows below its triangle.
/// The diagonal of L is real.
template <Number T>
void divide_by_lower(View<T> b, std::type_identity_t<View<const T>> l) {
  const Index step = b.columns > panel_width ? panel_width : 1;
  for (Index end = b.columns; end > 0; end -= step) {
    const Index width = std::min(step, end);
    const Index j = end - width;
    const Index later = b.columns - end;
    if (later > 0) {
      subtract_product(b.block(end, j, b.rows - end, width),
                       b.block(end, end, b.rows - end, later).lower(),
                       l.block(end, j, later, width));
    }
    const View<T> panel = b.block(j, j, b.rows - j, width);
    if (step > 1) {
      divide_by_lower(panel, l.block(j, j, width, width));
    } else {
      scale_column(panel, 0, RealOf<T>(1.0 / real_part(l(j, j))));
    }
  }
}

/// Writes the inverse of the lower triangle of L, whose diagonal is real.
template <Number T>
void invert_lower(std::type_identity_t<View<const T>> l, View<T> inverse) {
  set_identity(inverse);
  divide_by_lower(inverse, l);
}

/// `orthonormalize` by Gram-Schmidt, done twice. It does to `steps` all that it does to A.
template <Number T>
void gram_schmidt(View<T> a, View<T> steps) {
  using std::sqrt;
  using R = RealOf<T>;
  const Scratch<T> room(a.columns, 1);
  for (Index j = 0; j < a.columns; ++j) {
    const View<T> column = a.some_columns(j, 1);
    const auto sweep = [&]() -> R {
      const View<T> overlaps = room.some_rows(0, j);
      set_product(overlaps, adjoint(a.some_columns(0, j)), column);
      for (const View<T>& each : {a, steps})
        subtract_product(each.some_columns(j, 1), each.some_columns(0, j), overlaps);
      set_product(room.some_rows(0, 1), adjoint(column), column);
      return sqrt(real_part(room(0, 0)));
    };
    const R first = sweep();
    const R second = sweep();
    const R factor = second <= R(0.5 * first) ? R(0.0) : R(1.0 / second);
    for (const View<T>& each : {a, steps}) scale_column(each, j, factor);
  }
}

/// A bound on the squared norm of a lower triangular matrix: its largest sum of magnitudes over a
/// row, times that over a column.
template <RealOrComplex T>
double squared_norm_bound(View<T> l) {
  std::vector<double> rows(l.rows);
  double largest_column = 0;
  for (Index j = 0; j < l.columns; ++j) {
    double column = 0;
    for (Index i = j; i < l.rows; ++i) {
      double size = std::abs(std::real(l(i, j)));
      if constexpr (Complex<T>) size += std::abs(l(i, j).imag());
      rows[i] += size;
      column += size;
    }
    largest_column = std::max(largest_column, column);
  }
  return largest_column * *std::ranges::max_element(rows);
}

/// `orthonormalize` by Cholesky QR, which returns whether it has finished. One round, Q = A R⁻¹
/// with AᵀA = RᵀR, leaves Q orthonormal only to ε times the squared condition number of A. A second
/// round on Q removes that error (Yamamoto, Nakatsukasa, Yanagisawa and Fukaya, 2015).
template <RealOrComplex T>
bool cholesky_qr(View<T> a, View<T> steps) {
  constexpr double squared_condition_to_finish = 32;
  constexpr double squared_condition_to_go_on = 1e12;
  const Index n = a.columns;
  const Scratch<T> room(n, 2 * n);
  const View<T> factor = room.some_columns(0, n);
  const View<T> inverse = room.some_columns(n, n);
  for (int round = 0; round < 2; ++round) {
    set_product(factor.lower(), adjoint(a), a);
    cholesky(factor);
    if (!(real_part(factor(n - 1, n - 1)) > 0)) return false;
    invert_lower<T>(factor.read_only(), inverse);
    const double squared_condition = squared_norm_bound(factor) * squared_norm_bound(inverse);
    if (!(squared_condition < squared_condition_to_go_on)) return false;
    multiply_in_place(a, adjoint(inverse.lower()));
    if (round == 0 && steps.rows > 0) {
      for (Index j = 0; j < n; ++j) {
        for (Index i = 0; i <= j; ++i) steps(i, j) = conjugate(inverse(j, i));
      }
    } else if (steps.rows > 0) {
      multiply_in_place(steps, adjoint(inverse.lower()));
    }
    if (squared_condition < squared_condition_to_finish) return true;
  }
  return false;
}

/// Replaces A by the Q of A = Q R, where R's diagonal is positive. It writes R⁻¹ in `inverse`,
/// unless that has no rows. A column that depends on the earlier ones becomes zero.
template <Number T>
void orthonormalize(View<T> a, View<T> inverse = {}) {
  if (inverse.rows == 0) inverse = a.some_rows(0, 0);
  set_identity(inverse);
  if constexpr (RealOrComplex<T>) {
    if (a.columns > 1 && cholesky_qr(a, inverse)) return;
  }
  gram_schmidt(a, inverse);
}

#ifdef GEODESCENT_LINKS_CORE
extern template void fill_upper(View<double>, double);
extern template void fill_upper(View<std::complex<double>>, double);
extern template void mirror(View<double>, double);
extern template void mirror(View<std::complex<double>>, double);
extern template void cholesky(View<double>);
extern template void cholesky(View<std::complex<double>>);
extern template void invert_lower(View<const double>, View<double>);
extern template void invert_lower(View<const std::complex<double>>, View<std::complex<double>>);
extern template void orthonormalize(View<double>, View<double>);
extern template void orthonormalize(View<std::complex<double>>, View<std::complex<double>>);
#endif

}  // namespace geodescent::detail::dense
