#pragma once

#include <Eigen/Core>
#include <complex>
#include <concepts>
#include <geodescent/detail/build/eigen_abi.hpp>
#include <limits>
#include <type_traits>

/// Optimization on Riemannian manifolds.
namespace geodescent {

/// A signed integer for sizes and positions.
using Index = Eigen::Index;

/// A number that geometry can run on: double, a multiprecision type or a dual number.
template <class T>
concept Real = std::constructible_from<T, double> && requires(const T& a) {
  T(a + a);
  T(a * a);
  T(a / a);
  a < a;
};

namespace detail {

template <class T>
concept Complex = std::same_as<T, std::complex<double>>;

template <class T>
concept Number = Real<T> || Complex<T>;

}  // namespace detail

/// A column vector of any length.
template <detail::Number T>
using VectorOf = Eigen::Matrix<T, Eigen::Dynamic, 1>;

/// A matrix of any size.
template <detail::Number T>
using MatrixOf = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

/// A matrix stored as files and NumPy store it, which suits one point a row.
using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// An Eigen matrix, vector or expression.
template <class T>
concept Dense = requires(const T& a) {
  typename T::PlainObject;
  a.squaredNorm();
};

namespace detail {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// An Eigen sparse matrix, or an expression of those.
template <class T>
concept Sparse = requires(const T& a) { a.twistedBy({}); };

template <class T>
concept Object = std::is_object_v<T>;

/// T itself, as a type that depends on a template's parameter. A compiler works out the types of an
/// Eigen expression as soon as it knows the operands', which would slow every program that merely
/// includes the template.
template <Object T, Object Parameter>
using Deferred = std::conditional_t<std::is_object_v<Parameter>, T, void>;

}  // namespace detail
}  // namespace geodescent
