#include <geodescent/job/solve.hpp>
#include <geodescent/problems/threads.hpp>

#include "bindings.hpp"
#include "callback_problem.hpp"
#include "gil.hpp"

namespace geodescent::python {
namespace {

/// The keywords that say how to solve. An empty one keeps its default.
struct Settings {
  std::optional<std::string> solver;
  std::optional<std::string> step;
  std::optional<PointSet> start;
  std::optional<double> tolerance;
  std::optional<Index> max_iterations;
  std::uint64_t seed;
  std::optional<int> threads;
  std::optional<py::function> callback;
};

std::optional<Selection> chosen(const std::optional<std::string>& specification) {
  if (!specification) return std::nullopt;
  return Selection(*specification);
}

Control notify(const py::function& callback, const Progress& now, const Eigen::VectorXd& x) {
  const Held held;
  const py::object stop =
      call_back(callback, py::make_tuple(as_row(x), now.iteration, now.cost, now.gradient_norm,
                                         now.seconds, now.measures));
  return stop.cast<bool>() ? Control::cancel : Control::proceed;
}

/// Calls work(plan) without the GIL.
template <std::invocable<job::Plan&> Work>
auto with_plan(const std::optional<AnySolver>& solver, const Settings& settings, const Work& work) {
  const Released released;
  const auto observe = [&](const Progress& now, const Eigen::VectorXd& x) {
    detail::poll();
    return settings.callback ? notify(*settings.callback, now, x) : Control::proceed;
  };
  job::Plan plan{.solver = solver, .seed = settings.seed, .observe = observe};
  if (settings.start) plan.start = row_of(*settings.start);
  plan.tolerance = settings.tolerance;
  if (settings.max_iterations) plan.max_iterations = *settings.max_iterations;
  std::optional<ThreadLimit> limit;
  if (settings.threads) limit.emplace(*settings.threads);
  return work(plan);
}

py::dict facts_of(const Result<Eigen::VectorXd>& result) {
  using namespace py::literals;
  const Evaluations& counts = result.evaluations;
  return py::dict("cost"_a = result.cost, "gradient_norm"_a = result.gradient_norm,
                  "status"_a = to_string(result.status), "succeeded"_a = result.succeeded(),
                  "iterations"_a = result.iterations, "seconds"_a = result.seconds,
                  "warnings"_a = result.warnings, "measures"_a = result.measures,
                  "vectors"_a = result.vectors,
                  "evaluations"_a = py::dict("cost"_a = counts.cost, "gradient"_a = counts.gradient,
                                             "hessian"_a = counts.hessian));
}

/// The outputs, with points in the user's model, and the other fields of a Result.
std::pair<Answer, py::dict> solve_registered(const Registry& registry,
                                             const Registry::ProblemEntry& problem,
                                             const OptionValues& options, const job::Data& data,
                                             const job::Others& others,
                                             const std::map<std::string, std::string>& models,
                                             const Settings& settings) {
  std::optional<AnySolver> solver;
  if (!problem.run || settings.solver || settings.step) {
    solver = registry.make_solver_for(problem, chosen(settings.solver), chosen(settings.step),
                                      settings.seed);
  }
  Answer answer;
  const job::Solution found = with_plan(solver, settings, [&](job::Plan& plan) {
    plan.models = models;
    job::Solution solution = job::solve(registry, problem, options, data, others, plan);
    for (const Output& output : problem.gives) {
      const auto convert = [&] { return solution.rows_of(output); };
      answer[output.name] =
          output.for_each_row ? data.dataset().provenance.blaming(convert) : convert();
    }
    return solution;
  });
  py::dict facts =
      facts_of(found.result.value_or(Result<Eigen::VectorXd>{.status = Status::completed}));
  for (const char* key : {"cost", "gradient_norm"}) {
    if (!found.result) facts[key] = py::none();
  }
  facts["seconds"] = found.seconds;
  facts["warnings"] = found.warnings;
  facts["model"] = found.space ? found.space->reported() : std::nullopt;
  facts["curvature"] = found.space ? found.space->drawn_curvature() : std::nullopt;
  return {std::move(answer), facts};
}

std::pair<PointSet, py::dict> minimize_callbacks(const Registry& registry,
                                                 const CallbackProblem& callbacks,
                                                 const Settings& settings) {
  const AnyProblem problem("a Python cost", callbacks);
  const AnySolver solver = registry.make_solver(settings.solver.value(), chosen(settings.step));
  const auto result =
      with_plan(solver, settings, [&](const job::Plan& plan) { return job::run(problem, plan); });
  return {as_row(result.point), facts_of(result)};
}

}  // namespace

void bind_solving(py::module_& module) {
  using Text = std::optional<std::string>;
  using Callback = CallbackProblem::Callback;
  py::class_<Settings>(module, "Settings")
      .def(py::init<Text, Text, std::optional<PointSet>, std::optional<double>,
                    std::optional<Index>, std::uint64_t, std::optional<int>, Callback>());
  py::class_<CallbackProblem>(module, "CallbackProblem")
      .def(py::init<AnyManifold, py::function, Callback, Callback, Callback, Callback>());
  module.def("solve", &solve_registered);
  module.def("minimize", &minimize_callbacks);
}

}  // namespace geodescent::python
