#include "searched_centers.hpp"

#include "center_search.hpp"
#include "coreset.hpp"
#include "exact_space.hpp"
#include "float_space.hpp"
#include "stand_in.hpp"

namespace geodescent::detail {
namespace {

/// A search may do the work of so many iterations on all the rows. One plain run often needs more.
constexpr double iterations_for_a_search = 25;

/// On small data it may do this much in any case: about a millisecond's work with floats. The
/// manifold itself serves data that are hard for floats, on which a search gains most.
constexpr double least_float_budget = 9e7;
constexpr double least_exact_budget = 1e10;

/// Beyond so many multiplications for a row, bounds and packed rows are quicker than floats.
constexpr Index most_float_products = 4096;

/// The rows that a search works on. Each rank holds them all.
struct Subset {
  const AnySample& rows;
  Index clusters;
  Index whole_size;  ///< Of the sample that they stand for.

  SearchSpace::Solution search(SearchSpace& space, double least_budget, Random& random) const {
    const Index spare =
        count_distinct(rows, clusters + CenterSearch::widest_round(clusters)) - clusters;
    const double budget = iterations_for_a_search * space.price(whole_size, clusters);
    // Patience is cheap where the least budget pays for many rounds.
    constexpr double iterations_for_a_round = 50;
    const double rounds =
        least_budget / space.price(space.size(), clusters) / iterations_for_a_round;
    const auto patience =
        static_cast<Index>(std::clamp<double>(rounds, 3, CenterSearch::most_patience));
    return CenterSearch(space, clusters, random)
        .run(spare, std::max(budget, least_budget), patience);
  }
};

/// The centers as points of the manifold. Each is reached from a row of its cluster.
std::optional<RowMatrix> points_of(const StandIn& stand_in, const RowMatrix& centers,
                                   const AnySample& rows, const SearchSpace::Solution& found) {
  std::vector<std::pair<double, Index>> nearest(centers.rows(), {infinity, 0});
  for (Index i = 0; i < rows.size(); ++i)
    nearest[found.labels[i]] = std::min(nearest[found.labels[i]], {found.distances[i], i});
  RowMatrix points(centers.rows(), rows.columns());
  for (Index c = 0; c < centers.rows(); ++c) {
    const VectorXd x = stand_in.point_of(centers.row(c), rows.point(nearest[c].second));
    if (!contains(rows.manifold(), x)) return std::nullopt;
    points.row(c) = x;
  }
  return points;
}

/// The relative error that an isometric stand-in may have.
constexpr double float_tolerance = 1e-3;

/// Whether a few rows come back from their floats to where they were. Far out in hyperbolic space
/// they do not, and a whole search would be wasted.
bool holds_rows(const StandIn& stand_in, const FloatSpace& space, const AnySample& rows) {
  if (!stand_in.is_isometry() || curvature_bounds(rows.manifold()).lower >= 0) return true;
  constexpr Index count = 8;
  double error = 0;
  for (Index j = 0; j < count; ++j) {
    const Index row = j * rows.size() / count;
    const VectorXd x = rows.point(row);
    const VectorXd back = stand_in.point_of(space.point(row), x);
    if (!contains(rows.manifold(), back)) return false;
    error += distance(rows.manifold(), x, back) / count;
  }
  return error <= float_tolerance * stand_in.unit();
}

/// Whether the stand-in's distances from some rows to their centers are near the true ones.
bool is_faithful(const StandIn& stand_in, const AnySample& rows,
                 const SearchSpace::Solution& found) {
  const std::optional<RowMatrix> centers = points_of(stand_in, found.centers, rows, found);
  if (!centers) return false;
  const Index count = std::min<Index>(rows.size(), stand_in.is_isometry() ? 256 : 64);
  std::vector<Index> some(count);
  std::vector<int> labels(count);
  for (Index j = 0; j < count; ++j) labels[j] = found.labels[some[j] = j * rows.size() / count];
  std::vector<double> distances(count),
      sums(centers->rows() * (rows.manifold().tangent_size() + 3));
  cluster_sums(rows.manifold(), {centers->data(), centers->rows(), centers->cols()},
               rows.rows(some), labels, distances, sums);
  double error = 0;
  double size = 0;
  for (Index j = 0; j < count; ++j) {
    error += std::pow(stand_in.unit() * found.distances[some[j]] - distances[j], 2);
    size += distances[j] * distances[j];
  }
  const double tolerance = stand_in.is_isometry() ? float_tolerance : 0.1;
  return error <= tolerance * tolerance * size;
}

/// If the stand-in is an isometry and the data are not large, its iterations go on to the end, on
/// all the rows. They cost a fraction of the exact ones that they spare.
std::optional<RowMatrix> searched_in_floats(const PackedSample& data, const Subset& subset,
                                            Random& random) try {
  if (data.packed && subset.clusters * data.sample.columns() > most_float_products)
    return std::nullopt;
  const std::unique_ptr<const StandIn> stand_in = StandIn::around(subset.rows);
  if (!stand_in) return std::nullopt;
  FloatSpace space(stand_in->rows_of(subset.rows));
  if (!holds_rows(*stand_in, space, subset.rows)) return std::nullopt;
  // Exact passes through the logarithms are dear, so beside them a longer search costs little.
  const SearchSpace::Solution found =
      subset.search(space, (stand_in->is_isometry() ? 1 : 16) * least_float_budget, random);
  if (!is_faithful(*stand_in, subset.rows, found)) return std::nullopt;

  constexpr Index most_numbers = Index{1} << 22;
  RowMatrix centers = found.centers;
  if (subset.rows.size() == subset.whole_size) {
    centers = space.converged(std::move(centers));
  } else if (stand_in->is_isometry() && subset.whole_size * stand_in->stride() <= most_numbers) {
    const AnySample whole(data.sample.manifold(), storage_of(data.sample).replicated());
    FloatSpace all(stand_in->rows_of(whole));
    centers = all.converged(std::move(centers));
  }
  return points_of(*stand_in, centers, subset.rows, found);
} catch (const TooFewPoints&) {  // Floats may not tell the points apart.
  return std::nullopt;
}

/// A larger coreset ranks similar solutions more reliably. So it gets a fixed share of the rows,
/// up to as many as one pass can assign in a few milliseconds.
Index coreset_size(const PackedSample& data, Index clusters) {
  constexpr Index work_of_a_pass = Index{1} << 27;
  constexpr Index overhead_of_a_row = 1024;
  constexpr Index rows_for_one_kept = 12;
  constexpr Index fewest = 2048;
  constexpr Index fewest_for_a_cluster = 200;
  const Index affordable = work_of_a_pass / (clusters * data.sample.columns() + overhead_of_a_row);
  const Index share =
      data.packed ? std::min(affordable, data.sample.size() / rows_for_one_kept) : 0;
  return std::max({fewest_for_a_cluster * clusters, fewest, share});
}

}  // namespace

RowMatrix searched_centers(const PackedSample& data, Index clusters, Random& random) try {
  const AnyManifold& m = data.sample.manifold();
  const SampleRows& all = storage_of(data.sample);
  const Index count = coreset_size(data, clusters);
  const bool is_small = data.sample.size() <= 2 * count;
  const AnySample rows =
      is_small ? AnySample(m, all.replicated()) : coreset_of(data, clusters, count, random);
  const Subset subset{rows, clusters, data.sample.size()};
  if (auto centers = searched_in_floats(data, subset, random)) return std::move(*centers);
  ExactSpace space(is_small ? data : packed_for(clusters, {m, storage_of(rows).shared_like(all)}),
                   rows);
  return subset.search(space, least_exact_budget, random).centers;
} catch (const TooFewPoints&) {  // A coreset may lack some of the few points that there are.
  return seeded_by_distance(data, clusters, greedy_trials(clusters), random);
}

}  // namespace geodescent::detail
