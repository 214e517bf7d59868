// Tiles, which are a few rows transposed so that each SIMD lane holds one point, and the boost of
// detail/boost.hpp on them. Highway includes this file once for each instruction set, hence the
// include guard that toggles.

#if defined(GEODESCENT_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GEODESCENT_TILE_INL
#undef GEODESCENT_TILE_INL
#else
#define GEODESCENT_TILE_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<double> dd;
using Vec = hn::Vec<hn::ScalableTag<double>>;
inline constexpr Index lanes = hn::MaxLanes(dd);

/// Four independent vectors hide the latency of the arithmetic.
inline constexpr Index vectors = 4;
inline constexpr Index width = vectors * lanes;

using Lanes = std::array<double, width>;

HWY_INLINE Vec all(double value) { return hn::Set(dd, value); }
HWY_INLINE Vec load(const double* values, Index vector) {
  return hn::LoadU(dd, values + vector * lanes);
}
HWY_INLINE void store(Vec v, double* values, Index vector) {
  hn::StoreU(v, dd, values + vector * lanes);
}

/// Memory that starts on a cache line, so that no vector straddles two.
template <Arithmetic T>
class Scratch {
 public:
  explicit Scratch(Index size) : storage_(size + 64 / sizeof(T)) {
    const auto offset = reinterpret_cast<std::uintptr_t>(storage_.data()) % 64;
    const std::size_t skipped = (64 - offset) % 64 / sizeof(T);
    data_ = storage_.data() + skipped;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() = default;

  T* data() const { return data_; }

 private:
  Buffer<T> storage_;
  T* data_;
};

/// Asks for the rows of a later tile. The hardware does not foresee selected rows, and runs too
/// short a way ahead of contiguous ones.
HWY_INLINE void prefetch_tile(const Rows& rows, Index first) {
  const Index count = std::min(width, rows.size - first);
  const Index columns = rows.columns;
  if (count <= 0) return;
  if (rows.selection == nullptr) {
    const double* ahead = rows.data + first * columns;
    for (Index j = 0; j < count * columns; j += 8) hwy::Prefetch(ahead + j);
    return;
  }
  for (Index j = 0; j < columns + 7; j += 8) {
    const double* line = rows.data + std::min(j, columns - 1);
    for (Index i = 0; i < count; ++i) hwy::Prefetch(line + rows.selection[first + i] * columns);
  }
}

/// Turns four rows on their side: coordinate j of each goes to out[j * width].
HWY_INLINE void load_four(const double* a, const double* b, const double* c, const double* d,
                          Index n, double* HWY_RESTRICT out) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  const hn::FixedTag<double, 2> d2;
  const hn::FixedTag<double, 4> d4;
  // Two coordinates at a time. For an odd n the last is the time, which nothing reads.
  for (Index j = 0; j < n; j += 2, out += 2 * width) {
    const auto ac = hn::Combine(d4, hn::LoadU(d2, c + j), hn::LoadU(d2, a + j));
    const auto bd = hn::Combine(d4, hn::LoadU(d2, d + j), hn::LoadU(d2, b + j));
    hn::StoreU(hn::InterleaveLower(d4, ac, bd), d4, out);
    hn::StoreU(hn::InterleaveUpper(d4, ac, bd), d4, out + width);
  }
#else
  for (Index j = 0; j < n; ++j, out += width) {
    out[0] = a[j];
    out[1] = b[j];
    out[2] = c[j];
    out[3] = d[j];
  }
#endif
}

/// Puts coordinate j of row first + i at tile[j * width + i]. Past the end, the last row repeats.
/// The tile needs room for rows.columns coordinates.
HWY_INLINE void load_tile(const Rows& view, Index first, double* HWY_RESTRICT tile) {
  const Rows rows = view;  // A local copy, so that the compiler knows that no store aliases it.
  const Index stride = rows.columns;
  if (first == 0) prefetch_tile(rows, width);
  prefetch_tile(rows, first + 2 * width);
  const auto load_all = [&](const auto& row) HWY_ATTR __attribute__((always_inline)) {
    for (Index i = first; i < first + width; i += 4) {
      load_four(row(i), row(i + 1), row(i + 2), row(i + 3), stride - 1, tile + i - first);
    }
  };
  if (first + width > rows.size) {
    load_all([&](Index i) { return rows[std::min(i, rows.size - 1)].data(); });
  } else if (rows.selection != nullptr) {
    load_all([&](Index i) { return rows.data + rows.selection[i] * stride; });
  } else {
    load_all([&](Index i) { return rows.data + i * stride; });
  }
}

/// 1 / |x|², given |x|². It is 0 at the origin, where x gives no direction to project on.
HWY_INLINE double inverse_of(double square) { return square > 1e-290 ? 1 / square : 0; }

/// The point x that a boost takes to the origin.
struct Viewpoint {
  double c;
  const double* x;
  Index n;
  double square;   ///< |x|²
  double inverse;  ///< Of the square.
  double length;
  double time;  ///< τ

  Viewpoint(double curvature_c, const double* point, Index dimension)
      : c(curvature_c), x(point), n(dimension) {
    // The very operations of `boost`, so that it recognizes x itself and gives exactly 0.
    Vec sum = hn::Zero(dd);
    for (Index j = 0; j < n; ++j) sum = hn::MulAdd(all(x[j]), all(x[j]), sum);
    square = hn::GetLane(sum);
    inverse = inverse_of(square);
    length = std::sqrt(square);
    time = std::sqrt(1 + c * square);
  }
};

/// Each point's image is z = across + κ x.
struct Boosted {
  alignas(64) Lanes kappa;
  alignas(64) Lanes square;  ///< |z|²
  alignas(64) Lanes cosh;    ///< Of the distance from x.
};

/// What the boost needs of x, a lane at a time.
struct LaneViewpoint {
  Vec inverse, length, time, inverse_time;
};

/// Completes the boost for vector v of the tile, as `boost_to_origin` does. `lambda` is the first
/// estimate of λ = x·y / |x|². With across = y - λ x, `square` is |across|² and `rest` is across·x.
HWY_INLINE void finish_boost(Vec c, const LaneViewpoint& x, Vec lambda, Vec square, Vec rest,
                             Boosted& out, Index v) {
  const Vec one = all(1);
  // The second projection changes only these numbers; `across` keeps its trace of x.
  const Vec trace = rest * x.inverse;
  const Vec across_squared = hn::Abs(hn::NegMulAdd(trace, rest, square));
  const Vec whole = lambda + trace;
  const Vec radial = whole * x.length;
  const Vec ty = hn::Sqrt(hn::MulAdd(c, hn::MulAdd(radial, radial, across_squared), one));
  const Vec sum = hn::MulAdd(hn::Abs(whole), x.time, ty);
  const Vec over = one / sum;
  const Vec same_side =
      hn::MulSub((lambda - one) + trace, (whole + one) * over, c * across_squared * over);
  const Vec kappa = hn::IfThenElse(whole > hn::Zero(dd), same_side, hn::Neg(sum));
  const Vec rho = kappa * x.length;
  store(kappa - trace, out.kappa.data(), v);
  store(hn::MulAdd(rho, rho, across_squared), out.square.data(), v);
  // The inverse boost says τy = τx cosh d + c x·z, in which at most a half cancels.
  store(hn::NegMulAdd(c * rho, x.length, ty) * x.inverse_time, out.cosh.data(), v);
}

/// d / sinh d, from q = sinh² d. Highway's Log turns NaN and infinity into ordinary numbers, but
/// the division by sinh d, and the product with it that gives d, both restore NaN.
HWY_INLINE Vec shrink(Vec q, Vec sinh, Vec cosh) {
  constexpr std::array coefficients{-143.0 / 10240, 231.0 / 13312, -63.0 / 2816, 35.0 / 1152,
                                    -5.0 / 112,     3.0 / 40,      -1.0 / 6,     1.0};
  Vec series = hn::Zero(dd);
  for (const double coefficient : coefficients) series = hn::MulAdd(series, q, all(coefficient));
  return hn::IfThenElse(q < all(1.0 / 64), series, hn::Log(dd, sinh + cosh) / sinh);
}

/// Applies the boost that takes x to the origin to each point y of the tile. The image is
/// across + κ x: the tile is overwritten with across = y - λ x, and κ goes to `out`.
HWY_INLINE void boost(const Viewpoint from, double* HWY_RESTRICT tile, Boosted& out) {
  const Vec one = all(1);
  Vec lambda[vectors], square[vectors], rest[vectors];  // NOLINT(modernize-avoid-c-arrays)
  for (Index v = 0; v < vectors; ++v) lambda[v] = square[v] = rest[v] = hn::Zero(dd);
  for (Index j = 0; j < from.n; ++j) {
    const Vec x = all(from.x[j]);
    for (Index v = 0; v < vectors; ++v) {
      lambda[v] = hn::MulAdd(x, load(tile + j * width, v), lambda[v]);
    }
  }
  for (Vec& dot : lambda) {
    dot = hn::IfThenElse(dot == all(from.square), one, dot * all(from.inverse));
  }
  for (Index j = 0; j < from.n; ++j) {
    const Vec x = all(from.x[j]);
    for (Index v = 0; v < vectors; ++v) {
      const Vec across = hn::NegMulAdd(lambda[v], x, load(tile + j * width, v));
      store(across, tile + j * width, v);
      square[v] = hn::MulAdd(across, across, square[v]);
      rest[v] = hn::MulAdd(across, x, rest[v]);
    }
  }
  const LaneViewpoint x{all(from.inverse), all(from.length), all(from.time), all(1 / from.time)};
  for (Index v = 0; v < vectors; ++v)
    finish_boost(all(from.c), x, lambda[v], square[v], rest[v], out, v);
}

}  // namespace geodescent::detail::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
