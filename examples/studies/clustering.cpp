// K-means recovers planted clusters in the hyperbolic plane.
// Topic: Studies

#include <geodescent/problems/kmeans.hpp>

#include "study.hpp"

namespace {

/// Clusters points that were planted in k equal groups, one group after another.
void cluster(Study& study, const std::string& name, const std::string& title, const Points& points,
             Index k) {
  const KMeans problem{Hyperboloid{2}, points, {.clusters = k}};
  const auto result = minimize(problem);
  const Eigen::VectorXi labels = problem.labels(result.point).cluster;
  fmt::print("\n| {} | {} | {} | {:.4f} |\n", title, points.size(), k, result.cost);

  // No cluster is empty, so k groups that each have one label have k different ones.
  const Index each = labels.size() / k;
  bool recovered = result.succeeded();
  for (Index i = 0; i < labels.size(); ++i) recovered &= labels(i) == labels(i / each * each);
  study.finding(recovered, "the clusters are the planted groups");
  study.save(name, plot::draw(plot::Scene{.title = title,
                                          .points = points,
                                          .clusters = {labels.begin(), labels.end()},
                                          .centers = result.point}));
}

}  // namespace

int main(int argc, char** argv) {
  Study study(argc, argv);
  const Hyperboloid plane{2};
  Random random;
  fmt::print("| Data | Points | k | Cost |\n");

  // A vector of R³ becomes a point when its time is recomputed from its other coordinates.
  Points octants;
  for (Index i = 0; i < 100; ++i) {
    const Eigen::Vector3d v{random.uniform(), random.uniform(), random.uniform()};
    octants.push_back(plane.lift((i < 50 ? 3 : -3) * v.head(2)));
  }
  cluster(study, "clustering-octants", "Points from two opposite octants", octants, 2);

  // Balls that overlapped could not be told apart, so each center keeps 1 away from the others.
  Points centers;
  Points balls;
  while (centers.size() < 10) {
    const VectorXd center = uniform_in_disk(plane.origin(), 2, random);
    const auto too_near = [&](const VectorXd& other) { return distance(plane, center, other) < 1; };
    if (std::ranges::any_of(centers, too_near)) continue;
    centers.push_back(center);
    for (Index i = 0; i < 10; ++i) balls.push_back(uniform_in_disk(center, 0.2, random));
  }
  cluster(study, "clustering-balls", "Ten balls of radius 0.2", balls, 10);
  return study.exit_code();
}
