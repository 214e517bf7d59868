#include <geodescent/detail/run/clock.hpp>
#include <geodescent/detail/store/shared_rows.hpp>
#include <geodescent/job/solve.hpp>
#include <geodescent/minimize.hpp>

#include "declaration.hpp"

namespace geodescent::job {
namespace {

ProblemInput input_from(const Binding& bound) {
  const Data& data = bound.main;
  ProblemInput input{.rows = data.dataset().points,
                     .weights = data.dataset().weights,
                     .graph = data.graph(),
                     .entries = data.dataset().entries,
                     .multiply = data.multiply(),
                     .facts = data.facts()};
  if (data.poses() != nullptr) {
    input.guesses = data.poses()->vertices;
    input.fixed = data.poses()->fixed;
  }
  if (data.coordinates()) input.manifold = data.coordinates()->manifold();
  for (const auto& [name, other] : bound.others) {
    OtherInput& given = input.others[name] = {other.dataset().points, other.graph()};
    if (given.graph.nodes > 0 && input.manifold) given.row_of_node = data.rows_of_nodes(other);
    if (!other.coordinates()) continue;
    given.manifold = other.coordinates()->manifold();
    given.facts = other.facts();
    if (input.graph.nodes == 0) continue;
    given.rows = other.checked_points();
    given.row_of_node = other.rows_of_some_nodes(data);
  }
  return input;
}

/// Calls `work`, and has an error name the input that it is about.
template <std::invocable Work>
auto blaming(const Binding& bound, const Work& work) {
  const Data* edges = &bound.main;
  for (const auto& [name, other] : bound.others) {
    if (edges->graph().nodes == 0) edges = &other;
  }
  return bound.main.dataset().provenance.blaming([&] { return edges->naming_cycles(work); });
}

std::string spelled_with_scale(const AnyManifold& m) {
  Selection chosen(m.specification());
  chosen.options["scale"] = "1";
  return to_string(chosen);
}

/// A file of numbers alone is read by the flags that the user gives again.
void refuse_lost_geometry(const std::string& file, const Coordinates& coordinates, bool is_fitted) {
  if (is_fitted) {
    const bool is_curved = coordinates.drawn_curvature().has_value();
    throw io::InputError(
        {fmt::format("{}: this file cannot keep the fitted {}; write .csv, or give one, as in ",
                     file, is_curved ? "curvature" : "scale"),
         is_curved ? io::Flag{"curvature", "-1"}
                   : io::Flag{"manifold", spelled_with_scale(coordinates.manifold())}});
  }
  if (coordinates.unstated.empty()) return;
  ErrorMessage flags;
  for (const io::Flag& flag : coordinates.unstated) flags = flags + ErrorMessage{flag, " "};
  throw io::InputError(fmt::format("{}: this file cannot keep the points' {}; write .csv, or pass ",
                                   file, coordinates.unstated.front().name) +
                       flags + "here and to each command that reads it");
}

/// Settles the outputs' models, so that one which cannot hold the answer is refused before the
/// work.
void choose_coordinates(Solution& found, const Binding& bound, const Plan& plan,
                        bool is_fitted = false) {
  const RegisteredProblem& problem = bound.problem;
  if (plan.draws && problem.takes != Takes::poses) {
    require(found.space.has_value(), "{} has no points to draw", problem.name);
    detail::need("a picture", Capability::log, found.space->manifold());
  }
  for (const Output& output : problem.gives) {
    if (!holds_points(output) || !found.space) continue;
    const AnyManifold m = found.space->manifold();
    Coordinates chosen = *found.space;
    const bool is_usual = output.kind == Output::Kind::nodes && output.model_option.empty();
    if (const auto asked = bound.models.find(is_usual ? "model" : output.model_option);
        asked != bound.models.end()) {
      chosen = Coordinates(m, asked->second);
      chosen.unstated = found.space->unstated;
      std::erase_if(chosen.unstated, [](const io::Flag& flag) { return flag.name == "model"; });
    }
    chosen.rows_of(RowMatrix(0, m.point_size()));
    if (plan.bare_files.contains(output.name))
      refuse_lost_geometry(plan.bare_files.at(output.name), chosen, is_fitted);
    found.coordinates.insert_or_assign(output.name, chosen);
    if (output.kind == Output::Kind::nodes) found.space = chosen;
  }
}

/// The task's manifold, which may be the one that saved points of some nodes declared.
Coordinates space_of_task(const AnyManifold& m, const Binding& bound) {
  Coordinates space(m, bound.main.coordinates() ? "" : bound.main.dataset().model);
  for (const auto& [name, other] : bound.others) {
    if (!other.coordinates() || bound.main.coordinates()) continue;
    for (const io::Flag& flag : other.coordinates()->unstated) {
      if (flag.name != "model") space.unstated.push_back(without_curvature_flag(flag));
    }
  }
  return space;
}

/// Nodes that come with no manifold are on the default one, of the size that the answer gives them.
Coordinates space_of_nodes(const Registry& registry, const Data& edges, Index columns) {
  return {registry.make_manifold(default_manifold, std::max<Index>(columns, 2)),
          edges.dataset().model};
}

/// Where ranks share the points, each may have given its own rows of an output.
void join_shares(Answer& answer, const RegisteredProblem& problem, const Data& data) {
  const detail::Share share = detail::share_of(data.dataset().points);
  for (const Output& output : problem.gives) {
    const auto given = answer.find(output.name);
    if (!share.is_shared() || given == answer.end() || detail::share_of(given->second).is_shared())
      continue;
    if (!output.for_each_row && output.kind != Output::Kind::labels) continue;
    require(given->second.size() == share.size, "{} did not give this rank's rows of its output {}",
            problem.name, output.name);
    // The first rank writes them. Every rank converts points to their model, so all need those.
    given->second = joined(share, given->second, output.kind != Output::Kind::points);
  }
}

/// An entry may come from a plug-in, so its answer is held to its description.
void check_answer(const Solution& found, const Binding& bound, const Plan& plan) {
  const RegisteredProblem& problem = bound.problem;
  for (const Output& output : problem.gives) {
    const Data& data = bound.input_behind(output);
    const Index count = data.graph().nodes > 0 ? data.graph().nodes : data.dataset().points.size();
    const auto given = found.answer.find(output.name);
    if (given == found.answer.end() && output.optional && !plan.requested.contains(output.name))
      continue;
    require(given != found.answer.end(), "{} did not give its output {}", problem.name,
            output.name);
    const PointSet& rows = given->second;
    const bool single = output.kind == Output::Kind::number || output.kind == Output::Kind::flag;
    const bool fits =
        (!single || rows.matrix().size() == 1) &&
        (output.kind != Output::Kind::table || rows.columns() == std::ssize(output.columns)) &&
        (output.kind != Output::Kind::pairs ||
         (rows.columns() == std::ssize(output.columns) && rows.columns() >= 2)) &&
        (!output.for_each_row || rows.size() == count) &&
        (output.kind != Output::Kind::poses || (data.poses() != nullptr && rows.size() == count &&
                                                rows.columns() == data.poses()->vertices.cols()));
    require(fits, "{} gave its output {} in another shape than it declares", problem.name,
            output.name);
    require(found.result || detail::is_encoded(rows) || !rows.matrix().hasNaN(),
            "{} gave NaN in its output {}", problem.name, output.name);
  }
}

AnySolver solver_for(const Registry& registry, RegisteredProblem entry, AnyProblem& problem,
                     const Plan& plan) {
  if (entry.solver.empty()) entry.solver = default_solver(problem);
  problem.suggest_solver(Selection(entry.solver).name);
  const AnySolver solver = registry.make_solver_for(entry, plan.solver, plan.step, plan.seed);
  return plan.wrap_solver ? plan.wrap_solver(solver) : solver;
}

Result<Eigen::VectorXd> run_once(const AnyProblem& problem, const AnySolver& solver,
                                 const Plan& plan) {
  using Rule = detail::AnyRule;
  const Rule own = solver.stop_rule(plan.tolerance);
  const Rule rule = !plan.stop ? own : plan.tolerance ? Rule(plan.stop || own) : Rule(plan.stop);
  const auto stop =
      (plan.unchecked ? Rule(Unchecked{rule}) : rule) || MaxIterations{plan.max_iterations};
  if (!plan.start && problem.supports(Capability::start)) {
    return minimize(problem, solver, stop, plan.observe);
  }
  Random random(plan.seed);
  const Eigen::VectorXd start = plan.start ? *plan.start : problem.manifold().random_point(random);
  return minimize(problem, start, solver, stop, plan.observe);
}

/// Runs the task and any that follow it, and leaves the last in its place. They share the
/// iterations.
Result<Eigen::VectorXd> run_all(Task& task, const AnySolver& solver, Plan plan) {
  Result<Eigen::VectorXd> result = run_once(task.problem, solver, plan);
  const Index budget = plan.max_iterations;
  plan.start.reset();
  try {
    while (result.succeeded() && task.then) {
      std::optional<Task> next = task.then(detail::numbers_of(result.point));
      if (!next) break;
      require(static_cast<bool>(next->answer), "a further task needs its own answer");
      plan.max_iterations = budget - result.iterations;
      const Result<Eigen::VectorXd> before =
          std::exchange(result, run_once(next->problem, solver, plan));
      task = std::move(*next);
      result.iterations += before.iterations;
      result.evaluations += before.evaluations;
    }
  } catch (const detail::Interrupted&) {
    result.status = Status::cancelled;
    result.reason = detail::usual_reason(result.status);
  }
  return result;
}

}  // namespace

void check_solver(const Registry& registry, const RegisteredProblem& problem, const Plan& plan) {
  if (!problem.solver.empty() || plan.solver || (problem.run && plan.step)) {
    registry.make_solver_for(problem, plan.solver, plan.step, plan.seed);
  } else if (plan.step) {
    registry.make_step(*plan.step);
  }
}

Result<Eigen::VectorXd> run(const Registry& registry, AnyProblem problem,
                            const std::string& own_solver, const Plan& plan) {
  const detail::Polling polling(plan.hooks);
  const AnySolver solver = solver_for(registry, {{.solver = own_solver}}, problem, plan);
  return run_once(problem, solver, plan);
}

Solution solve(const Registry& registry, const Binding& bound, const Plan& plan) {
  const RegisteredProblem& problem = bound.problem;
  const Data& data = bound.main;
  check_solver(registry, problem, plan);
  const auto began = std::chrono::steady_clock::now();
  std::optional<detail::Polling> polling(plan.hooks);
  Solution found{.space = data.coordinates(), .facts = data.facts()};
  ProblemInput input = input_from(bound);
  input.seed = plan.seed;
  input.requested = plan.requested;
  input.warn = [&](const std::string& warning) { found.warnings.push_back(warning); };
  const Selection chosen(problem.name, bound.options);
  const Index nodes = data.graph().nodes;
  if (input.manifold) found.dimension = input.manifold->dimension();

  if (problem.run) {
    if (nodes == 0) choose_coordinates(found, bound, plan);
    found.answer = blaming(bound, [&] { return registry.run_command(chosen, input); });
    if (nodes > 0) {
      const auto points = std::ranges::find_if(problem.gives, holds_points);
      const bool has_points = points != problem.gives.end() && found.answer.contains(points->name);
      if (has_points)
        found.space = space_of_nodes(registry, data, found.answer[points->name].columns());
      choose_coordinates(found, bound, plan);
    }
  } else {
    Task task = blaming(bound, [&] { return registry.make_task(chosen, input); });
    // The dimension of one node, if the task has no other numbers.
    const auto dimension_of = [count = std::max<Index>(nodes, 1)](const Task& of) {
      return of.problem.manifold().dimension() / count;
    };
    if (task.manifold) {
      found.space = space_of_task(*task.manifold, bound);
    } else if (nodes > 0 && gives_points(problem)) {
      found.space = space_of_nodes(registry, data, dimension_of(task) + 1);
    }
    for (const auto& [key, value] : task.facts) found.facts[key] = value;
    choose_coordinates(found, bound, plan, static_cast<bool>(task.final_manifold));
    Plan started = plan;
    if (!started.start) started.start = bound.start;
    RegisteredProblem entry = problem;
    if (!task.solver.empty() && !plan.solver && !plan.step) entry.solver = task.solver;
    found.result =
        run_all(task, solver_for(registry, std::move(entry), task.problem, plan), started);
    if (task.final_manifold) {
      found.space.emplace(task.final_manifold(detail::numbers_of(found.result->point)),
                          found.space.value().model().name);
      choose_coordinates(found, bound, plan);
    }
    const Index sides = data.poses() != nullptr ? data.poses()->dimension : 0;
    found.dimension = found.space ? found.space->manifold().dimension()
                      : sides > 0 ? sides * (sides + 1) / 2
                                  : dimension_of(task);
    // A cancelled run still gets its answer.
    polling.emplace(detail::Polling::Hooks{.is_late = plan.hooks.is_late});
    found.answer = task.answer(detail::numbers_of(found.result->point));
    std::ranges::copy(found.result->warnings, std::back_inserter(found.warnings));
  }
  join_shares(found.answer, problem, data);
  check_answer(found, bound, plan);
  found.seconds = detail::seconds_since(began);
  return found;
}

}  // namespace geodescent::job
