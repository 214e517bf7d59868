// The exponential map against a retraction, after Wilson and Leimeister (2018).
// Topic: Studies

#include <array>
#include <geodescent/problems/barycenter.hpp>
#include <geodescent/solvers/directions/steepest.hpp>
#include <geodescent/solvers/steps/constant.hpp>

#include "study.hpp"

namespace {

constexpr double never = std::numeric_limits<double>::infinity();
const std::vector<double> sizes{0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9};

/// The hyperbolic plane with their retraction: an additive step in the Poincaré disk, clipped.
struct ClippedDisk : Hyperboloid {
  Point retract(const Point& x, const Tangent& v) const {
    // The frame is parallel to the disk's axes, where a unit tangent is 1 / (1 + t) long.
    const VectorXd p = to_poincare(x) + v / (1 + x(2));
    return from_poincare(p * std::min(1.0, (1 - 1e-5) / p.norm()));
  }
};

/// The mean number of steps to come within 1e-4, over one experiment's collections and starts.
template <Geodesic M>
double mean_steps(const M& m, double size, Index experiment, Index starts) {
  Random random(0, experiment);
  double total = 0;
  for (Index collection = 0; collection < 50; ++collection) {
    const VectorXd center = uniform_in_disk(m.origin(), 3, random);
    Points points(5);
    for (VectorXd& y : points) y = uniform_in_disk(center, 3, random);
    const Barycenter problem{m, points};
    const VectorXd truth = minimize(Barycenter{Hyperboloid{2}, points}).point;
    const auto arrived = [&](const Progress&, const VectorXd& x) {
      return distance(m, x, truth) < 1e-4 ? Control::cancel : Control::proceed;
    };
    for (Index i = 0; i < starts; ++i) {
      const auto result =
          minimize(problem, uniform_in_disk(m.origin(), 6, random),
                   Descent{Steepest{}, Constant{size}}, MaxIterations{500}, arrived);
      if (distance(m, result.point, truth) >= 1e-4) return never;
      total += static_cast<double>(result.iterations);
    }
  }
  return total / static_cast<double>(50 * starts);
}

/// Prints a row of means over the experiments that stayed finite, and returns them.
template <Geodesic M>
std::vector<double> row(const Study& study, const char* name, const M& m) {
  const Index experiments = study.size(20, 1);
  std::vector<double> means;
  fmt::print("| {} |", name);
  for (const double size : sizes) {
    std::vector<double> finite;
    for (Index e = 0; e < experiments; ++e) {
      const double steps = mean_steps(m, size, e, study.size(50, 1));
      if (steps < never) finite.push_back(steps);
    }
    means.push_back(finite.empty() ? never : mean(finite));
    if (!finite.empty()) {
      fmt::print(" {:.1f} ({:.1f} to {:.1f})", means.back(), std::ranges::min(finite),
                 std::ranges::max(finite));
    }
    if (std::ssize(finite) < experiments) fmt::print(" ∞ in {}", experiments - std::ssize(finite));
    fmt::print(" |");
  }
  fmt::print("\n");
  return means;
}

}  // namespace

int main(int argc, char** argv) {
  Study study(argc, argv);
  const std::vector published_exp{34.4, 21.8, 15.1, 10.2, 7.4, 7.2, 7.9, never};
  const std::vector published_clip{35.4, 22.8, 16.7, 13.7, 12.8, 15.3, never, never};
  fmt::print("| Step size | 0.2 | 0.3 | 0.4 | 0.5 | 0.6 | 0.7 | 0.8 | 0.9 |\n");
  const std::vector by_exp = row(study, "exponential", Hyperboloid{2});
  const std::vector by_clip = row(study, "retraction", ClippedDisk{});

  bool close = true;
  bool faster = true;
  for (std::size_t i = 0; i < 5; ++i) {
    close &= std::abs(by_exp[i] / published_exp[i] - 1) < 0.15;
    close &= std::abs(by_clip[i] / published_clip[i] - 1) < 0.15;
    faster &= by_exp[i] < by_clip[i];
  }
  study.finding(close, "from 0.2 to 0.6, both rows are within 15% of the published ones");
  study.finding(faster, "from 0.2 to 0.6, the exponential map takes fewer steps");
  study.save("step-sizes",
             plot::draw(plot::Chart{"Steps to come within 1e-4 of the mean",
                                    {"step size"},
                                    {"mean steps, in experiments that converge"},
                                    {{"exponential map", sizes, by_exp},
                                     {"retraction", sizes, by_clip},
                                     {"exponential map, published", sizes, published_exp},
                                     {"retraction, published", sizes, published_clip}}}));
  return study.exit_code();
}
