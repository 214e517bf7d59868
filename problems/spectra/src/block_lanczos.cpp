#include <algorithm>
#include <cmath>
#include <geodescent/detail/run/interruption.hpp>
#include <geodescent/manifolds/detail/svd.hpp>
#include <geodescent/problems/detail/block_lanczos.hpp>
#include <numeric>

#include "column_dots.hpp"

namespace geodescent::detail {

using Eigen::MatrixXd;

namespace {

/// Whole columns of a matrix that has a row for each of A's.
using Tall = Eigen::Ref<const MatrixXd>;

/// Aᵀ B
MatrixXd inner_products(const Tall& a, const Tall& b) {
  poll();
  return product_of<double>(dense::adjoint(dense::view(a)), dense::view(b));
}

/// Sets `out` to A C, or subtracts that from it. It must not overlap A.
void combine(const Tall& a, const MatrixXd& c, Eigen::Ref<MatrixXd> out, bool subtracts = false) {
  poll();
  dense::multiply<double>(
      {dense::view(out), dense::view(a), dense::view(c), subtracts ? -1.0 : 1.0, subtracts});
}

/// Up to this size, the whole space is a last resort for a matrix that is not dense already.
constexpr Index largest_whole_space = 4000;

}  // namespace

BlockLanczos::BlockLanczos(SymmetricMap matrix, const MatrixXd& start, double tolerance)
    : matrix_(std::move(matrix)),
      tolerance_(tolerance),
      count_(start.cols()),
      largest_basis_(4 * count_ + 40),
      basis_(start.rows(), std::min(largest_basis_, start.rows())),
      basis_images_(basis_.rows(), basis_.cols()),
      projection_(basis_.cols(), basis_.cols()),
      vectors_(start),
      quiet_(count_),
      unfinished_(count_) {
  basis_.leftCols(count_) = start;
  append_images(count_);
  images_ = basis_images_.leftCols(count_);
  values_ = column_dots(start, images_);
  std::iota(unfinished_.begin(), unfinished_.end(), 0);
}

/// Adds the next `count` columns of `basis_` to the subspace: multiplies them by A / unit, and
/// extends the projected matrix.
void BlockLanczos::append_images(Index count) {
  ++products_;
  const Index old = std::exchange(size_, size_ + count);
  basis_images_.middleCols(old, count) =
      matrix_.times(basis_.middleCols(old, count)) / matrix_.scale();
  projection_.block(0, old, size_, count) =
      inner_products(basis_.leftCols(size_), basis_images_.middleCols(old, count));
}

void BlockLanczos::iterate() {
  const Index n = matrix_.size();
  // Take the whole space if the subspace would soon be much of it, or if the restarts have already
  // cost more than that does, as they can when the wanted eigenvalues crowd together.
  if (n <= 2 * largest_basis_ || (matrix_.is_dense() && is_slower_than_direct()) ||
      (++iterations_ > 2 * n && n <= largest_whole_space))
    return solve_directly();
  MatrixXd residuals(n, unfinished_.size());
  for (Index next = 0; const Index j : unfinished_) {
    residuals.col(next++) = images_.col(j) - values_(j) * vectors_.col(j);
  }
  extend(filtered(std::move(residuals)));
  separate();
}

/// Whether the iterations so far, or those that the latest rate of convergence promises, take more
/// arithmetic than `solve_directly`. The constants are operations of a product in the same time.
bool BlockLanczos::is_slower_than_direct() const {
  constexpr Index iterations_to_show_a_rate = 2;
  if (iterations_ < iterations_to_show_a_rate) return false;
  const auto n = static_cast<double>(matrix_.size());
  const auto block = static_cast<double>(std::max<Index>(std::ssize(unfinished_), 12));
  const double basis = 0.75 * static_cast<double>(largest_basis_);
  const double iteration = 2 * n * block * (n + 6 * basis) + basis * basis * (2000 + 10 * basis);
  const double direct = n * n * (2000 + 2.5 * n);
  // Lanczos speeds up as it goes, so the promise is halved.
  const double to_come = std::log(residuals_[1] / std::max(tolerance_, epsilon)) /
                         std::max(std::log(residuals_[0] / residuals_[1]), 0.05) / 2;
  return std::max(to_come, static_cast<double>(iterations_)) * iteration > direct;
}

void BlockLanczos::solve_directly() {
  Spectrum<double> found = matrix_.spectrum(count_);
  norm_ = std::max(found.values.maxCoeff(), -found.values.minCoeff()) / matrix_.scale();
  size_ = matrix_.size();
  vectors_ = std::move(found.vectors);
  images_ = matrix_.times(vectors_) / matrix_.scale();
  values_ = column_dots(vectors_, images_);
  unfinished_.clear();
}

/// The polynomial damps the spectrum from its bottom up to the middle of the subspace's own values.
MatrixXd BlockLanczos::filtered(MatrixXd residuals) {
  constexpr Index plain_iterations = 3;  // They find the ends of the spectrum roughly.
  constexpr Index highest_degree = 512;
  if (matrix_.is_dense() || iterations_ <= plain_iterations || size_ <= 2 * count_ ||
      unfinished_.empty())
    return residuals;
  // The lowest eigenvalue is only estimated. If the true one lies below the interval, the
  // polynomial amplifies its eigenvector, which then enters the subspace and lowers `lowest_`.
  const SymmetricMap::Interval damped{lowest_ - 0.05 * (spectrum_(0) - lowest_),
                                      spectrum_(std::min(size_, largest_basis_) / 2)};
  const auto growth_rate = [&](double value) {
    return std::acosh(1 + 2 * (value - damped.high) / (damped.high - damped.low));
  };
  // Rounding errors along the top eigenvector grow fastest, and must not drown the slowest pair.
  // Nor does it pay to gain more than a few digits before the next Rayleigh-Ritz step.
  const double slowest = growth_rate(values_(unfinished_.back()));
  const double limit = std::min(12 / (growth_rate(spectrum_(0)) - slowest + epsilon), 6 / slowest);
  if (!(limit >= 2 && damped.low < damped.high)) return residuals;
  degree_ = static_cast<Index>(
      std::min(limit, static_cast<double>(std::min(8 * degree_, highest_degree))));
  products_ += degree_ - 1;
  Eigen::VectorXd values(residuals.cols());
  for (Index j = 0; j < values.size(); ++j) values(j) = values_(unfinished_[j]);
  MatrixXd directions = matrix_.filtered(residuals, values, damped, degree_);
  return all_finite(directions) ? directions : residuals;
}

void BlockLanczos::separate() {
  const Eigen::VectorXd before = values_;
  rayleigh_ritz();
  judge(before);
}

bool BlockLanczos::tighten() {
  if (std::exchange(tolerance_, 0) == 0 || size_ == basis_.rows()) return false;
  judge(values_);
  return !done();
}

/// Gram-Schmidt, repeated until a pass leaves most of the vector. A direction that the basis holds
/// already is dropped.
void BlockLanczos::extend(MatrixXd directions) {
  const auto old = basis_.leftCols(size_);
  auto fresh = basis_.middleCols(size_, directions.cols());
  for (Index j = 0; j < fresh.cols(); ++j) fresh.col(j) = directions.col(j).stableNormalized();
  Index count = fresh.cols();
  constexpr int most_passes = 5;
  for (int pass = 1, clean = 0; clean < count; ++pass) {
    combine(old, inner_products(old, fresh.leftCols(count)), fresh.leftCols(count), true);
    Index kept = clean = 0;
    for (Index j = 0; j < count; ++j) {
      poll();
      MatrixXd v = fresh.col(j);
      if (kept > 0) combine(fresh.leftCols(kept), inner_products(fresh.leftCols(kept), v), v, true);
      const double left = v.norm();
      if (left >= 0.7) ++clean;
      if (left >= 0.7 || (left > epsilon && pass < most_passes)) fresh.col(kept++) = v / left;
    }
    count = kept;
  }
  if (count > 0) append_images(count);
}

void BlockLanczos::rayleigh_ritz() {
  const bool restarts = size_ + count_ > largest_basis_ && size_ < basis_.rows();
  const Index kept = largest_basis_ / 2;
  const auto [descending, values] =
      spectrum<double>(projection_.topLeftCorner(size_, size_).selfadjointView<Eigen::Upper>(),
                       restarts ? kept : count_);
  poll();
  spectrum_ = values;
  norm_ = std::max({norm_, spectrum_.maxCoeff(), -spectrum_.minCoeff()});
  lowest_ = std::min(lowest_, spectrum_.minCoeff());
  if (restarts) {
    // Keeping the next best vectors too widens the gap that sets the speed. They are made
    // orthonormal again, and their images afresh, so that rounding errors do not add up from
    // restart to restart.
    auto best = basis_images_.leftCols(kept);  // This room is free until the images are made.
    combine(basis_.leftCols(size_), descending.leftCols(kept), best);
    combine(best, (3 * MatrixXd::Identity(kept, kept) - inner_products(best, best)) / 2,
            basis_.leftCols(kept));
    size_ = 0;
    append_images(kept);
    return rayleigh_ritz();
  }
  combine(basis_.leftCols(size_), descending.leftCols(count_), vectors_);
  combine(basis_images_.leftCols(size_), descending.leftCols(count_), images_);
  values_ = column_dots(vectors_, images_);
}

/// Lists the eigenpairs that have not converged. Rounding keeps a residual from falling below about
/// ε √n |A|, which can exceed the tolerance of a small eigenvalue. A residual at that floor proves
/// little, so the Ritz value must also have stopped rising for three iterations.
void BlockLanczos::judge(const Eigen::VectorXd& values_before) {
  const double floor = 16 * epsilon * std::sqrt(static_cast<double>(matrix_.size())) * norm_;
  unfinished_.clear();
  residuals_ = {residuals_[1], 0};
  for (Index j = 0; j < count_; ++j) {
    const double residual = (images_.col(j) - values_(j) * vectors_.col(j)).norm();
    quiet_[j] = values_(j) > values_before(j) + 4 * epsilon * norm_ ? 0 : quiet_[j] + 1;
    residuals_[1] = std::max(residuals_[1], residual / std::max(std::abs(values_(j)), floor));
    const bool accurate = residual <= tolerance_ * std::abs(values_(j));
    if (!accurate && (residual > floor || quiet_[j] < 3)) unfinished_.push_back(j);
  }
}

}  // namespace geodescent::detail
