// The symbolic part of a sparse Cholesky factorization. Davis (2006) explains elimination trees.

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <algorithm>
#include <geodescent/detail/run/interruption.hpp>
#include <geodescent/solvers/detail/elimination.hpp>
#include <numeric>
#include <stdexcept>

namespace geodescent::detail {
namespace {

/// The graph of the blocks, numbered in their order of elimination.
struct BlockGraph {
  std::vector<int> starts;  ///< Each block's first column in the matrix, in the matrix's order.
  Eigen::SparseMatrix<float> links;
  std::vector<int> order;
  std::vector<int> rank;  ///< The inverse of that.

  int count() const { return static_cast<int>(order.size()); }
  int width(int k) const { return starts[order[k] + 1] - starts[order[k]]; }

  void reorder(std::vector<int> blocks) {
    order = std::move(blocks);
    rank.resize(order.size());
    for (int k = 0; k < count(); ++k) rank[order[k]] = k;
  }

  template <std::invocable<int> Visit>
  void for_each_neighbor(int k, const Visit& visit) const {
    for (Eigen::SparseMatrix<float>::InnerIterator link(links, order[k]); link; ++link)
      visit(rank[link.row()]);
  }
};

BlockGraph blocks_of(const SparsePattern& pattern) {
  BlockGraph graph;
  std::vector<int> block_of(pattern.size());
  for (int j = 0; j < pattern.size(); ++j) {
    if (j == 0 || !std::ranges::equal(pattern.column(j), pattern.column(j - 1)))
      graph.starts.push_back(j);
    block_of[j] = static_cast<int>(graph.starts.size()) - 1;
  }
  const Index count = std::ssize(graph.starts);
  graph.starts.push_back(static_cast<int>(pattern.size()));
  Eigen::SparseMatrix<float> lower(count, count);
  for (int b = 0; b < count; ++b) {
    lower.startVec(b);
    for (int last = b - 1; const int row : pattern.column(graph.starts[b])) {
      if (block_of[row] > last) lower.insertBack(last = block_of[row], b) = 1;
    }
  }
  lower.finalize();
  graph.links = lower.selfadjointView<Eigen::Lower>();
  if (!pattern.block_order.empty()) {
    require(std::ssize(pattern.block_order) == count, "the order is not one of these blocks");
    graph.reorder({pattern.block_order.begin(), pattern.block_order.end()});
    return graph;
  }
  Eigen::AMDOrdering<int>::PermutationType permutation;
  Eigen::AMDOrdering<int>()(lower.selfadjointView<Eigen::Lower>(), permutation);
  graph.reorder({permutation.indices().begin(), permutation.indices().end()});
  return graph;
}

/// Each block's parent is the first later block in its column of the factor. A root's is -1.
std::vector<int> elimination_tree(const BlockGraph& graph) {
  std::vector<int> parent(graph.count(), -1);
  std::vector<int> ancestor = parent;
  for (int k = 0; k < graph.count(); ++k) {
    graph.for_each_neighbor(k, [&](int i) {
      while (i >= 0 && i < k) {
        if (ancestor[i] < 0) parent[i] = k;
        i = std::exchange(ancestor[i], k);
      }
    });
  }
  return parent;
}

/// Renumbers the blocks so that each subtree is a run, which leaves the fill as it is.
void postorder(BlockGraph& graph) {
  const std::vector<int> parent = elimination_tree(graph);
  std::vector<int> size(graph.count(), 1);
  for (int k = 0; k < graph.count(); ++k) {
    if (parent[k] >= 0) size[parent[k]] += size[k];
  }
  std::vector<int> order(graph.count());
  std::vector<int> free_below(graph.count());
  for (int k = graph.count() - 1, top = graph.count(); k >= 0; --k) {
    int& end = parent[k] >= 0 ? free_below[parent[k]] : top;
    free_below[k] = end - 1;
    order[end - 1] = graph.order[k];
    end -= size[k];
  }
  graph.reorder(std::move(order));
}

/// How many rows the factor has under each block.
std::vector<Index> rows_below(const BlockGraph& graph, const std::vector<int>& parent,
                              Index most_entries) {
  std::vector<Index> below(graph.count());
  std::vector<int> seen(graph.count(), -1);
  Index entries = 0;
  for (int k = 0; k < graph.count(); ++k) {
    const Index rows = graph.width(k);
    graph.for_each_neighbor(k, [&](int i) {
      for (; i < k && std::exchange(seen[i], k) != k; i = parent[i]) {
        below[i] += rows;
        entries += rows * graph.width(i);
      }
    });
    if (entries > most_entries) throw std::length_error("the sparse Cholesky factor is too large");
    if (k % 1024 == 0) poll();
  }
  return below;
}

/// The first block of each supernode. A block joins its child's even at the price of some stored
/// zeros, since wide panels run faster (Ashcraft and Grimes, 1989).
std::vector<int> supernode_starts(const BlockGraph& graph, const std::vector<int>& parent,
                                  const std::vector<Index>& below) {
  std::vector<int> starts;
  Index width = 0;
  Index zeros = 0;
  for (int k = 0; k < graph.count(); ++k) {
    const Index height = graph.width(k) + below[k];
    const bool follows = k > 0 && parent[k - 1] == k;
    if (follows) zeros += width * (height - below[k - 1]);
    const Index entries = width * (height + width / 2);
    if (!follows || zeros > entries / (width < 16 ? 3 : 12)) {
      starts.push_back(k);
      width = zeros = 0;
    }
    width += graph.width(k);
  }
  starts.push_back(graph.count());
  return starts;
}

/// Where a row of the factor stands in the node's panel.
int place_in(const Supernode& node, int row) {
  if (row < node.first + node.width) return row - node.first;
  return node.width +
         static_cast<int>(std::ranges::lower_bound(node.below, row) - node.below.begin());
}

void find_runs(const Supernode& parent, Supernode& child) {
  for (int i = 0; i < std::ssize(child.below); ++i) {
    RowRun* const last = child.runs.empty() ? nullptr : &child.runs.back();
    const int place = last != nullptr && child.below[i] == child.below[i - 1] + 1
                          ? last->in_parent + last->size
                          : place_in(parent, child.below[i]);
    if (last != nullptr && place == last->in_parent + last->size) {
      ++last->size;
    } else {
      child.runs.push_back({i, place, 1});
    }
  }
}

/// Sorts the entries by their nodes, with a counting sort.
void place_entries(const SparsePattern& pattern, Elimination& plan) {
  std::vector<int> rank(plan.order.size());
  std::vector<Supernode*> owner(plan.order.size());
  for (Supernode& node : plan.nodes) {
    if (node.height() * node.width > UINT32_MAX)
      throw std::length_error("the sparse Cholesky factor is too large");
    for (int j = node.first; j < node.first + node.width; ++j) {
      rank[plan.order[j]] = j;
      owner[j] = &node;
    }
  }
  const auto for_each_entry = [&](const auto& visit) {
    for (int j = 0; j < pattern.size(); ++j) {
      for (int e = pattern.starts[j]; e < pattern.starts[j + 1]; ++e) {
        const auto [column, row] = std::minmax(rank[j], rank[pattern.rows[e]]);
        if (pattern.rows[e] >= j) visit(e, *owner[column], row, column);
      }
    }
  };
  for_each_entry([](int, Supernode& node, int, int) { ++node.end_place; });
  Index count = 0;
  for (Supernode& node : plan.nodes) {
    node.first_place = std::exchange(count, count + node.end_place);
    node.end_place = node.first_place;
  }
  plan.places.resize(count);
  Buffer<int> rows(count);
  for_each_entry([&](int e, Supernode& node, int row, int column) {
    rows[node.end_place] = row;
    plan.places[node.end_place++] = {
        static_cast<std::uint32_t>(e),
        static_cast<std::uint32_t>((column - node.first) * node.height())};
  });
  std::vector<int>& in_node = rank;
  for (const Supernode& node : plan.nodes) {
    std::iota(&in_node[node.first], &in_node[node.first] + node.width, 0);
    for (int place = node.width; const int row : node.below) in_node[row] = place++;
    for (Index k = node.first_place; k < node.end_place; ++k)
      plan.places[k].in_panel += in_node[rows[k]];
  }
}

}  // namespace

std::vector<int> minimum_degree_order(const SparsePattern& pattern) {
  return blocks_of(pattern).order;
}

Elimination plan_elimination(const SparsePattern& pattern, Index most_entries) {
  if (pattern.size() == 0) return {};
  BlockGraph graph = blocks_of(pattern);
  postorder(graph);
  const std::vector<int> parent = elimination_tree(graph);
  const std::vector<Index> below = rows_below(graph, parent, most_entries);
  const std::vector<int> starts = supernode_starts(graph, parent, below);

  Elimination plan;
  std::vector<int> first_column(graph.count() + 1);
  for (int k = 0; k < graph.count(); ++k) {
    for (int j = 0; j < graph.width(k); ++j) plan.order.push_back(graph.starts[graph.order[k]] + j);
    first_column[k + 1] = first_column[k] + graph.width(k);
  }
  plan.nodes.resize(starts.size() - 1);
  std::vector<int> seen(plan.order.size(), -1);
  for (int s = 0; s < std::ssize(plan.nodes); ++s) {
    Supernode& node = plan.nodes[s];
    const int end = first_column[starts[s + 1]];
    node.first = first_column[starts[s]];
    node.width = end - node.first;
    const auto add = [&](int row) {
      if (row >= end && std::exchange(seen[row], s) != s) node.below.push_back(row);
    };
    node.below.reserve(below[starts[s + 1] - 1]);
    for (const int child : node.children) std::ranges::for_each(plan.nodes[child].below, add);
    for (int k = starts[s]; k < starts[s + 1]; ++k) {
      graph.for_each_neighbor(k, [&](int i) {
        for (int row = first_column[i]; row < first_column[i + 1]; ++row) add(row);
      });
    }
    std::ranges::sort(node.below);
    for (const int c : node.children) find_runs(node, plan.nodes[c]);
    node.offset = std::exchange(plan.entries, plan.entries + node.height() * node.width);
    if (const int above = parent[starts[s + 1] - 1]; above >= 0)
      plan.nodes[std::ranges::upper_bound(starts, above) - starts.begin() - 1].children.push_back(
          s);
  }
  place_entries(pattern, plan);
  return plan;
}

}  // namespace geodescent::detail
