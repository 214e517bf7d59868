#pragma once

#include <Eigen/SparseCore>
#include <functional>
#include <geodescent/detail/build/eigen_abi.hpp>
#include <geodescent/manifolds/detail/recent_results.hpp>
#include <geodescent/manifolds/detail/svd.hpp>
#include <geodescent/point_set.hpp>
#include <memory>

namespace geodescent::detail {

/// A symmetric matrix A: dense, sparse, or known only by its products. Copies share it.
class GEODESCENT_EIGEN_ABI SymmetricMap {
 public:
  using SparseRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;
  using Multiply = std::function<Eigen::MatrixXd(const Eigen::MatrixXd&)>;

  /// Each refuses a matrix that is not finite, or is further from symmetric than single precision
  /// explains.
  explicit SymmetricMap(PointSet matrix);
  explicit SymmetricMap(const SparseRows& matrix);
  SymmetricMap(Index size, Multiply multiply);

  Index size() const { return size_; }
  bool is_dense() const { return dense_.size() > 0; }

  /// The root mean square of the eigenvalues, or 1 if that is 0. For a function, it is an estimate.
  double scale() const { return scale_; }

  Eigen::MatrixXd times(const Eigen::MatrixXd& v) const;

  /// The largest `count` eigenvalues and their vectors, by a direct method. Further values follow,
  /// of which the last is the least.
  Spectrum<double> spectrum(Index count) const;

  /// Eigenvalues of A / scale that a polynomial is to damp.
  struct Interval {
    double low;
    double high;
  };

  /// From the residuals of vectors x with Rayleigh quotients θ under A / scale, it gives
  /// T(A) x / T(θ) - x, where T is the interval's Chebyshev polynomial of this degree. Unlike T(A)
  /// x itself, that difference loses no digits as x converges.
  Eigen::MatrixXd filtered(const Eigen::MatrixXd& residuals, const Eigen::VectorXd& values,
                           Interval damped, Index degree) const;

 private:
  template <int Width>
    requires(Width > 0)
  void filter_columns(Eigen::Ref<Eigen::MatrixXd> residuals, const double* values, Interval damped,
                      Index degree) const;

  Index size_;
  double scale_ = 1;
  PointSet dense_;
  /// The latest product of a dense matrix. The solver, the review and the answer all ask for that
  /// of the same vectors.
  std::shared_ptr<const RecentResults<Eigen::MatrixXd, 1>> recent_;
  std::shared_ptr<const SparseRows> sparse_;
  Multiply multiply_;
};

}  // namespace geodescent::detail
