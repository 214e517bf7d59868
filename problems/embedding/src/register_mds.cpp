#include <geodescent/manifolds/euclidean.hpp>
#include <geodescent/problems/detail/register.hpp>
#include <geodescent/problems/mds.hpp>
#include <set>

#include "sized_space.hpp"

namespace geodescent {
namespace {

struct MdsSettings {
  Index dimension = 0;
  Selection manifold = "hyperboloid";
  double curvature = std::numeric_limits<double>::quiet_NaN();
  Index neighbors = 0;
  Index pairs = MdsOptions{}.pairs;
};

/// A sparse matrix has zeros where it lists nothing, and those are no distances.
Distances distances_in_matrix(const ProblemInput& input) {
  const Index n = input.rows.size();
  if (input.entries && n == input.rows.columns()) {
    std::set<std::pair<int, int>> listed;
    for (const MatrixEntry& entry : *input.entries) {
      if (entry.row != entry.column) listed.emplace(entry.row, entry.column);
    }
    if (std::ssize(listed) < n * (n - 1)) {
      throw InvalidInput({fmt::format("this sparse matrix lacks {} of its distances; to fill those "
                                      "in by shortest paths, pass it as ",
                                      n * (n - 1) - std::ssize(listed)),
                          ErrorMessage::Option{"edges"}});
    }
  }
  return Distances::of_matrix(input.rows);
}

Distances distances_in(const MdsSettings& settings, const ProblemInput& input) {
  Distances given = input.graph.nodes > 0 ? Distances::of_graph(input.graph)
                    : input.manifold      ? Distances::of_points(*input.manifold, input.rows)
                                          : distances_in_matrix(input);
  return settings.neighbors == 0 ? given
                                 : Distances::of_graph(given.nearest_graph(settings.neighbors));
}

bool has_scale(const AnyManifold& m) { return m.extension<detail::Scaling>() != nullptr; }

/// The curvature of a hyperboloid whose entry has that as an option.
std::optional<double> settable_curvature(const AnyManifold& m, const Registry& registry) {
  const auto entry = std::ranges::find(registry.manifolds(), m.name(), &Registry::Entry::name);
  const bool is_settable = detail::is_plain_hyperbolic(m) && entry != registry.manifolds().end() &&
                           std::ranges::count(entry->options, "curvature", &Option::name) > 0;
  return is_settable ? detail::plain_curvature(m) : std::nullopt;
}

/// The manifold whose own distances are the fitted ones. A hyperboloid takes its scale into its
/// curvature.
AnyManifold fitted_space(const AnyManifold& m, const Eigen::VectorXd& scales,
                         const Registry& registry) {
  const std::optional<double> own = settable_curvature(m, registry);
  if (!own) {
    std::string text;
    for (const double scale : scales) text += fmt::format("/{}", scale);
    return registry.scaled(m, text.substr(1));
  }
  Selection chosen(m.specification());
  chosen.options["curvature"] = fmt::format("{}", *own / (scales(0) * scales(0)));
  return registry.make_manifold(chosen);
}

Task make_mds(MdsSettings settings, const ProblemInput& input) {
  if (settings.curvature == 0)
    throw InvalidInput({"for flat space, pass ", ErrorMessage::Option{"manifold", "euclidean"}}, {},
                       "curvature");
  if (!std::isnan(settings.curvature)) {
    require(settings.manifold.options.emplace("curvature", fmt::format("{}", settings.curvature))
                .second,
            "the curvature is given twice");
  }
  const AnyManifold m = detail::sized_space(settings.manifold, settings.dimension, *input.registry);
  const bool fit_scales = !settings.manifold.options.contains("curvature") &&
                          std::ranges::none_of(detail::factors_of(m), has_scale) &&
                          detail::plain_curvature(m) != 0;
  const Distances distances = distances_in(settings, input);
  const Mds problem(m, distances,
                    {.fit_scales = fit_scales, .pairs = settings.pairs, .seed = input.seed});
  if (std::ranges::count(distances.from(0), detail::infinity) > 0)
    input.warn(
        "no path joins some of the nodes; those are only kept as far apart as any others are");

  const std::optional<double> own = settable_curvature(m, *input.registry);
  const auto answer = [=, warn = input.warn](std::span<const double> solution) {
    const Eigen::VectorXd x = Eigen::VectorXd::Map(solution.data(), std::ssize(solution));
    RowMatrix points = problem.points(x);
    const double distortion = problem.distortion(x);
    constexpr double poor_fit = 0.5;
    if (distortion > poor_fit) {
      warn(fmt::format("the fit is poor, with a distortion of {:.2g}; try more dimensions{}",
                       distortion, settings.neighbors > 0 ? " or more neighbors" : ""));
    }
    Answer found{{"distortion", RowMatrix{{distortion}}}};
    if (own) {
      const double scale = problem.scales(x)(0);
      points *= scale;
      found["curvature"] = RowMatrix{{*own / (scale * scale)}};
    } else if (fit_scales) {
      found["scales"] = RowMatrix(problem.scales(x).transpose());
    }
    found["embedding"] = std::move(points);
    return found;
  };
  Task task{.problem = {"mds", problem}, .answer = answer, .manifold = m};
  if (!fit_scales) return task;
  task.final_manifold = [problem, m, registry = input.registry](std::span<const double> x) {
    return fitted_space(m, problem.scales(Eigen::VectorXd::Map(x.data(), std::ssize(x))),
                        *registry);
  };
  return task;
}

}  // namespace

void detail::register_mds(Registry& registry) {
  using enum Output::Kind;
  registry.add_problem(
      {.name = "mds",
       .help = "points whose distances match those of a graph, a matrix or other points",
       .gives = {{.name = "embedding",
                  .kind = nodes,
                  .help = "the points",
                  .file_option = "output",
                  .model_option = "model"},
                 {"distortion", number, "the mean relative error of the distances"},
                 {.name = "curvature",
                  .kind = number,
                  .help = "the fitted curvature of hyperbolic space",
                  .optional = true},
                 {.name = "scales",
                  .kind = numbers,
                  .help = "on other manifolds, what each factor's distances are multiplied by",
                  .optional = true}},
       .solver = "lbfgs",
       .step = "armijo",
       .takes_one_of = {{"edges", Takes::network,
                         "a graph, whose weights are the lengths of its edges"},
                        {"distances", Takes::matrix, "a square matrix of distances"},
                        {"points", Takes::points,
                         "points, such as an embedding with more dimensions"}},
       .resumes = ProblemDescription::Resumes::never},
      MdsSettings{},
      {Field<MdsSettings>{"dimension", &MdsSettings::dimension, "the dimension of the embedding"}
           .required(),
       {"manifold", &MdsSettings::manifold, "the space to embed in"},
       {"curvature", &MdsSettings::curvature,
        "the curvature of hyperbolic space; if it is left out, it is fitted"},
       {"neighbors", &MdsSettings::neighbors,
        "if above 0, measure distances along paths that join each node to this many nearest "
        "others"},
       {"pairs", &MdsSettings::pairs,
        "the number of pairs to sample, if there are more; 0 chooses one that suits the manifold"}},
      make_mds);
}

}  // namespace geodescent
