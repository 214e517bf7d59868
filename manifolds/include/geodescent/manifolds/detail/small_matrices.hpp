#pragma once

// Formulas for matrices of a small, fixed size, written entry by entry. Each distinct expression of
// Eigen's is a new class, which takes longer to compile than all of these loops do. An operand is
// anything that gives its entry for (i, j), and only the entries that the result needs are read.

#include <concepts>
#include <geodescent/types.hpp>

namespace geodescent::detail::small {

template <class A>
concept Entries = std::invocable<const A&, int, int>;

/// Calls visit(i, j) for each entry of a matrix of this size.
template <int Rows, int Columns, std::invocable<int, int> Visit>
[[gnu::always_inline]] inline void for_each_entry(const Visit& visit) {
#pragma GCC unroll 12
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 12
    for (int j = 0; j < Columns; ++j) visit(i, j);
  }
}

/// The matrix with these entries. Given a larger matrix, that is its top left corner.
template <Dense Matrix, Entries A>
[[gnu::always_inline]] inline Matrix tabulated(const A& entry) {
  constexpr int rows = Matrix::RowsAtCompileTime;
  constexpr int columns = Matrix::ColsAtCompileTime;
  Matrix a;
  for_each_entry<rows, columns>([&](int i, int j) {
    a.data()[Matrix::IsRowMajor ? i * columns + j : j * rows + i] = entry(i, j);
  });
  return a;
}

/// term(0) + ... + term(N - 1)
template <int N, std::invocable<int> Term>
[[gnu::always_inline]] inline double sum(const Term& term) {
  double total = term(0);
#pragma GCC unroll 12
  for (int k = 1; k < N; ++k) total += term(k);
  return total;
}

/// A view, which must not outlive the matrix.
template <Entries A>
auto transposed(const A& a) {
  return [&a](int i, int j) -> double { return a(j, i); };
}

/// A B, over the first N columns of A and the first N rows of B.
template <Dense Matrix, int N = Matrix::RowsAtCompileTime, Entries A, Entries B>
[[gnu::always_inline]] inline Matrix product(const A& a, const B& b) {
  return tabulated<Matrix>(
      [&](int i, int j) { return sum<N>([&](int k) { return a(i, k) * b(k, j); }); });
}

/// The sum of the products of the entries.
template <Dense Matrix>
double dot(const Matrix& a, const Matrix& b) {
  return sum<Matrix::SizeAtCompileTime>([&](int k) { return a.data()[k] * b.data()[k]; });
}

/// The signed minor of the entry (i, j) in the top left N by N corner.
template <int N, Entries A>
  requires(N >= 1 && N <= 3)
double cofactor(const A& a, int i, int j) {
  if (N == 1) return 1;
  if (N == 2) return (i == j ? 1 : -1) * a(1 - i, 1 - j);
  const int p = (i + 1) % 3, q = (i + 2) % 3, r = (j + 1) % 3, s = (j + 2) % 3;
  return a(p, r) * a(q, s) - a(p, s) * a(q, r);
}

/// Of the top left N by N corner.
template <int N, Entries A>
double determinant(const A& a) {
  return sum<N>([&](int j) { return a(0, j) * cofactor<N>(a, 0, j); });
}

}  // namespace geodescent::detail::small
