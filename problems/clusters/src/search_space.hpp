#pragma once

#include <geodescent/random.hpp>
#include <geodescent/rows.hpp>
#include <vector>

namespace geodescent::detail {

/// The weighted rows on which CenterSearch works, with Lloyd's iteration on them. Its points are in
/// its own coordinates. It counts its work, in a unit that is about one multiplication.
class SearchSpace {
 public:
  /// A settled run ends once an iteration gains less than this fraction of the cost.
  static constexpr double least_gain = 1e-4;

  struct Solution {
    RowMatrix centers;
    double cost;
    std::vector<int> labels;
    std::vector<double> distances;
  };

  SearchSpace() = default;
  SearchSpace(const SearchSpace&) = delete;
  SearchSpace& operator=(const SearchSpace&) = delete;
  virtual ~SearchSpace() = default;

  virtual Index size() const = 0;
  virtual double weight(Index row) const = 0;
  virtual Eigen::VectorXd point(Index row) const = 0;

  /// A point that is this part of the way from a center to a row.
  virtual Eigen::VectorXd toward(const Eigen::VectorXd& center, Index row, double part) const = 0;

  /// The position of the nearest of some other centers.
  virtual Index nearest_to(const Eigen::VectorXd& center, const Rows& others) const = 0;

  /// Centers by greedy k-means++. This and the next may throw TooFewPoints.
  virtual RowMatrix seeds(Index clusters, Random& random) = 0;

  /// Lloyd's iteration, for as long as it gains much.
  virtual Solution settled(RowMatrix centers) = 0;

  /// For each center, the rise in cost if its rows went to their second nearest centers.
  virtual Eigen::ArrayXd utilities(const RowMatrix& centers) = 0;

  /// The work of one iteration on so many rows.
  virtual double price(Index rows, Index clusters) const = 0;

  double work() const { return work_; }

 protected:
  void count_iterations(double iterations, Index clusters) {
    work_ += iterations * price(size(), clusters);
  }

 private:
  double work_ = 0;
};

}  // namespace geodescent::detail
