#pragma once

#include <cmath>
#include <geodescent/solvers/detail/common_space.hpp>
#include <geodescent/solvers/detail/flat_lbfgs.hpp>
#include <geodescent/solvers/direction.hpp>
#include <utility>
#include <vector>

namespace geodescent {
namespace detail {

template <Manifold M>
class LbfgsMemory {
 public:
  explicit LbfgsMemory(Index capacity)
      : capacity_(capacity > 0 ? capacity : FlatLbfgs::usual_capacity(0)), flat_(capacity) {}

  /// The two-loop recursion (Nocedal and Wright, 2006, algorithm 7.4).
  template <Differentiable P>
  Direction<M> operator()(Objective<P>& objective, const Iterate<M>& at, const Move<M>* last) {
    const M& m = objective.manifold();
    const auto precondition = preconditioner(objective.problem(), at.point);
    if constexpr (dense::Contiguous<TangentOf<M>>) {
      if (last != nullptr && is_flat_ && !precondition && supports(m, Capability::common_space)) {
        const CommonSpace<M> space(m, at, *last, objective.spare_tangents());
        is_flat_ = space.is_metric(flat_.learn(space.size(), last->step, space.direction_before(),
                                               space.gradient_before(), space.gradient()));
        TangentOf<M> v = space.room();
        if (is_flat_ && flat_.write_direction(space.gradient(), dense::room_in(v)))
          return {space.tangent(std::move(v)), true};
        if (is_flat_) last = nullptr;
      }
    }
    if (last == nullptr || !learn(m, at, *last)) {
      flat_.clear();
      pairs_.clear();
      return precondition ? Direction<M>{-1.0 * precondition(at.gradient)} : first_direction(at);
    }
    TangentOf<M> q = -1.0 * at.gradient;
    for (std::size_t i = pairs_.size(); i-- > 0;) {
      Pair& pair = pairs_[i];
      pair.alpha = inner(m, at.point, pair.s, q) / pair.sy;
      scale_and_add(q, 1, -pair.alpha, pair.y);
    }
    if (precondition) {
      const Pair& latest = pairs_.back();
      scale_ = latest.sy / inner(m, at.point, latest.y, precondition(latest.y));
      q = precondition(q);
    }
    q = scale_ * q;
    for (const Pair& pair : pairs_) {
      scale_and_add(q, 1, pair.alpha - inner(m, at.point, pair.y, q) / pair.sy, pair.s);
    }
    // Rounding carries old pairs off the tangent space, little by little.
    return {project(m, at.point, q), true};
  }

 private:
  struct Pair {
    TangentOf<M> s;  ///< A move.
    TangentOf<M> y;  ///< The change of gradient along it.
    double sy;
    double alpha = 0;
  };

  /// Carries the pairs to the new point and adds one. False if the move met no positive curvature,
  /// which would make the model indefinite.
  bool learn(const M& m, const Iterate<M>& at, const Move<M>& last) {
    TangentOf<M> s = last.displacement(m, at);
    TangentOf<M> y = last.gradient_change(m, at);
    const double sy = inner(m, at.point, s, y);
    scale_ = sy / inner(m, at.point, y, y);
    if (!std::isfinite(scale_) || scale_ <= 0) return false;
    if (std::ssize(pairs_) == capacity_) pairs_.erase(pairs_.begin());
    for (Pair& pair : pairs_) {
      pair.s = last.carry(m, at, pair.s);
      pair.y = last.carry(m, at, pair.y);
    }
    pairs_.push_back({std::move(s), std::move(y), sy});
    return true;
  }

  Index capacity_;
  FlatLbfgs flat_;       ///< It has the memory for as long as the CommonSpace serves.
  bool is_flat_ = true;  ///< False once the metric has proved not to be the dot product.
  std::vector<Pair> pairs_;
  double scale_ = 1;
};

}  // namespace detail

/// The quasi-Newton direction from the latest few moves (Liu and Nocedal, 1989; on manifolds,
/// Huang, Gallivan and Absil, 2015). It builds on the problem's preconditioner, if there is one.
struct Lbfgs {
  /// How many moves to remember. With 0 it is 10, or 5 for tangents of 32,768 numbers or more.
  Index memory = 0;

  void validate() const { require(memory >= 0, "memory must be at least 0, not {}", memory); }

  template <Differentiable P>
  detail::LbfgsMemory<ManifoldOf<P>> start(const P&) const {
    return detail::LbfgsMemory<ManifoldOf<P>>(memory);
  }
};

}  // namespace geodescent
