#pragma once

#include <geodescent/detail/dense/column_loops.hpp>
#include <numeric>

// NOLINTBEGIN(misc-definitions-in-headers): one source file includes this, or else they are inline
namespace geodescent::detail {

GEODESCENT_MANIFOLDS_INLINE void ColumnTiles::Tile::write_dots(dense::Pair pair,
                                                               Weights& out) const {
  const dense::View<const double> u = part_of(pair.u);
  const double* const v = part_of(pair.v).data;
  out.resize(width);
  if (const auto* library = dense::library()) return library->column_dots(u, v, out.data());
  dense::plain_column_dots(u, v, out.data());
}

GEODESCENT_MANIFOLDS_INLINE void ColumnTiles::Tile::combine(const Weights& a, const double* u,
                                                            const Weights& b, const double* v,
                                                            double* out) const {
  u = part_of(u).data;
  v = part_of(v).data;
  if (const auto* library = dense::library())
    return library->combine_columns(a.data(), u, b.data(), v, part_of(out));
  dense::plain_combine_columns(a.data(), u, b.data(), v, part_of(out));
}

GEODESCENT_MANIFOLDS_INLINE ColumnTiles::Weights ColumnTiles::Tile::constant(double value) const {
  return Weights::Constant(width, value);
}

GEODESCENT_MANIFOLDS_INLINE void ColumnTiles::step(const double* x, const double* v, double t,
                                                   double* y, StepMemo& memo) const {
  memo.numbers.resize(shape_.columns);
  for_each_tile([&](const Tile& tile) {
    const double* const from = tile.part_of(x).data;
    const double* const along = tile.part_of(v).data;
    double* const shrinks = &memo.numbers[tile.first];
    if (const auto* library = dense::library())
      return library->step_columns(from, t, along, tile.part_of(y), shrinks);
    dense::plain_sum_columns(from, t, along, tile.part_of(y), shrinks);
    for (Index j = 0; j < tile.width; ++j) shrinks[j] = 1 / std::sqrt(shrinks[j]);
    dense::plain_scale_columns(tile.part_of(y), shrinks);
  });
}

GEODESCENT_MANIFOLDS_INLINE double ColumnTiles::weighted_dot(const double* weights, const double* u,
                                                             const double* v) const {
  std::vector<double> parts(tiles_.count());
  for_each_tile([&](const Tile& tile) {
    const auto [dots] = tile.dots(dense::Pair{u, v});
    parts[tile.first / tiles_.size(0)] +=
        (dots * Eigen::ArrayXd::Map(&weights[tile.first], tile.width)).sum();
  });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace geodescent::detail
// NOLINTEND(misc-definitions-in-headers)
