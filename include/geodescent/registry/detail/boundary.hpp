#pragma once

// How numbers cross between separately compiled code. Eigen's objects never do, since compiler
// flags change how they are allocated.

#include <geodescent/capability.hpp>
#include <geodescent/flatten.hpp>
#include <span>

namespace geodescent::detail {

using In = std::span<const double>;

/// Room that the caller made, of the size that the callee announced.
using Out = std::span<double>;

// These two stay out of line, so that all the manifolds with one type of point share their code.

/// The value that has these numbers, and the shape of `blank`.
template <Flat T>
[[gnu::noinline]] T taken(In numbers, const T& blank) {
  return unflattened(numbers, blank);
}

template <Flat T>
[[gnu::noinline]] void put(const T& value, Out out) {
  require(flat_size(value) == std::ssize(out), "expected a value of {} numbers, got one of {}",
          out.size(), flat_size(value));
  flatten(value, out.data());
}

/// A vector of the given size, filled by write(out).
template <std::invocable<Out> Write>
Eigen::VectorXd filled(Index size, const Write& write) {
  Eigen::VectorXd values(size);
  write(Out(values.data(), size));
  return values;
}

inline In sized(const Eigen::VectorXd& values, Index size, const char* what) {
  require(values.size() == size, "{} needs {} numbers here, but has {}", what, size, values.size());
  return numbers_of(values);
}

}  // namespace geodescent::detail
