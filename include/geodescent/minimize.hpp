#pragma once

#include <geodescent/detail/diagnostics/members.hpp>
#include <geodescent/detail/diagnostics/mistakes.hpp>
#include <geodescent/detail/run/adapters.hpp>
#include <geodescent/detail/run/supervise.hpp>
#include <geodescent/observers.hpp>
#include <geodescent/solver.hpp>
#include <geodescent/stop_rules.hpp>

namespace geodescent {
namespace detail {

/// Calls the observers, and says whether any of them cancels.
template <std::copyable Point, Observer<Point>... Observers>
Observe observing(Observers&... observers) {
  if constexpr (sizeof...(Observers) > 0) {
    return [&observers...](const Progress& now, OpaqueRun& run) {
      const auto point = [&]() -> const Point& { return point_at<Point>(run.point()); };
      bool cancelled = false;
      ((cancelled |= cancels<Point>(observers, now, point)), ...);
      return cancelled;
    };
  }
  return {};
}

template <std::copyable Point>
[[gnu::noinline]] Result<Point> typed_result(const Call& call) {
  Result<OwnedPoint> found = supervise(call);
  return {std::move(*static_cast<Point*>(found.point.get())),
          found.cost,
          found.gradient_norm,
          found.status,
          found.iterations,
          found.evaluations,
          found.seconds,
          std::move(found.warnings),
          std::move(found.measures),
          std::move(found.vectors),
          std::move(found.reason)};
}

template <Problem P, Solver<P> S>
Result<ProblemPoint<P>> run_solver(const P& problem, const S& solver, const AnyRule& stop,
                                   const Observe& observe, const Starts& starts) {
  validate_problem(problem);
  detail::validate(solver);
  const ManifoldOf<P>& m = problem.manifold();
  const ProblemAdapter<P> opaque(problem, m);
  RunAdapter<P, S> run(problem, solver);
  return typed_result<ProblemPoint<P>>({opaque, run, stop, observe, starts});
}

}  // namespace detail

/// Runs the solver from `start` until the stop rule is met, an observer cancels, or the solver
/// cannot go on. Misuse throws std::invalid_argument, and an exception from the problem passes
/// through; every numerical outcome is a status.
template <Problem P, Solver<P> S, StopRule Stop, Observer<ProblemPoint<P>>... Observers>
Result<ProblemPoint<P>> minimize(const P& problem, const ProblemPoint<P>& start, const S& solver,
                                 const Stop& stop, Observers&&... observers) {
  return detail::run_solver(problem, solver, detail::AnyRule::referring_to(stop),
                            detail::observing<ProblemPoint<P>>(observers...), {&start});
}

/// Runs from each start that the problem offers, and returns the run with the lowest cost. The
/// stop rule applies to each run afresh, but the time counts from the beginning of the call. If it
/// runs out, or a run is cancelled, the result is the best so far, with that status.
template <detail::has_start P, Solver<P> S, StopRule Stop, Observer<ProblemPoint<P>>... Observers>
Result<ProblemPoint<P>> minimize(const P& problem, const S& solver, const Stop& stop,
                                 Observers&&... observers) {
  detail::need("minimize", Capability::start, problem);
  const detail::Starts starts{
      .own = [&](Index i) { return detail::owned(detail::start(problem, i)); },
      .count = [&] { return detail::start_count(problem); }};
  return detail::run_solver(problem, solver, detail::AnyRule::referring_to(stop),
                            detail::observing<ProblemPoint<P>>(observers...), starts);
}

/// Runs until the solver's own stop rule is met, or else GradientNegligible, for at most 10,000
/// iterations.
template <Problem P, Solver<P> S>
Result<ProblemPoint<P>> minimize(const P& problem, const ProblemPoint<P>& start, const S& solver) {
  return minimize(problem, start, solver, detail::stop_rule_of(solver) || MaxIterations{});
}

/// The same from each start that the problem offers. It returns the run with the lowest cost.
template <detail::has_start P, Solver<P> S>
Result<ProblemPoint<P>> minimize(const P& problem, const S& solver) {
  return minimize(problem, solver, detail::stop_rule_of(solver) || MaxIterations{});
}

/// Runs the problem's `default_solver()` from `start`, with the default stop rule.
template <Problem P>
  requires requires(const P& problem) { problem.default_solver(); }
Result<ProblemPoint<P>> minimize(const P& problem, const ProblemPoint<P>& start) {
  return minimize(problem, start, problem.default_solver());
}

/// Runs the problem's `default_solver()` from each start that the problem offers.
template <detail::has_start P>
  requires requires(const P& problem) { problem.default_solver(); }
Result<ProblemPoint<P>> minimize(const P& problem) {
  return minimize(problem, problem.default_solver());
}

}  // namespace geodescent
