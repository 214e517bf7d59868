#pragma once

#include <algorithm>
#include <cmath>
#include <geodescent/detail/dense/product.hpp>
#include <geodescent/detail/dense/tiles.hpp>

// NOLINTBEGIN(misc-definitions-in-headers): one source file includes this, or else they are inline
namespace geodescent::detail {

/// A tile's share of the gradient and of the latest pair stays in the cache while the others pass.
inline dense::Tiles tiles_of_history(Index size) { return {size, 4096, 64}; }

GEODESCENT_SOLVERS_INLINE void FlatLbfgs::store(Index size, dense::Term move, const double* h,
                                                const double* g) {
  Pair& latest = pairs_[count_ - 1];
  latest.s.resize(size);
  latest.y.resize(size);
  dense::combine({move}, latest.s);
  dense::combine({{1, g}, {-1, h}}, latest.y);
  factors_.assign(1, {g, g});
  for (Index i = count_ - 1; i >= 0; --i) {
    for (const double* v : {pairs_[i].s.data(), pairs_[i].y.data()}) {
      factors_.push_back({v, latest.y.data()});
      factors_.push_back({v, g});
    }
  }
  dense::dots(factors_, size, products_.data());
}

GEODESCENT_SOLVERS_INLINE void FlatLbfgs::store_rounded(Index size, dense::Term move,
                                                        const double* h, const double* g) {
  const dense::Tiles tiles = tiles_of_history(size);
  Pair& latest = pairs_[count_ - 1];
  latest.rounded.resize(2 * size);
  latest.units.resize(2 * tiles.count());
  const dense::Scratch<double> parts(std::ssize(products_), tiles.count(), dense::Unset{});
  dense::Tiles::run(tiles.count(), [&](Index tile) {
    const Index first = tiles.first(tile);
    const Index length = tiles.size(tile);
    const dense::Scratch<double> room(length, 1, dense::Unset{});
    const std::span<double> v = dense::numbers_in(room);
    const auto keep = [&](Index which, std::initializer_list<dense::Term> terms) {
      dense::combine(terms, v);
      const double norm = std::sqrt(dense::dot(v, v));
      const double unit = latest.units[2 * tile + which] =
          std::isnormal(norm) ? std::ldexp(1.0, std::ilogb(norm)) : 1;
      dense::library()->round_to_floats(v, unit, &latest.rounded[2 * first + which * length]);
    };
    keep(0, {{move.weight, move.vector + first}});
    keep(1, {{1, g + first}, {-1, h + first}});
    parts(0, tile) = dense::dots(length, dense::Pair{g + first, g + first})[0];
    for (Index age = 0; age < count_; ++age) {
      const Pair& pair = pairs_[count_ - 1 - age];
      const float* const s = &pair.rounded[2 * first];
      double* const own = &parts(1 + 4 * age, tile);
      dense::library()->float_dots(s, s + length, {v.data(), g + first}, length, own);
      for (Index k = 0; k < 4; ++k) own[k] *= pair.units[2 * tile + k / 2];
    }
  });
  for (Index k = 0; k < parts.rows; ++k) {
    products_[k] = 0;
    for (Index tile = 0; tile < tiles.count(); ++tile) products_[k] += parts(k, tile);
  }
}

GEODESCENT_SOLVERS_INLINE void FlatLbfgs::combine_rounded(std::span<double> out) const {
  const dense::Tiles tiles = tiles_of_history(std::ssize(out));
  // It goes backward, and so begins with what `store_rounded` has left in the cache.
  dense::Tiles::run(tiles.count(), [&](Index turn) {
    const Index tile = tiles.count() - 1 - turn;
    const Index first = tiles.first(tile);
    const std::span<double> part = out.subspan(first, tiles.size(tile));
    dense::combine({{terms_[0].weight, terms_[0].vector + first}}, part);
    for (Index i = 0; i < count_; ++i) {
      const float* const s = &pairs_[i].rounded[2 * first];
      const double* const units = &pairs_[i].units[2 * tile];
      dense::library()->add_floats(terms_[1 + count_ + i].weight * units[0], s,
                                   terms_[1 + i].weight * units[1], s + part.size(), part);
    }
  });
}

GEODESCENT_SOLVERS_INLINE double FlatLbfgs::learn(Index size, double step, const double* d,
                                                  const double* h, const double* g) {
  if (count_ == (capacity_ > 0 ? capacity_ : usual_capacity(size))) {
    std::rotate(pairs_.begin(), pairs_.begin() + 1, pairs_.end());
  } else if (count_++ == std::ssize(pairs_)) {
    pairs_.emplace_back();
  }
  products_.resize(1 + 4 * count_);
  const bool rounds = size >= long_vector && dense::library() != nullptr;
  rounds ? store_rounded(size, {step, d}, h, g) : store(size, {step, d}, h, g);
  Pair& latest = pairs_[count_ - 1];
  latest.with_s.resize(count_);
  latest.with_y.resize(count_);
  for (Index age = 0; age < count_; ++age) {
    const double* const own = &products_[1 + 4 * age];
    latest.with_s[age] = own[0];
    latest.with_y[age] = own[2];
    pairs_[count_ - 1 - age].sg = own[1];
    pairs_[count_ - 1 - age].yg = own[3];
  }
  return products_[0];
}

/// The direction is a combination of g and the pairs, and the recursion finds its weights.
GEODESCENT_SOLVERS_INLINE bool FlatLbfgs::write_direction(const double* g, std::span<double> out) {
  const auto sy = [&](Index i, Index j) { return pairs_[j].with_s[j - i]; };  // For i <= j.
  const auto yy = [&](Index i, Index j) { return pairs_[std::max(i, j)].with_y[std::abs(j - i)]; };
  const double scale = sy(count_ - 1, count_ - 1) / yy(count_ - 1, count_ - 1);
  if (!std::isfinite(scale) || scale <= 0) return false;

  terms_.assign(1 + 2 * count_, {-scale, g});
  double* const alphas = products_.data();
  const auto of_y = [&](Index i) -> dense::Term& { return terms_[1 + i]; };
  const auto of_s = [&](Index i) -> dense::Term& { return terms_[1 + count_ + i]; };
  for (Index i = count_ - 1; i >= 0; --i) {
    double sq = -pairs_[i].sg;
    for (Index j = count_ - 1; j > i; --j) sq -= alphas[j] * sy(i, j);
    alphas[i] = sq / sy(i, i);
    of_y(i) = {-scale * alphas[i], pairs_[i].y.data()};
  }
  for (Index i = 0; i < count_; ++i) {
    double yq = -scale * pairs_[i].yg;
    for (Index j = count_ - 1; j >= 0; --j) yq += of_y(j).weight * yy(i, j);
    for (Index j = 0; j < i; ++j) yq += of_s(j).weight * sy(j, i);
    of_s(i) = {alphas[i] - yq / sy(i, i), pairs_[i].s.data()};
  }
  pairs_[0].rounded.empty() ? dense::combine(terms_, out) : combine_rounded(out);
  return true;
}

}  // namespace geodescent::detail
// NOLINTEND(misc-definitions-in-headers)
