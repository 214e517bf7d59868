// Gradient descent to the mean of points in H² and H³, with its path.
// Topic: Studies

#include <geodescent/problems/barycenter.hpp>
#include <geodescent/solvers/directions/steepest.hpp>
#include <geodescent/solvers/steps/constant.hpp>

#include "study.hpp"

namespace {

/// Descends with step 0.1, prints a row, and draws the path in each view.
Points descend(Study& study, const std::string& name, const std::string& title,
               const Points& points, const VectorXd& start, const std::vector<plot::View>& views) {
  const Hyperboloid m{start.size() - 1};
  const Barycenter problem{m, points};
  Points path;
  const auto result = minimize(problem, start, Descent{Steepest{}, Constant{0.1}},
                               GradientBelow{1e-8} || MaxIterations{1000}, record_path(path));
  fmt::print("\n| {} | {} | {} | {:.4f} |\n", title, points.size(), result.iterations, result.cost);
  study.finding(distance(m, result.point, minimize(problem).point) < 1e-8,
                "it arrives at the mean");
  for (const plot::View view : views) {
    study.save(name + (view == plot::View::surface ? "-surface" : ""),
               plot::draw(plot::Scene{.title = title,
                                      .points = points,
                                      .centers = result.point.transpose(),
                                      .centers_label = "Karcher mean",
                                      .paths = {{"descent, step 0.1", path}},
                                      .view = view}));
  }
  return path;
}

}  // namespace

int main(int argc, char** argv) {
  using enum plot::View;
  Study study(argc, argv);
  const Hyperboloid plane{2};
  const Hyperboloid space{3};
  Random random;
  fmt::print("| Data | Points | Iterations | Cost |\n");

  Points points = cloud(plane, plane.origin(), 1.3, 30, random);
  const VectorXd far = plane.from_poincare(Eigen::Vector2d(0.55, -0.6));
  descend(study, "mean-random", "Random points of H² and their mean", points, far, {surface, disk});

  for (VectorXd& x : points) x = x.cwiseAbs();
  descend(study, "mean-quadrant", "Points in the first quadrant and their mean", points, far,
          {surface, disk});

  const VectorXd a = plane.from_poincare(Eigen::Vector2d(0.8, 0.1));
  const VectorXd b = plane.from_poincare(Eigen::Vector2d(0.05, 0.75));
  const Points path =
      descend(study, "mean-two-points", "Descent from one of two points", {a, b}, a, {disk});
  const auto on_geodesic = [&](const VectorXd& x) {
    return distance(plane, x,
                    geodesic(plane, a, b, distance(plane, a, x) / distance(plane, a, b))) < 1e-13;
  };
  study.finding(std::ranges::all_of(path, on_geodesic), "the path lies on the points' geodesic");

  descend(study, "mean-ball", "Descent in H³", cloud(space, space.origin(), 1.3, 40, random),
          space.from_poincare(Eigen::Vector3d(-0.5, 0.5, 0.5)), {ball});
  return study.exit_code();
}
