#include <geodescent/registry/registry.hpp>
#include <geodescent/solvers/accelerated.hpp>
#include <geodescent/solvers/adam.hpp>
#include <geodescent/solvers/augmented_lagrangian.hpp>
#include <geodescent/solvers/cubic_regularization.hpp>
#include <geodescent/solvers/cyclic_proximal_point.hpp>
#include <geodescent/solvers/descent.hpp>
#include <geodescent/solvers/detail/register.hpp>
#include <geodescent/solvers/directions/barzilai_borwein.hpp>
#include <geodescent/solvers/directions/conjugate_gradient.hpp>
#include <geodescent/solvers/directions/lbfgs.hpp>
#include <geodescent/solvers/directions/newton.hpp>
#include <geodescent/solvers/directions/steepest.hpp>
#include <geodescent/solvers/lloyd.hpp>
#include <geodescent/solvers/nelder_mead.hpp>
#include <geodescent/solvers/particle_swarm.hpp>
#include <geodescent/solvers/proximal_gradient.hpp>
#include <geodescent/solvers/sgd.hpp>
#include <geodescent/solvers/steps/armijo.hpp>
#include <geodescent/solvers/steps/constant.hpp>
#include <geodescent/solvers/steps/decaying.hpp>
#include <geodescent/solvers/steps/distance_over_gradients.hpp>
#include <geodescent/solvers/steps/exact.hpp>
#include <geodescent/solvers/steps/nonmonotone.hpp>
#include <geodescent/solvers/steps/polyak.hpp>
#include <geodescent/solvers/steps/wolfe.hpp>
#include <geodescent/solvers/svrg.hpp>
#include <geodescent/solvers/trust_regions.hpp>
#include <geodescent/solvers/zhang_sra.hpp>

namespace geodescent {
namespace {

struct NoSettings {};

/// A beta rule chosen at run time.
struct NamedBeta {
  enum class Rule { fletcher_reeves, polak_ribiere_plus, hestenes_stiefel, hager_zhang };

  Rule rule = Rule::hager_zhang;

  double operator()(const BetaTerms& terms) const {
    const std::array betas{FletcherReeves{}(terms), PolakRibierePlus{}(terms),
                           HestenesStiefel{}(terms), HagerZhang{}(terms)};
    return betas.at(static_cast<std::size_t>(rule));
  }
};

void register_steps(Registry& registry) {
  const std::string decrease = "the fraction of the promised decrease that a step must achieve";
  const std::string initial =
      "the first trial of the first search; 0 suits it to the problem's units";
  registry.add_step("constant", "the same step every time", Constant{},
                    {{"size", &Constant::size, "the multiple of the direction"}});
  registry.add_step(
      "armijo", "backtracking until the cost falls enough", Armijo{},
      {{"sufficient_decrease", &Armijo::sufficient_decrease, decrease},
       {"initial_step", &Armijo::initial_step, initial},
       {"growth", &Armijo::growth, "each search begins at this multiple of the last step"}});
  registry.add_step(
      "nonmonotone", "backtracking against the highest recent cost", Nonmonotone{},
      {{"memory", &Nonmonotone::memory, "how many of the latest costs a step is compared with"},
       {"sufficient_decrease", &Nonmonotone::sufficient_decrease, decrease},
       {"initial_step", &Nonmonotone::initial_step, initial}});
  registry.add_step("wolfe", "a step that meets the strong Wolfe conditions", Wolfe{},
                    {{"sufficient_decrease", &Wolfe::sufficient_decrease, decrease},
                     {"curvature", &Wolfe::curvature, "the fraction of the slope that may remain"},
                     {"initial_step", &Wolfe::initial_step, initial}});
  registry.add_step("exact", "a minimum along the line", Exact{},
                    {{"tolerance", &Exact::tolerance, "the fraction of the slope that may remain"},
                     {"initial_step", &Exact::initial_step, initial}});
  registry.add_step("annealed", "a step that falls to 0 over a stochastic solver's epochs",
                    Annealed{}, {{"size", &Annealed::size, "the first step"}});
  registry.add_step("decaying", "size / (1 + iteration / delay)^power", Decaying{},
                    {{"size", &Decaying::size, "the first step"},
                     {"delay", &Decaying::delay,
                      "with a power of 1, the iterations after which the step is halved"},
                     {"power", &Decaying::power, "the exponent of the decay"}});
  registry.add_step(
      "polyak", "the step at which the slope would reach the least cost", Polyak{},
      {{"optimum", &Polyak::optimum, "the least cost; left out, the gap to it is estimated"}});
  registry.add_step(
      "distance-over-gradients",
      "the distance from the start divided by the size of the gradients so far, with no search",
      DistanceOverGradients{},
      {{"first_move", &DistanceOverGradients::first_move,
        "the first move, as a fraction of the size of the start"}});
}

struct AdamSettings : Schedule {
  double first_decay = Adam{}.first_decay;
  double second_decay = Adam{}.second_decay;
};

template <std::derived_from<Schedule> Settings>
Fields<Settings> schedule_fields() {
  return {{"epochs", static_cast<Index Settings::*>(&Schedule::epochs),
           "how many passes to make over the terms"},
          {"batch_size", static_cast<Index Settings::*>(&Schedule::batch_size),
           "how many terms one step uses"},
          {"longest_move", static_cast<double Settings::*>(&Schedule::longest_move),
           "the farthest that one factor may move in one step"},
          {"seed", static_cast<std::uint64_t Settings::*>(&Schedule::seed),
           "the seed of the order of the terms"}};
}

void register_stochastic(Registry& registry) {
  registry.add_solver("sgd", "stochastic gradient descent", Schedule{}, schedule_fields<Schedule>(),
                      "annealed", [](const Schedule& schedule, const AnyStep& step) {
                        return Sgd{schedule, step};
                      });
  Fields<AdamSettings> fields = schedule_fields<AdamSettings>();
  fields.emplace_back("first_decay", &AdamSettings::first_decay,
                      "how much of the mean gradient each step keeps");
  fields.emplace_back("second_decay", &AdamSettings::second_decay,
                      "how much of the gradient's mean squared norm each step keeps");
  registry.add_solver("adam", "stochastic descent with momentum, scaled for each factor",
                      AdamSettings{}, fields, "annealed",
                      [](const AdamSettings& settings, const AnyStep& step) {
                        return Adam<AnyStep>{static_cast<const Schedule&>(settings), step,
                                             settings.first_decay, settings.second_decay};
                      });
  registry.add_solver("svrg", "stochastic descent with reduced variance", Svrg{},
                      {{"batch_size", &Svrg::batch_size, "how many terms one step uses"},
                       {"seed", &Svrg::seed, "the seed of the order of the terms"}});
}

struct LagrangianSettings {
  Selection inner = "lbfgs";
  double feasibility = AugmentedLagrangian{}.feasibility;
  Index max_inner_iterations = AugmentedLagrangian{}.max_inner_iterations;
};

void register_constrained_and_nonsmooth(Registry& registry) {
  registry.add_solver(
      "augmented-lagrangian",
      "penalties and multipliers, for a cost with equalities and inequalities",
      LagrangianSettings{},
      {{"inner", &LagrangianSettings::inner, "the solver of each subproblem, in brackets"},
       {"feasibility", &LagrangianSettings::feasibility,
        "the distance allowed to a constraint, as a fraction of the size of the point"},
       {"max_inner_iterations", &LagrangianSettings::max_inner_iterations,
        "the most iterations for one subproblem"}},
      [](const LagrangianSettings& settings, const Registry& all) {
        return AugmentedLagrangian<AnySolver>{all.make_solver(settings.inner), settings.feasibility,
                                              settings.max_inner_iterations};
      });
  registry.add_solver("proximal-gradient",
                      "proximal steps, for a smooth cost plus a term such as the l1 norm",
                      ProximalGradient{});
  registry.add_solver("cyclic-proximal-point",
                      "each term's proximal map in turn, for sums of distances",
                      CyclicProximalPoint{});
  registry.add_solver(
      "nelder-mead", "a moving simplex of points, which needs no gradient", NelderMead{},
      {{"initial_size", &NelderMead::initial_size,
        "the first simplex's size; 0 suits it to the problem's units"},
       {"seed", &NelderMead::seed, "the seed of the directions of the simplex's edges"}});
  registry.add_solver(
      "particle-swarm", "a swarm of points, which needs no gradient", ParticleSwarm{},
      {{"particles", &ParticleSwarm::particles, "how many particles"},
       {"spread", &ParticleSwarm::spread,
        "how far the particles first lie from the start; 0 suits it to the manifold"},
       {"seed", &ParticleSwarm::seed, "the seed of the particles' random moves"}});
}

}  // namespace

void detail::register_solvers(Registry& registry) {
  register_steps(registry);
  const auto descent = [](const auto& direction, const AnyStep& step) {
    return Descent{direction, step};
  };
  registry.add_solver("gradient-descent", "steepest descent", Steepest{}, {}, "armijo", descent);
  registry.add_solver(
      "barzilai-borwein",
      "steepest descent, scaled by the change of the gradient over the last step",
      BarzilaiBorwein{},
      {{"formula", &BarzilaiBorwein::formula, "the step's formula", {"long", "short"}}},
      "nonmonotone", descent);
  const Armijo cautious = Accelerated{}.step;
  registry.add_solver("accelerated", "Nesterov's method, with restart", NoSettings{}, {},
                      fmt::format("armijo:sufficient_decrease={},growth={}",
                                  cautious.sufficient_decrease, cautious.growth),
                      [](NoSettings, const AnyStep& step) { return Accelerated{step}; });
  registry.add_solver("conjugate-gradient", "nonlinear conjugate gradient", NamedBeta{},
                      {{"beta",
                        &NamedBeta::rule,
                        "the rule for the last direction's weight",
                        {"fletcher-reeves", "polak-ribiere+", "hestenes-stiefel", "hager-zhang"}}},
                      "wolfe:curvature=0.25", [](NamedBeta beta, const AnyStep& step) {
                        return Descent{ConjugateGradient{beta}, step};
                      });
  registry.add_solver(
      "lbfgs", "limited-memory BFGS", Lbfgs{},
      {{"memory", &Lbfgs::memory, "how many moves to remember; 0 takes 10, or 5 on long vectors"}},
      "wolfe", descent);
  const std::string inner = "the most Hessian products for one step";
  registry.add_solver(
      "newton", "truncated Newton", Newton{},
      {{"max_inner_iterations", &Newton::max_inner_iterations, inner},
       {"forcing", &Newton::forcing, "the largest share of the gradient that those may leave"}},
      "armijo", descent);
  registry.add_solver("trust-regions",
                      "steps that minimize a quadratic model within a trusted radius",
                      TrustRegions{},
                      {{"initial_radius", &TrustRegions::initial_radius,
                        "the first radius; 0 suits it to the problem's units"},
                       {"max_inner_iterations", &TrustRegions::max_inner_iterations, inner}});
  registry.add_solver(
      "cubic-regularization", "steps that minimize a quadratic model plus a cubic penalty",
      CubicRegularization{},
      {{"max_inner_iterations", &CubicRegularization::max_inner_iterations, inner}});
  registry.add_solver("zhang-sra", "accelerated descent for a strongly convex cost", ZhangSra{},
                      {{"strong_convexity", &ZhangSra::strong_convexity,
                        "a lower bound on the Hessian; 0 takes the problem's"},
                       {"smoothness", &ZhangSra::smoothness,
                        "an upper bound on the Hessian; 0 takes the problem's"},
                       {"shrinkage", &ZhangSra::shrinkage,
                        "how much the momentum is shrunk, to allow for curvature"}});
  register_least_squares(registry);
  register_stochastic(registry);
  register_constrained_and_nonsmooth(registry);
  registry.add_solver("lloyd", "Lloyd's iteration, for k-means", Lloyd{});
}

}  // namespace geodescent
