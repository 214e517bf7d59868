// Cuts a product into tiles for the threads.

#include <geodescent/detail/dense/product.hpp>

#include "dense/kernels.hpp"
#include "dense/routines.hpp"

namespace geodescent::detail::dense {
namespace {

/// A tile has at least so many multiplications, which take about 10 microseconds.
constexpr Index least_work = Index{1} << 19;

/// A product with fewer columns than this waits for memory, and so takes as long as with this many.
constexpr Index least_breadth = 12;

void multiply_tile(const Product<double>& given) {
  const Product<double> p = given.c.row_step == 1 ? given : transposed(given);
  // Rows that lie a multiple of a kilobyte apart compete for the same few places in the caches.
  if (p.b.row_step % 128 != 0 || p.c.rows < 64) return kernels::multiply(p);
  Scratch<double> b(p.b.rows, p.b.columns, Unset{});
  copy(p.b, b);
  b.band = p.b.band;
  kernels::multiply({p.c, p.a, b, p.weight, p.adds});
}

void multiply_tile(const Product<std::complex<double>>& p) {
  multiply_by_parts(
      p, [](const Product<double>& real) { multiply_tile(real); }, kernels::real_blocks);
}

/// Each tile takes a stretch of the long sums, and the tiles' results are added in order.
template <RealOrComplex T>
void multiply_by_stretches(const Product<T>& p, const Tiles& stretches) {
  const Index n = p.c.columns;
  const Scratch<T> parts(p.c.rows, n * stretches.count());
  Tiles::run(stretches.count(), [&](Index tile) {
    const Index first = stretches.first(tile);
    const Index size = stretches.size(tile);
    View<T> own = parts.some_columns(tile * n, n);
    own.band = p.c.band;
    multiply_tile(Product<T>{own, Factor<T>(p.a.some_columns(first, size), p.a.is_conjugated),
                             Factor<T>(p.b.some_rows(first, size), p.b.is_conjugated), p.weight,
                             true});
  });
  for (Index j = 0; j < n; ++j) {
    for (Index tile = 1; tile < stretches.count(); ++tile) {
      for (Index i = 0; i < p.c.rows; ++i) parts(i, j) += parts(i, tile * n + j);
    }
    for (Index i = 0; i < p.c.rows; ++i) p.c(i, j) = p.adds ? p.c(i, j) + parts(i, j) : parts(i, j);
  }
}

}  // namespace

template <RealOrComplex T>
void routines::multiply(const Product<T>& product) {
  const Product<T> p = product.c.row_step == 1 ? product : transposed(product);
  const auto weighed = [](Index size) { return std::max(size, least_breadth); };
  const Index m = weighed(p.c.rows);
  const Index n = weighed(p.c.columns);
  const Index k = weighed(p.a.columns);
  const Index enough = least_work / (real_size<T> * real_size<T>);
  if (m * n * k < 2 * enough) return multiply_tile(p);
  if (k >= 8 * std::max(m, n)) {
    // The stretches' results take at most a quarter of the room of the factors.
    const Index least = std::max(4 * std::min(m, n), enough / (m * n));
    return multiply_by_stretches(p, Tiles(p.a.columns, least, 8));
  }
  // Each tile packs its own copy of its factors, which a side this long repays.
  const Index side = std::clamp<Index>(std::max(m, n) / 8, 48, 256);
  const bool is_tall = m >= n;
  const Index longer = std::max(m, n);
  const Index shorter = std::min(m, n);
  const Tiles along(is_tall ? p.c.rows : p.c.columns,
                    std::max({side, std::min<Index>(shorter / 2, 128), enough / (shorter * k)}),
                    24);
  const Tiles across(is_tall ? p.c.columns : p.c.rows,
                     std::max<Index>(256, enough * along.count() / (longer * k)), 24);
  const Tiles& rows = is_tall ? along : across;
  const Tiles& columns = is_tall ? across : along;
  Tiles::run(rows.count() * columns.count(), [&](Index tile) {
    const Index i = tile % rows.count();
    const Index j = tile / rows.count();
    multiply_tile(Product<T>{
        p.c.block(rows.first(i), columns.first(j), rows.size(i), columns.size(j)),
        Factor<T>(p.a.some_rows(rows.first(i), rows.size(i)), p.a.is_conjugated),
        Factor<T>(p.b.some_columns(columns.first(j), columns.size(j)), p.b.is_conjugated), p.weight,
        p.adds});
  });
}

template void routines::multiply(const Product<double>&);
template void routines::multiply(const Product<std::complex<double>>&);

}  // namespace geodescent::detail::dense
