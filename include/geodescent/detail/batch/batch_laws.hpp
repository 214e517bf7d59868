#pragma once

#include <algorithm>
#include <cmath>
#include <geodescent/batch.hpp>
#include <geodescent/detail/dense/passes.hpp>
#include <geodescent/report.hpp>
#include <vector>

namespace geodescent::detail {

/// Holds the batch operations to `log` and `distance`, on a few random points.
template <Geodesic M>
  requires Flat<PointOf<M>>
void check_batch_laws(const M& m, const PointOf<M>& x, Random& random, Report& report) {
  constexpr Index count = 11;
  constexpr Index center_count = 3;
  constexpr double tolerance = 1e-8;
  std::vector<PointOf<M>> points;
  std::vector<double> weights;
  RowMatrix data(center_count + count, flat_size(x));
  for (Index i = 0; i < data.rows(); ++i) {
    points.push_back(random_point(m, random));
    weights.push_back(0.5 + random.uniform());
    flatten(points.back(), &data(i, 0));
  }
  const Rows all{data.data(), data.rows(), data.cols(), weights.data()};
  const Rows rows = all.slice(0, count);
  const Rows centers = all.slice(count, center_count);
  const auto compare = [&](std::string_view law, double found, double expected) {
    report.record(law, std::abs(found - expected) / (1 + std::abs(expected)), tolerance);
  };

  constexpr std::string_view sums = "log_sum agrees with a loop";
  std::vector<double> distances(count);
  const auto found = log_sum(m, x, rows, distances);
  LogSum<TangentOf<M>> expected{0.0 * found.log};
  for (Index i = 0; i < count; ++i) {
    const double d = distance(m, x, points[i]);
    expected += {weights[i] * log(m, x, points[i]), weights[i], weights[i] * d * d};
    compare(sums, distances[i], d);
  }
  compare(sums, found.weight, expected.weight);
  compare(sums, found.squared_distance, expected.squared_distance);
  const TangentOf<M> miss = found.log - expected.log;
  compare(sums, std::sqrt(std::abs(m.inner(x, miss, miss))) / expected.weight, 0);

  if constexpr (Flat<TangentOf<M>>) {
    std::vector<int> labels(count);
    for (Index i = 0; i < count; ++i) labels[i] = static_cast<int>(i / 4);
    RowMatrix totals(center_count, flat_size(found.log) + 3);
    std::vector<double> own(count);
    cluster_sums(m, centers, rows, labels, own, std::span(totals.data(), totals.size()));
    for (Index c = 0; c < center_count; ++c) {
      const auto sum =
          log_sum(m, points[count + c], rows.slice(4 * c, std::min<Index>(4, count - 4 * c)));
      std::vector<double> row(flat_size(sum.log));
      flatten(sum.log, row.data());
      row.insert(row.end(), {sum.weight, sum.squared_distance});
      for (Index j = 0; j < std::ssize(row); ++j)
        compare("cluster_sums agrees with a loop", totals(c, j), row[j]);
    }
  }

  std::vector<double> between(center_count * count);
  geodescent::distances(m, centers, rows, between);
  for (Index pair = 0; pair < center_count * count; ++pair) {
    compare("distances agrees with a loop", between[pair],
            distance(m, points[count + pair / count], points[pair % count]));
  }
  if constexpr (Flat<TangentOf<M>>) {
    RowMatrix toward(center_count * count, flat_size(found.log));
    logs(m, centers, rows, std::span(toward.data(), toward.size()));
    for (Index pair = 0; pair < toward.rows(); ++pair) {
      const Eigen::VectorXd v = flatten(log(m, points[count + pair / count], points[pair % count]));
      double square = 0;
      for (Index j = 0; j < v.size(); ++j) square += std::pow(toward(pair, j) - v(j), 2);
      compare("logs agrees with a loop", std::sqrt(square) / (1 + std::sqrt(dense::dot(v, v))), 0);
    }
  }

  // The distances from x serve as caps, since some bind and some do not.
  std::vector<double> capped(center_count * count);
  std::vector<Nearest> nearest_of(count);
  capped_distances(m, centers, rows, distances, capped);
  nearest(m, centers, rows, nearest_of);
  for (Index i = 0; i < count; ++i) {
    double chosen = infinity;
    double others = infinity;
    for (Index c = 0; c < center_count; ++c) {
      const double d = distance(m, points[count + c], points[i]);
      double& least = c == nearest_of[i].center ? chosen : others;
      least = std::min(d, least);
      compare("capped_distances agrees with a loop", capped[c * count + i],
              std::min(d, distances[i]));
    }
    for (const double bound : {chosen, nearest_of[i].others}) {
      compare("nearest agrees with a loop", std::max(bound, others), others);
    }
  }
  report.record("first_outside accepts random points", first_outside(m, all) ? 1 : 0, 0);
}

}  // namespace geodescent::detail
