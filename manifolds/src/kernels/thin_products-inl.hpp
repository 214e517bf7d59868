// Products of matrices that have many rows and few columns. A general product spends most of its
// time on these shapes in repacking; these read the matrices where they lie.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::compiled::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> doubles;
constexpr Index lanes = hn::MaxLanes(doubles);

/// A tile has so many columns, and 12 sums, which leaves room even in 16 registers. At the edge of
/// a matrix it repeats the last column.
constexpr Index wide = 4;
constexpr Index narrow = 3;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops the attributes of a vector type.
template <Index Vectors, std::semiregular Tag>
HWY_INLINE void multiply_rows(Tag d, const ThinProduct& p, Index row, bool subtracts) {
  constexpr Index step = hn::MaxLanes(Tag());
  for (Index first = 0; first < p.b_columns; first += wide) {
    hn::Vec<Tag> sums[wide][Vectors];
    const double* b[wide];
    for (Index j = 0; j < wide; ++j) {
      b[j] = p.b + std::min(first + j, p.b_columns - 1) * p.a_columns;
      for (auto& sum : sums[j]) sum = hn::Zero(d);
    }
    for (Index k = 0; k < p.a_columns; ++k) {
      const double* a = p.a + k * p.stride + row;
      for (Index j = 0; j < wide; ++j) {
        for (Index v = 0; v < Vectors; ++v)
          sums[j][v] = hn::MulAdd(hn::LoadU(d, a + v * step), hn::Set(d, b[j][k]), sums[j][v]);
      }
    }
    for (Index j = 0; j < wide; ++j) {
      for (Index v = 0; v < Vectors && first + j < p.b_columns; ++v) {
        double* out = p.out + (first + j) * p.stride + row + v * step;
        hn::StoreU(subtracts ? hn::Sub(hn::LoadU(d, out), sums[j][v]) : sums[j][v], d, out);
      }
    }
  }
}

void multiply_here(const ThinProduct& p, bool subtracts) {
  Index row = 0;
  for (; row + narrow * lanes <= p.rows; row += narrow * lanes)
    multiply_rows<narrow>(doubles, p, row, subtracts);
  for (; row + lanes <= p.rows; row += lanes) multiply_rows<1>(doubles, p, row, subtracts);
  for (; row < p.rows; ++row) multiply_rows<1>(hn::CappedTag<double, 1>(), p, row, subtracts);
}

/// Adds the products of these rows to the tile of Aᵀ B that has its corner at (top, left).
HWY_INLINE void add_tile(const ThinProduct& p, Index first, Index end, Index top, Index left) {
  hn::Vec<decltype(doubles)> sums[wide][narrow];
  const double* a[narrow];
  const double* b[wide];
  for (Index i = 0; i < narrow; ++i) a[i] = p.a + std::min(top + i, p.a_columns - 1) * p.stride;
  for (Index j = 0; j < wide; ++j) {
    b[j] = p.b + std::min(left + j, p.b_columns - 1) * p.stride;
    for (auto& sum : sums[j]) sum = hn::Zero(doubles);
  }
  Index row = first;
  for (; row + lanes <= end; row += lanes) {
    for (Index j = 0; j < wide; ++j) {
      for (Index i = 0; i < narrow; ++i)
        sums[j][i] =
            hn::MulAdd(hn::LoadU(doubles, a[i] + row), hn::LoadU(doubles, b[j] + row), sums[j][i]);
    }
  }
  double tile[wide][narrow];
  for (Index j = 0; j < wide; ++j) {
    for (Index i = 0; i < narrow; ++i)
      tile[j][i] = hn::GetLane(hn::SumOfLanes(doubles, sums[j][i]));
  }
  for (Index j = 0; j < std::min(wide, p.b_columns - left); ++j) {
    for (Index i = 0; i < std::min(narrow, p.a_columns - top); ++i) {
      for (Index rest = row; rest < end; ++rest) tile[j][i] += a[i][rest] * b[j][rest];
      p.out[(left + j) * p.a_columns + top + i] += tile[j][i];
    }
  }
}
// NOLINTEND(modernize-avoid-c-arrays)

void multiply_transposed_here(const ThinProduct& p) {
  constexpr Index cached_rows = 512;
  std::fill_n(p.out, p.a_columns * p.b_columns, 0.0);
  for (Index first = 0; first < p.rows; first += cached_rows) {
    for (Index left = 0; left < p.b_columns; left += wide) {
      for (Index top = 0; top < p.a_columns; top += narrow)
        add_tile(p, first, std::min(p.rows, first + cached_rows), top, left);
    }
  }
}

}  // namespace geodescent::detail::compiled::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geodescent::detail::compiled {

HWY_EXPORT(multiply_here);
HWY_EXPORT(multiply_transposed_here);

void multiply(const ThinProduct& product, bool subtracts) {
  HWY_DYNAMIC_DISPATCH(multiply_here)(product, subtracts);
}

void multiply_transposed(const ThinProduct& product) {
  HWY_DYNAMIC_DISPATCH(multiply_transposed_here)(product);
}

}  // namespace geodescent::detail::compiled
#endif
