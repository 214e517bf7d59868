#pragma once

#include <cmath>
#include <geodescent/detail/build/linkage.hpp>
#include <geodescent/manifolds/detail/rim.hpp>
#include <geodescent/manifolds/detail/rounded.hpp>
#include <geodescent/manifolds/hyperboloid.hpp>
#include <geodescent/models.hpp>
#include <limits>

namespace geodescent {

/// Hyperbolic space Hⁿ, as the ball c|x|² < 1 with c = -curvature. The metric is λ² u·v, where
/// λ = 2 / (1 - c|x|²).
///
/// The geometry is the hyperboloid's, and as accurate near the rim: there x has the spatial part
/// λ x, and a tangent v has the frame coordinates λ v. A point on or outside the rim gives NaN,
/// which a line search rejects. It is never clipped.
struct PoincareBall {
  using Point = Eigen::VectorXd;
  using Tangent = Eigen::VectorXd;
  static constexpr bool same_shapes = true;

  Index n = 2;            ///< The dimension.
  double curvature = -1;  ///< The sectional curvature, which is negative.

  void validate() const {
    require(n >= 1, "a ball's dimension must be at least 1, not {}", n);
    require(curvature < 0 && std::isfinite(curvature),
            "a ball's curvature must be negative, not {}", curvature);
  }

  Index dimension() const { return n; }
  Shapes point_shapes() const { return {{n}}; }

  /// Its files are those of the hyperboloid in this model.
  CoordinateModels models() const;

  CurvatureBounds curvature_bounds() const { return {curvature, curvature}; }
  double longest_step() const { return 20 / std::sqrt(-curvature); }
  GEODESCENT_EIGEN_ABI Point random_point(Random& random) const;

  GEODESCENT_EIGEN_ABI SpaceForm space_form() const;

  double rounding_floor(const Point& x) const;

  double defect(const Point& x) const;

  GEODESCENT_EIGEN_ABI Point admit(const Point& x) const;

  template <Real T>
  T inner(const VectorOf<T>& x, const VectorOf<T>& u, const VectorOf<T>& v) const {
    const T scale = lambda(x);
    return scale * scale * u.dot(v);
  }

  template <Real T>
  VectorOf<T> project(const VectorOf<T>&, const VectorOf<T>& v) const {
    return v;
  }

  GEODESCENT_EIGEN_ABI Tangent whiten(const Point& x, const Tangent& v) const;
  GEODESCENT_EIGEN_ABI Tangent unwhiten(const Point& x, const Tangent& numbers) const;

  template <Real T>
  VectorOf<T> exp(const VectorOf<T>& x, const VectorOf<T>& v) const {
    return lower(sheet().exp<T>(lift(x), lambda(x) * v));
  }

  template <Real T>
  VectorOf<T> log(const VectorOf<T>& x, const VectorOf<T>& y) const {
    return sheet().log(lift(x), lift(y)) / lambda(x);
  }

  /// sinh(d/2) = sqrt(λx λy) |x - y| / 2 at curvature -1, in which nothing cancels.
  template <Real T>
  T squared_distance(const VectorOf<T>& x, const VectorOf<T>& y) const {
    const T square = lambda(x) * lambda(y) * (x - y).squaredNorm();
    const T shrink = detail::asinhc_of_square<T>(-curvature / 4 * square);
    return shrink * shrink * square;
  }

  template <Real T>
  VectorOf<T> parallel_transport(const VectorOf<T>& x, const VectorOf<T>& y,
                                 const VectorOf<T>& v) const {
    return sheet().parallel_transport<T>(lift(x), lift(y), lambda(x) * v) / lambda(y);
  }

  /// g / λ²
  template <Real T>
  VectorOf<T> riemannian_gradient(const VectorOf<T>& x, const VectorOf<T>& g) const {
    const T scale = lambda(x);
    return g / T(scale * scale);
  }

  /// (h + (a·g) v - (a·v) g - (g·v) a) / λ², where a = c λ x is the gradient of log λ.
  template <Real T>
  VectorOf<T> riemannian_hessian(const VectorOf<T>& x, const VectorOf<T>& g, const VectorOf<T>& h,
                                 const VectorOf<T>& v) const {
    const VectorOf<T> a = T(-curvature * lambda(x)) * x;
    return riemannian_gradient<T>(x, h + a.dot(g) * v - a.dot(v) * g - g.dot(v) * a);
  }

 private:
  static constexpr double outside = std::numeric_limits<double>::quiet_NaN();

  Hyperboloid sheet() const { return {n, curvature}; }

  template <Real T>
  T lambda(const VectorOf<T>& x) const {
    const T gap = detail::rim_gap(-curvature, x);
    return gap > T(0.0) ? T(2.0 / gap) : T(outside);
  }

  template <Real T>
  VectorOf<T> lift(const VectorOf<T>& x) const {
    return sheet().lift<T>(lambda(x) * x);
  }

  /// Beyond about 37 radii of curvature, a point rounds onto the rim.
  template <Real T>
  VectorOf<T> lower(const VectorOf<T>& point) const {
    VectorOf<T> x = sheet().to_poincare<T>(point);
    if (!(lambda(x) > T(0.0))) x.setConstant(T(outside));
    return x;
  }
};

}  // namespace geodescent

#ifndef GEODESCENT_COMPILED_MANIFOLDS
#include <geodescent/manifolds/detail/poincare_ball-inl.hpp>
#endif
