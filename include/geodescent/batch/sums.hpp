#pragma once

// The batch operations that means are made of.

#include <algorithm>
#include <cmath>
#include <geodescent/detail/batch/each_point.hpp>
#include <optional>
#include <span>
#include <vector>

namespace geodescent {

/// Weighted sums, over points y, of all that a mean needs to know at one point x.
template <TangentVector Tangent>
struct LogSum {
  Tangent log;                  ///< The sum of w log(x, y), where w is the weight of y.
  double weight = 0;            ///< The sum of w.
  double squared_distance = 0;  ///< The sum of w d(x, y)².
  /// The sum of w times a bound on the Hessian of d²/2. It is infinite if no bound is known.
  double smoothness = 0;

  auto parts() { return std::tie(log, weight, squared_distance, smoothness); }

  /// Adds the sums over other points, as seen from the same x.
  LogSum& operator+=(const LogSum& other) {
    log = log + other.log;
    weight += other.weight;
    squared_distance += other.squared_distance;
    smoothness += other.smoothness;
    return *this;
  }
};

namespace detail {

/// The Hessian of d²/2 is at most r coth r, with r = d sqrt(-K), where the curvature is at least K.
inline double smoothness_at(double distance, double lowest_curvature) {
  if (std::isinf(lowest_curvature)) return infinity;
  const double r = distance * std::sqrt(std::max(-lowest_curvature, 0.0));
  return r < 1e-8 ? 1 : r / std::tanh(r);
}

/// The LogSum that write(x as a row, sums) lays out as `cluster_sums` does, unless it returns
/// false.
template <Manifold M, std::predicate<const Rows&, std::span<double>> Write>
std::optional<LogSum<TangentOf<M>>> flat_log_sum(const M& m, const PointOf<M>& x,
                                                 const Write& write) {
  const Eigen::VectorXd center = flatten(x);
  TangentOf<M> shape = example_tangent(m, x);
  const Index n = flat_size(shape);
  Eigen::VectorXd sums(n + 3);
  if (!write(Rows{center.data(), 1, center.size()}, std::span(sums.data(), sums.size())))
    return std::nullopt;
  return {{unflattened(numbers_of(sums).first(n), std::move(shape)), sums(n), sums(n + 1),
           sums(n + 2)}};
}

}  // namespace detail

/// The LogSum of the rows, as seen from x. Unless `distances` is empty, it gets each row's
/// distance.
template <Geodesic M>
GEODESCENT_MANIFOLDS_ABI LogSum<TangentOf<M>> log_sum(const M& m, const PointOf<M>& x,
                                                      const Rows& rows,
                                                      std::span<double> distances = {}) {
  detail::check_sizes(distances.empty() || std::ssize(distances) == rows.size);
  if constexpr (requires { m.log_sum(x, rows, distances); }) {
    return m.log_sum(x, rows, distances);
  } else if constexpr (requires {
                         detail::batches_of(m).log_sum(rows, rows, distances, distances);
                       }) {
    return *detail::flat_log_sum(m, x, [&](const Rows& center, std::span<double> sums) {
      detail::batches_of(m).log_sum(center, rows, distances, sums);
      return true;
    });
  } else {
    if constexpr (requires { detail::kernels_of(m).log_sum(rows, rows, distances, distances); }) {
      auto sum = detail::flat_log_sum(m, x, [&](const Rows& center, std::span<double> sums) {
        return detail::kernels_of(m).log_sum(center, rows, distances, sums);
      });
      if (sum) return std::move(*sum);
    }
    const double lowest_curvature = curvature_bounds(m).lower;
    LogSum<TangentOf<M>> sum{0.0 * log(m, x, x)};
    detail::for_each_point_like(x, rows, [&](Index i, const PointOf<M>& y) {
      const TangentOf<M> v = log(m, x, y);
      const double d = norm(m, x, v);
      const double w = rows.weight(i);
      if (!distances.empty()) distances[i] = d;
      if (w == 0) return;
      sum.log = sum.log + w * v;
      sum.weight += w;
      sum.squared_distance += w * d * d;
      sum.smoothness += w * detail::smoothness_at(d, lowest_curvature);
    });
    return sum;
  }
}

/// The same sums for many clusters at once, each row as seen from the center that its label names.
/// `sums` gets a row for each center: the flattened `log`, then the three numbers of LogSum.
template <Geodesic M>
GEODESCENT_MANIFOLDS_ABI void cluster_sums(const M& m, const Rows& centers, const Rows& rows,
                                           std::span<const int> labels, std::span<double> distances,
                                           std::span<double> sums) {
  detail::check_sizes(centers.size > 0 && std::ssize(labels) == rows.size &&
                      std::ssize(distances) == rows.size &&
                      std::ssize(sums) >= centers.size * (m.dimension() + 3));
  if constexpr (requires { m.cluster_sums(centers, rows, labels, distances, sums); }) {
    m.cluster_sums(centers, rows, labels, distances, sums);
  } else if constexpr (requires {
                         detail::batches_of(m).cluster_sums(centers, rows, labels, distances, sums);
                       }) {
    detail::batches_of(m).cluster_sums(centers, rows, labels, distances, sums);
  } else {
    if constexpr (requires {
                    detail::kernels_of(m).cluster_sums(centers, rows, labels, distances, sums);
                  }) {
      if (detail::kernels_of(m).cluster_sums(centers, rows, labels, distances, sums)) return;
    }
    std::vector<std::vector<Index>> members(centers.size);
    for (Index i = 0; i < rows.size; ++i) members[labels[i]].push_back(i);
    const Index width = std::ssize(sums) / centers.size;
    detail::for_each_point(m, centers, [&](Index c, const PointOf<M>& center) {
      std::vector<Index> indices = members[c];
      for (Index& i : indices) i = rows.index(i);
      std::vector<double> own(indices.size());
      const auto sum = log_sum(m, center, rows.select(indices), own);
      const std::span<double> row = sums.subspan(c * width, width);
      flatten(sum.log, row.data());
      row[width - 3] = sum.weight;
      row[width - 2] = sum.squared_distance;
      row[width - 1] = sum.smoothness;
      for (std::size_t j = 0; j < own.size(); ++j) distances[members[c][j]] = own[j];
    });
  }
}

}  // namespace geodescent
