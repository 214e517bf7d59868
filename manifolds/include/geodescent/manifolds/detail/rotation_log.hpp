#pragma once

#include <algorithm>
#include <cmath>
#include <geodescent/manifolds/detail/matrices.hpp>
#include <geodescent/manifolds/detail/series.hpp>
#include <geodescent/manifolds/detail/svd.hpp>
#include <numbers>

namespace geodescent::detail {

/// The logarithm of R on an invariant subspace where its angles are obtuse, one plane at a time.
inline Eigen::MatrixXd obtuse_rotation_log(const Eigen::MatrixXd& r, Eigen::MatrixXd basis) {
  using Matrix = Eigen::MatrixXd;
  Matrix log = Matrix::Zero(r.rows(), r.rows());
  while (basis.cols() >= 2) {
    const Matrix restricted = transpose_times(basis, times(r, basis));
    const auto [u, sines, v] = svd(skew_part(restricted));
    // R turns `from` toward `to`. If only half turns are left, any plane will do.
    const Matrix from = v.col(0);
    const Matrix to = sines(0) > 0 ? u.col(0) : v.col(1);
    const double angle = std::atan2(sines(0), frobenius(from, times(restricted, from)));
    const Matrix plane = 2 * skew_part(times_transpose(to, from));
    log += angle * congruence(basis, plane);
    basis = times<double>(basis, svd(plane).v.rightCols(basis.cols() - 2));
  }
  return log;
}

/// A shortest skew matrix whose exponential is the rotation R.
///
/// The skew part of R has the right planes, with sin θ for θ. Rescaling it fails near θ = π, so the
/// angles are split in two at their widest gap beyond 2π/3, where the subspaces are well defined.
inline Eigen::MatrixXd rotation_log(const Eigen::MatrixXd& r) {
  using Matrix = Eigen::MatrixXd;
  const Index n = r.rows();
  const Svd sum = svd(r + Matrix::Identity(n, n));  // The singular values are 2 cos(θ/2).
  const auto gap = [&](Index k) {
    return (k > 0 ? std::min(sum.s(k - 1), 1.0) : 1.0) - (k < n ? sum.s(k) : 0.0);
  };
  Index split = n;
  for (Index k = 0; k < n; ++k) split = gap(k) > gap(split) ? k : split;

  const Matrix chords = times(r, sum.v) - sum.v;
  Eigen::VectorXd stretch = Eigen::VectorXd::Zero(n);
  for (Index k = 0; k < split; ++k) {
    const double angle = 2 * std::atan2(chords.col(k).norm(), sum.s(k));
    stretch(k) = 1 / sinc_of_square(angle * angle);
  }
  const Matrix log = times(skew_part(r), times_transpose(scale_columns(sum.v, stretch), sum.v));
  return skew_part<double>(log + obtuse_rotation_log(r, sum.v.rightCols(n - split)));
}

/// The same for a unitary matrix. Cayley's transform i (I - W) (I + W)⁻¹ of W = exp(iφ) R is
/// Hermitian, and has the eigenvectors of R. Among n + 1 equal steps of φ, one leaves every
/// eigenvalue of W well away from -1.
template <Complex T>
MatrixOf<T> rotation_log(const MatrixOf<T>& r) {
  const Index n = r.rows();
  const double turn = 2 * std::numbers::pi / static_cast<double>(n + 1);
  const MatrixOf<T> identity = MatrixOf<T>::Identity(n, n);
  MatrixOf<T> w = r;
  SvdOf<T> sum = svd<T>(identity + w);
  for (Index k = 0; k < n && sum.s(n - 1) < turn / 8; ++k) {
    w *= std::polar(1.0, turn);
    sum = svd<T>(identity + w);
  }
  const MatrixOf<T> inverse = times_transpose(scale_columns(sum.v, sum.s.cwiseInverse()), sum.u);
  const Spectrum<T> eigen = spectrum(symmetric_part(times<T>(T(0, 1) * (identity - w), inverse)));
  const Eigen::VectorXd angles = eigen.to_basis(r).diagonal().array().arg();
  return T(0, 1) * eigen.with_values(angles);
}

}  // namespace geodescent::detail
