#include "kernels/panels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <geodescent/detail/build/vector_targets.hpp>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/panels.cpp"
#include <hwy/foreach_target.h>
// The order matters: this is included anew for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> doubles;
constexpr Index panel_lanes = hn::MaxLanes(doubles);

/// A tile of C has up to three vectors of rows, and as many columns as the registers then hold.
constexpr Index tile_rows = 3 * panel_lanes;
constexpr Index tile_columns = panel_lanes == 8 ? 8 : 4;

/// So many columns of a tile's rows of A fit in the first cache.
constexpr Index most_depth = 128;

/// Subtracts the product of packed rows of A with rows of B, from `height` rows of C.
template <Index Vectors, Index Columns>
HWY_INLINE void update_tile(const PanelUpdate& u, const double* a, const double* b, double* c,
                            Index height) {
  hn::Vec<decltype(doubles)> sums[Columns][Vectors];  // NOLINT(modernize-avoid-c-arrays)
  for (auto& column : sums) {
    for (auto& sum : column) sum = hn::Zero(doubles);
  }
  for (Index k = 0; k < u.depth; ++k, a += tile_rows, b += u.a_stride) {
    for (Index j = 0; j < Columns; ++j) {
      for (Index v = 0; v < Vectors; ++v)
        sums[j][v] = hn::NegMulAdd(hn::Load(doubles, a + v * panel_lanes), hn::Set(doubles, b[j]),
                                   sums[j][v]);
    }
  }
  HWY_ALIGN std::array<double, Columns * tile_rows> tile;
  for (Index j = 0; j < Columns; ++j) {
    for (Index v = 0; v < Vectors; ++v)
      hn::Store(sums[j][v], doubles, &tile[j * tile_rows + v * panel_lanes]);
  }
  for (Index j = 0; j < Columns; ++j, c += u.c_stride) {
    const double* own = &tile[j * tile_rows];
    Index i = 0;
    for (; i + panel_lanes <= height; i += panel_lanes) {
      const auto sum = hn::Load(doubles, own + i);
      hn::StoreU(u.replaces ? sum : hn::Add(hn::LoadU(doubles, c + i), sum), doubles, c + i);
    }
    for (; i < height; ++i) c[i] = u.replaces ? own[i] : c[i] + own[i];
  }
}

template <Index Vectors>
void update_strip(const PanelUpdate& u, Index row, Index height) {
  HWY_ALIGN std::array<double, most_depth * tile_rows> packed;
  for (Index k = 0; k < u.depth; ++k) {
    const double* from = u.a + k * u.a_stride + row;
    for (Index i = 0; i < Vectors * panel_lanes; ++i)
      packed[k * tile_rows + i] = i < height ? from[i] : 0;
  }
  const Index needed = std::min(u.columns, row + height);
  Index j = 0;
  for (; j < needed && j + tile_columns <= u.columns; j += tile_columns)
    update_tile<Vectors, tile_columns>(u, packed.data(), u.a + j, u.c + j * u.c_stride + row,
                                       height);
  for (; j < needed; ++j)
    update_tile<Vectors, 1>(u, packed.data(), u.a + j, u.c + j * u.c_stride + row, height);
}

void update_rows_here(const PanelUpdate& update, Index first, Index end) {
  PanelUpdate part = update;
  for (Index done = 0; done < update.depth; done += most_depth) {
    part.a = update.a + done * update.a_stride;
    part.depth = std::min(most_depth, update.depth - done);
    part.replaces = update.replaces && done == 0;
    for (Index row = first; row < end; row += tile_rows) {
      const Index height = std::min(tile_rows, end - row);
      if (height <= panel_lanes) {
        update_strip<1>(part, row, height);
      } else {
        update_strip<3>(part, row, height);
      }
    }
  }
}

/// y -= a x
HWY_INLINE void subtract_multiple(double* HWY_RESTRICT y, double a, const double* HWY_RESTRICT x,
                                  Index size) {
  for (Index i = 0; i < size; ++i) y[i] -= a * x[i];
}

bool factor_columns_here(double* panel, Index stride, Index height, Index width) {
  for (Index j = 0; j < width; ++j) {
    double* column = panel + j * stride + j;
    for (Index k = 0; k < j; ++k)
      subtract_multiple(column, panel[k * stride + j], panel + k * stride + j, height - j);
    if (!(column[0] > 0 && column[0] < std::numeric_limits<double>::infinity())) return false;
    const double scale = 1 / std::sqrt(column[0]);
    for (Index i = 0; i < height - j; ++i) column[i] *= scale;
  }
  return true;
}

/// Subtracts from one vector of rows of the front, in `count` neighboring columns.
template <Index Width, Index Lanes>
HWY_INLINE void subtract_rows(const double* rows, const double* columns, Index stride, double* to,
                              Index to_stride, Index count) {
  constexpr hn::CappedTag<double, Lanes> tag;
  hn::Vec<decltype(tag)> own[Width];  // NOLINT(modernize-avoid-c-arrays)
  for (Index k = 0; k < Width; ++k) own[k] = hn::LoadU(tag, rows + k * stride);
  for (Index j = 0; j < count; ++j, to += to_stride) {
    auto sum = hn::LoadU(tag, to);
    for (Index k = 0; k < Width; ++k)
      sum = hn::NegMulAdd(own[k], hn::Set(tag, columns[k * stride + j]), sum);
    hn::StoreU(sum, tag, to);
  }
}

template <Index Width>
void subtract_columns(const double* b, Index stride, std::span<const RowRun> runs,
                      const FrontColumns& front) {
  for (auto columns = runs.begin(); columns != runs.end() && columns->in_parent < front.end;
       ++columns) {
    const Index left = std::max<Index>(front.first - columns->in_parent, 0);
    const Index right = std::min<Index>(columns->size, front.end - columns->in_parent);
    for (auto rows = columns; rows != runs.end() && left < right; ++rows) {
      Index i = rows == columns ? left : 0;
      const auto take = [&]<Index Lanes>() HWY_ATTR {
        for (; i + Lanes <= rows->size; i += Lanes) {
          const Index end = rows == columns ? std::min(right, i + Lanes) : right;
          subtract_rows<Width, Lanes>(b + rows->first + i, b + columns->first + left, stride,
                                      front.entry(rows->in_parent + i, columns->in_parent + left),
                                      front.stride, end - left);
        }
      };
      take.template operator()<panel_lanes>();
      if constexpr (panel_lanes > 4) take.template operator()<4>();
      if constexpr (panel_lanes > 2) take.template operator()<2>();
      if constexpr (panel_lanes > 1) take.template operator()<1>();
    }
  }
}

void subtract_leaf_here(const double* b, Index stride, Index width, std::span<const RowRun> runs,
                        const FrontColumns& front) {
  for (; width >= 6; width -= 6, b += 6 * stride) subtract_columns<6>(b, stride, runs, front);
  for (; width >= 3; width -= 3, b += 3 * stride) subtract_columns<3>(b, stride, runs, front);
  if (width == 2) subtract_columns<2>(b, stride, runs, front);
  if (width == 1) subtract_columns<1>(b, stride, runs, front);
}

void substitute_down_here(const double* panel, Index height, Index width, double* x) {
  for (Index j = 0; j < width; ++j, panel += height) {
    x[j] /= panel[j];
    subtract_multiple(x + j + 1, x[j], panel + j + 1, height - j - 1);
  }
}

void substitute_up_here(const double* panel, Index height, Index width, double* x) {
  for (Index j = width - 1; j >= 0; --j) {
    const double* column = panel + j * height;
    auto sums = hn::Zero(doubles);
    Index end = height;
    for (; end - panel_lanes > j; end -= panel_lanes)
      sums = hn::MulAdd(hn::LoadU(doubles, column + end - panel_lanes),
                        hn::LoadU(doubles, x + end - panel_lanes), sums);
    double sum = hn::GetLane(hn::SumOfLanes(doubles, sums));
    while (--end > j) sum += column[end] * x[end];
    x[j] = (x[j] - sum) / column[j];
  }
}

}  // namespace geodescent::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geodescent::detail {

HWY_EXPORT(update_rows_here);
HWY_EXPORT(factor_columns_here);
HWY_EXPORT(subtract_leaf_here);
HWY_EXPORT(substitute_down_here);
HWY_EXPORT(substitute_up_here);

void update_rows(const PanelUpdate& update, Index first, Index end) {
  HWY_DYNAMIC_DISPATCH(update_rows_here)(update, first, end);
}

bool factor_columns(double* panel, Index stride, Index height, Index width) {
  return HWY_DYNAMIC_DISPATCH(factor_columns_here)(panel, stride, height, width);
}

void subtract_leaf(const double* b, Index stride, Index width, std::span<const RowRun> runs,
                   const FrontColumns& front) {
  HWY_DYNAMIC_DISPATCH(subtract_leaf_here)(b, stride, width, runs, front);
}

void substitute_down(const double* panel, Index height, Index width, double* x) {
  HWY_DYNAMIC_DISPATCH(substitute_down_here)(panel, height, width, x);
}

void substitute_up(const double* panel, Index height, Index width, double* x) {
  HWY_DYNAMIC_DISPATCH(substitute_up_here)(panel, height, width, x);
}

}  // namespace geodescent::detail
#endif
