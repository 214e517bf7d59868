#pragma once

// A manifold whose size is chosen at run time may have a "twin" for each of its small sizes: the
// same geometry on fixed-size matrices, which need no heap, as SmallRotations is for Rotations. A
// Power uses the twin in its loop over the factors.

#include <geodescent/detail/shaped.hpp>
#include <type_traits>

namespace geodescent::detail {

/// Marks a twin whose metric is the dot product, and whose transport is the identity.
struct LeftInvariant {};

/// Reaches the private member `with_fixed_size`. That names its own class in its first parameter,
/// so a derived class, which may have changed the geometry, does not match it.
struct FixedSizeAccess {
  /// Returns work(the twin), or else work(m).
  template <Manifold M, Object Work>
  static auto visit(const M& m, const Work& work) {
    constexpr std::type_identity<Bare<M>> own;
    if constexpr (requires { M::with_fixed_size(own, m, work); }) {
      return M::with_fixed_size(own, m, work);
    } else {
      return work(m);
    }
  }
};

/// Reads one row after another into the same value, so that none takes memory of its own.
template <Flat T>
class RowReader {
 public:
  RowReader(const RowMatrix& rows, T shape) : rows_(rows), value_(std::move(shape)) {}

  const T& operator()(Index i) {
    const double* const row = rows_.data() + i * rows_.cols();
    unflatten({row, row + rows_.cols()}, value_);
    return value_;
  }

 private:
  const RowMatrix& rows_;
  T value_;
};

/// A matrix of a fixed size is checked once, and the compiler can drop the reads that go unused.
template <Flat T>
  requires Dense<T> && FixedSize<T> && std::same_as<typename T::Scalar, double>
class RowReader<T> {
 public:
  template <Flat Shape>
  RowReader(const RowMatrix& rows, const Shape&) : numbers_(rows.data()) {
    require(rows.cols() == size, "expected {} numbers, got {}", size, rows.cols());
  }

  T operator()(Index i) const { return flat_view(T{}, numbers_ + i * size); }

 private:
  static constexpr Index size = T::SizeAtCompileTime;

  const double* numbers_;
};

}  // namespace geodescent::detail
