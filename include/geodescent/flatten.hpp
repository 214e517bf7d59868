#pragma once

// Points and tangents as plain doubles: how they sit in a point set and cross the registry.

#include <algorithm>
#include <complex>
#include <geodescent/detail/dense/tiles.hpp>
#include <geodescent/errors.hpp>
#include <geodescent/types.hpp>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

namespace geodescent {

/// A value that can be written as a row of doubles: a double, an Eigen vector, an Eigen matrix (row
/// after row), or a struct of those that lists them, as in
///
///     auto parts() { return std::tie(u, s, v); }
///
/// A complex number is two doubles: its real part, then its imaginary part.
template <class T>
concept Flat = std::same_as<T, double> || Dense<T> || requires(T& value) { value.parts(); };

/// The extents of each part of a value: one for a vector, and two for a matrix.
using Shapes = std::vector<std::vector<Index>>;

namespace detail {

/// A vector that can take its size from the row that it is read from.
template <class T>
concept PlainVector = Dense<T> && T::ColsAtCompileTime == 1;

template <class T>
concept ComplexValued = Dense<T> && std::same_as<typename T::Scalar, std::complex<double>>;

template <Dense Part>
Index doubles_in(const Part& part) {
  return part.size() * (ComplexValued<Part> ? 2 : 1);
}

/// The part's entries as they are laid out in a row of doubles. The standard allows the cast.
template <Dense Part, class Double>
  requires std::same_as<std::remove_const_t<Double>, double>
auto flat_view(const Part& part, Double* numbers) {
  using Scalar = std::conditional_t<ComplexValued<Part>, std::complex<double>, double>;
  using Layout = Eigen::Matrix<Scalar, Part::RowsAtCompileTime, Part::ColsAtCompileTime,
                               PlainVector<Part> && Part::RowsAtCompileTime != 1 ? Eigen::ColMajor
                                                                                 : Eigen::RowMajor>;
  using View = Eigen::Map<std::conditional_t<std::is_const_v<Double>, const Layout, Layout>>;
  return View(reinterpret_cast<typename View::PointerType>(numbers), part.rows(), part.cols());
}

/// Copies into a view.
template <Dense To, Dense From>
void copy_matrix(To to, const From& from) {
  if constexpr (To::SizeAtCompileTime == Eigen::Dynamic && !To::IsVectorAtCompileTime &&
                std::same_as<From, typename From::PlainObject>) {
    dense::copy(dense::view(from), dense::view(to));
  } else {
    to = from;
  }
}

/// Calls `visit` on each Eigen object inside the value, in order.
template <Flat T, Object Visitor>
void for_each_part(T& value, const Visitor& visit) {
  if constexpr (std::same_as<T, double>) {
    Eigen::Map<Eigen::Matrix<T, 1, 1>> number(&value);
    visit(number);
  } else if constexpr (Dense<T>) {
    visit(value);
  } else {
    std::apply([&](auto&... part) { (for_each_part(part, visit), ...); }, value.parts());
  }
}

/// The cast spares authors a const twin of `parts`; the visitor gets read-only access.
template <Flat T, Object Visitor>
void read_each_part(const T& value, const Visitor& visit) {
  for_each_part(const_cast<T&>(value), [&](const auto& part) { visit(part); });
}

template <Flat T>
Index flat_size(const T& value) {
  Index size = 0;
  read_each_part(value, [&](const auto& part) { size += doubles_in(part); });
  return size;
}

template <Flat T>
Shapes shapes_of(const T& value) {
  Shapes shapes;
  read_each_part(value, [&]<Dense Part>(const Part& part) {
    shapes.push_back({part.rows(), part.cols()});
    if (PlainVector<Part>) shapes.back().pop_back();
  });
  return shapes;
}

template <Flat T>
bool all_finite(const T& value) {
  bool finite = true;
  // Only a finite number times 0 is 0. Unlike Eigen's own test, this sum is vectorized.
  read_each_part(value, [&]<Dense Part>(const Part& part) {
    const typename Part::Scalar zero(0);
    finite = finite && (zero * part).sum() == zero;
  });
  return finite;
}

/// Fills a value that has the right shape already, or is a vector of any length.
template <Flat T>
void unflatten(std::span<const double> numbers, T& value) {
  if constexpr (std::same_as<T, Eigen::VectorXd> || std::same_as<T, Eigen::VectorXcd>) {
    const Index size = std::ssize(numbers) / (ComplexValued<T> ? 2 : 1);
    if (value.size() != size) value = T(size);
  }
  require(flat_size(value) == std::ssize(numbers), "expected {} numbers, got {}", flat_size(value),
          numbers.size());
  const double* next = numbers.data();
  for_each_part(value, [&]<Dense Part>(Part& part) {
    if constexpr ((Part::IsVectorAtCompileTime || Part::IsRowMajor) && !ComplexValued<Part>) {
      std::copy_n(next, part.size(), part.data());
    } else if constexpr (Part::SizeAtCompileTime == Eigen::Dynamic) {
      const auto* entries = reinterpret_cast<const typename Part::Scalar*>(next);
      dense::copy(dense::view(entries, part.rows(), part.cols(), dense::Order::by_rows),
                  dense::view(part));
    } else {
      part = flat_view(part, next);
    }
    next += doubles_in(part);
  });
}

/// The numbers of a vector, or of one row of a RowMatrix.
template <Dense Contiguous>
std::span<const double> numbers_of(const Contiguous& a) {
  return {a.data(), static_cast<std::size_t>(a.size())};
}

}  // namespace detail

/// Writes the value's numbers, for which there must be room.
template <Flat T>
void flatten(const T& value, double* out) {
  detail::read_each_part(value, [&]<Dense Part>(const Part& part) {
    if constexpr (std::same_as<Part, Eigen::VectorXd>) {
      std::copy_n(part.data(), part.size(), out);
    } else {
      detail::copy_matrix(detail::flat_view(part, out), part);
    }
    out += detail::doubles_in(part);
  });
}

/// The value's numbers, as a vector.
template <Flat T>
Eigen::VectorXd flatten(const T& value) {
  Eigen::VectorXd numbers(detail::flat_size(value));
  flatten(value, numbers.data());
  return numbers;
}

/// The inverse of `flatten`. Any value of the right shape will do for `shape`.
template <Flat T>
T unflattened(std::span<const double> numbers, T shape) {
  detail::unflatten(numbers, shape);
  return shape;
}

}  // namespace geodescent
