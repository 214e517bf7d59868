#pragma once

#include <algorithm>
#include <cstdint>
#include <geodescent/detail/store/buffer.hpp>
#include <geodescent/solvers/detail/row_run.hpp>
#include <geodescent/types.hpp>
#include <span>
#include <vector>

namespace geodescent::detail {

/// Where a symmetric matrix has entries, in compressed columns, with the whole diagonal. Entries
/// above the diagonal are ignored. Neighboring columns with the same rows form a block, which is
/// kept together.
struct SparsePattern {
  std::span<const int> starts;
  std::span<const int> rows;
  std::span<const int> block_order{};  ///< An order in which to eliminate them, if one is known.

  Index size() const { return std::ssize(starts) - 1; }
  std::span<const int> column(Index j) const {
    return rows.subspan(starts[j], starts[j + 1] - starts[j]);
  }

  /// The number of the entry (i, j), or -1 if there is none.
  Index find(Index i, Index j) const {
    const std::span<const int> own = column(j);
    const auto found = std::ranges::lower_bound(own, i);
    return found != own.end() && *found == i ? starts[j] + (found - own.begin()) : -1;
  }
};

/// Neighboring columns of a Cholesky factor that have the same rows, and so make a dense panel.
struct Supernode {
  int first = 0;
  int width = 0;
  std::vector<int> below{};    ///< The rows under the panel's own triangle, ascending.
  std::vector<RowRun> runs{};  ///< Where those stand among the parent's rows.
  std::vector<int> children{};
  Index offset = 0;       ///< Of the panel among the factor's numbers.
  Index first_place = 0;  ///< The node's part of Elimination::places.
  Index end_place = 0;

  Index height() const { return width + std::ssize(below); }
};

/// Where an entry of the matrix goes.
struct Place {
  std::uint32_t in_matrix;
  std::uint32_t in_panel;
};

/// An order of elimination with little fill, and the shape of the factor in that order.
struct Elimination {
  std::vector<int> order;        ///< The matrix's column for each of the factor's.
  std::vector<Supernode> nodes;  ///< Each subtree is a run of these, which ends with its root.
  Buffer<Place> places;          ///< For the lower triangle, one node after another.
  Index entries = 0;
};

/// The blocks in the order of approximate minimum degree (Amestoy, Davis and Duff, 1996), which
/// suits every pattern with the same links between its blocks.
std::vector<int> minimum_degree_order(const SparsePattern& pattern);

/// Throws std::length_error, quickly, if the factor would have more than about `most_entries`.
Elimination plan_elimination(const SparsePattern& pattern, Index most_entries);

}  // namespace geodescent::detail
