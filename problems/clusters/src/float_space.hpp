#pragma once

#include "float_rows.hpp"
#include "search_space.hpp"
#include "seeding.hpp"

namespace geodescent::detail {

/// A search in single precision, on a product of simple spaces. Every iteration measures every
/// pair of a row and a center, which for few coordinates is quicker than keeping bounds.
class FloatSpace final : public SearchSpace {
  using Kind = FloatFactor::Kind;

 public:
  explicit FloatSpace(FloatRows rows)
      : rows_(std::move(rows)), labels_(rows_.padded_size(), -1), squares_(rows_.padded_size()) {}

  Index size() const override { return rows_.size(); }
  double weight(Index row) const override { return rows_.weights()(row); }
  VectorXd point(Index row) const override { return rows_.point(row); }

  VectorXd toward(const VectorXd& center, Index row, double part) const override {
    return center + part * (point(row) - center);
  }

  Index nearest_to(const VectorXd& center, const Rows& others) const override {
    FloatRows own(rows_.factors(), others.size);
    for (Index c = 0; c < others.size; ++c) own.set(c, others[c].data(), 1);
    Index nearest = 0;
    own.squares(center.transpose()).col(0).head(others.size).minCoeff(&nearest);
    return nearest;
  }

  RowMatrix seeds(Index clusters, Random& random) override {
    const Index trials = greedy_trials(clusters);
    count_iterations(static_cast<double>(trials), clusters);
    RowMatrix centers(clusters, rows_.stride());
    centers.row(0) = drawn(rows_.weights(), 1, random);
    Eigen::ArrayXf nearest = rows_.squares(centers.topRows(1));
    for (Index c = 1; c < clusters; ++c) {
      report_stage("seeding", c, clusters);
      const RowMatrix candidates = drawn(rows_.weights() * nearest, trials, random);
      const Eigen::ArrayXXf squares = rows_.squares(candidates);
      std::pair<float, Index> best{std::numeric_limits<float>::infinity(), 0};
      for (Index j = 0; j < trials; ++j)
        best = std::min(best, {(rows_.weights() * nearest.min(squares.col(j))).sum(), j});
      nearest = nearest.min(squares.col(best.second));
      centers.row(c) = candidates.row(best.second);
    }
    return centers;
  }

  Solution settled(RowMatrix centers) override {
    const double cost = iterate(centers, false);
    Solution found{std::move(centers),
                   cost,
                   {labels_.begin(), labels_.begin() + size()},
                   std::vector<double>(size())};
    Eigen::ArrayXd::Map(found.distances.data(), size()) =
        squares_.head(size()).sqrt().cast<double>();
    return found;
  }

  /// Lloyd's iteration, until no label changes and the centers are as good as floats can tell.
  RowMatrix converged(RowMatrix centers) {
    iterate(centers, true);
    return centers;
  }

  Eigen::ArrayXd utilities(const RowMatrix& centers) override {
    count_iterations(1, centers.rows());
    Eigen::ArrayXf seconds(squares_.size());
    rows_.pass(centers, labels_.data(), squares_.data(), seconds.data());
    Eigen::ArrayXd losses = Eigen::ArrayXd::Zero(centers.rows());
    for (Index i = 0; i < size(); ++i) losses(labels_[i]) += weight(i) * (seconds(i) - squares_(i));
    return losses;
  }

  double price(Index rows, Index clusters) const override {
    constexpr Index rows_for_a_center = 16;
    constexpr Index rows_for_a_pass = 256;
    return static_cast<double>(rows + rows_for_a_center * clusters + rows_for_a_pass) *
           rows_.price(clusters);
  }

 private:
  /// So many rows, each drawn in proportion to its mass: first its block, and then within that.
  RowMatrix drawn(const Eigen::ArrayXf& masses, Index count, Random& random) const {
    const Eigen::ArrayXf blocks =
        Eigen::ArrayXXf::Map(masses.data(), rows_in_a_tile, masses.size() / rows_in_a_tile)
            .colwise()
            .sum();
    const double total = blocks.cast<double>().sum();
    if (!(total > 0 && total < infinity)) throw TooFewPoints();
    RowMatrix found(count, rows_.stride());
    for (Index j = 0; j < count; ++j) {
      const Index block = locate(blocks.size(), blocks, random.uniform() * total);
      const auto mass = [&](Index i) { return masses(block * rows_in_a_tile + i); };
      found.row(j) = point(block * rows_in_a_tile +
                           locate(rows_in_a_tile, mass, random.uniform() * blocks(block)));
    }
    return found;
  }

  /// Lloyd's steps shrink slowly, since a center drags its cluster along. So a center that goes on
  /// in the direction of its last move adds most of that move again, unless the cost has risen.
  /// It returns the cost at the last centers.
  double iterate(RowMatrix& centers, bool converges) {
    constexpr double momentum = 0.75;
    constexpr double resolution = 3e-6;  // Of a cluster's typical distance.
    const Index most_iterations = converges ? 1000 : 100;
    RowMatrix moves = RowMatrix::Zero(centers.rows(), centers.cols());
    RowMatrix steps = moves;
    double before = infinity;
    for (Index iteration = 0, quiet = 0;; ++iteration) {
      count_iterations(1, centers.rows());
      const FloatRows::Totals totals = rows_.pass(centers, labels_.data(), squares_.data());
      double cost = 0;
      double farthest = 0;  // The largest ratio of a squared step to its cluster's mean square.
      Index empty = -1;
      for (Index c = 0; c < centers.rows(); ++c) {
        const auto [own, ratio] = find_step(&centers(c, 0), &totals.sums(c, 0), &steps(c, 0));
        if (!(totals.sums(c, rows_.stride() + total_weight) > 0)) empty = c;
        cost += own;
        farthest = std::max(farthest, ratio);
      }
      if (!std::isfinite(cost)) throw TooFewPoints();
      quiet = totals.changes == 0 && iteration > 0 ? quiet + 1 : 0;
      const bool has_risen = cost > before * (1 + resolution);
      const bool is_done = converges
                               ? quiet > 0 && (farthest < resolution * resolution || quiet > 8)
                               : !has_risen && !(cost < before * (1 - least_gain));
      if ((is_done && empty < 0) || iteration == most_iterations || is_late()) return cost;
      before = cost;
      for (Index c = 0; c < centers.rows(); ++c) {
        const bool goes_on = !has_risen && quiet == 0 && steps.row(c).dot(moves.row(c)) > 0;
        moves.row(c) = steps.row(c) + (goes_on ? momentum : 0) * moves.row(c);
        move(&centers(c, 0), &moves(c, 0));
      }
      if (empty >= 0) centers.row(empty) = point(farthest_row());
    }
  }

  Index farthest_row() const {
    Index row = 0;
    if (!((rows_.weights() > 0).select(squares_, 0).maxCoeff(&row) > 0)) throw TooFewPoints();
    return row;
  }

  /// Writes the step toward a cluster's mean, as `step_toward_mean` has it. It returns the
  /// cluster's cost, and the ratio of the step's square to its mean squared distance.
  std::pair<double, double> find_step(const double* center, const double* sums,
                                      double* step) const {
    const double* scalars = sums + rows_.stride();
    const double weight = scalars[total_weight];
    double cost = 0;
    double square = 0;
    for (const FloatFactor& factor : rows_.factors()) {
      const auto n = static_cast<double>(factor.columns);
      const double stiffness = weight + (scalars[total_smoothness] - weight) * (n - 1) / n;
      const double inverse = weight > 0 ? 1 / stiffness : 0;
      for (Index j = factor.first; j < factor.first + factor.columns; ++j) {
        step[j] = inverse * (sums[j] + scalars[total_multiple] * center[j]);
        square += factor.scale * factor.scale * step[j] * step[j];
      }
      cost += scalars[total_square];
      scalars += float_totals;
    }
    return {cost, cost > 0 ? square * weight / cost : 0};
  }

  /// In the ball it is Möbius's sum of the center and tanh(|v| / 2) v / |v|.
  void move(double* center, const double* tangent) const {
    for (const FloatFactor& factor : rows_.factors()) {
      auto q = VectorXd::Map(center + factor.first, factor.columns);
      const auto v = VectorXd::Map(tangent + factor.first, factor.columns);
      if (factor.kind != Kind::ball) {
        q += v;
        if (factor.kind >= Kind::sphere) q.normalize();
      } else if (const double length = v.norm(); length > 0) {
        const double radius = std::tanh(length / 2);
        const double along = 2 * radius / length * q.dot(v);
        const double square = q.squaredNorm();
        q = ((1 + along + radius * radius) * q + (1 - square) * radius / length * v) /
            (1 + along + square * radius * radius);
      }
    }
  }

  FloatRows rows_;
  std::vector<int> labels_;
  Eigen::ArrayXf squares_;
};

}  // namespace geodescent::detail
