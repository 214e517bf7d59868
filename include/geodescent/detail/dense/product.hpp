#pragma once

// Products of matrices. Doubles, real or complex, go to the library or else to Eigen. Other
// numbers, such as those of autodiff, take a plain loop.

#include <geodescent/detail/dense/column_loops.hpp>
#include <geodescent/detail/dense/eigen_product.hpp>
#include <geodescent/detail/dense/numbers.hpp>
#include <geodescent/detail/dense/tiles.hpp>

namespace geodescent::detail::dense {

template <Number T>
void multiply_by_loops(const Product<T>& p) {
  const auto entry = [](const Factor<T>& a, Index i, Index j) -> decltype(auto) {
    if constexpr (Complex<T>) {
      return a.is_conjugated ? std::conj(a(i, j)) : a(i, j);
    } else {
      return a(i, j);
    }
  };
  for (Index j = 0; j < p.c.columns; ++j) {
    for (Index i = 0; i < p.c.rows; ++i) {
      T sum(0.0);
      for (Index k = 0; k < p.a.columns; ++k) sum += entry(p.a, i, k) * entry(p.b, k, j);
      if (p.weight != 1) sum *= T(p.weight);
      p.c(i, j) = p.adds ? T(p.c(i, j) + sum) : sum;
    }
  }
}

/// Cᵀ = Bᵀ Aᵀ
template <Number T>
Product<T> transposed(const Product<T>& p) {
  return {p.c.transposed(), Factor<T>(p.b.transposed(), p.b.is_conjugated),
          Factor<T>(p.a.transposed(), p.a.is_conjugated), p.weight, p.adds};
}

/// A complex matrix that is stored by columns, with a row for each real and each imaginary part.
template <class T>
auto parts_of(View<T> a) {
  using Double = std::conditional_t<std::is_const_v<T>, const double, double>;
  return View<Double>{reinterpret_cast<Double*>(a.data), 2 * a.rows, a.columns, 1,
                      2 * a.column_step};
}

/// A complex product as real products with as many operations. Each entry z of A becomes the block
/// with the columns z and i z, and B and C are used where they lie. `multiply_real` takes a
/// Product<double>, and `write_blocks` is like plain_real_blocks.
template <Complex T, std::invocable<Product<double>> MultiplyReal,
          std::invocable<View<const double>, std::array<double, 3>, double*> WriteBlocks>
void multiply_by_parts(const Product<T>& given, const MultiplyReal& multiply_real,
                       const WriteBlocks& write_blocks) {
  // C must be stored by columns, which a vector is either way. Then the larger factor is not
  // copied.
  const bool transposes =
      given.c.row_step != 1 || (given.c.columns == 1 && given.a.column_step == 1);
  const Product<T> p = transposes ? transposed(given) : given;
  const auto [m, n, k] = std::array{p.c.rows, p.c.columns, p.a.columns};
  const Scratch<T> b_by_columns(k, p.b.row_step == 1 ? 0 : n, Unset{});
  if (p.b.row_step != 1) copy<T>(p.b, b_by_columns);
  const View<const T> b = p.b.row_step == 1 ? p.b.read_only() : b_by_columns.read_only();

  const bool is_by_columns = p.a.column_step != 1 || (p.a.row_step == 1 && k == 1);
  const double a_sign = p.a.is_conjugated ? -1 : 1;
  const double b_sign = p.b.is_conjugated ? -1 : 1;
  std::array signs{a_sign, -b_sign * a_sign, b_sign};
  if (!is_by_columns) std::swap(signs[0], signs[1]);

  // The blocks of a few rows stay in the cache, and can skip the columns outside a band.
  const Index step = std::min<Index>(m, 12);
  const Scratch<double> room(2 * step, 2 * k, Unset{});
  for (Index top = 0; top < m; top += step) {
    const Index height = std::min(step, m - top);
    const Index left = std::max<Index>(0, top - p.c.band.most);
    const Index width = std::min(n, top + height - p.c.band.least) - left;
    if (width <= 0) continue;
    const View<const T> rows = p.a.some_rows(top, height);
    write_blocks(parts_of(is_by_columns ? rows : rows.transposed()), signs, room.data);
    multiply_real(Product<double>{
        parts_of(p.c.block(top, left, height, width)),
        view(room.data, 2 * height, 2 * k, is_by_columns ? Order::by_columns : Order::by_rows),
        parts_of(b.some_columns(left, width)), p.weight, p.adds});
  }
}

template <Number T>
[[gnu::noinline]] GEODESCENT_DENSE_ABI void multiply(const Product<T>& p) {
  if constexpr (RealOrComplex<T>) {
    // Below this many multiplications, choosing a kernel takes longer than the loop.
    constexpr Index fewest = 100;
    if (p.c.rows * p.c.columns * p.a.columns >= fewest) {
#ifndef GEODESCENT_LINKS_CORE
      if (library() == nullptr) {
        if constexpr (Complex<T>) {
          return multiply_by_parts(p, multiply<double>, plain_real_blocks);
        } else {
          return multiply_by_eigen<Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>>(p);
        }
      }
#endif
      return library()->of<T>().multiply(p);
    }
  }
  multiply_by_loops(p);
}

template <class T>
using FactorOf = std::type_identity_t<Factor<T>>;

/// C = A B
template <Number T>
void set_product(View<T> c, FactorOf<T> a, FactorOf<T> b) {
  multiply<T>({c, a, b});
}

/// C -= A B
template <Number T>
void subtract_product(View<T> c, FactorOf<T> a, FactorOf<T> b) {
  multiply<T>({c, a, b, -1, true});
}

/// A = A S, for a square S. It needs room for only a few rows of a tall A.
template <Number T>
void multiply_in_place(View<T> a, FactorOf<T> square) {
  constexpr Index fewest_rows = 128;  // Fewer would not repay the packing of S.
  Tiles(a.rows, std::max(fewest_rows, numbers_in_a_tile / 2 / a.columns), 24)
      .for_each([&](Index first, Index size) {
        const View<T> part = a.some_rows(first, size);
        const Scratch<T> room(size, a.columns, Unset{});
        const View<T> before =
            view(room.data, size, a.columns, a.row_step == 1 ? Order::by_columns : Order::by_rows);
        copy<T>(part.read_only(), before);
        set_product(part, before, square);
      });
}

}  // namespace geodescent::detail::dense
