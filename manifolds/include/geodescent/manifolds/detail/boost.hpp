#pragma once

// The Lorentz boost between a point of the hyperboloid and its origin, without cancellation. All of
// the hyperboloid's accuracy comes from here.
//
// Points are given by their spatial parts. The curvature is -c, and τ = sqrt(1 + c|x|²) is a
// point's time in units of the radius of curvature.

#include <cmath>
#include <geodescent/types.hpp>

namespace geodescent::detail {

template <Dense Vector>
typename Vector::Scalar unit_time(double c, const Vector& x) {
  using std::sqrt;
  return sqrt(1.0 + c * x.squaredNorm());
}

/// y = λ x + across, with `across` orthogonal to x.
template <Dense Vector>
struct Split {
  using T = typename Vector::Scalar;

  T lambda;
  T lambda_minus_one;
  Vector across;

  Split(const Vector& x, const Vector& y) {
    const T square = x.dot(x);
    const T rough = x.dot(y) / square;
    across = y - rough * x;
    // Rounding λ leaves a trace of x in `across`, of size ε|y|. A second projection removes it.
    const T rest = x.dot(across) / square;
    across -= rest * x;
    lambda = rough + rest;
    lambda_minus_one = (rough - 1.0) + rest;
  }
};

/// The image of y under the boost that takes x to the origin:
///
///     z = y + (c x·y / (1 + τx) - τy) x
///
/// As written, this loses ε τx τy. Both branches are exact rearrangements of it that do not.
template <Dense Vector>
Vector boost_to_origin(double c, const Vector& x, const Vector& y) {
  using T = typename Vector::Scalar;
  const T tx = unit_time(c, x);
  const T ty = unit_time(c, y);
  if (tx < T(1.5)) {  // Near the origin x has no direction to split along, and little cancels.
    const Vector step = y - x;
    const T along = c * (x.dot(step) / (1.0 + tx) - step.dot(x + y) / (tx + ty));
    return step + along * x;
  }
  Split<Vector> split(x, y);
  // z = across + κ x with κ = λ τx - τy. For λ > 0, multiply above and below by the sum.
  T kappa = split.lambda * tx - ty;
  if (split.lambda > T(0.0)) {
    kappa = (split.lambda_minus_one * (split.lambda + 1.0) - c * split.across.squaredNorm()) /
            (split.lambda * tx + ty);
  }
  split.across += kappa * x;
  return std::move(split.across);
}

/// The image of z under the boost that takes the origin to x.
template <Dense Vector>
Vector boost_from_origin(double c, const Vector& x, const Vector& z) {
  return boost_to_origin<Vector>(c, -x, z);
}

/// Parallel transport from x to y, in their frames: a rotation in the plane of x and y, by the area
/// θ of their triangle with the origin. tan(θ/2) = c |x ∧ y| / (1 + τx + τy + cosh d).
template <Dense Vector>
Vector turn_frame(double c, const Vector& x, const Vector& y, const Vector& v) {
  using T = typename Vector::Scalar;
  const T tx = unit_time(c, x);
  const T cosh_d = unit_time(c, boost_to_origin(c, x, y));
  // Taking a multiple of x from y leaves x ∧ y alone, and stops it from cancelling.
  Vector w = tx < T(1.5) ? Vector(y - x) : Split<Vector>(x, y).across;
  w *= T(c / (1.0 + tx + unit_time(c, y) + cosh_d));
  // With A u = (w·u) x - (x·u) w, the rotation is I + 2 (A + A²) / (1 + tan²(θ/2)).
  const T xx = x.dot(x), xw = x.dot(w), ww = w.dot(w), xv = x.dot(v), wv = w.dot(v);
  const T share = 2.0 / (1.0 + (xx * ww - xw * xw));
  return v + T(share * (wv + (wv * xw - xv * ww))) * x - T(share * (xv + (wv * xx - xv * xw))) * w;
}

}  // namespace geodescent::detail
