#pragma once

#include <geodescent/detail/build/linkage.hpp>
#include <geodescent/manifolds/detail/spheres_in_place.hpp>

namespace geodescent::detail {

/// The columns of a matrix, as the vectors of SpheresInPlace. The threads share the columns.
class ColumnTiles {
  static constexpr int widest = 1024;

 public:
  using Weights = Eigen::Array<double, Eigen::Dynamic, 1, Eigen::DontAlign, widest, 1>;

  /// Some neighboring columns, which stay in the cache from one pass to the next.
  struct Tile {
    dense::View<const double> shape;  ///< Of the whole matrix.
    Index first;
    Index width;

    template <std::same_as<dense::Pair>... Pairs>
    auto dots(Pairs... pairs) const {
      std::array<Weights, sizeof...(Pairs)> found;
      std::size_t next = 0;
      (write_dots(pairs, found[next++].derived()), ...);
      return found;
    }
    void write_dots(dense::Pair pair, Weights& out) const;
    void combine(const Weights& a, const double* u, const Weights& b, const double* v,
                 double* out) const;
    template <class Double>
    dense::View<Double> part_of(Double* whole) const {
      return {whole + first * shape.column_step, shape.rows, width, shape.row_step,
              shape.column_step};
    }
    Weights constant(double value) const;
  };

  ColumnTiles(Index rows, Index columns, dense::Order order)
      : size(rows * columns),
        shape_(dense::view<const double>(nullptr, rows, columns, order)),
        tiles_(columns,
               std::max<Index>(dense::numbers_in_a_tile / 2 / rows,
                               order == dense::Order::by_rows ? widest / 2 : 1),
               8) {}

  Index size;

  template <std::invocable<Tile> Task>
  void for_each_tile(const Task& task) const {
    tiles_.for_each([&](Index first, Index columns) {
      for (Index left = first; left < first + columns; left += widest)
        task(Tile{shape_, left, std::min<Index>(widest, first + columns - left)});
    });
  }

  /// Normalizes each column of X + t V. The memo gets the factors.
  void step(const double* x, const double* v, double t, double* y, StepMemo& memo) const;

  /// The sum over the columns of each one's weight times its dot product.
  double weighted_dot(const double* weights, const double* u, const double* v) const;

 private:
  dense::View<const double> shape_;
  dense::Tiles tiles_;
};

}  // namespace geodescent::detail

#ifndef GEODESCENT_COMPILED_MANIFOLDS
#include <geodescent/manifolds/detail/column_tiles-inl.hpp>
#endif
