#include <geodescent/problems/detail/register.hpp>
#include <geodescent/problems/pose_graph.hpp>
#include <geodescent/registry/registry.hpp>

#include "pose_residuals.hpp"

namespace geodescent {
namespace {

struct PoseGraphSettings {
  enum class Noise { full, isotropic };

  Noise noise = Noise::full;
  Selection loss = "squared";
};

/// The weight of isotropic noise with as much variance in all as the diagonal block of information
/// from `first` on gives. It is NaN unless that is positive.
template <int Size, Dense Matrix>
double isotropic_weight(const Matrix& information, int first) {
  using namespace detail::small;
  double unit = 0;
  for_each_entry<Size, Size>(
      [&](int i, int j) { unit = std::max(unit, std::abs(information(first + i, first + j))); });
  const auto block = [&](int i, int j) { return information(first + i, first + j) / unit; };
  const double weight = unit * Size * determinant<Size>(block) /
                        sum<Size>([&](int i) { return cofactor<Size>(block, i, i); });
  return weight > 0 && weight < detail::infinity ? weight : NAN;
}

template <int N>
  requires(N > 0)
std::vector<Information<N>> information_in(const ProblemInput& input) {
  std::vector<Information<N>> all(input.rows.size());
  for (Index k = 0; k < input.rows.size(); ++k)
    std::copy_n(&input.rows.row(k)[Index{N} * (N + 1)], all[k].size(), all[k].data());
  return all;
}

/// The weights are those of Rosen et al. (2019). If they serve only for a start, a block may be
/// singular, and then gets a weight far below those of the others.
template <int N>
  requires(N > 0)
std::vector<RelativePose<N>> measurements_in(const ProblemInput& input,
                                             const std::vector<Information<N>>& information,
                                             bool is_for_start) {
  constexpr int turns = SpecialEuclidean<N>::turns;
  std::vector<RelativePose<N>> measurements;
  for (Index k = 0; k < input.rows.size(); ++k) {
    const double turning = isotropic_weight<turns>(information[k], N);
    const double shifting = isotropic_weight<N>(information[k], 0);
    if (!is_for_start && std::isnan(turning + shifting)) {
      detail::refuse_row(k, fmt::format("the information on the {} is not positive definite",
                                        std::isnan(turning) ? "rotation" : "translation"));
    }
    measurements.push_back({input.graph.edges[k].first, input.graph.edges[k].second,
                            detail::pose_at<N>(input.rows.row(k).data()),
                            N == 2 ? turning : turning / 2, shifting});
  }
  for (const auto weight :
       {&RelativePose<N>::rotation_weight, &RelativePose<N>::translation_weight}) {
    constexpr double slight = 1e-3;
    double least = detail::infinity;
    for (const RelativePose<N>& edge : measurements) least = std::fmin(least, edge.*weight);
    for (RelativePose<N>& edge : measurements) {
      if (std::isnan(edge.*weight)) edge.*weight = least < detail::infinity ? slight * least : 1;
    }
  }
  return measurements;
}

template <int N>
  requires(N > 0)
PoseGraph<N> with_information(const PoseGraph<N>& isotropic,
                              const std::vector<Information<N>>& information) try {
  return {isotropic, information};
} catch (const InvalidInput& error) {
  throw InvalidInput(error.message() + ErrorMessage{"; to read only its diagonal blocks, pass ",
                                                    ErrorMessage::Option{"noise", "isotropic"}},
                     error.row());
}

/// Each component was solved around the origin. This moves it so that its fixed pose, or else its
/// first one, is where it was guessed to be.
template <int N>
  requires(N > 0)
void move_to_guesses(RowMatrix& x, const std::vector<Index>& anchors, const PointSet& guesses,
                     const std::vector<Index>& fixed) {
  using Poses = SpecialEuclidean<N>;
  const auto pose = [&](Index i) { return detail::pose_at<N>(&x(i, 0)); };
  const auto guess = [&](Index i) { return detail::pose_at<N>(guesses.row(i).data()); };
  std::vector<typename Poses::Point> motions(x.rows());  // By the first pose of each component.
  for (Index i = 0; i < x.rows(); ++i) motions[i] = guess(i);
  for (const Index i : fixed)
    motions[anchors.at(i)] = Poses::compose(guess(i), Poses::inverse(pose(i)));
  for (Index i = 0; i < x.rows(); ++i)
    flatten(Poses::compose(motions[anchors[i]], pose(i)), &x(i, 0));
  for (const Index i : fixed) flatten(guess(i), &x(i, 0));
}

/// The chi-square under this loss, of all the measurements but those that are rejected.
template <int N>
  requires(N > 0)
PoseGraph<N> without(const std::vector<Index>& rejected, const PoseGraph<N>& whole,
                     const std::vector<Information<N>>& information, detail::NamedLoss loss) {
  std::vector<RelativePose<N>> kept;
  std::vector<Information<N>> own;
  for (Index k = 0; k < std::ssize(information); ++k) {
    if (std::ranges::binary_search(rejected, k)) continue;
    kept.push_back(whole.measurements()[k]);
    own.push_back(information[k]);
  }
  return {PoseGraph<N>(std::ssize(whole.anchors()), std::move(kept)), own, loss};
}

template <int N>
  requires(N > 0)
void add_rejected(const std::vector<Index>& rejected, const PoseGraph<N>& whole, const RowMatrix& x,
                  Answer& found) {
  const std::vector<double> errors = rejected.empty() ? std::vector<double>() : whole.errors(x);
  RowMatrix edges(rejected.size(), 4);
  RowMatrix numbers(1, edges.rows());
  for (Index i = 0; i < edges.rows(); ++i) {
    const Index k = rejected[i];
    edges(i, 0) = static_cast<double>(whole.measurements()[k].from);
    edges(i, 1) = static_cast<double>(whole.measurements()[k].to);
    edges(i, 2) = numbers(i) = static_cast<double>(k);
    edges(i, 3) = errors[k];
  }
  found["rejected"] = std::move(numbers);
  found["rejected_edges"] = std::move(edges);
}

template <int N>
  requires(N > 0)
RowMatrix covariances_of(const PoseGraph<N>& problem, const RowMatrix& x,
                         const ProblemInput& input) {
  const auto [of_pose, undetermined] = problem.covariances(x, input.fixed);
  if (!undetermined.empty()) {
    input.warn(fmt::format(
        "the measurements leave {} poses free in some direction, the first in row {}; their "
        "covariances lack that direction",
        undetermined.size(), undetermined.front()));
  }
  RowMatrix rows(x.rows(), of_pose.front().size());
  for (Index i = 0; i < x.rows(); ++i) flatten(of_pose[i], &rows(i, 0));
  return rows;
}

template <int N>
  requires(N > 0)
Task pose_graph_task(const ProblemInput& input, bool is_full, detail::NamedLoss loss) {
  const std::vector<Information<N>> information = information_in<N>(input);
  const PoseGraph<N> isotropic(input.graph.nodes, measurements_in<N>(input, information, is_full));
  const PoseGraph<N> whole = is_full ? with_information(isotropic, information) : isotropic;
  const bool is_robust = loss.kind != detail::NamedLoss::Kind::squared;
  const std::vector<Index> rejected =
      is_robust ? false_loop_closures(isotropic, information, loss.scale) : std::vector<Index>();
  const auto is_closure = [](const RelativePose<N>& edge) {
    return std::abs(edge.from - edge.to) > 1;
  };
  if (2 * std::ssize(rejected) > std::ranges::count_if(whole.measurements(), is_closure)) {
    input.warn(
        "most of the loop closures were rejected, so the wrong ones may have been kept; if the "
        "information matrices overstate their precision, give the loss a larger scale");
  }
  const PoseGraph<N> problem = is_robust ? without(rejected, whole, information, loss) : whole;
  require(input.guesses.size() == 0 || (input.guesses.size() == input.graph.nodes &&
                                        input.guesses.columns() == Index{N} * (N + 1)),
          "pose-graph needs a guess for each pose, or none");
  Index components = 0;
  for (Index i = 0; i < input.graph.nodes; ++i) components += problem.anchors()[i] == i ? 1 : 0;
  if (components > 1)
    input.warn(fmt::format(
        "the graph has {} components, which no measurement places against each other", components));
  const auto answer = [=](std::span<const double> solution) {
    RowMatrix x = RowMatrix::Map(solution.data(), problem.manifold().count(), N * (N + 1));
    const Certificate certificate = problem.certify(x);
    if (!certificate.certified && !problem.is_start_certified()) {
      input.warn(is_full ? "the start was not certified, so these poses may be a poor local minimum"
                         : "these poses are not certified as the global minimum");
    }
    if (input.guesses.size() > 0)
      move_to_guesses<N>(x, problem.anchors(), input.guesses, input.fixed);
    Answer found{{"lower_bound", RowMatrix{{certificate.lower_bound}}},
                 {"certified", RowMatrix{{certificate.certified ? 1.0 : 0.0}}}};
    if (is_robust || input.requested.contains("rejected_edges"))
      add_rejected(rejected, whole, x, found);
    if (input.requested.contains("covariances"))
      found["covariances"] = covariances_of(problem, x, input);
    found["poses"] = std::move(x);
    if (is_full) found["start_certified"] = RowMatrix{{problem.is_start_certified() ? 1.0 : 0.0}};
    return found;
  };
  return {{"pose-graph", problem}, answer};
}

Task make_pose_graph(const PoseGraphSettings& settings, const ProblemInput& input) {
  constexpr Index in_plane = 6 + 9;
  constexpr Index in_space = 12 + 36;
  const Index width = input.rows.columns();
  require(input.rows.size() == std::ssize(input.graph.edges) &&
              (width == in_plane || width == in_space),
          "pose-graph needs a row of {} or {} numbers for each edge", in_plane, in_space);
  const bool is_full = settings.noise == PoseGraphSettings::Noise::full;
  const detail::NamedLoss loss = detail::loss_named(settings.loss);
  if (!is_full && loss.kind != detail::NamedLoss::Kind::squared) {
    throw InvalidInput(ErrorMessage{"a loss judges each edge by its chi-square, so it needs ",
                                    ErrorMessage::Option{"noise", "full"}});
  }
  return width == in_plane ? pose_graph_task<2>(input, is_full, loss)
                           : pose_graph_task<3>(input, is_full, loss);
}

}  // namespace

void detail::register_pose_graph(Registry& registry) {
  using enum Output::Kind;
  registry.add_problem(
      {.name = "pose-graph",
       .help = "the poses that best fit measurements between them",
       .takes = Takes::poses,
       .gives = {{"lower_bound", number, "a cost that no poses can beat"},
                 {"certified", flag, "whether that proves these poses to be the global minimum"},
                 {.name = "start_certified",
                  .kind = flag,
                  .help = "under full noise, whether the start was the certified minimum of the "
                          "isotropic cost",
                  .optional = true},
                 {.name = "rejected",
                  .kind = integers,
                  .help = "under a loss, the edges that are false loop closures, counted from 0",
                  .optional = true},
                 {"poses", poses, "the poses, as a .g2o file or as rows [R t]", "output"},
                 {.name = "rejected_edges",
                  .kind = pairs,
                  .help = "each false loop closure, with its poses and its chi-square",
                  .file_option = "rejected",
                  .columns = {"from", "to", "edge", "chi_square"},
                  .optional = true},
                 {.name = "covariances",
                  .kind = matrix,
                  .help = "each pose's covariance, row after row, with the translation first",
                  .file_option = "covariances",
                  .for_each_row = true,
                  .optional = true}},
       .solver = fmt::format("levenberg-marquardt:initial_damping={}",
                             PoseGraph<2>::default_solver().initial_damping),
       .resumes = ProblemDescription::Resumes::never},
      PoseGraphSettings{},
      {{"noise",
        &PoseGraphSettings::noise,
        "whether to minimize the chi-square of the full information matrices, or an isotropic cost "
        "whose global minimum can be certified",
        {"full", "isotropic"}},
       {"loss", &PoseGraphSettings::loss,
        "huber or cauchy, as in cauchy:scale=2, to reject false loop closures and limit the pull "
        "of the rest"}},
      make_pose_graph);
}

}  // namespace geodescent
