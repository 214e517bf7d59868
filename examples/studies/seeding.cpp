// Random, k-means++ and greedy seeding, and how near k-means++ comes to the optimum.
// Topic: Studies

#include <array>
#include <geodescent/problems/kmeans.hpp>
#include <numbers>

#include "study.hpp"

namespace {

/// For each of the seedings, from random to greedy: the final costs of many runs on the same
/// points.
std::array<std::vector<double>, 3> final_costs(const Hyperboloid& m, const PointSet& points,
                                               Index k, Index seeds) {
  std::array<std::vector<double>, 3> costs;
  auto* next = costs.data();
  for (const Seeding seeding :
       {Seeding::random, Seeding::kmeans_plus_plus, Seeding::greedy_kmeans_plus_plus}) {
    const KMeans problem{m, points, {.clusters = k, .seeding = seeding}};
    for (Index seed = 0; seed < seeds; ++seed)
      next->push_back(minimize(problem, problem.start(seed)).cost);
    ++next;
  }
  return costs;
}

/// Prints the table for one kind of data. Returns each cell's k-means++ and greedy costs over
/// random's.
std::array<std::vector<double>, 2> compare(const Study& study, bool separated) {
  std::array<std::vector<double>, 2> ratios;
  Random random;
  fmt::print("\n{}\n| Dimension | k | random | k-means++ | greedy |\n",
             separated ? "Separated clusters" : "One cloud");
  for (Index n = 5; n <= study.size(20, 5); n += 5) {
    for (Index k = study.size(5, 10); k <= study.size(20, 10); k += 5) {
      const Hyperboloid m{n};
      const Index count = study.size(300, 60);
      Points points = cloud(m, m.origin(), 2, count, random);
      const Points centers = cloud(m, m.origin(), 3, k, random);
      for (Index i = 0; separated && i < count; ++i)
        points[i] = cloud(m, centers[i % k], 0.5, 1, random).front();
      const auto costs = final_costs(m, points, k, study.size(100, 6));
      fmt::print("| {} | {} |", n, k);
      for (const auto& runs : costs) fmt::print(" {:.1f} ± {:.1f} |", mean(runs), margin(runs));
      fmt::print("\n");
      for (std::size_t j = 0; j < 2; ++j) ratios[j].push_back(mean(costs[j + 1]) / mean(costs[0]));
    }
  }
  return ratios;
}

/// k crosses of four points, each 1/4 from its middle, around a circle of radius 8. Middles are
/// over 9 apart, so a cluster that mixes two crosses costs over 8.5²/2, and for k up to 64 the
/// optimum is that of the crosses themselves: k/4.
Points crosses(Index k) {
  const Hyperboloid plane{2};
  Points points;
  for (Index i = 0; i < k; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(k);
    const VectorXd middle =
        exp(plane, plane.origin(), 8 * Eigen::Vector2d(std::cos(angle), std::sin(angle)));
    for (Index arm = 0; arm < 4; ++arm) {
      points.push_back(exp(plane, middle, (arm < 2 ? 0.25 : -0.25) * VectorXd::Unit(2, arm % 2)));
    }
  }
  return points;
}

}  // namespace

int main(int argc, char** argv) {
  Study study(argc, argv);
  const auto diffuse = compare(study, false);
  const auto separated = compare(study, true);
  study.finding(std::abs(mean(diffuse[0]) - 1) < 0.05,
                "on one cloud, seeding changes the cost by under 5%");
  study.finding(mean(separated[0]) < 0.8 && mean(separated[1]) < mean(separated[0]),
                "on separated clusters, k-means++ saves over 20%, and greedy seeding more");

  plot::Chart chart{"Cost of the seeds alone, over the optimum",
                    {"clusters", true},
                    {"mean ratio", true},
                    {{"random"}, {"k-means++"}, {"greedy k-means++"}, {"bound, 16 (ln k + 2)"}}};
  bool within_bound = true;
  fmt::print("\n| k | random | k-means++ | greedy | 16 (ln k + 2) |\n");
  for (Index k = 2; k <= study.size(64, 8); k *= 2) {
    std::vector<double> ratios;
    for (const Seeding seeding :
         {Seeding::random, Seeding::kmeans_plus_plus, Seeding::greedy_kmeans_plus_plus}) {
      const KMeans problem{Hyperboloid{2}, crosses(k), {.clusters = k, .seeding = seeding}};
      std::vector<double> costs(study.size(1000, 20));
      for (Index seed = 0; seed < std::ssize(costs); ++seed)
        costs[seed] = problem.cost(problem.start(seed));
      ratios.push_back(mean(costs) / (static_cast<double>(k) / 4));
    }
    ratios.push_back(16 * (std::log(k) + 2));
    within_bound &= ratios[1] < ratios[3];
    fmt::print("| {} |", k);
    for (std::size_t j = 0; j < 4; ++j) {
      fmt::print(" {:.1f} |", ratios[j]);
      chart.series[j].x.push_back(static_cast<double>(k));
      chart.series[j].y.push_back(ratios[j]);
    }
    fmt::print("\n");
  }
  study.finding(within_bound, "k-means++ stays within its bound");
  study.save("seeding", plot::draw(chart));
  return study.exit_code();
}
