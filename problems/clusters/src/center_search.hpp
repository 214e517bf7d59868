#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "search_space.hpp"
#include "seeding.hpp"

namespace geodescent::detail {

/// Lloyd's iteration cannot move a center past other clusters, so it keeps too many in one place
/// and too few in another. Each round of this search adds a few centers where the error is large,
/// and then drops as many of the least useful, as in breathing k-means (Fritzke, 2020).
class CenterSearch {
  using Solution = SearchSpace::Solution;

 public:
  /// The most rounds that may gain less than `least_gain`.
  static constexpr Index most_patience = 10;

  CenterSearch(SearchSpace& space, Index clusters, Random& random)
      : space_(space), clusters_(clusters), random_(random) {}

  /// The most centers that a round adds.
  static Index widest_round(Index clusters) {
    return std::min(clusters, std::max<Index>(5, clusters / 8));
  }

  /// The rows must have `spare` more distinct points than clusters. No round starts once the space
  /// has done the work of the budget. Each round that gains earns two more that may fail, so that
  /// a search on easy data ends soon.
  Solution run(Index spare, double budget, Index patience) {
    Solution best = seeded();
    Index failures = 0;
    bool gains = true;
    for (Index round = 0; round < most_rounds && failures < patience; ++round) {
      if (spare == 0 || clusters_ == 1 || !(best.cost > 0) || space_.work() > budget) break;
      const auto spent = static_cast<Index>(space_.work() / budget * most_rounds);
      report_stage("searching", std::max({failures * most_rounds / patience, round, spent}),
                   most_rounds);
      if (is_late()) break;
      // The rounds get smaller as they fail. A few start afresh, which helps where k is small.
      const Index count = std::max<Index>(1, spare * (patience - failures) / patience);
      const bool starts_afresh = round % 4 == 3 && clusters_ <= 2 * widest_round(clusters_);
      std::optional<Solution> next = starts_afresh ? seeded() : swapped(best, count, gains);
      gains = next && next->cost < best.cost * (1 - SearchSpace::least_gain);
      gains ? patience = std::min(patience + 2, most_patience) : ++failures;
      if (next && next->cost < best.cost) best = std::move(*next);
    }
    return best;
  }

 private:
  static constexpr Index most_rounds = 60;

  Solution seeded() { return space_.settled(space_.seeds(clusters_, random_)); }

  /// One round of the search: adds up to `count` centers, runs Lloyd's iteration, drops the least
  /// useful centers, and runs it again. Returns nothing if there are too few distinct points for
  /// the extra centers.
  std::optional<Solution> swapped(const Solution& from, Index count, bool is_new) try {
    return space_.settled(
        without_least_useful(space_.settled(with_more(from, count, is_new)).centers));
  } catch (const TooFewPoints&) {
    return std::nullopt;
  }

  /// The centers of `from`, and up to `count` more. Most new centers split a cluster with a large
  /// error, and start just beside its center, since a center placed on a data point would often
  /// keep only that point. Splitting never finds a few outliers, so the last new center goes to a
  /// row drawn with probability proportional to w d⁴ or w d⁸, for its weight w and its distance d
  /// from its center. `is_new` says that no round has yet failed on this solution. Once one has, a
  /// further center looks for a missed group.
  RowMatrix with_more(const Solution& from, Index count, bool is_new) {
    const double farthest = std::ranges::max(from.distances);
    const bool steep = random_.uniform() < 0.5;
    const auto square = [&](Index i) { return std::pow(from.distances[i] / farthest, 2); };
    std::vector<double> errors(space_.size());
    std::vector<double> of_cluster(clusters_);
    for (Index i = 0; i < space_.size(); ++i)
      of_cluster[from.labels[i]] += errors[i] = space_.weight(i) * square(i);
    // Without this noise, a round that failed would split the same clusters again.
    std::vector<std::pair<double, Index>> ranked(clusters_);
    for (Index c = 0; c < clusters_; ++c) ranked[c] = {of_cluster[c] * random_.uniform(), c};
    // Two groups that share a center tend to have the largest error, and a few rounds could all
    // miss them by chance. The run would then creep on for hundreds of iterations.
    if (is_new) ranked[std::ranges::max_element(of_cluster) - of_cluster.begin()].first = infinity;
    std::ranges::sort(ranked, std::greater{});

    RowMatrix centers = from.centers;
    const auto add = [&](const VectorXd& x) {
      centers.conservativeResize(centers.rows() + 1, Eigen::NoChange);
      flatten(x, centers.row(centers.rows() - 1).data());
    };
    const bool splits_alone = count == 1 && random_.uniform() < 0.5;
    const bool looks_for_a_group = count > 1 && !is_new;
    const Index splits = splits_alone ? 1 : count - (looks_for_a_group ? 2 : 1);
    for (const auto& [error, c] : std::span(ranked).first(splits)) {
      if (!(error > 0)) break;
      const auto mass = [&, own = c](Index i) { return from.labels[i] == own ? errors[i] : 0; };
      const Index row = locate(space_.size(), mass, random_.uniform() * of_cluster[c]);
      add(space_.toward(from.centers.row(c), row, 0.01));
    }
    if (looks_for_a_group) add(in_a_missed_group(from));
    if (splits_alone) return centers;
    double total = 0;
    for (Index i = 0; i < space_.size(); ++i)
      total += errors[i] *= square(i) * (steep ? square(i) * square(i) : 1);
    add(space_.point(locate(
        space_.size(), [&](Index i) { return errors[i]; }, random_.uniform() * total)));
    return centers;
  }

  /// In many dimensions, a group that has no center is scattered over many clusters, so that none
  /// has a large error. Its rows are only somewhat far from their centers. This draws as many rows
  /// as there are clusters, in proportion to w d⁸, and returns the most useful of the points
  /// halfway to them. A row itself would be too far from the rest of its group.
  VectorXd in_a_missed_group(const Solution& from) {
    const double farthest = std::ranges::max(from.distances);
    std::vector<double> sums(space_.size());
    double total = 0;
    for (Index i = 0; i < space_.size(); ++i) {
      const double square = std::pow(from.distances[i] / farthest, 2);
      sums[i] = total += space_.weight(i) * (square * square) * (square * square);
    }
    RowMatrix all(2 * clusters_, from.centers.cols());
    std::copy_n(from.centers.data(), from.centers.size(), all.data());
    Index count = clusters_;
    const double offset = random_.uniform();
    for (Index j = 0, last = -1; j < clusters_; ++j) {
      const double mark = (static_cast<double>(j) + offset) / static_cast<double>(clusters_);
      const Index row = std::ranges::lower_bound(sums, mark * total) - sums.begin();
      if (std::exchange(last, row) == row) continue;
      flatten(space_.toward(from.centers.row(from.labels[row]), row, 0.5), &all(count++, 0));
    }
    all.conservativeResize(count, Eigen::NoChange);
    const Eigen::ArrayXd use = space_.utilities(all);
    return all.row(std::max_element(use.data() + clusters_, use.data() + count) - use.data());
  }

  /// Drops centers until `clusters_` remain, the least useful first. A center's utility is the rise
  /// in cost if its points went to their second nearest centers. Two close centers make each other
  /// look useless, so when one is dropped, its nearest neighbor is protected.
  RowMatrix without_least_useful(const RowMatrix& centers) const {
    Eigen::ArrayXd use = space_.utilities(centers);
    std::vector<Index> kept(centers.rows());
    std::iota(kept.begin(), kept.end(), 0);
    const Rows all{centers.data(), centers.rows(), centers.cols()};
    while (std::ssize(kept) > clusters_) {
      const auto dropped = std::ranges::min_element(kept, {}, [&](Index c) { return use[c]; });
      const VectorXd center = centers.row(*dropped);
      kept.erase(dropped);
      use[kept[space_.nearest_to(center, all.select(kept))]] = infinity;
    }
    return centers(kept, Eigen::seqN(0, centers.cols()));
  }

  SearchSpace& space_;
  Index clusters_;
  Random& random_;
};

}  // namespace geodescent::detail
