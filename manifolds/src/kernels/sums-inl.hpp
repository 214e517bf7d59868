// Sums over rows as seen from one point, and the check that rows are points.

#include <hwy/highway.h>

#include "kernels/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::kernels::HWY_NAMESPACE {

HWY_INLINE double total(Vec v) { return hn::GetLane(hn::SumOfLanes(dd, v)); }

using hyperboloid_kernels::largest_time;
using hyperboloid_kernels::Sums;
using hyperboloid_kernels::time_tolerance;

Sums log_sum(double c, const double* x, const Rows& rows, double* log,
             std::span<double> distances) {
  const Index n = rows.columns - 1;
  const Viewpoint from(c, x, n);
  const Scratch<double> scratch(rows.columns * width + n * lanes);
  double* tile = scratch.data();
  double* across_sum = tile + rows.columns * width;
  std::fill_n(across_sum, n * lanes, 0.0);
  Vec weight_sum = hn::Zero(dd), square_sum = weight_sum, smoothness_sum = weight_sum,
      kappa_sum = weight_sum;
  const Vec radius = all(1 / std::sqrt(c));
  Boosted z;
  alignas(64) Lanes weights, lengths;
  weights.fill(1);

  for (Index first = 0; first < rows.size; first += width) {
    const Index count = std::min(width, rows.size - first);
    if (rows.weights != nullptr || count < width) {
      for (Index i = 0; i < width; ++i) weights[i] = i < count ? rows.weight(first + i) : 0;
    }
    load_tile(rows, first, tile);
    boost(from, tile, z);
    Vec factor[vectors];  // NOLINT(modernize-avoid-c-arrays)
    for (Index v = 0; v < vectors; ++v) {
      const Vec q = all(c) * load(z.square.data(), v);
      const Vec sinh = hn::Sqrt(q);
      const Vec cosh = load(z.cosh.data(), v);
      const Vec ratio = shrink(q, sinh, cosh);
      const Vec distance = ratio * sinh * radius;
      const Vec weight = load(weights.data(), v);
      factor[v] = weight * ratio;
      store(distance, lengths.data(), v);
      weight_sum += weight;
      square_sum = hn::MulAdd(weight * distance, distance, square_sum);
      smoothness_sum = hn::MulAdd(factor[v], cosh, smoothness_sum);
      kappa_sum = hn::MulAdd(factor[v], load(z.kappa.data(), v), kappa_sum);
    }
    if (!distances.empty()) {
      count == width ? std::ranges::copy(lengths, &distances[first]).out
                     : std::copy_n(lengths.begin(), count, &distances[first]);
    }
    for (Index j = 0; log != nullptr && j < n; ++j) {
      Vec sum = factor[0] * load(tile + j * width, 0);
      for (Index v = 1; v < vectors; ++v) {
        sum = hn::MulAdd(factor[v], load(tile + j * width, v), sum);
      }
      store(load(across_sum, j) + sum, across_sum, j);
    }
  }
  const double kappa = total(kappa_sum);
  for (Index j = 0; log != nullptr && j < n; ++j) {
    log[j] = total(load(across_sum, j)) + kappa * x[j];
  }
  return {total(weight_sum), total(square_sum), total(smoothness_sum)};
}

std::optional<Index> first_outside(double c, const Rows& rows) {
  const Index n = rows.columns - 1;
  const Scratch<double> scratch(rows.columns * width);
  const double* tile = scratch.data();
  const Vec root = all(std::sqrt(c));
  alignas(64) Lanes times;
  for (Index first = 0; first < rows.size; first += width) {
    load_tile(rows, first, scratch.data());
    for (Index i = 0; i < width; ++i) times[i] = rows[std::min(first + i, rows.size - 1)][n];
    for (Index v = 0; v < vectors; ++v) {
      Vec square = hn::Zero(dd);
      for (Index j = 0; j < n; ++j) {
        square = hn::MulAdd(load(tile + j * width, v), load(tile + j * width, v), square);
      }
      const Vec implied = hn::Sqrt(hn::MulAdd(all(c), square, all(1)));
      const Vec given = root * load(times.data(), v);
      const auto inside = hn::And(hn::Abs(given - implied) <= all(time_tolerance) * implied,
                                  implied <= all(largest_time));
      if (!hn::AllTrue(dd, inside)) {
        return first + v * lanes + hn::FindFirstTrue(dd, hn::Not(inside));
      }
    }
  }
  return std::nullopt;
}

std::string_view target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace geodescent::detail::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geodescent::detail::hyperboloid_kernels {

using namespace kernels;

HWY_EXPORT(log_sum);
HWY_EXPORT(first_outside);
HWY_EXPORT(target_name);

Sums log_sum(double c, const double* x, const Rows& rows, double* log,
             std::span<double> distances) {
  return HWY_DYNAMIC_DISPATCH(log_sum)(c, x, rows, log, distances);
}

std::optional<Index> first_outside(double c, const Rows& rows) {
  return HWY_DYNAMIC_DISPATCH(first_outside)(c, rows);
}

}  // namespace geodescent::detail::hyperboloid_kernels

std::string_view geodescent::detail::instruction_set() {
  using namespace hyperboloid_kernels;
  return HWY_DYNAMIC_DISPATCH(target_name)();
}
#endif
