#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <geodescent/detail/buffer.hpp>
#include <geodescent/problems/detail/packed_sample.hpp>
#include <geodescent/random.hpp>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace geodescent::detail {

/// The index at which the running sum of mass(i) passes `target`, which is left as the remainder.
/// An index with no mass is never returned, even if rounding leaves the sum short.
template <std::invocable<Index> Mass>
Index locate(Index count, const Mass& mass, double& target) {
  Index last = 0;
  for (Index i = 0; i < count; ++i) {
    const double here = mass(i);
    if (here <= 0) continue;
    if (target < here) return i;
    target -= here;
    last = i;
  }
  target = infinity;
  return last;
}

/// Picks rows one at a time, each with probability proportional to its weight times its squared
/// distance from those before (Arthur and Vassilvitskii, 2007). Of several such trials it keeps the
/// one that lowers the cost most.
///
/// A cheap pass over all the rows bounds what each trial can save, and notes the rows that it may
/// win. Only a trial that may be the best then has its distances to those rows measured.
///
/// One pass can serve several picks. Distances only fall, so its bounds stay true, and a trial that
/// was drawn early is made a fair draw by rejection: it is kept with the probability (d / d₀)²,
/// where d₀ is the distance that it had then.
template <Geodesic M>
class DistanceSeeding {
 public:
  DistanceSeeding(PackedSample<M> data, Index first)
      : data_(std::move(data)),
        sample_(data_.sample.in_chunks_of(chunk_size())),
        chosen_{first},
        distances_(sample_.size()),
        chunks_(sample_.chunk_count()),
        costs_(sample_.chunk_count()) {
    const PointSet center = sample_.fetch(chosen_);
    sample_.for_each([&](const SampleChunk& rows) {
      chunks_[rows.number].first = rows.first;
      chunks_[rows.number].distances = rows.of(distances_);
      distances(sample_.manifold(), rows_of(center), rows, rows.of(distances_));
      costs_[rows.number] = cost_of(rows.first, rows.of(distances_));
    });
  }

  DistanceSeeding(const DistanceSeeding&) = delete;
  DistanceSeeding& operator=(const DistanceSeeding&) = delete;
  ~DistanceSeeding() = default;

  const std::vector<Index>& chosen() const { return chosen_; }

  /// A pass that it has to make is shared with later picks, up to `picks` in all.
  void add(Index trials, Index picks, Random& random) {
    const std::vector<Index> numbers = next_trials(trials, picks, random);
    // The margin is far above the rounding of the sums.
    Eigen::ArrayXd least_cost = (1 - 1e-9) * costs_.sum() - drawn_.most_saved(numbers);
    std::optional<Trial> best;
    for (Index left = trials; left > 0; --left) {
      Index next = 0;
      if (least_cost.minCoeff(&next) > (best ? best->costs.sum() : infinity)) break;
      least_cost(next) = infinity;
      Trial trial = measured(rows_of(drawn_.points), numbers[next]);
      if (!best || trial.rank() < best->rank()) best = std::move(trial);
    }
    sample_.for_each([&](Index chunk, Index, Index) {
      for (const auto& [row, distance] : best->won[chunk]) distances_[row] = distance;
    });
    costs_ = best->costs;
    chosen_.push_back(drawn_.rows[best->number]);
  }

 private:
  struct Chunk {
    Index first = 0;
    std::span<const double> distances;
    /// For each trial, a bit for each row, which is set if the trial may win the row.
    Eigen::Array<std::uint64_t, Eigen::Dynamic, Eigen::Dynamic> may_win;
  };

  /// The trials of the latest pass.
  struct Drawn {
    std::vector<Index> rows;
    PointSet points;
    std::vector<double> distances;  ///< When they were drawn.
    Eigen::ArrayXd most_saved;
    Index used = 0;
  };

  /// What would follow if one trial were chosen, chunk by chunk.
  struct Trial {
    Index number;
    std::vector<std::vector<std::pair<Index, double>>> won;  ///< Rows, and their new distances.
    Eigen::VectorXd costs;

    std::pair<double, Index> rank() const { return {costs.sum(), number}; }
  };

  /// Each draw goes over one chunk, so there are many, unless that would make them too small.
  Index chunk_size() const {
    constexpr Index enough_chunks = 64;
    return std::max(Chunks::usual_size(data_.sample.columns()),
                    std::min(data_.efficient_size(), data_.sample.size() / enough_chunks));
  }

  /// The numbers of so many trials, after a new pass if the latest has too few left.
  std::vector<Index> next_trials(Index trials, Index picks, Random& random) {
    std::vector<Index> numbers;
    while (std::ssize(numbers) < trials && drawn_.used < std::ssize(drawn_.rows)) {
      const Index number = drawn_.used++;
      const double ratio = distances_[drawn_.rows[number]] / drawn_.distances[number];
      if (random.uniform() < ratio * ratio) numbers.push_back(number);
    }
    if (std::ssize(numbers) == trials) return numbers;

    Drawn fresh{.used = trials};
    for (const Index number : numbers) fresh.rows.push_back(drawn_.rows[number]);
    // Each later pick has a spare trial, since some will be rejected.
    while (std::ssize(fresh.rows) < trials * picks + picks - 1) fresh.rows.push_back(draw(random));
    for (const Index row : fresh.rows) fresh.distances.push_back(distances_[row]);
    fresh.points = sample_.fetch(fresh.rows);
    fresh.most_saved = most_saved(rows_of(fresh.points));
    drawn_ = std::move(fresh);
    numbers.resize(trials);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  /// An upper bound on how much each trial lowers the cost. It also fills in `may_win`.
  Eigen::ArrayXd most_saved(const Rows& trials) {
    const auto packed = data_.packed ? data_.packed->view(trials) : nullptr;
    return sample_.sum([&](Index number, Index first, Index size) {
      Chunk& chunk = chunks_[number];
      chunk.may_win.setZero((size + 63) / 64, trials.size);
      Eigen::ArrayXd saved = Eigen::ArrayXd::Zero(trials.size);
      const auto note = [&](Index trial, std::size_t i, double at_least) {
        const double own = chunk.distances[i];
        if (!(at_least < own)) return;
        saved(trial) += sample_.weight(first + i) * (own - at_least) * (own + at_least);
        chunk.may_win(static_cast<Index>(i / 64), trial) |= std::uint64_t{1} << i % 64;
      };
      if (packed) {
        data_.packed->pairs_within(*packed, first, chunk.distances,
                                   PackedRows::Measure::lower_bound, [&](auto pairs, auto bounds) {
                                     for (std::size_t j = 0; j < pairs.size(); ++j) {
                                       note(pairs[j].center, pairs[j].position, bounds[j]);
                                     }
                                   });
      } else {
        std::vector<double> capped(trials.size * size);
        capped_distances(sample_.manifold(), trials, sample_.rows(first, size), chunk.distances,
                         capped);
        for (Index j = 0; j < std::ssize(capped); ++j) note(j / size, j % size, capped[j]);
      }
      return saved;
    });
  }

  Trial measured(const Rows& trials, Index number) const {
    Trial trial{number, decltype(Trial::won)(chunks_.size()), costs_};
    sample_.for_each([&](Index c, Index first, Index) {
      const Chunk& chunk = chunks_[c];
      std::vector<Index> rows;
      for (Index word = 0; word < chunk.may_win.rows(); ++word) {
        for (std::uint64_t bits = chunk.may_win(word, number); bits != 0; bits &= bits - 1) {
          rows.push_back(first + 64 * word + std::countr_zero(bits));
        }
      }
      if (rows.empty()) return;
      std::vector<double> found(rows.size());
      distances(sample_.manifold(), trials.slice(number, 1), sample_.rows(rows), found);
      // The cost is summed afresh, since taking the savings from it could cancel.
      std::vector<double> after(chunk.distances.begin(), chunk.distances.end());
      trial.won[c].reserve(rows.size());
      for (std::size_t j = 0; j < rows.size(); ++j) {
        double& distance = after[rows[j] - first];
        if (found[j] < distance) trial.won[c].emplace_back(rows[j], distance = found[j]);
      }
      trial.costs[c] = cost_of(first, after);
    });
    return trial;
  }

  /// The cost of the rows from `first` on, at these distances.
  double cost_of(Index first, std::span<const double> apart) const {
    const auto squares = Eigen::Map<const Eigen::ArrayXd>(apart.data(), std::ssize(apart)).square();
    if (!sample_.is_weighted()) return squares.sum();
    const auto weight = [&](Index i) { return sample_.weight(first + i); };
    return (squares * Eigen::ArrayXd::NullaryExpr(squares.size(), weight)).sum();
  }

  Index draw(Random& random) const {
    if (!(costs_.sum() > 0)) throw TooFewPoints();
    double target = random.uniform() * costs_.sum();
    const Chunk& chunk = chunks_[locate(
        costs_.size(), [&](Index c) { return costs_[c]; }, target)];
    const auto mass = [&](Index i) {
      return sample_.weight(chunk.first + i) * chunk.distances[i] * chunk.distances[i];
    };
    return chunk.first + locate(std::ssize(chunk.distances), mass, target);
  }

  PackedSample<M> data_;
  Sample<M> sample_;  ///< The same rows, in chunks of `chunk_size`.
  std::vector<Index> chosen_;
  Buffer<double> distances_;  ///< To the nearest choice.
  std::vector<Chunk> chunks_;
  Drawn drawn_;
  Eigen::VectorXd costs_;  ///< Of each chunk.
};

/// `count` different rows, each drawn by weight from those left. Sorting by an exponential variate
/// over the weight does that in one pass (Efraimidis and Spirakis, 2006).
template <Manifold M>
std::vector<Index> draw_by_weight(const Sample<M>& sample, Index count, Random& random) {
  if (count == 1 && !sample.is_weighted()) return {random.index(sample.size())};
  std::vector<std::pair<double, Index>> heap;
  for (Index i = 0; i < sample.size(); ++i) {
    const double weight = sample.weight(i);
    if (weight == 0) continue;
    const double key = -std::log1p(-random.uniform()) / weight;
    if (std::ssize(heap) == count) {
      if (key >= heap.front().first) continue;
      std::ranges::pop_heap(heap);
      heap.pop_back();
    }
    heap.emplace_back(key, i);
    std::ranges::push_heap(heap);
  }
  std::vector<Index> drawn(heap.size());
  std::ranges::transform(heap, drawn.begin(), [](const auto& entry) { return entry.second; });
  return drawn;
}

/// The number of trials for each center that Arthur and Vassilvitskii's greedy variant makes.
inline Index greedy_trials(Index clusters) { return 2 + static_cast<Index>(std::log(clusters)); }

/// Centers by DistanceSeeding, one a row.
template <Geodesic M>
RowMatrix seeded_by_distance(const PackedSample<M>& data, Index clusters, Index trials,
                             Random& random) {
  DistanceSeeding<M> seeding(data, draw_by_weight(data.sample, 1, random).front());
  // Sharing a pass saves the wait for memory, so it pays only for packed rows that fill the cache.
  constexpr Index cached_numbers = Index{1} << 21;
  const bool is_large = data.sample.size() * data.sample.columns() > cached_numbers;
  const Index most_picks = data.packed && is_large ? 6 : 1;
  for (Index c = 1; c < clusters; ++c) {
    report_stage("seeding", c, clusters);
    // An early pick changes most distances, which would make the others' bounds useless.
    seeding.add(trials, std::min({1 + c / 4, most_picks, clusters - c}), random);
  }
  return data.sample.fetch(seeding.chosen()).matrix();
}

}  // namespace geodescent::detail
