#pragma once

#include <geodescent/manifolds/detail/stacks.hpp>

#include "barycenter_problem.hpp"
#include "geodesics.hpp"

namespace geodescent::detail {

/// The weighted mean of d(exp(x, s v), y)² / 2 over points y, each with a time s (Fletcher, 2013).
/// The times have the mean 0 and the variance 1, so that in flat space the Hessian is the identity.
///
/// For each point, let K be the Jacobi field along the geodesic that is 0 at the time s, and has
/// the residual log(exp(x, s v), y) as its derivative there. The Wronskian of two Jacobi fields is
/// constant, so the gradient is (-K'(0), K(0)). K is the change of a geodesic that leaves the
/// fitted point in a slightly other direction, so it needs only exp and log, a few times for each
/// point.
class RegressionProblem {
 public:
  RegressionProblem(const AnySample& sample, std::vector<double> times)
      : sample_(sample.in_chunks_of(std::clamp<Index>(4096 / sample.columns(), 8, 512))),
        times_(std::move(times)),
        mean_(BarycenterProblem(sample).solved()),
        spread_(std::sqrt(2 * mean_.cost)),
        radius_(radius_for(m(), spread_)),
        manifold_{m(), straight_share * radius_} {}

  const Geodesics& manifold() const { return manifold_; }

  /// The cost of the best geodesic that stands still.
  double cost_of_mean() const { return mean_.cost; }

  double cost(const VectorXd& g) const { return evaluated(g, false).cost; }
  CostAndGradient<VectorXd> cost_and_gradient(const VectorXd& g) const {
    return evaluated(g, true);
  }

  double gradient_floor(const VectorXd& g, double cost) const {
    const VectorXd x = manifold_.place(g);
    const double floor = spacing(m(), x);
    const double speed = norm(m(), x, manifold_.velocity(g));
    const double of_differences = floor == 0 ? 0 : std::sqrt(2 * cost) * floor / nudge_for(floor);
    return 4 * (floor + epsilon * spread_ + of_differences / half_span(speed));
  }

  /// Under a constant negative curvature, a change across the geodesic grows as cosh and sinh do on
  /// the way to each time. This undoes the sum of the squares of that, and elsewhere does nothing.
  auto preconditioner(const VectorXd& g) const {
    const VectorXd x = manifold_.place(g);
    const VectorXd v = manifold_.velocity(g);
    const double square = m().inner(x, v, v);
    const double rate = rate_of_divergence(x, v);
    std::array<double, 3> sums{1, 0, 1};
    if (rate > 0.5) {
      sums = {1e-3, 0, 1e-3};
      for (Index i = 0; i < sample_.size(); ++i) {
        const double share = sample_.weight(i) / sample_.total_weight();
        const double grown = std::exp(std::clamp(rate * times_[i], -100.0, 100.0));
        const double a = (grown + 1 / grown) / 2;
        const double b = (grown - 1 / grown) / (2 * rate);
        sums = {sums[0] + share * a * a, sums[1] + share * a * b, sums[2] + share * b * b};
      }
    }
    return [=, this](const VectorXd& u) -> VectorXd {
      const auto [aa, ab, bb] = sums;
      const double determinant = aa * bb - ab * ab;
      if (!(rate > 0.5 && determinant > 1e3 * epsilon * aa * bb)) return u;
      const auto along = [&](const VectorXd& w) -> VectorXd {
        return m().inner(x, v, w) / square * v;
      };
      const VectorXd p = manifold_.shift(u) - along(manifold_.shift(u));
      const VectorXd q = manifold_.velocity(u) - along(manifold_.velocity(u));
      return Geodesics::joined(along(manifold_.shift(u)) + (bb * p - ab * q) / determinant,
                               along(manifold_.velocity(u)) + (aa * q - ab * p) / determinant);
    };
  }

  /// The first start fits the logarithms at the mean, unless the geodesic from the first point to
  /// the last is better, as a long one in hyperbolic space is. Points that go far round the
  /// manifold mislead both, so then there are more starts, each from a run of times half as long as
  /// the one before.
  Index start_count() const {
    constexpr Index fewest_points = 4;
    constexpr Index most_starts = 10;
    Index count = 1;
    if (!may_go_round()) return count;
    while (count < most_starts && sample_.size() >> count >= fewest_points) ++count;
    return count;
  }

  VectorXd start(Index index = 0) const {
    if (index == 0) {
      VectorXd fitted = fitted_to_logs(sample_, times_, mean_.point);
      if (spread_ < radius_) return fitted;
      const VectorXd joining = through_ends();
      return manifold_.contains(joining) && !(cost(fitted) < cost(joining)) ? joining : fitted;
    }
    std::vector<Index> rows;
    for (Index i = 0; i < sample_.size(); ++i) {
      if (sample_.weight(i) > 0) rows.push_back(i);
    }
    std::ranges::stable_sort(rows, {}, [&](Index i) { return std::abs(times_[i]); });
    rows.resize(std::max<std::size_t>(rows.size() >> index, 1));
    std::vector<double> times(rows.size());
    std::ranges::transform(rows, times.begin(), [&](Index i) { return times_[i]; });
    return fitted_to_logs(sample_.select(rows), times, sample_.point(rows.front()));
  }

  Review<VectorXd> review(const VectorXd&) const {
    if (!may_go_round()) return {};
    return {.warning =
                "the points are so widely spread that this geodesic may be only a local minimum"};
  }

 private:
  /// Over this share of the radius of curvature, a Jacobi field is straight to three digits.
  static constexpr double straight_share = 0.05;

  const AnyManifold& m() const { return sample_.manifold(); }

  /// Whether the points are spread so widely that a geodesic through them may loop.
  bool may_go_round() const {
    const double reach = known_injectivity_radius(m()) / std::numbers::pi;
    const bool is_known = m().curvature_bounds().lower > 0 || reach > 0;
    const double radius = reach > 0 ? std::min(reach, radius_) : radius_;
    return !mean_.warnings.empty() && (!is_known || spread_ > radius / 2);
  }

  /// The radius of curvature, or failing that the points' own spread.
  static double radius_for(const AnyManifold& m, double spread) {
    const double lowest = m.curvature_bounds().lower;
    double radius = std::min(curvature_radius(m), m.longest_step() / std::numbers::pi);
    if (std::isfinite(lowest)) radius = std::min(radius, 1 / std::sqrt(std::abs(lowest)));
    return std::isfinite(radius) ? radius : spread > 0 ? spread : 1;
  }

  /// Under a constant negative curvature, nearby geodesics part by the factor e in 1 over this
  /// time. Elsewhere it is 0.
  double rate_of_divergence(const VectorXd& x, const VectorXd& v) const {
    const auto [lower, upper] = m().curvature_bounds();
    return lower == upper && lower < 0 ? std::sqrt(-lower * m().inner(x, v, v)) : 0;
  }

  /// K is measured at this time before and after 0.
  double half_span(double speed) const { return std::min(1.0, manifold_.short_length / speed); }

  /// How far a central difference should move a point that is known to within `floor`.
  double nudge_for(double floor) const {
    return radius_ * std::min(std::cbrt(std::max(floor / radius_, epsilon)), straight_share);
  }

  VectorXd through_ends() const {
    Index first = -1;
    Index last = -1;
    for (Index i = 0; i < sample_.size(); ++i) {
      if (sample_.weight(i) == 0) continue;
      if (first < 0 || times_[i] < times_[first]) first = i;
      if (last < 0 || times_[i] > times_[last]) last = i;
    }
    const VectorXd a = sample_.point(first);
    const VectorXd b = sample_.point(last);
    const double share = times_[first] / (times_[first] - times_[last]);
    const VectorXd x = m().exp(a, share * m().log(a, b));
    return Geodesics::joined(x, (m().log(x, b) - m().log(x, a)) / (times_[last] - times_[first]));
  }

  /// The straight line that fits the logarithms at x, as a geodesic.
  VectorXd fitted_to_logs(const AnySample& sample, const std::vector<double>& times,
                          const VectorXd& x) const {
    const Index size = m().tangent_size();
    const RowMatrix sums = sample.sum([&](const SampleChunk& rows) {
      const RowMatrix terms = Stacks(m()).logs_from(x, rows);
      RowMatrix sum = RowMatrix::Zero(2, size + 2);
      for (Index i = 0; i < rows.size; ++i) {
        const double s = times[rows.first + i];
        for (const Index power : {0, 1}) {
          const double w = rows.weight(i) * (power == 0 ? 1 : s);
          sum.row(power).head(size) += w * terms.row(i);
          sum(power, size) += w;
          sum(power, size + 1) += w * s;
        }
      }
      return sum;
    });
    const double middle = sums(0, size + 1) / sums(0, size);
    const double squares = sums(1, size + 1) - middle * sums(1, size);
    const VectorXd level = sums.row(0).head(size) / sums(0, size);
    VectorXd slope = sums.row(1).head(size) - middle * sums.row(0).head(size);
    slope *= squares > 1e3 * epsilon * sums(1, size + 1) ? 1 / squares : 0;
    const VectorXd through_x = Geodesics::joined(x, slope);
    const VectorXd moved =
        manifold_.retract(through_x, Geodesics::joined(level - middle * slope, 0 * slope));
    return manifold_.contains(moved) ? moved : through_x;
  }

  CostAndGradient<VectorXd> evaluated(const VectorXd& g, bool with_gradient) const {
    const VectorXd x = manifold_.place(g);
    const VectorXd v = manifold_.velocity(g);
    const Index size = v.size();
    const VectorXd means = sample_.sum([&](const SampleChunk& rows) {
      return sums_over(rows, x, v, with_gradient);
    }) / sample_.total_weight();
    const VectorXd before = means.segment(1, size);
    const VectorXd after = means.tail(size);
    const VectorXd gradient = Geodesics::joined((before - after) / (2 * half_span(norm(m(), x, v))),
                                                (before + after) / 2);
    CostAndGradient<VectorXd> found{means(0) / 2, manifold_.project(g, gradient), 1,
                                    1e-9 * std::min(spread_, radius_)};
    // Across a long geodesic the cost is so steep that rounding keeps the gradient large. It is
    // negligible once the gain that a preconditioned step promises is lost in the cost's rounding.
    if (with_gradient && rate_of_divergence(x, v) > 2) {
      const double gain = manifold_.inner(g, found.gradient, preconditioner(g)(found.gradient));
      if (gain <= 1e-14 * means(0)) found.negligible_norm = infinity;
    }
    return found;
  }

  /// The weighted sums of d², and of K at the two times, as seen from x.
  VectorXd sums_over(const SampleChunk& rows, const VectorXd& x, const VectorXd& v,
                     bool with_gradient) const {
    const Stacks stacks(m());
    const auto all = [](const RowMatrix& a) { return Rows{a.data(), a.rows(), a.cols()}; };
    const double* const s = &times_[rows.first];
    RowMatrix steps(rows.size, v.size());
    const auto geodesic_at = [&](double later) {
      for (Index i = 0; i < rows.size; ++i) steps.row(i) = (s[i] + later) * v;
      return stacks.exps_from(x, steps);
    };
    VectorXd sums = VectorXd::Zero(1 + 2 * v.size());
    const RowMatrix fitted = geodesic_at(0);
    if (m().first_outside(all(fitted))) return sums.setConstant(infinity);
    const RowMatrix distances = stacks.results(RowOperation::distance, all(fitted), rows);
    for (Index i = 0; i < rows.size; ++i) sums(0) += rows.weight(i) * distances(i) * distances(i);
    if (!with_gradient) return sums;

    const double speed = norm(m(), x, v);
    const double h = half_span(speed);
    const RowMatrix velocities =
        stacks.results(RowOperation::log, all(fitted), all(geodesic_at(h))) / h;
    RowMatrix turns = stacks.results(RowOperation::log, all(fitted), rows);
    // Under negative curvature, a change of direction and a rounding error both grow on the way.
    const double lowest = m().curvature_bounds().lower;
    const double rate = std::isfinite(lowest) && lowest < 0 ? speed * std::sqrt(-lowest) : 0;
    const double usual_nudge = nudge_for(spacing(m(), x));
    std::vector<double> weights(rows.size);
    // Along the geodesic K is linear. Where it grows much across, the errors of differences would
    // swamp that part, so it is summed apart.
    const bool splits = rate > 2;
    const auto along = [&](const VectorXd& at, const VectorXd& u, const VectorXd& velocity) {
      return m().inner(at, u, velocity) / (speed * speed);
    };
    double lead = 0;
    double timed_lead = 0;
    for (Index i = 0; i < rows.size; ++i) {
      if (splits) {
        const double own = along(fitted.row(i), turns.row(i), velocities.row(i));
        turns.row(i) -= own * velocities.row(i);
        lead += rows.weight(i) * own;
        timed_lead += rows.weight(i) * own * s[i];
      }
      const double growth = rate > 0 ? std::exp(rate * std::abs(s[i])) : 1;
      const double nudge =
          growth < 4 ? usual_nudge : nudge_for(growth * spacing(m(), VectorXd(fitted.row(i))));
      const double share = nudge / (growth * (1 + std::abs(s[i])) * distances(i));
      turns.row(i) *= std::isfinite(share) ? share : 0;
      weights[i] = rows.weight(i) / (2 * share);
    }
    for (const double time : {-h, h}) {
      const auto seen = [&](double sign) {
        for (Index i = 0; i < rows.size; ++i)
          steps.row(i) = (time - s[i]) * (velocities.row(i) + sign * turns.row(i));
        return stacks.logs_from(x, all(stacks.results(RowOperation::exp, all(fitted), all(steps))));
      };
      const RowMatrix ahead = seen(1);
      const RowMatrix behind = seen(-1);
      auto sum = sums.segment(time < 0 ? 1 : 1 + v.size(), v.size());
      for (Index i = 0; i < rows.size; ++i) sum += weights[i] * (ahead.row(i) - behind.row(i));
      if (splits) sum += (time * lead - timed_lead - along(x, sum, v)) * v;
    }
    return sums;
  }

  AnySample sample_;
  std::vector<double> times_;
  Result<VectorXd> mean_;
  double spread_;  ///< The root mean square distance from the mean.
  double radius_;
  Geodesics manifold_;
};

}  // namespace geodescent::detail
