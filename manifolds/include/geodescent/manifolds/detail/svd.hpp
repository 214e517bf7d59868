#pragma once

#include <geodescent/flatten.hpp>
#include <geodescent/manifolds/detail/matrices.hpp>
#include <limits>
#include <optional>

#ifndef GEODESCENT_LINKS_CORE
#include <Eigen/SVD>
#endif

namespace geodescent::detail {

/// A = U diag(s) Vᵀ, with s descending.
template <RealOrComplex T>
struct SvdOf {
  MatrixOf<T> u;
  Eigen::VectorXd s;
  MatrixOf<T> v;
};
using Svd = SvdOf<double>;

/// Of a square matrix; all NaN if that is not finite. Jacobi's rotations keep the small singular
/// values of a graded matrix accurate.
template <RealOrComplex T>
GEODESCENT_DENSE_ABI SvdOf<T> svd(const MatrixOf<T>& a) {
  const Index n = a.rows();
  require_shape(a, n, n);
  SvdOf<T> found{MatrixOf<T>(n, n), Eigen::VectorXd(n), MatrixOf<T>(n, n)};
  if (!all_finite(a)) {
    for (const std::span<double> part :
         {dense::room_in(found.u), dense::room_in(found.s), dense::room_in(found.v)})
      std::ranges::fill(part, std::numeric_limits<double>::quiet_NaN());
    return found;
  }
#ifndef GEODESCENT_LINKS_CORE
  if (dense::library() == nullptr) {
    constexpr int both = Eigen::ComputeFullU | Eigen::ComputeFullV;
#if EIGEN_VERSION_AT_LEAST(3, 4, 90)
    const Eigen::JacobiSVD<MatrixOf<T>, both | int{Eigen::NoQRPreconditioner}> jacobi(a);
#else
    const Eigen::JacobiSVD<MatrixOf<T>, Eigen::NoQRPreconditioner> jacobi(a, both);
#endif
    return {jacobi.matrixU(), jacobi.singularValues(), jacobi.matrixV()};
  }
#endif
  dense::library()->of<T>().svd(dense::view(a), dense::view(found.u), found.s.data(),
                                dense::view(found.v));
  return found;
}

/// A symmetric matrix as V diag(values) Vᵀ, with the values descending.
template <RealOrComplex T>
struct Spectrum {
  MatrixOf<T> vectors;
  Eigen::VectorXd values;

  /// V diag(d) Vᵀ
  MatrixOf<T> with_values(const Eigen::VectorXd& d) const {
    return symmetric_part(times_transpose(scale_columns(vectors, d), vectors));
  }

  /// A matrix in the basis of the vectors, and back.
  MatrixOf<T> to_basis(const MatrixOf<T>& b) const {
    return transpose_times(vectors, times(b, vectors));
  }
  MatrixOf<T> from_basis(const MatrixOf<T>& b) const { return congruence(vectors, b); }
};

/// For a positive definite matrix, whose small eigenvalues then keep their relative accuracy.
template <RealOrComplex T>
Spectrum<T> definite_spectrum(const MatrixOf<T>& a) {
  SvdOf<T> found = svd(a);
  return {std::move(found.v), std::move(found.s)};
}

/// For any symmetric matrix. It has all the values, and the vectors of the first `count`, if that
/// is given.
template <RealOrComplex T>
GEODESCENT_DENSE_ABI Spectrum<T> spectrum(const MatrixOf<T>& a, std::optional<Index> count = {}) {
  const Index n = a.rows();
  Spectrum<T> found{MatrixOf<T>(n, count.value_or(n)), Eigen::VectorXd(n)};
  if (dense::library() != nullptr && a.cols() == n && all_finite(a)) {
    dense::library()->of<T>().diagonalize(dense::view(a), dense::room_in(found.values),
                                          dense::view(found.vectors));
    return found;
  }
  const double shift = 2 * std::sqrt(dense::dot(a, a));  // It makes the matrix definite.
  MatrixOf<T> definite = a;
  for (Index i = 0; i < std::min(n, a.cols()); ++i) definite(i, i) += shift;
  const Spectrum<T> shifted = definite_spectrum(definite);
  std::copy_n(shifted.vectors.data(), found.vectors.size(), found.vectors.data());
  for (Index i = 0; i < n; ++i) found.values(i) = shifted.values(i) - shift;
  return found;
}

/// The S with A S + S A = B, for a positive semidefinite A. Where A is singular, so that
/// S is not determined, it is 0.
template <RealOrComplex T>
MatrixOf<T> lyapunov(const Spectrum<T>& eigen, const MatrixOf<T>& b) {
  MatrixOf<T> s = eigen.to_basis(b);
  for (Index j = 0; j < s.cols(); ++j) {
    for (Index i = 0; i < s.rows(); ++i) {
      const double sum = eigen.values(i) + eigen.values(j);
      s(i, j) *= sum <= 16 * epsilon * eigen.values(0) ? 0 : 1 / sum;
    }
  }
  return eigen.from_basis(s);
}

template <RealOrComplex T>
MatrixOf<T> lyapunov(const MatrixOf<T>& a, const MatrixOf<T>& b) {
  return lyapunov(definite_spectrum(a), b);
}

}  // namespace geodescent::detail
