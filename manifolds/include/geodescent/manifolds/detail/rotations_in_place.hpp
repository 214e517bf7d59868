#pragma once

#include <geodescent/detail/dense/exponential.hpp>
#include <geodescent/detail/in_place.hpp>
#include <geodescent/manifolds/detail/small_rotations.hpp>

namespace geodescent::detail {

/// Rotations or Unitary, in place: see in_place.hpp. Their header has the formulas.
template <RealOrComplex T>
struct RotationsInPlace {
  using In = dense::Numbers;
  using Out = std::span<double>;

  MatrixShape<T> shape;

  static double inner(In, In u, In v) { return dense::dot(u, v); }
  void transport(In, In v, Out out) const { shape.assign(v, out); }

  void project(In, In v, Out out) const {
    shape.assign(v, out);
    dense::mirror(shape.room(out), -1);
  }

  void gradient(In x, In g, Out out) const { write_skew_part(turned_back(x, g), out); }

  void hessian(In x, In g, In h, In v, Out out) const {
    const dense::Scratch<T> bend = turned_back(x, g);
    const dense::Scratch<T> sum = turned_back(x, h);
    dense::mirror(bend, 1);
    dense::subtract_product(sum, shape.matrix(v), bend);
    write_skew_part(sum, out);
  }

  void step(In x, In v, double t, Out y, StepMemo& memo) const {
    if constexpr (Real<T>) {
      if (shape.rows == 2) return small_step<2>(x, v, t, y);
      if (shape.rows == 3) return small_step<3>(x, v, t, y);
    }
    Curve& line = memo.made<Curve>(shape.matrix(x), shape.matrix(v), t);
    dense::set_product(shape.room(y), line.start, line.exponential.at(t / line.first_step));
    // Each squaring doubles the exponential's rounding errors.
    constexpr double most_squared_length = 100;
    if (t * t * inner(x, v, v) > most_squared_length) dense::orthonormalize(shape.room(y));
  }

  static double slope(In, In v, double, In, In g, const StepMemo&) { return dense::dot(g, v); }

 private:
  /// What the points X exp(t Ω) share.
  struct Curve {
    double first_step;
    dense::Exponential<T> exponential;
    /// X (3 I - XᵀX) / 2: a step of Newton and Schulz keeps rounding errors from adding up.
    dense::Scratch<T> start;

    Curve(dense::View<const T> x, dense::View<const T> v, double t)
        : first_step(t),
          exponential(v, t, /*is_skew=*/true),
          start(x.rows, x.rows, dense::Unset{}) {
      const dense::Scratch<T> excess(x.rows, x.rows, dense::Unset{});
      dense::set_symmetric_product(excess, adjoint(x), x);
      for (Index i = 0; i < x.rows; ++i) excess(i, i) -= 1;
      dense::copy(x, start);
      const double rounding = 2 * epsilon * static_cast<double>(x.rows);
      if (dense::dot(numbers_in(excess), numbers_in(excess)) > rounding * rounding)
        dense::multiply<T>({start, x, excess, -0.5, true});
    }
  };

  template <int N>
  void small_step(In x, In v, double t, Out y) const {
    using Small = SmallRotations<N>;
    typename Small::Point from, along;
    dense::copy(shape.matrix(x), dense::view(from));
    dense::copy(shape.matrix(v), dense::view(along));
    const typename Small::Point end = Small::exp(from, t * along);
    dense::copy(dense::view(end), shape.room(y));
  }

  /// XᵀG
  dense::Scratch<T> turned_back(In x, In g) const {
    dense::Scratch<T> product(shape.rows, shape.rows, dense::Unset{});
    dense::set_product(product, adjoint(shape.matrix(x)), shape.matrix(g));
    return product;
  }

  void write_skew_part(dense::View<T> a, Out out) const {
    dense::copy(a.read_only(), shape.room(out));
    dense::mirror(shape.room(out), -1);
  }
};

}  // namespace geodescent::detail
