#pragma once

// Factors Y that stand for Y Yᵀ, so that Y Q is the same point for any orthogonal Q.

#include <geodescent/manifolds/detail/svd.hpp>

namespace geodescent::detail {

/// The part of V that changes Y Yᵀ. The rest is Y Ω for a skew Ω, which only turns the factor, and
/// Ω solves YᵀY Ω + Ω YᵀY = YᵀV - VᵀY (Journée, Bach, Absil and Sepulchre, 2010).
template <RealOrComplex T>
MatrixOf<T> horizontal_part(const MatrixOf<T>& y, const MatrixOf<T>& v) {
  const MatrixOf<T> twist = 2.0 * skew_part(transpose_times(y, v));
  return minus_times(v, y, lyapunov(transpose_times(y, y), twist));
}

/// The M Q that is nearest to L, among orthogonal Q: with MᵀL = U Σ Vᵀ, Q is U Vᵀ.
template <RealOrComplex T>
MatrixOf<T> turned_toward(const MatrixOf<T>& l, const MatrixOf<T>& m) {
  const SvdOf<T> overlap = svd(transpose_times(m, l));
  return times(m, times_transpose(overlap.u, overlap.v));
}

}  // namespace geodescent::detail
