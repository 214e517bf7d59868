#pragma once

#include "kmeans_partition.hpp"
#include "search_space.hpp"
#include "seeding.hpp"

namespace geodescent::detail {

/// A search on the manifold itself.
class ExactSpace final : public SearchSpace {
 public:
  /// If ranks share the data, `whole` is each one's own copy of all their rows.
  ExactSpace(PackedSample data, AnySample whole)
      : data_(std::move(data)), whole_(std::move(whole)) {}

  Index size() const override { return whole_.size(); }
  double weight(Index row) const override { return whole_.weight(row); }
  VectorXd point(Index row) const override { return whole_.point(row); }

  VectorXd toward(const VectorXd& center, Index row, double part) const override {
    return geodesic(whole_.manifold(), center, point(row), part);
  }

  Index nearest_to(const VectorXd& center, const Rows& others) const override {
    const std::vector<double> apart = distances_from(whole_.manifold(), center, others);
    return std::ranges::min_element(apart) - apart.begin();
  }

  RowMatrix seeds(Index clusters, Random& random) override {
    count_iterations(static_cast<double>(greedy_trials(clusters)), clusters);
    return seeded_by_distance(data_, clusters, greedy_trials(clusters), random);
  }

  Solution settled(RowMatrix centers) override {
    KMeansPartition partition(data_, std::move(centers));
    for (int iteration = 0; iteration < 100 && !is_late(); ++iteration) {
      const double before = partition.progress().cost;
      partition.step_centers();
      partition.assign();
      if (!(partition.progress().cost < before * (1 - least_gain))) break;
    }
    count_iterations(static_cast<double>(partition.progress().evaluations.cost),
                     partition.centers().rows());
    const Assignment& found = *partition.assignment();
    const Share& share = storage_of(data_.sample).share();
    return {partition.centers(), found.cost(), share.of_all_rows(found.labels()),
            share.of_all_rows(found.distances())};
  }

  /// A run's bounds on the second nearest have grown loose, so they are found afresh.
  Eigen::ArrayXd utilities(const RowMatrix& centers) override {
    count_iterations(1, centers.rows());
    Assignment assignment(data_, centers.rows());
    assignment.update(centers, Precision::rough);
    const SampleRows& rows = storage_of(data_.sample);
    return data_.sample.sum([&](Index, Index first, Index count) {
      Eigen::ArrayXd losses = Eigen::ArrayXd::Zero(centers.rows());
      for (Index i = first - rows.share().first; count-- > 0; ++i) {
        const double own = assignment.distances()[i];
        const double second = std::max(own, assignment.to_others(i));
        losses(assignment.labels()[i]) += rows.own().weight(i) * (second * second - own * own);
      }
      return losses;
    });
  }

  /// Bounds spare most of the distances. Without packed rows, one takes many steps for each number.
  double price(Index rows, Index clusters) const override {
    constexpr double steps_for_a_number = 400;
    const auto k = static_cast<double>(clusters);
    const auto columns = static_cast<double>(whole_.columns());
    return static_cast<double>(rows) * (data_.packed ? (8 + k / 4) * (columns + 32)
                                                     : (2 + k / 4) * steps_for_a_number * columns);
  }

 private:
  PackedSample data_;
  AnySample whole_;
};

}  // namespace geodescent::detail
