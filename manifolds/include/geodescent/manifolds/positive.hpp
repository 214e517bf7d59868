#pragma once

#include <cmath>
#include <geodescent/detail/build/linkage.hpp>
#include <geodescent/geometry.hpp>
#include <geodescent/manifolds/detail/rounded.hpp>
#include <geodescent/space_form.hpp>

namespace geodescent {

/// The vectors of n positive numbers, with the metric Σ u v / x². The logarithm is an isometry onto
/// flat space. Products and quotients below are taken entry by entry.
struct Positive {
  using Point = Eigen::VectorXd;
  using Tangent = Eigen::VectorXd;
  static constexpr bool same_shapes = true;

  Index n = 2;  ///< The dimension.

  void validate() const { require(n >= 1, "the dimension must be at least 1, not {}", n); }

  Index dimension() const { return n; }
  Shapes point_shapes() const { return {{n}}; }
  CurvatureBounds curvature_bounds() const { return {0, 0}; }
  SpaceForm space_form() const;
  double longest_step() const { return 40 * std::sqrt(n); }
  double rounding_floor(const Point&) const { return detail::epsilon * std::sqrt(n); }
  GEODESCENT_EIGEN_ABI Point random_point(Random& random) const;

  double defect(const Point& x) const;

  GEODESCENT_EIGEN_ABI Point admit(const Point& x) const;

  template <Real T>
  T inner(const VectorOf<T>& x, const VectorOf<T>& u, const VectorOf<T>& v) const {
    return u.cwiseQuotient(x).dot(v.cwiseQuotient(x));
  }

  template <Real T>
  VectorOf<T> project(const VectorOf<T>&, const VectorOf<T>& v) const {
    return v;
  }

  GEODESCENT_EIGEN_ABI Tangent whiten(const Point& x, const Tangent& v) const;
  GEODESCENT_EIGEN_ABI Tangent unwhiten(const Point& x, const Tangent& numbers) const;

  /// x exp(v / x)
  template <Real T>
  VectorOf<T> exp(const VectorOf<T>& x, VectorOf<T> v) const {
    using std::exp;
    for (Index i = 0; i < n; ++i) v(i) = x(i) * exp(v(i) / x(i));
    return v;
  }

  /// x log(y / x)
  template <Real T>
  VectorOf<T> log(const VectorOf<T>& x, const VectorOf<T>& y) const {
    return log_ratio(x, y).cwiseProduct(x);
  }

  template <Real T>
  T squared_distance(const VectorOf<T>& x, const VectorOf<T>& y) const {
    return log_ratio(x, y).squaredNorm();
  }

  template <Real T>
  VectorOf<T> parallel_transport(const VectorOf<T>& x, const VectorOf<T>& y,
                                 const VectorOf<T>& v) const {
    return v.cwiseQuotient(x).cwiseProduct(y);
  }

  /// x² g
  template <Real T>
  VectorOf<T> riemannian_gradient(const VectorOf<T>& x, const VectorOf<T>& g) const {
    return x.cwiseProduct(x.cwiseProduct(g));
  }

  /// x (x h + g v)
  template <Real T>
  VectorOf<T> riemannian_hessian(const VectorOf<T>& x, const VectorOf<T>& g, const VectorOf<T>& h,
                                 const VectorOf<T>& v) const {
    return x.cwiseProduct(x.cwiseProduct(h) + g.cwiseProduct(v));
  }

 private:
  template <Real T>
  VectorOf<T> log_ratio(const VectorOf<T>& x, VectorOf<T> y) const {
    using std::log;
    for (Index i = 0; i < n; ++i) y(i) = log(y(i) / x(i));
    return y;
  }
};

}  // namespace geodescent

#ifndef GEODESCENT_COMPILED_MANIFOLDS
#include <geodescent/manifolds/detail/positive-inl.hpp>
#endif
