// Graduated non-convexity (Yang, Antonante, Tzoumas and Carlone, 2020). The loss of Geman and
// McClure starts out as wide as the largest error, and is narrowed step by step. Each step weights
// the loop closures by its slope, and solves the weighted graph afresh.

#include <boost/pending/disjoint_sets.hpp>
#include <geodescent/minimize.hpp>
#include <geodescent/problems/pose_graph.hpp>
#include <numeric>

namespace geodescent {
namespace {

template <int N>
  requires(N > 0)
class ClosureSearch {
 public:
  ClosureSearch(const PoseGraph<N>& isotropic, std::span<const Information<N>> information,
                double scale)
      : whole_(isotropic, information), information_(information), variance_(scale * scale) {}

  std::vector<Index> false_ones() const {
    if (std::ranges::all_of(edges(), is_odometry)) return {};
    std::vector<double> errors = narrowed();
    std::vector<double> weights;
    constexpr int most_rounds = 10;
    for (int round = 0; round < most_rounds; ++round) {
      const std::vector<double> before = std::exchange(weights, accepted(errors));
      if (weights == before) break;
      errors = errors_under(weights);
    }
    std::vector<Index> found;
    for (Index k = 0; k < std::ssize(weights); ++k) {
      if (weights[k] == 0) found.push_back(k);
    }
    return found;
  }

 private:
  /// The quantile at 0.9999 of the chi-square with 3 or 6 degrees of freedom.
  static constexpr double quantile = N == 2 ? 21.108 : 27.856;
  static constexpr double least_weight = 1e-9;

  const std::vector<RelativePose<N>>& edges() const { return whole_.measurements(); }
  static bool is_odometry(const RelativePose<N>& edge) {
    return std::abs(edge.from - edge.to) == 1;
  }

  /// The errors of all the edges, at the poses that are best under these weights.
  std::vector<double> errors_under(const std::vector<double>& weights) const {
    std::vector<RelativePose<N>> kept;
    std::vector<Information<N>> information;
    for (std::size_t k = 0; k < weights.size(); ++k) {
      if (weights[k] == 0) continue;
      kept.push_back(edges()[k]);
      kept.back().rotation_weight *= weights[k];
      kept.back().translation_weight *= weights[k];
      information.push_back(detail::small::tabulated<Information<N>>(
          [&](int i, int j) { return weights[k] * information_[k](i, j); }));
    }
    const PoseGraph<N> isotropic(std::ssize(whole_.anchors()), std::move(kept));
    const PoseGraph<N> weighted(isotropic, information);
    const auto rough = Unchecked{RelativeCostChangeBelow{1e-3} || MaxIterations{20}};
    const auto result = minimize(weighted, isotropic.start(), weighted.default_solver(), rough);
    if (result.status == Status::cancelled) throw detail::Interrupted();
    return whole_.errors(result.point);
  }

  /// The median of the loop closures' errors, but well above rounding.
  double typical(const std::vector<double>& errors) const {
    std::vector<double> own;
    for (std::size_t k = 0; k < errors.size(); ++k) {
      if (!is_odometry(edges()[k])) own.push_back(errors[k]);
    }
    const auto middle = own.begin() + (std::ssize(own) - 1) / 2;
    std::ranges::nth_element(own, middle);
    return std::max(*middle, 1e-8);
  }

  /// The largest error of a true edge. Files often overstate their noise so far that a graph can
  /// bend to fit a false edge, so the errors that the closures really have bound it too.
  double limit_for(const std::vector<double>& errors) const {
    constexpr double most_above_typical = 500;
    return variance_ * std::min(quantile, most_above_typical * typical(errors));
  }

  /// The errors once the loss is a few times as wide as the typical one, and the weights are still.
  std::vector<double> narrowed() const {
    constexpr Index most_steps = 80;
    constexpr double least_width = 10;
    std::vector<double> weights(edges().size(), 1);
    std::vector<double> errors = errors_under(weights);
    double width = 4 * *std::ranges::max_element(errors);
    for (Index step = 0; step < most_steps && !detail::is_late(); ++step) {
      detail::report_stage("looking for false loop closures", step, most_steps);
      const double before =
          std::exchange(width, std::max(width / 2, least_width * typical(errors)));
      double change = 0;
      for (std::size_t k = 0; k < weights.size(); ++k) {
        if (is_odometry(edges()[k])) continue;
        const double weight = std::max(std::pow(1 + errors[k] / width, -2), least_weight);
        change = std::max(change, std::abs(std::exchange(weights[k], weight) - weight));
      }
      if (width > 0.9 * before && change < 0.1) break;
      errors = errors_under(weights);
    }
    return errors;
  }

  /// The weight 1 for each edge that is kept, and else 0. The best of the others are kept too, as
  /// far as the graph would fall apart without them.
  std::vector<double> accepted(const std::vector<double>& errors) const {
    const double limit = limit_for(errors);
    const auto excess = [&](std::size_t k) {
      return is_odometry(edges()[k]) ? 0 : errors[k] / limit;
    };
    std::vector<std::size_t> order(errors.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, excess);
    boost::disjoint_sets_with_storage<> parts(whole_.anchors().size());
    std::vector<double> weights(errors.size());
    for (const std::size_t k : order) {
      const RelativePose<N>& edge = edges()[k];
      if (excess(k) > 1 && parts.find_set(edge.from) == parts.find_set(edge.to)) continue;
      parts.union_set(edge.from, edge.to);
      weights[k] = 1;
    }
    return weights;
  }

  PoseGraph<N> whole_;
  std::span<const Information<N>> information_;
  double variance_;  ///< The square of the user's scale.
};

}  // namespace

template <int N>
  requires(N == 2 || N == 3)
std::vector<Index> false_loop_closures(
    const PoseGraph<N>& isotropic,
    std::type_identity_t<std::span<const Information<N>>> information, double scale) {
  detail::validate_scale(scale);
  return ClosureSearch<N>(isotropic, information, scale).false_ones();
}

template std::vector<Index> false_loop_closures(const PoseGraph<2>&,
                                                std::span<const Information<2>>, double);
template std::vector<Index> false_loop_closures(const PoseGraph<3>&,
                                                std::span<const Information<3>>, double);

}  // namespace geodescent
