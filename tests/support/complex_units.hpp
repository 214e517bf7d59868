#pragma once

#include <geodescent/geometry.hpp>

/// The unit vectors of Cⁿ, as vectors or as matrices of two columns.
template <geodescent::Dense Value>
struct ComplexUnits {
  using Point = Value;
  using Tangent = Value;
  static constexpr Eigen::Index columns = Value::IsVectorAtCompileTime ? 1 : 2;

  Eigen::Index rows = 3;

  Eigen::Index dimension() const { return 2 * rows * columns - 1; }
  double inner(const Point&, const Tangent& u, const Tangent& v) const {
    return u.conjugate().cwiseProduct(v).sum().real();
  }
  Tangent project(const Point& x, const Tangent& v) const { return v - inner(x, x, v) * x; }
  Point exp(const Point& x, const Tangent& v) const {
    return (std::cos(v.norm()) * x + std::sin(v.norm()) * v.normalized()).normalized();
  }
  Tangent log(const Point& x, const Point& y) const {
    const Tangent v = project(x, y - x);
    return std::atan2(v.norm(), inner(x, x, y)) * v.normalized();
  }
  Tangent riemannian_gradient(const Point& x, const Point& g) const { return project(x, g); }
  Tangent riemannian_hessian(const Point& x, const Point& g, const Point& h,
                             const Tangent& v) const {
    return project(x, h) - inner(x, x, g) * v;
  }
  double defect(const Point& x) const { return std::abs(x.norm() - 1); }
  Point random_point(geodescent::Random& random) const {
    Point x = random.normal(rows, columns);
    x.imag() = random.normal(rows, columns);
    return x.normalized();
  }
};
