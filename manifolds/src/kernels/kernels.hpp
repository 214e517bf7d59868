#pragma once

// The kernels behind the batch operations. Each is compiled for several instruction sets, and
// chosen at run time.

#include <cmath>
#include <cstdint>
#include <geodescent/detail/store/buffer.hpp>
#include <geodescent/detail/store/owning_rows.hpp>
#include <geodescent/manifolds/detail/packed_rows.hpp>
#include <geodescent/manifolds/detail/row_by_row.hpp>
#include <numbers>
#include <span>
#include <vector>

namespace geodescent::detail::kernels {

// The "careful" kernels, which work in double precision on the points themselves.

/// The batch operation `cluster_sums` at curvature -c. `sums` may be empty.
void hyperbolic_sums(double c, const Rows& centers, const Rows& rows, std::span<const int> labels,
                     std::span<double> distances, std::span<double> sums);

/// The same in flat space or on a sphere. Without labels, every row goes with the first center, and
/// `distances` may be empty too.
void chord_sums(double curvature, const Rows& centers, const Rows& rows,
                std::span<const int> labels, std::span<double> distances, std::span<double> sums);

/// Writes the spatial part of each row under the boost that takes its center to the origin.
/// `images` needs room for four more numbers.
void boost_rows(double c, const Rows& centers, const Rows& rows, std::span<const int> labels,
                double* images);

/// As `Stacks::apply`, in flat space, on the unit sphere or on the hyperboloid, where it has no
/// `exp`.
bool row_by_row(double curvature, const RowByRow& work);

/// The same for `exp` on the rotations of space.
bool rotation_exps(const RowByRow& work);

/// Turns the dot product of each center with each row, in the order of `distances`, into their
/// distance. On the hyperboloid those products and the squared lengths are of the spatial parts. It
/// writes -1 where cancellation would cost digits, and returns the number of such pairs.
Index distances_from_products(double curvature, std::span<const double> center_squares,
                              std::span<const double> row_squares, std::span<double> products);

/// One factor's images of some centers and rows.
struct FactorImages {
  const SpaceForm* form;
  OwningRows centers;
  OwningRows rows;
};

/// The batch operation `nearest` in a product, by lower bounds on the distances. The center that it
/// names has the least bound. With one factor that is not hyperbolic, that center is the nearest.
void nearest_by_chords(std::span<const FactorImages> factors, std::span<Nearest> found);

/// Writes the representative of each row that lies nearest to the center that its label names, or
/// without labels to the first.
void fold_toward(const SpaceForm& form, const Rows& centers, const Rows& rows,
                 std::span<const int> labels, double* out);

// The rough forms, on 16-bit integers.
//
// A point is a vector y from a nearby anchor, in a unit that suits the data. It is stored as s Y,
// where the integers Y have the length `packed_length`, along with its height h. Two points then
// have the excess
//
//     E = hx + hy + κ hx hy - x·y,
//
// which grows with their distance d. In hyperbolic space of curvature -κ, y is the spatial part,
// h = (τ - 1) / κ, and E = (cosh(d √κ) - 1) / κ. Elsewhere h = |y|² / 2, the term in κ is left out,
// and E is half the squared chord.

inline constexpr double packed_length = 32767;

/// Beyond these limits a float could overflow, so such points are left to the careful forms.
inline constexpr double longest_row = 1e11;
inline constexpr double highest_center = 1e24;

/// The least length that a point is taken to have, so that its scale s can be inverted.
inline constexpr double shortest_point = 1e-9;

/// Centers are stored in panels of this many, two coordinates at a time.
inline constexpr Index panel_size = 4;

struct PackedSpace {
  Index n;      ///< How many numbers y has.
  double unit;  ///< Of length.
  double bend;  ///< Minus the curvature in that unit. It is κ in hyperbolic space.

  /// How many integers a packed row takes: n, rounded up to a multiple of 4.
  Index stride() const { return (n + 3) / 4 * 4; }

  /// How many floats a center's coordinates take: n, rounded up to a multiple of 8.
  Index wide_stride() const { return (n + 7) / 8 * 8; }

  /// A bound on the error of X·Y. Rounding moves each vector by at most √n / 2, and the constant
  /// term covers the arithmetic in floats.
  double product_error() const {
    const double root = std::sqrt(static_cast<double>(n));
    return 1.01 * root * (packed_length + root) + 1024;
  }
};

struct PackedPoints {
  std::int16_t* numbers;  ///< With room for eight more at the end.
  float* scales;          ///< 0 for a point that is too far out.
  float* heights;
};

/// Centers as seen from one anchor. Every array is padded to whole panels.
struct CenterPanels {
  Index count;
  const std::int32_t* panels;  ///< Each holds two coordinates.
  const float* scales;
  const float* heights;
  /// The true excess lies at most this far, times the row's scale, above the one that is computed.
  const float* spans;
  const float* coordinates;  ///< A row for each center.

  /// The careful forms have their own error, and a center that is ruled out must lose by them too.
  /// That error is at most `slack`, and a distance longer by twice that has an excess of at most
  /// stretch E + margin.
  double slack;
  float stretch;
  float margin;
};

using Pair = PackedRows::Pair;

/// Packs row i, less origins[i], at position i. The rows have at least n numbers, and the origins
/// are padded with zeros to the stride.
void pack(const PackedSpace& space, const Rows& rows, const double* const* origins,
          PackedPoints out);

/// The rows whose nearest center the integers could not decide, by their positions in the list that
/// was searched. Each has a limit: only a center whose excess is within it can be the nearest.
struct Unsure {
  std::vector<int> positions;
  std::vector<float> limits;
};

/// Finds each row's "leader", the center with the lowest bound on its excess. Rows for which
/// another center may still be nearer are added to `unsure`. For those, `Nearest::others` bounds
/// only the distances to the centers beyond the row's limit.
void find_leaders(const PackedSpace& space, PackedPoints points, const CenterPanels& centers,
                  std::span<const Index> rows, Nearest* found, Unsure& unsure);

/// Converts each distance into a limit on the excess, such that every center within that distance
/// of a row has a computed excess within the limit.
void limits_of(const PackedSpace& space, const CenterPanels& centers,
               std::span<const double> distances, float* limits);

/// Some pairs, with a lower bound on the excess of each.
struct Within {
  std::vector<Pair> pairs;
  std::vector<float> excesses;
};

/// Adds each pair that may be within its row's limit. A row's centers come in their order.
void find_within(const PackedSpace& space, PackedPoints points, const CenterPanels& centers,
                 std::span<const Index> rows, const float* limits, Within& found);

/// Turns lower bounds on excesses into lower bounds on the careful distances.
void distances_at_least(const PackedSpace& space, const CenterPanels& centers,
                        std::span<const float> excesses, double* distances);

/// The running totals of `add_roughly`. Let w be a row's weight, d its distance from its center,
/// and f = w d / sinh d, with sin d on a sphere and f = w in flat space. For each center, `vectors`
/// has the sum of f y, and `scalars` has those of w, w d², f and f cosh d (f again outside
/// hyperbolic space).
struct RoughTotals {
  float* vectors;
  double* scalars;
};

/// Adds each row to the totals of the center that its label names, and gives an upper bound on its
/// distance. A row that the integers place too coarsely is left out and listed, as is one
/// with a negative weight.
/// Labels, weights and distances are indexed as the points are, and the weights may be null. So
/// may the list of rows, which then are the first `size`.
void add_roughly(const PackedSpace& space, PackedPoints points, const CenterPanels& centers,
                 Index size, const int* rows, const int* labels, const float* weights,
                 double* distances, RoughTotals totals, std::vector<Index>& left_out);

}  // namespace geodescent::detail::kernels
