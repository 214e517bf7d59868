#pragma once

#include <cmath>
#include <geodescent/detail/run/interruption.hpp>
#include <geodescent/solvers/detail/sparse_cholesky.hpp>
#include <optional>
#include <stdexcept>

namespace geodescent::detail {

/// Tests how large a multiple of a diagonal must be added to a matrix, to make it positive
/// definite.
class DualMatrix {
 public:
  static constexpr Index entries_in_a_gibibyte = Index{1} << 27;

  /// No shift passes the test if the factor would have more than `most_entries`, or once the time
  /// is up.
  DualMatrix(LowerTriangle&& matrix, Eigen::VectorXd shifted,
             Index most_entries = entries_in_a_gibibyte, std::span<const int> block_order = {})
      : shifted_(std::move(shifted)) {
    matrix_.swap(matrix);
    for (Index j = 0; j < matrix_.cols(); ++j) diagonal_.push_back(diagonal_entry(matrix_, j));
    try {
      unless_late([&] { cholesky_.emplace(pattern_of(matrix_, block_order), most_entries); });
    } catch (const std::length_error&) {
      cholesky_.reset();
    }
  }

  bool can_be_factored() const { return cholesky_.has_value(); }

  bool is_positive_with(double shift) {
    for (Index j = 0; j < matrix_.cols(); ++j)
      diagonal_entry(matrix_, j) = diagonal_[j] + shift * shifted_(j);
    bool is_positive = false;
    if (cholesky_) unless_late([&] { is_positive = cholesky_->factor(matrix_.valuePtr()); });
    return is_positive;
  }

  /// The least shift from `low` to `high` that makes the matrix positive definite, found by
  /// bisection to within 10% and rounded up. `high` is assumed to be enough, and is not tested.
  double least_shift(double low, double high) {
    if (!(low > 0 && low < high)) return high;
    if (is_positive_with(low)) return low;
    while (high > 1.1 * low) {
      const double middle = std::sqrt(low) * std::sqrt(high);
      (is_positive_with(middle) ? high : low) = middle;
    }
    return high;
  }

 private:
  LowerTriangle matrix_;
  Eigen::VectorXd shifted_;
  std::vector<double> diagonal_;
  std::optional<Multifrontal> cholesky_;
};

}  // namespace geodescent::detail
