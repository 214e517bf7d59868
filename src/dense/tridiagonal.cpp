// A few eigenvalues of a tridiagonal matrix by bisection, and their vectors by inverse iteration
// (Golub and Van Loan, 2013, sections 8.2.2 and 8.4.1).

#include "dense/tridiagonal.hpp"

#include <geodescent/detail/dense/factorizations.hpp>
#include <geodescent/detail/dense/passes.hpp>
#include <geodescent/detail/mixing.hpp>
#include <geodescent/detail/run/interruption.hpp>

#include "dense/kernels.hpp"

namespace geodescent::detail::dense {
namespace {

/// Writes the largest eigenvalues, and then the least one. None is further from 0 than `bound`.
void bisect(const Tridiagonal& t, double bound, std::span<double> values) {
  const Index n = std::ssize(t.diagonal);
  const Index count = std::ssize(values);
  // With these squares above 0, a pivot of 0 makes the next one infinite, and never NaN.
  std::vector<double> squares(n);
  for (Index i = 1; i < n; ++i) squares[i] = std::max(t.beside[i - 1] * t.beside[i - 1], 1e-200);
  constexpr Index width = kernels::counted_shifts;
  Tiles::run((count + width - 1) / width, [&](Index tile) {
    std::array<double, width> shifts{};
    std::array<double, width> below{};
    constexpr int halvings = 54;
    for (int halving = 1; halving <= halvings; ++halving) {
      const double step = std::ldexp(bound, -halving);
      kernels::count_below(t.diagonal, squares.data(), shifts.data(), below.data());
      for (Index k = 0, j = tile * width; k < width; ++k, ++j) {
        const Index smaller_ones = j + 1 < count ? n - 1 - j : 0;
        shifts[k] += below[k] > static_cast<double>(smaller_ones) ? -step : step;
      }
    }
    std::copy_n(shifts.data(), std::min(width, count - tile * width), &values[tile * width]);
  });
}

/// Replaces z by (T - λ I)⁻¹ z, by elimination with row exchanges. No pivot is below `least`.
void solve_shifted(const Tridiagonal& t, double value, double least, double* z) {
  const Index n = std::ssize(t.diagonal);
  using Row = std::array<double, 3>;
  std::vector<Row> upper(n);
  Row row{t.diagonal[0] - value, t.beside[0], 0};
  for (Index i = 0; i < n; ++i) {
    Row next{};
    if (i + 1 < n) next = {t.beside[i], t.diagonal[i + 1] - value, t.beside[i + 1]};
    if (std::abs(next[0]) > std::abs(row[0])) {
      std::swap(row, next);
      std::swap(z[i], z[i + 1]);
    }
    const double inverse = 1 / (std::abs(row[0]) < least ? std::copysign(least, row[0]) : row[0]);
    upper[i] = {inverse, row[1], row[2]};
    const double factor = next[0] * inverse;
    if (i + 1 < n) z[i + 1] -= factor * z[i];
    row = {next[1] - factor * row[1], next[2] - factor * row[2], 0};
  }
  double first = 0;
  double second = 0;
  for (Index i = n - 1; i >= 0; --i) {
    z[i] = (z[i] - upper[i][2] * second - upper[i][1] * first) * upper[i][0];
    second = std::exchange(first, z[i]);
  }
}

double residual(const Tridiagonal& t, double value, const double* z) {
  const Index n = std::ssize(t.diagonal);
  double square = 0;
  for (Index i = 0; i < n; ++i) {
    const double entry = (t.diagonal[i] - value) * z[i] + (i > 0 ? t.beside[i - 1] * z[i - 1] : 0) +
                         (i + 1 < n ? t.beside[i] * z[i + 1] : 0);
    square += entry * entry;
  }
  return std::sqrt(square);
}

}  // namespace

bool find_largest_pairs(const Tridiagonal& t, std::span<double> values, View<double> vectors) {
  const Index n = vectors.rows;
  double bound = epsilon;  // Gershgorin's.
  for (Index i = 0; i < n; ++i) {
    bound = std::max(bound, std::abs(t.diagonal[i]) + std::abs(t.beside[i]) +
                                std::abs(t.beside[std::max<Index>(i - 1, 0)]));
  }
  bisect(t, bound, values);
  const Scratch<double> overlaps(vectors.columns, 1);
  for (Index j = 0; j < vectors.columns; ++j) {
    poll();
    const View<double> z = vectors.some_columns(j, 1);
    const View<double> earlier = vectors.some_columns(0, j);
    for (Index i = 0; i < n; ++i) z(i, 0) = uniform_at(j, i) - 0.5;
    // A last round makes no solve. It removes what rounding has left of the earlier vectors.
    constexpr int solves = 2;
    for (int round = 0; round <= solves; ++round) {
      if (round < solves) solve_shifted(t, values[j], epsilon * bound, z.data);
      set_product(overlaps.some_rows(0, j), adjoint(earlier), z);
      subtract_product(z, earlier, overlaps.some_rows(0, j));
      scale_column(z, 0, 1 / std::sqrt(dot(numbers_in(z), numbers_in(z))));
    }
    if (!(residual(t, values[j], z.data) <= 8 * epsilon * bound)) return false;
  }
  return true;
}

}  // namespace geodescent::detail::dense
