#pragma once

#include <algorithm>
#include <cmath>
#include <geodescent/detail/admission.hpp>
#include <geodescent/detail/dense/passes.hpp>
#include <geodescent/detail/diagnostics/members.hpp>
#include <geodescent/detail/factor_steps.hpp>
#include <geodescent/detail/lazy.hpp>
#include <geodescent/manifolds/detail/factorwise.hpp>
#include <geodescent/manifolds/detail/fixed_size.hpp>
#include <geodescent/manifolds/detail/side_by_side.hpp>
#include <geodescent/sparse_tangent.hpp>
#include <geodescent/unique_means.hpp>
#include <utility>

namespace geodescent {

/// `count` copies of one manifold. A point or a tangent has one row for each factor.
template <Manifold M>
  requires Flat<PointOf<M>> && Flat<TangentOf<M>>
class Power : public detail::Factorwise<Power<M>, RowMatrix, RowMatrix, RowMatrix, M> {
  using Operations = detail::Factorwise<Power, RowMatrix, RowMatrix, RowMatrix, M>;

 public:
  using Point = RowMatrix;
  using Tangent = RowMatrix;

  /// So many copies of the base manifold. The count must be at least 1.
  Power(M base, Index count) : Power(detail::shaped(checked(std::move(base))), count, nullptr) {}

  /// From a Sample's manifold, which remembers the shape of a point.
  template <std::same_as<detail::WithExamples<M>> Shaped>
  Power(Shaped base, Index count) : Power(std::move(base), count, nullptr) {}

  /// The manifold of one factor.
  const M& base() const { return base_; }
  /// The number of factors.
  Index count() const { return count_; }
  Index dimension() const { return count_ * base_.dimension(); }
  Shapes point_shapes() const
    requires detail::Sized<detail::Shaped<M>>
  {
    return {{count_, geodescent::point_layout(base_).size()}};
  }
  Shapes tangent_shapes() const
    requires detail::Sized<detail::Shaped<M>>
  {
    return {{count_, geodescent::tangent_layout(base_).size()}};
  }
  bool supports(Capability capability) const { return geodescent::supports(base_, capability); }
  double longest_step() const { return geodescent::longest_step(base_) * std::sqrt(count_); }

  /// Factor i of a point, in the base manifold's own type.
  PointOf<M> factor(const Point& x, Index i) const { return row(x, i, point_); }

  /// The point or tangent whose factor i is make(i).
  template <std::invocable<Index> F>
  RowMatrix stack(const F& make) const {
    const auto first = make(0);
    const Index size = detail::flat_size(first);
    RowMatrix rows(count_, size);
    double* const numbers = rows.data();
    flatten(first, numbers);
    for (Index i = 1; i < count_; ++i) {
      const auto value = make(i);
      require(detail::flat_size(value) == size, "factor {} differs in size from the first", i);
      flatten(value, numbers + i * size);
    }
    return rows;
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): these add shortcuts and a check
  double inner(const Point& x, const Tangent& u, const Tangent& v) const {
    if (is_left_invariant(x, u) && is_left_invariant(x, v)) return detail::dense::dot(u, v);
    return Operations::inner(x, u, v);
  }

  Tangent transport(const Point& x, const Point& y, const Tangent& v) const {
    return is_left_invariant(x, v) ? v : Operations::transport(x, y, v);
  }

  bool contains(const Point& x) const { return x.rows() == count_ && Operations::contains(x); }

  // `each` may work on a twin of a fixed size, which need not have `random_point`, `random_tangent`
  // or `admit`.

  Point random_point(Random& random) const
    requires detail::has_random_point<M>
  {
    return stack([&](Index) { return geodescent::random_point(base_, random); });
  }

  Tangent random_tangent(const Point& x, Random& random) const {
    return stack([&](Index i) { return geodescent::random_tangent(base_, factor(x, i), random); });
  }

  Point admit(const Point& x) const {
    return stack([&](Index i) { return detail::admit_as_factor(base_, factor(x, i), i + 1); });
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  using Operations::squared_distance;

  /// For rows in another scalar, such as autodiff's.
  template <Real T>
    requires Geodesic<M> && Dense<PointOf<M>> && (!std::same_as<T, double>)
  T squared_distance(
      const Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>& x,
      const Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>& y) const {
    const auto shaped = [&](const auto& rows, Index i) {
      return rows.row(i).template reshaped<Eigen::RowMajor>(rows.cols() / point_.cols(),
                                                            point_.cols());
    };
    T total(0.0);
    for (Index i = 0; i < count_; ++i) {
      total += geodescent::squared_distance(base_, shaped(x, i), shaped(y, i));
    }
    return total;
  }

  CurvatureBounds curvature_bounds() const {
    return detail::widened({0, 0}, geodescent::curvature_bounds(base_));
  }

  void extend(Extensions& offered) const {
    if (detail::means_are_unique(base_)) offered.add(UniqueMeans{});
  }

 private:
  friend Operations;
  friend struct detail::BatchAccess;
  friend struct detail::FactorAccess;

  /// The batch operations call each factor's own.
  using BatchOwner = Power;
  const detail::SideBySide& batches() const
    requires detail::BatchFactor<M>
  {
    return batches_.get([&] {
      detail::SideBySide all;
      all.add(base_, count_);
      return all;
    });
  }

  Power(detail::Shaped<M> base, Index count, std::nullptr_t)
      : base_(std::move(base)),
        count_(count),
        point_(detail::point_of_right_shape(base_)),
        tangent_(detail::tangent_of_right_shape(base_)) {
    require(count >= 1, "a power needs at least 1 factor, not {}", count);
  }

  static M checked(M base) {
    detail::validate_manifold(base);
    return base;
  }

  Index factor_count() const { return count_ * detail::factor_count(base_); }

  void factor_norms(Index count, std::span<const double> points, const SparseTangent& v,
                    std::span<double> norms) const {
    detail::factor_norms(base_, count, points, v, norms);
  }

  void move_factors(Index count, std::span<double> points, const SparseTangent& steps,
                    std::span<double> carried) const {
    detail::move_factors(base_, count, points, steps, carried);
  }

  const RowMatrix& checked(const RowMatrix& rows) const {
    require(rows.rows() == count_, "this power has {} factors, not {}", count_, rows.rows());
    return rows;
  }

  template <Flat T>
  T row(const RowMatrix& rows, Index i, const T& shape) const {
    return unflattened(detail::numbers_of(checked(rows).row(i)), shape);
  }

  /// Whether the base is a group whose tangents need no point: its metric is their dot product, and
  /// its transport leaves them alone. Values of another shape are left for the loops to refuse.
  bool is_left_invariant(const Point& x, const Tangent& v) const {
    return detail::FixedSizeAccess::visit(base_, [&]<Manifold Factor>(const Factor&) {
      if constexpr (std::derived_from<Factor, detail::LeftInvariant>) {
        return x.rows() == count_ && v.rows() == count_ &&
               v.cols() == TangentOf<Factor>::SizeAtCompileTime;
      }
      return false;
    });
  }

  template <Manifold Factor, detail::Role Kind>
  auto reader(const Factor&, detail::Operand<Kind, RowMatrix> rows) const {
    if constexpr (Kind == detail::Role::point) {
      return detail::RowReader<PointOf<Factor>>(checked(rows.value), point_);
    } else if constexpr (Kind == detail::Role::tangent) {
      return detail::RowReader<TangentOf<Factor>>(checked(rows.value), tangent_);
    } else {
      return detail::RowReader<AmbientOf<Factor>>(checked(rows.value),
                                                  detail::ambient_of_right_shape(base_));
    }
  }

  template <std::same_as<RowMatrix> Result, detail::Object F, detail::Object... Arguments>
  Result each(const F& f, Arguments... arguments) const {
    return detail::FixedSizeAccess::visit(base_, [&](const auto& m) {
      return [&](auto... read) {
        return stack([&](Index i) { return f(m, read(i)...); });
      }(reader(m, arguments)...);
    });
  }

  template <detail::Object F, detail::Object... Arguments>
  double sum(const F& f, Arguments... arguments) const {
    return detail::FixedSizeAccess::visit(base_, [&](const auto& m) {
      return [&](auto... read) {
        double total = 0;
        for (Index i = 0; i < count_; ++i) total += f(m, read(i)...);
        return total;
      }(reader(m, arguments)...);
    });
  }

  detail::Shaped<M> base_;
  Index count_;
  PointOf<M> point_;
  TangentOf<M> tangent_;
  detail::Lazy<detail::SideBySide> batches_;
};

}  // namespace geodescent
