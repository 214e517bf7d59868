#pragma once

#include <algorithm>
#include <geodescent/detail/build/linkage.hpp>
#include <geodescent/detail/lazy.hpp>
#include <geodescent/detail/store/row_decoder.hpp>
#include <geodescent/flatten.hpp>
#include <geodescent/invalid_input.hpp>
#include <geodescent/types.hpp>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace geodescent {
namespace detail {

struct PointSetAccess;
struct SharedRows;

}  // namespace detail

/// Immutable points, one a row. Copies share the numbers, which live as long as any copy does.
///
/// Floats stay floats, and a Sample widens them a chunk at a time. The first call of `data`, `row`
/// or `matrix` widens them all, and keeps that copy.
class PointSet {
 public:
  PointSet() = default;

  /// Shares `size` rows of `columns` numbers, stored one after another, without copying them.
  PointSet(std::shared_ptr<const double> data, Index size, Index columns)
      : data_(std::move(data)), size_(size), columns_(columns) {}

  /// The same for floats.
  template <class Float>
    requires std::same_as<const Float, const float>
  PointSet(std::shared_ptr<Float> data, Index size, Index columns)
      : PointSet(size, columns,
                 [data = std::move(data), columns](detail::RowPlaces rows, double* out) {
                   detail::widen(data.get(), columns, rows, out);
                 }) {}

  /// Takes over the matrix's memory.
  GEODESCENT_EIGEN_ABI PointSet(RowMatrix&& rows);

  /// Copies the rows of any Eigen matrix. A vector gives one row for each of its numbers.
  template <Dense Matrix>
  PointSet(const Matrix& rows) : PointSet(copied(rows)) {}

  /// Copies a list of points. One that is not a vector is flattened into its row.
  template <Flat Point>
  PointSet(const std::vector<Point>& points) : PointSet(stack(points)) {
    if (!points.empty()) shapes_ = std::make_shared<const Shapes>(detail::shapes_of(points[0]));
  }

  /// The shapes of a point, if the set was made from points and not from rows. Otherwise it is
  /// empty.
  Shapes point_shapes() const { return shapes_ ? *shapes_ : Shapes(); }

  /// The number of points.
  Index size() const { return size_; }
  /// How many numbers a point has.
  Index columns() const { return columns_; }
  /// All the numbers, row after row.
  const double* data() const { return encoded_ ? decoded().data() : data_.get(); }

  /// The numbers of point i, counted from 0.
  std::span<const double> row(Index i) const {
    return {data() + i * columns_, static_cast<std::size_t>(columns_)};
  }

  /// The points as an Eigen matrix, which is valid for as long as this set lives.
  Eigen::Map<const RowMatrix> matrix() const { return {data(), size_, columns_}; }

 private:
  friend struct detail::PointSetAccess;

  struct Encoded {
    detail::RowDecoder decode;
    std::shared_ptr<const detail::SharedRows> shared{};  ///< Null unless ranks share the rows.
    detail::Lazy<RowMatrix> whole;
  };

  GEODESCENT_EIGEN_ABI PointSet(Index size, Index columns, detail::RowDecoder decode,
                                std::shared_ptr<const detail::SharedRows> shared = {});

  GEODESCENT_EIGEN_ABI const RowMatrix& decoded() const;

  template <Dense Matrix>
  static auto copied(const Matrix& rows) {
    if constexpr (std::same_as<typename Matrix::Scalar, float>) {
      using Floats = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
      const auto owner = std::make_shared<const Floats>(rows);
      return PointSet(std::shared_ptr<const float>(owner, owner->data()), rows.rows(), rows.cols());
    } else if constexpr (detail::ComplexValued<Matrix>) {
      RowMatrix doubles(rows.rows(), 2 * rows.cols());
      flatten(rows, doubles.data());
      return doubles;
    } else {
      return RowMatrix(rows);
    }
  }

  template <Flat Point>
  static RowMatrix stack(const std::vector<Point>& points) {
    RowMatrix rows(std::ssize(points), points.empty() ? 0 : detail::flat_size(points.front()));
    for (Index i = 0; i < rows.rows(); ++i) {
      if (detail::flat_size(points[i]) != rows.cols()) {
        detail::refuse_row(i, "its size differs from that of the first point");
      }
      flatten(points[i], rows.data() + i * rows.cols());
    }
    return rows;
  }

  std::shared_ptr<const double> data_;
  std::shared_ptr<const Encoded> encoded_;  ///< In place of the doubles.
  std::shared_ptr<const Shapes> shapes_;
  Index size_ = 0;
  Index columns_ = 0;
};

}  // namespace geodescent

#ifndef GEODESCENT_COMPILED_CORE
#include <geodescent/detail/store/point_set-inl.hpp>
#endif
