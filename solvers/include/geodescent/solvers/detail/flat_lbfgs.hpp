#pragma once

#include <geodescent/detail/build/linkage.hpp>
#include <geodescent/detail/dense/passes.hpp>
#include <geodescent/detail/store/buffer.hpp>
#include <vector>

namespace geodescent::detail {

/// The memory of L-BFGS in flat space. The two-loop recursion runs on the vectors' dot products,
/// which it keeps, so an iteration reads each vector twice (Chen, Wang and Zhou, 2014).
///
/// Reading long vectors takes most of an iteration's time, so those are kept in single precision.
/// The products are those of the rounded vectors, which keeps the model positive definite.
class FlatLbfgs {
 public:
  /// From this size on, the vectors no longer fit in a core's own cache.
  static constexpr Index long_vector = Index{1} << 15;

  /// How many moves are remembered if the capacity is 0. More than 5 save few iterations (Liu and
  /// Nocedal, 1989), and on long vectors those do not repay the reading.
  static constexpr Index usual_capacity(Index size) { return size < long_vector ? 10 : 5; }

  explicit FlatLbfgs(Index capacity) : capacity_(capacity) {}

  /// Adds the move `step` d, over which the gradient changed from h to g. It returns g·g.
  double learn(Index size, double step, const double* d, const double* h, const double* g);

  /// Writes the direction at the gradient that was last learned. It returns false if that move met
  /// no positive curvature, which would make the model indefinite.
  bool write_direction(const double* g, std::span<double> out);

  void clear() { count_ = 0; }

 private:
  struct Pair {
    Buffer<double> s;  ///< A move.
    Buffer<double> y;  ///< The change of gradient along it.
    /// In place of those, tile after tile: s and then y in floats, each with a unit of its own.
    Buffer<float> rounded;
    std::vector<double> units;
    /// The products of this y with the s and the y of itself, of the pair before, and so on.
    std::vector<double> with_s;
    std::vector<double> with_y;
    double sg = 0;  ///< The products of s and y with the latest gradient.
    double yg = 0;
  };

  /// Each stores the latest pair. It then sets `products_` to g·g, followed by s·y', s·g, y·y' and
  /// y·g for each pair from the latest back, where y' is the latest y.
  void store(Index size, dense::Term move, const double* h, const double* g);
  void store_rounded(Index size, dense::Term move, const double* h, const double* g);

  /// Writes the sum of `terms_`, which are those of g, of each y and of each s.
  void combine_rounded(std::span<double> out) const;

  Index capacity_;
  Index count_ = 0;
  std::vector<Pair> pairs_;  ///< The first `count_` are in use, oldest first.
  std::vector<dense::Pair> factors_;
  std::vector<double> products_;
  std::vector<dense::Term> terms_;
};

}  // namespace geodescent::detail

#ifndef GEODESCENT_COMPILED_SOLVERS
#include <geodescent/solvers/detail/flat_lbfgs-inl.hpp>
#endif
