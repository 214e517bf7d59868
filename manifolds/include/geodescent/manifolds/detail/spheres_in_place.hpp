#pragma once

// A sphere or a product of spheres, in place: see in_place.hpp.

#include <cmath>
#include <geodescent/detail/in_place.hpp>

namespace geodescent::detail {

/// One vector, over which the threads share each pass.
struct OneVector {
  Index size;

  template <std::invocable<OneVector> Task>
  void for_each_tile(const Task& task) const {
    task(*this);
  }

  template <std::same_as<dense::Pair>... Pairs>
  auto dots(Pairs... pairs) const {
    return dense::dots(size, pairs...);
  }
  void combine(double a, const double* u, double b, const double* v, double* out) const {
    dense::combine({{a, u}, {b, v}}, std::span(out, size));
  }
  static double constant(double value) { return value; }

  /// The memo has 1 / |x + t v|, and then x·x, x·v and v·v. So a step takes one pass.
  void step(const double* x, const double* v, double t, double* y, StepMemo& memo) const {
    using dense::Pair;
    std::vector<double>& kept = memo.numbers;
    if (std::exchange(memo.is_new, false)) {
      const auto [xx, xv, vv] = dots(Pair{x, x}, Pair{x, v}, Pair{v, v});
      kept = {0, xx, xv, vv};
    }
    kept[0] = 1 / std::sqrt(kept[1] + t * (2 * kept[2] + t * kept[3]));
    combine(kept[0], x, t * kept[0], v, y);
  }

  double weighted_dot(const double* weights, const double* u, const double* v) const {
    return weights[0] * dense::dots(size, dense::Pair{u, v})[0];
  }
};

/// `Vectors` cuts the unit vectors into tiles. A tile's weights have a number for each of them.
template <Object Vectors>
struct SpheresInPlace {
  using In = dense::Numbers;
  using Out = std::span<double>;

  Vectors vectors;

  static double inner(In, In u, In v) { return dense::dot(u, v); }

  void project(In x, In v, Out out) const {
    check_numbers(vectors.size, x, v, In(out));
    vectors.for_each_tile([&](const auto& tile) {
      const auto [along] = tile.dots(pair(x, v));
      tile.combine(tile.constant(1), v.data(), -along, x.data(), out.data());
    });
  }

  void gradient(In x, In g, Out out) const { project(x, g, out); }
  void transport(In y, In v, Out out) const { project(y, v, out); }

  /// The memo begins with 1 / |x + t v| for each vector.
  void step(In x, In v, double t, Out y, StepMemo& memo) const {
    check_numbers(vectors.size, x, v, In(y));
    vectors.step(x.data(), v.data(), t, y.data(), memo);
  }

  /// The velocity is the tangent part of v, over |x + t v|, and g is tangent already.
  double slope(In, In v, double, In, In g, const StepMemo& memo) const {
    check_numbers(vectors.size, v, g);
    return vectors.weighted_dot(memo.numbers.data(), g.data(), v.data());
  }

  /// h - (x·h) x - (x·g) v
  void hessian(In x, In g, In h, In v, Out out) const {
    check_numbers(vectors.size, x, g, h, v, In(out));
    vectors.for_each_tile([&](const auto& tile) {
      const auto [xh, xg] = tile.dots(pair(x, h), pair(x, g));
      tile.combine(tile.constant(1), h.data(), -xh, x.data(), out.data());
      tile.combine(tile.constant(1), out.data(), -xg, v.data(), out.data());
    });
  }

 private:
  static dense::Pair pair(In u, In v) { return {u.data(), v.data()}; }
};

}  // namespace geodescent::detail
