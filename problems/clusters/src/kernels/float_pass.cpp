#include "kernels/float_pass.hpp"

#include <algorithm>
#include <cmath>
#include <geodescent/detail/build/vector_targets.hpp>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/float_pass.cpp"
#include <hwy/foreach_target.h>
// The order matters: these are included anew for each instruction set.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::HWY_NAMESPACE::floats {

namespace hn = hwy::HWY_NAMESPACE;

using Index = std::ptrdiff_t;
using Kind = FloatFactor::Kind;

constexpr hn::CappedTag<float, rows_in_a_tile / 2> df;
constexpr hn::CappedTag<float, 4> four;
constexpr hn::RebindToSigned<decltype(df)> di;
constexpr Index lanes = hn::MaxLanes(df);
using Vec = hn::Vec<decltype(df)>;

/// The loops take two vectors of rows at a time, and four centers.
constexpr Index vectors = 2;
constexpr Index step = vectors * lanes;
constexpr Index group = 4;

HWY_INLINE Vec all(float value) { return hn::Set(df, value); }

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops the attributes of a vector type.

/// A number for each pair of a center and a row, among those of one step.
struct Block {
  Vec of[group][vectors];
};

/// One step's rows and one group of centers. The last center repeats to fill its group.
struct Pairs {
  const float* tile;
  const float* centers[group];

  HWY_INLINE Pairs(const FloatWork& work, Index row, Index center) {
    const Index stride = work.factors.back().end();
    tile = work.tiles + row / rows_in_a_tile * rows_in_a_tile * stride + row % rows_in_a_tile;
    for (Index c = 0; c < group; ++c)
      centers[c] = work.centers + std::min(center + c, work.clusters - 1) * stride;
  }

  HWY_INLINE Vec column(Index j, Index v) const {
    return hn::LoadU(df, tile + j * rows_in_a_tile + v * lanes);
  }

  /// Adds up term(a row's coordinate, a center's, the sum so far).
  template <class Term>
  HWY_INLINE Block sum(const FloatFactor& factor, const Term& term) const {
    Block sums;
    for (auto& own : sums.of) {
      for (Vec& each : own) each = all(0);
    }
    for (Index j = factor.first; j < factor.first + factor.columns; ++j) {
      for (Index c = 0; c < group; ++c) {
        for (Index v = 0; v < vectors; ++v)
          sums.of[c][v] = term(column(j, v), all(centers[c][j]), sums.of[c][v]);
      }
    }
    return sums;
  }

  /// The squared chords, which in the ball are multiplied by the center's extra number. For each
  /// row they grow with the distance.
  HWY_INLINE Block chords(const FloatFactor& factor) const {
    if (factor.kind == Kind::periodic) {
      return sum(factor, [](Vec p, Vec q, Vec total) HWY_ATTR {
        const Vec apart = (p - q) - hn::Round(p - q);
        return hn::MulAdd(apart, apart, total);
      });
    }
    Block found = sum(
        factor, [](Vec p, Vec q, Vec total) HWY_ATTR { return hn::MulAdd(p - q, p - q, total); });
    if (factor.kind != Kind::projective && factor.kind != Kind::ball) return found;
    for (Index c = 0; c < group; ++c) {
      for (Vec& s : found.of[c]) {
        s = factor.kind == Kind::ball ? s * all(centers[c][factor.first + factor.columns])
                                      : hn::Min(s, hn::Abs(all(4) - s));
      }
    }
    return found;
  }
};

/// What follows from a chord within one factor, before its scale.
struct Geodesic {
  Vec square;      ///< Of the distance.
  Vec of_chord;    ///< The logarithm is this times p - q,
  Vec of_center;   ///< plus this times q.
  Vec smoothness;  ///< d coth d

  /// `extra` is the row's extra number in the ball. There `h` is sinh(d / 2), and else sin(d / 2).
  HWY_INLINE Geodesic(Kind kind, Vec chord, Vec extra)
      : square(chord), of_chord(all(1)), of_center(all(0)), smoothness(all(1)) {
    if (kind == Kind::flat || kind == Kind::periodic) return;
    const bool is_ball = kind == Kind::ball;
    const Vec h2 = is_ball ? chord * extra : hn::Min(all(0.25F) * chord, all(0.9999F));
    const Vec h = hn::Sqrt(h2);
    const Vec signed_h2 = is_ball ? hn::Neg(h2) : h2;
    const Vec cosine = hn::Sqrt(all(1) - signed_h2);
    const Vec series =
        hn::MulAdd(hn::MulAdd(all(0.075F), signed_h2, all(1.0F / 6)), signed_h2, all(1));
    const Vec half = is_ball ? hn::Log(df, h + cosine) : hn::Asin(df, h);
    const Vec stretch = hn::IfThenElse(h2 < all(0.01F), series, half / h);
    const Vec over_sine = stretch / cosine;
    const Vec near_square = h2 * series * series;
    square = all(4) * hn::IfThenElse(h2 < all(0.01F), near_square, half * half);
    of_chord = is_ball ? all(2) * extra * over_sine : over_sine;
    of_center = all(is_ball ? -1.0F : 0.5F) * of_chord * chord;
    if (is_ball) smoothness = over_sine * hn::MulAdd(all(2), h2, all(1));
  }
};

HWY_INLINE Vec extra_of(const Pairs& pairs, const FloatFactor& factor, Index v) {
  return factor.kind == Kind::ball ? pairs.column(factor.first + factor.columns, v) : all(1);
}

HWY_INLINE Vec scaled_square(const Pairs& pairs, const FloatFactor& factor, Vec chord, Index v) {
  return all(factor.scale * factor.scale) *
         Geodesic(factor.kind, chord, extra_of(pairs, factor, v)).square;
}

/// A rational function gives a curved factor's squared distance far sooner than Geodesic does. With
/// t = sinh²(d / 2) or -sin²(d / 2), it is a minimax fit to d² / 4|t|, which errs by 3e-6 up to
/// these bounds on |t|. They stand for a distance of 2.6 in the ball, and 1.8 on a sphere.
HWY_INLINE float rational_reach(Kind kind) { return kind == Kind::ball ? 3 : 0.6F; }

HWY_INLINE Vec half_square(const Pairs& pairs, const FloatFactor& factor, Vec chord, Index v) {
  return chord * (factor.kind == Kind::ball ? extra_of(pairs, factor, v) : all(0.25F));
}

/// Beyond its reach, it is a lower bound.
HWY_INLINE Vec rational_square(const Pairs& pairs, const FloatFactor& factor, Vec chord, Index v) {
  const float scale = factor.scale * factor.scale;
  if (factor.kind < Kind::sphere) return all(scale) * chord;
  const Vec size = hn::Min(half_square(pairs, factor, chord, v), all(rational_reach(factor.kind)));
  const Vec t = factor.kind == Kind::ball ? size : hn::Neg(size);
  const auto cubic = [&](float a, float b, float c) HWY_ATTR {
    return hn::MulAdd(hn::MulAdd(hn::MulAdd(all(c), t, all(b)), t, all(a)), t, all(1));
  };
  return all(4 * scale) * size * cubic(1.11228301F, 0.26506217F, 0.00515399005F) /
         cubic(1.44561464F, 0.569193791F, 0.0521855255F);
}

/// Writes each factor's chords, and the squared distances in the product.
template <bool IsRational>
HWY_NOINLINE void product_squares(const FloatWork& work, const Pairs& pairs, Block* chords,
                                  Block& squares) {
  for (std::size_t f = 0; f < work.factors.size(); ++f) {
    const FloatFactor factor = work.factors[f];
    chords[f] = pairs.chords(factor);
    for (Index c = 0; c < group; ++c) {
      for (Index v = 0; v < vectors; ++v) {
        const Vec chord = chords[f].of[c][v];
        const Vec own = IsRational ? rational_square(pairs, factor, chord, v)
                                   : scaled_square(pairs, factor, chord, v);
        squares.of[c][v] = f == 0 ? own : squares.of[c][v] + own;
      }
    }
  }
}

/// For each row of a step, the nearest center with each factor's chord to it, and the square of the
/// second least distance. With one factor, the chords stand in for the squares until the end.
struct Closest {
  Vec labels[vectors], chords[most_float_factors][vectors], seconds[vectors];

  /// Whether the nearest centers are within the reach of the rational function, in each factor. Its
  /// lower bounds for the other centers then changed no label.
  HWY_INLINE bool is_within_reach(const FloatWork& work, Index row) const {
    const Pairs pairs(work, row, 0);
    for (std::size_t f = 0; f < work.factors.size(); ++f) {
      const FloatFactor& factor = work.factors[f];
      for (Index v = 0; factor.kind >= Kind::sphere && v < vectors; ++v) {
        const Vec size = half_square(pairs, factor, chords[f][v], v);
        if (!hn::AllTrue(df, size < all(rational_reach(factor.kind)))) return false;
      }
    }
    return true;
  }

  template <bool IsProduct, bool WantsSecond>
  HWY_INLINE void find(const FloatWork& work, Index row) {
    const FloatFactor only = work.factors[0];
    Vec label[vectors], least[vectors], second[vectors];
    for (Index v = 0; v < vectors; ++v) {
      label[v] = all(0);
      least[v] = second[v] = all(std::numeric_limits<float>::max());
      for (std::size_t f = 0; IsProduct && f < work.factors.size(); ++f) chords[f][v] = all(0);
    }
    for (Index center = 0; center < work.clusters; center += group) {
      const Pairs pairs(work, row, center);
      Block own[IsProduct ? most_float_factors : 1];
      Block keys;
      IsProduct ? product_squares<!WantsSecond>(work, pairs, own, keys)
                : void(keys = pairs.chords(only));
      for (Index c = 0; c < group; ++c) {
        for (Index v = 0; v < vectors; ++v) {
          const auto is_nearer = keys.of[c][v] < least[v];
          if (WantsSecond && center + c < work.clusters)
            second[v] = hn::Min(second[v], hn::Max(least[v], keys.of[c][v]));
          least[v] = hn::Min(keys.of[c][v], least[v]);
          label[v] = hn::IfThenElse(is_nearer, all(static_cast<float>(center + c)), label[v]);
          for (std::size_t f = 0; IsProduct && f < work.factors.size(); ++f)
            chords[f][v] = hn::IfThenElse(is_nearer, own[f].of[c][v], chords[f][v]);
        }
      }
    }
    for (Index v = 0; v < vectors; ++v) {
      labels[v] = label[v];
      if (!IsProduct) chords[0][v] = least[v];
      seconds[v] = second[v];
      if (WantsSecond && !IsProduct)
        seconds[v] = scaled_square(Pairs(work, row, 0), only, second[v], v);
    }
  }
};

/// Adds weight (p - q) to the total, for as long as such vectors fit. It advances j.
template <Kind Which, class Tag>
HWY_INLINE void add_chord(Tag d, Index& j, Index end, float weight, float sign, const float* p,
                          const float* q, float* total) {
  for (constexpr Index width = hn::MaxLanes(Tag()); j + width <= end; j += width) {
    auto chord = hn::LoadU(d, p + j);
    if (Which == Kind::projective) chord = hn::Set(d, sign) * chord;
    chord = chord - hn::LoadU(d, q + j);
    if (Which == Kind::periodic) chord = chord - hn::Round(chord);
    hn::StoreU(hn::MulAdd(hn::Set(d, weight), chord, hn::LoadU(d, total + j)), d, total + j);
  }
}

/// Adds a step's rows to one factor's totals. `scalars` has the four FloatTotal of each row.
template <Kind Which, bool IsNarrow>
HWY_INLINE void add_rows(const FloatWork& work, Index f, Index row, const int* labels,
                         const float* weights, const float* scalars, float* HWY_RESTRICT totals) {
  const FloatFactor factor = work.factors[f];
  const Index end = IsNarrow ? factor.first + 4 : factor.end();
  const Index stride = work.factors.back().end();
  const Index total_stride = stride + float_totals * std::ssize(work.factors);
  const float* const centers = work.centers;
  const float* p = work.rows + row * stride;
  for (Index i = 0; i < step; ++i, p += stride) {
    const float* const q = centers + labels[i] * stride;
    float* const total = totals + labels[i] * total_stride;
    float dot = 0;
    for (Index j = factor.first; Which == Kind::projective && j < end; ++j) dot += p[j] * q[j];
    const float sign = std::copysign(1.0F, dot);
    Index j = factor.first;
    if (!IsNarrow) add_chord<Which>(df, j, end, weights[i], sign, p, q, total);
    add_chord<Which>(four, j, end, weights[i], sign, p, q, total);
    float* const own = total + stride + float_totals * f;
    for (Index k = 0; k < float_totals; k += static_cast<Index>(hn::MaxLanes(four)))
      hn::StoreU(hn::LoadU(four, own + k) + hn::LoadU(four, scalars + float_totals * i + k), four,
                 own + k);
  }
}

Index pass(const FloatWork& work, int* labels, float* squares, float* seconds, float* totals) {
  Index changes = 0;
  Closest found;
  bool is_rational = seconds == nullptr;
  for (Index row = 0; row < work.size; row += step) {
    if (work.factors.size() > 1) {
      if (is_rational) found.find<true, false>(work, row);
      is_rational = is_rational && found.is_within_reach(work, row);
      if (!is_rational) found.find<true, true>(work, row);
      // After a miss it tries again soon, in case that was one far row.
      is_rational = is_rational || (seconds == nullptr && row / step % 4 == 0);
    } else {
      seconds != nullptr ? found.find<false, true>(work, row) : found.find<false, false>(work, row);
    }
    const Pairs pairs(work, row, 0);
    for (Index v = 0, at = row; v < vectors; ++v, at += lanes) {
      const auto label = hn::ConvertTo(di, found.labels[v]);
      changes += lanes - static_cast<Index>(hn::CountTrue(di, label == hn::LoadU(di, labels + at)));
      hn::StoreU(label, di, labels + at);
      hn::StoreU(all(0), df, squares + at);
      if (seconds != nullptr) hn::StoreU(found.seconds[v], df, seconds + at);
    }
    for (Index f = 0; f < std::ssize(work.factors); ++f) {
      const FloatFactor& factor = work.factors[f];
      alignas(64) float of_chords[step], scalars[float_totals * step];
      for (Index v = 0, at = row; v < vectors; ++v, at += lanes) {
        const Geodesic own(factor.kind, found.chords[f][v], extra_of(pairs, factor, v));
        const Vec square = all(factor.scale * factor.scale) * own.square;
        const Vec weight = hn::LoadU(df, work.weights + at);
        hn::StoreU(square + hn::LoadU(df, squares + at), df, squares + at);
        hn::Store(weight * own.of_chord, df, of_chords + v * lanes);
        hn::StoreInterleaved4(weight, weight * square, weight * own.of_center,
                              weight * own.smoothness, df, scalars + float_totals * v * lanes);
      }
      if (factor.kind == Kind::periodic) {
        add_rows<Kind::periodic, false>(work, f, row, labels + row, of_chords, scalars, totals);
      } else if (factor.kind == Kind::projective) {
        add_rows<Kind::projective, false>(work, f, row, labels + row, of_chords, scalars, totals);
      } else if (factor.end() == factor.first + 4) {
        add_rows<Kind::flat, true>(work, f, row, labels + row, of_chords, scalars, totals);
      } else {
        add_rows<Kind::flat, false>(work, f, row, labels + row, of_chords, scalars, totals);
      }
    }
  }
  return changes;
}

void squares(const FloatWork& work, float* out, Index stride) {
  Block chords[most_float_factors];
  Block found{};
  for (Index row = 0; row < work.size; row += step) {
    for (Index center = 0; center < work.clusters; center += group) {
      product_squares<false>(work, Pairs(work, row, center), chords, found);
      for (Index c = 0; c < std::min(group, work.clusters - center); ++c) {
        for (Index v = 0; v < vectors; ++v)
          hn::StoreU(found.of[c][v], df, out + (center + c) * stride + row + v * lanes);
      }
    }
  }
}
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace geodescent::detail::HWY_NAMESPACE::floats

namespace geodescent::detail::HWY_NAMESPACE {

constexpr auto& float_pass_here = floats::pass;
constexpr auto& float_squares_here = floats::squares;

}  // namespace geodescent::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geodescent::detail {

HWY_EXPORT(float_pass_here);
HWY_EXPORT(float_squares_here);

std::ptrdiff_t float_pass(const FloatWork& work, int* labels, float* squares, float* seconds,
                          float* totals) {
  return HWY_DYNAMIC_DISPATCH(float_pass_here)(work, labels, squares, seconds, totals);
}

void float_squares(const FloatWork& work, float* out, std::ptrdiff_t stride) {
  HWY_DYNAMIC_DISPATCH(float_squares_here)(work, out, stride);
}

}  // namespace geodescent::detail
#endif
