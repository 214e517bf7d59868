#pragma once

#include <algorithm>
#include <cmath>
#include <geodescent/solvers/detail/cost_noise.hpp>
#include <geodescent/solvers/detail/truncated_cg.hpp>

namespace geodescent::detail {

/// The true decrease over the model's. Where both are lost in the cost's rounding, the gradient is
/// the only witness of progress: its norm falls, or it has changed enough for the slopes at the two
/// ends to give the decrease.
template <Manifold M>
double agreement_of(const M& m, const Iterate<M>& at, const Iterate<M>& next,
                    const ModelStep<M>& model, const CostNoise& noise) {
  if (!next.finite()) return 0;
  const double achieved = at.cost - next.cost;
  if (achieved != 0 && std::max(model.decrease, std::abs(achieved)) > noise.at(at.cost)) {
    return achieved / model.decrease;
  }
  if (next.gradient_norm < at.gradient_norm) return 1;
  if (achieved < 0 || next.gradient_norm < 1.001 * at.gradient_norm) return 0;
  const TangentOf<M> both = at.gradient + transport(m, next.point, at.point, next.gradient);
  return -inner(m, at.point, both, model.step) / 2 / model.decrease;
}

}  // namespace geodescent::detail
