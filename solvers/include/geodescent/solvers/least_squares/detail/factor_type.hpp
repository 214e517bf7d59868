#pragma once

// What a least-squares problem needs of the manifold of one factor.

#include <geodescent/detail/in_place.hpp>
#include <geodescent/detail/tangent_basis.hpp>
#include <geodescent/registry/detail/boundary.hpp>

namespace geodescent::detail {

template <class M>
concept IsPower = requires(const M& m, PointOf<M> x) { m.base(), m.count(), m.factor(x, 0); };

template <class M>
concept IsProduct = requires(const M& m) { m.factors().template get<0>(); };

/// Whether the manifold is Euclidean space in its own numbers, as Euclidean and Matrices are.
template <class M>
concept IsFlat = requires(const M& m) { requires decltype(InPlaceAccess::of(m))::is_flat; };

/// Where a factor's numbers lie among those of the whole.
struct Extent {
  Index first = 0;
  Index size = 0;

  Index end() const { return first + size; }
  template <Object Number>
  std::span<Number> of(std::span<Number> numbers) const {
    return numbers.subspan(first, size);
  }
};

struct FactorPlace {
  Extent point;
  Extent tangent;
  Extent coordinates;

  /// The same factor, within a whole that begins where `origin` does.
  FactorPlace within(const FactorPlace& origin) const {
    return {{origin.point.first + point.first, point.size},
            {origin.tangent.first + tangent.first, tangent.size},
            {origin.coordinates.first + coordinates.first, coordinates.size}};
  }
  /// The place of a factor that comes so many times this one's size later.
  FactorPlace later(Index count) const {
    return within({{count * point.size}, {count * tangent.size}, {count * coordinates.size}});
  }
};

/// A factor's orthonormal tangents at one point. A flat factor needs none.
struct FactorFrame {
  /// One flattened tangent after another. It is empty if a tangent's numbers are its coordinates.
  std::vector<double> basis;
  /// For each ambient number of the point: its value, and its slope along each of those tangents.
  std::vector<double> slopes;
};

/// The part that does not depend on the manifold's type.
struct FactorGeometry {
  bool is_flat = false;

  virtual ~FactorGeometry() = default;
  virtual void write_frame(In x, bool with_slopes, FactorFrame& frame) const = 0;
  virtual void retract(In x, In v, Out y) const = 0;
};

/// A factor's manifold, with values of the right shapes to read numbers into.
template <Manifold M>
struct FactorType final : FactorGeometry {
  /// No residual reads a product as a whole, so its operations are not compiled.
  static constexpr bool is_curved = !IsPower<M> && !IsProduct<M> && !IsFlat<M>;

  M manifold;
  PointOf<M> point;
  TangentOf<M> tangent;

  explicit FactorType(M m)
      : manifold(std::move(m)), point(any_point(manifold)), tangent(zero_tangent(manifold, point)) {
    is_flat = IsFlat<M>;
  }

  void write_frame(In x, [[maybe_unused]] bool with_slopes, FactorFrame& frame) const override {
    if constexpr (is_curved) {
      const PointOf<M> at = unflattened(x, point);
      const std::vector<TangentOf<M>> axes = tangent_basis(manifold, at);
      const Index size = flat_size(tangent);
      frame.basis.resize(axes.size() * size);
      for (Index j = 0; j < std::ssize(axes); ++j) flatten(axes[j], &frame.basis[j * size]);
      if constexpr (Embedded<M>) {
        if (with_slopes) write_slopes(at, axes, frame.slopes);
      }
    }
  }

  void retract(In x, In v, Out y) const override {
    if constexpr (is_curved)
      flatten(geodescent::retract(manifold, unflattened(x, point), unflattened(v, tangent)),
              y.data());
  }

 private:
  /// Drawing a point of a large power would take longer than a step of its solver.
  static constexpr bool has_only_shapes =
      IsPower<M> && states_shapes<M> && states_tangent_shapes<M>;

  static TangentOf<M> zero_tangent(const M& m, [[maybe_unused]] const PointOf<M>& x) {
    if constexpr (has_only_shapes) {
      return with_shapes<TangentOf<M>>(stated_tangent_shapes(m));
    } else {
      return tangent_shaped(m, x, [](Index) { return 0.0; });
    }
  }

  static PointOf<M> any_point(const M& m) {
    if constexpr (FixedSize<PointOf<M>> && FixedSize<TangentOf<M>>) {
      return self_shaped<PointOf<M>>();
    } else if constexpr (IsFlat<M> || has_only_shapes) {
      return with_shapes<PointOf<M>>(m.point_shapes());
    } else {
      return example_point(m);
    }
  }

  void write_slopes(const PointOf<M>& at, const std::vector<TangentOf<M>>& axes,
                    std::vector<double>& slopes) const {
    const Index stride = 1 + manifold.dimension();
    Eigen::Matrix<double, flat_size_of<AmbientOf<M>>(), 1> numbers;
    const auto write = [&](Index column, const AmbientOf<M>& vector) {
      numbers.resize(flat_size(vector));
      flatten(vector, numbers.data());
      slopes.resize(numbers.size() * stride);
      for (Index i = 0; i < numbers.size(); ++i) slopes[i * stride + column] = numbers(i);
    };
    write(0, ambient_point(manifold, at));
    for (Index j = 0; j + 1 < stride; ++j) {
      const auto unit = [j](Index k) { return k == j ? 1.0 : 0.0; };
      write(j + 1, ambient_tangent(manifold, at,
                                   axes.empty() ? tangent_shaped(manifold, at, unit) : axes[j]));
    }
  }
};

}  // namespace geodescent::detail
