// Every bundled manifold under a first-order and a second-order solver, at a tiny and a large size.
// The cost is a weighted squared distance in the ambient space, so the geometry takes the time.

#include <geodescent/bundled.hpp>
#include <geodescent/make_problem.hpp>
#include <geodescent/manifolds/generalized_stiefel.hpp>
#include <geodescent/minimize.hpp>

#include "benchmarks/timing.hpp"

namespace {

using namespace geodescent;
using Eigen::VectorXd;

/// A manifold's name, and the options of its two sizes. The large points have about 20,000 numbers.
struct Sizes {
  const char* name;
  const char* tiny;
  const char* large;
};

std::vector<Sizes> all_sizes() {
  std::vector<Sizes> all{
      {"fixed-rank", "rows=5,columns=4,rank=2", "rows=200,columns=100,rank=20"},
      {"kendall", "landmarks=4,n=3", "landmarks=7000,n=3"},
      {"special-euclidean", "n=2", "n=3"},
      {"power", "of=[rotations:n=3],count=2", "of=[special-euclidean:n=3],count=1700"},
      {"product", "factors=[hyperboloid:n=2][sphere:n=2]",
       "factors=[hyperboloid:n=10000][sphere:n=10000]"}};
  const auto add = [&](const char* tiny, const char* large,
                       std::initializer_list<const char*> names) {
    for (const char* name : names) all.push_back({name, tiny, large});
  };
  add("n=3", "n=20000",
      {"euclidean", "sphere", "hyperboloid", "poincare-ball", "simplex", "positive"});
  add("n=3", "n=10000", {"complex-sphere", "complex-circle"});
  add("rows=5,columns=2", "rows=1000,columns=20",
      {"matrices", "oblique", "stiefel", "grassmann", "generalized-stiefel"});
  add("rows=5,columns=2", "rows=500,columns=20", {"complex-stiefel", "complex-grassmann"});
  add("n=3", "n=140",
      {"symmetric", "skew-symmetric", "rotations", "spd", "spd-log-euclidean",
       "spd-bures-wasserstein", "doubly-stochastic"});
  add("n=3", "n=100", {"unitary", "hpd"});
  add("n=5,rank=2", "n=1000,rank=20", {"psd-fixed-rank", "elliptope"});
  add("n=5,rank=2", "n=500,rank=20", {"complex-psd-fixed-rank"});
  return all;
}

/// The registry's generalized Stiefel manifold has the identity as B. This gives it a real one.
AnyManifold made(const Registry& registry, const std::string& name, const char* options) {
  AnyManifold m = registry.make_manifold(fmt::format("{}:{}", name, options));
  if (name != "generalized-stiefel") return m;
  const auto shape = m.point_shapes().front();
  Eigen::MatrixXd b(shape[0], shape[0]);
  for (Index k = 0; k < b.size(); ++k)
    b(k) = std::pow(0.5, std::min<Index>(std::abs(k % b.rows() - k / b.rows()), 60));
  return {name, GeneralizedStiefel(b, shape[1])};
}

/// Prints the time of an iteration of L-BFGS, and of a Hessian product within trust regions.
void time_solvers(const Registry& registry, const AnyManifold& m) {
  Random random(1);
  const VectorXd start = m.random_point(random);
  const VectorXd away = m.random_tangent(start, random);
  const VectorXd target = m.ambient_point(m.retract(start, 0.5 / norm(m, start, away) * away));
  const VectorXd weights = VectorXd::LinSpaced(target.size(), 1, 100);
  const auto gradient = [&](const VectorXd& x) -> VectorXd {
    return weights.cwiseProduct(m.ambient_point(x) - target);
  };
  const auto cost = [&](const VectorXd& x) {
    const VectorXd off = m.ambient_point(x) - target;
    return off.dot(weights.cwiseProduct(off)) / 2;
  };
  const auto hessian = [&](const VectorXd&, const VectorXd& v) -> VectorXd {
    return weights.cwiseProduct(v);
  };
  const AnyProblem problem(
      "distance", make_problem(m, cost, EuclideanGradient{gradient}, EuclideanHessian{hessian}));
  for (const bool is_second_order : {false, true}) {
    const AnySolver solver = registry.make_solver(is_second_order ? "trust-regions" : "lbfgs");
    Index units = 0;
    const double seconds = median_seconds(m.point_size() < 100 ? 51 : 3, [&] {
      const auto result = minimize(problem, start, solver, MaxIterations{is_second_order ? 5 : 15});
      units = is_second_order ? result.evaluations.hessian : result.iterations;
    });
    fmt::print(" {:.1f} µs |", 1e6 * seconds / static_cast<double>(units));
  }
}

}  // namespace

/// With an argument, it times only that manifold.
int main(int count, char** words) {
  const Registry registry = bundled_registry();
  fmt::print(
      "\n| Manifold | Tiny, iteration | Tiny, product | Large, iteration | Large, product "
      "|\n|---|---|---|---|---|\n");
  for (const auto& [name, tiny, large] : all_sizes()) {
    if (count > 1 && std::string_view(words[1]) != name) continue;
    fmt::print("| `{}` |", name);
    for (const char* options : {tiny, large}) time_solvers(registry, made(registry, name, options));
    fmt::print("\n");
  }
}
