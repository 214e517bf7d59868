// Logarithms of small positive definite matrices, one matrix a lane. A general eigensolver spends
// most of its time on overhead at these sizes, and cannot fill a vector.

#include <hwy/highway.h>

#include "kernels/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::kernels::HWY_NAMESPACE {

/// An n by n matrix in each lane, on the stack.
struct LaneMatrix {
  Index n;
  alignas(64) std::array<double, largest_small_spd * largest_small_spd * lanes> numbers;

  explicit LaneMatrix(Index size) : n(size) {}

  HWY_INLINE Vec operator()(Index i, Index j) const { return load(numbers.data(), j * n + i); }
  HWY_INLINE void set(Index i, Index j, Vec value) { store(value, numbers.data(), j * n + i); }

  HWY_INLINE Vec column_dot(Index p, Index q) const {
    Vec sum = hn::Zero(dd);
    for (Index i = 0; i < n; ++i) sum = hn::MulAdd((*this)(i, p), (*this)(i, q), sum);
    return sum;
  }
};

/// Replaces Y by W M, where Y = M Mᵀ and W is lower triangular. It divides that by the largest of
/// its diagonal, which it returns, so that no square overflows.
HWY_INLINE Vec whiten(const double* w, LaneMatrix& a) {
  const Index n = a.n;
  Vec scale = hn::Zero(dd);
  for (Index j = 0; j < n; ++j) {
    for (Index i = j; i < n; ++i) {
      Vec rest = all(0.5) * (a(i, j) + a(j, i));
      for (Index k = 0; k < j; ++k) rest = hn::NegMulAdd(a(i, k), a(j, k), rest);
      a.set(i, j, i == j ? hn::Sqrt(rest) : rest / a(j, j));
    }
    scale = hn::Max(scale, all(w[j * n + j]) * a(j, j));
  }
  const Vec inverse = all(1) / scale;
  for (Index j = 0; j < n; ++j) {
    for (Index i = n - 1; i >= 0; --i) {
      Vec sum = hn::Zero(dd);
      for (Index k = j; k <= i; ++k) sum = hn::MulAdd(all(w[k * n + i]), a(k, j), sum);
      a.set(i, j, inverse * sum);
    }
  }
  return scale;
}

/// Rotates pairs of columns until all are orthogonal, which leaves B Bᵀ as it is.
/// That keeps even the smallest singular values accurate (Demmel and Veselić, 1992).
HWY_INLINE void orthogonalize(LaneMatrix& b) {
  const Index n = b.n;
  const Vec tolerance = all(static_cast<double>(n) * epsilon * epsilon);
  bool rotated = true;
  for (int sweep = 0; sweep < 30 && std::exchange(rotated, false); ++sweep) {
    // Pairs with the same sum have no column in common, so their rotations overlap in time.
    for (Index sum = 1; sum < 2 * n - 2; ++sum) {
      for (Index p = std::max<Index>(0, sum - n + 1), q = sum - p; p < q; ++p, --q) {
        const Vec first = b.column_dot(p, p);
        const Vec second = b.column_dot(q, q);
        const Vec cross = b.column_dot(p, q);
        const auto needed = cross * cross > tolerance * first * second;
        if (hn::AllFalse(dd, needed)) continue;
        rotated = true;
        const Vec gap = all(0.5) * (second - first);
        const Vec root = hn::CopySign(hn::Sqrt(hn::MulAdd(gap, gap, cross * cross)), gap);
        const Vec tangent = hn::IfThenElseZero(needed, cross / (gap + root));
        const Vec cosine = all(1) / hn::Sqrt(hn::MulAdd(tangent, tangent, all(1)));
        const Vec sine = cosine * tangent;
        for (Index i = 0; i < n; ++i) {
          const Vec own = b(i, p);
          b.set(i, p, hn::NegMulAdd(sine, b(i, q), cosine * own));
          b.set(i, q, hn::MulAdd(sine, own, cosine * b(i, q)));
        }
      }
    }
  }
}

void small_spd_logs(Index n, const double* w, const Rows& rows, double* logs) {
  LaneMatrix b(n), log(n);
  for (Index first = 0; first < rows.size; first += lanes) {
    const Index count = std::min(lanes, rows.size - first);
    for (Index lane = 0; lane < lanes; ++lane) {
      const double* const y = rows[first + std::min(lane, count - 1)].data();
      for (Index e = 0; e < n * n; ++e) b.numbers[e * lanes + lane] = y[e];
    }
    const Vec scale = whiten(w, b);
    orthogonalize(b);
    // Each column is an eigenvector of B Bᵀ, and its squared length is the eigenvalue.
    std::fill_n(log.numbers.begin(), n * n * lanes, 0.0);
    for (Index k = 0; k < n; ++k) {
      const Vec square = b.column_dot(k, k);
      const Vec factor = all(2) * hn::Log(dd, scale * hn::Sqrt(square)) / square;
      for (Index j = 0; j < n; ++j) {
        const Vec own = factor * b(j, k);
        for (Index i = 0; i < n; ++i) log.set(i, j, hn::MulAdd(own, b(i, k), log(i, j)));
      }
    }
    for (Index lane = 0; lane < count; ++lane) {
      for (Index e = 0; e < n * n; ++e)
        logs[(first + lane) * n * n + e] = log.numbers[e * lanes + lane];
    }
  }
}

}  // namespace geodescent::detail::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geodescent::detail::kernels {

HWY_EXPORT(small_spd_logs);

void small_spd_logs(Index n, const double* w, const Rows& rows, double* logs) {
  HWY_DYNAMIC_DISPATCH(small_spd_logs)(n, w, rows, logs);
}

}  // namespace geodescent::detail::kernels
#endif
