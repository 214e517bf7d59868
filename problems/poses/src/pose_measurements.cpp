#include "pose_measurements.hpp"

#include <geodescent/manifolds/detail/nearest_rotation.hpp>
#include <numeric>

#include "dual_matrix.hpp"
#include "pose_residuals.hpp"

namespace geodescent::detail {
namespace {

/// A symmetric matrix with a square block for each pose, and for each pair that an edge joins.
class PoseBlocks {
 public:
  /// All entries start at 0.
  PoseBlocks(Index poses, const std::vector<std::pair<Index, Index>>& pairs, int width)
      : width_(width), starts_(poses + 1, 1), rows_(poses + pairs.size()) {
    // A counting sort by columns. A pair that is measured twice has one block.
    starts_[0] = 0;
    for (const auto& [i, j] : pairs) ++starts_[std::min(i, j) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    ends_ = starts_;
    for (Index j = 0; j < poses; ++j) rows_[ends_[j]++] = j;
    for (const auto& [i, j] : pairs) rows_[ends_[std::min(i, j)]++] = std::max(i, j);
    matrix.resize(width * poses, width * poses);
    matrix.resizeNonZeros(std::ssize(rows_) * width * width);
    int count = 0;
    for (Index j = 0; j < poses; ++j) {
      Index* const first = &rows_[starts_[j]];
      Index* const last = rows_.data() + ends_[j];
      std::sort(first, last);
      ends_[j] = std::unique(first, last) - rows_.data();
      for (int column = 0; column < width; ++column) {
        for (Index k = starts_[j]; k < ends_[j]; ++k) {
          std::iota(matrix.innerIndexPtr() + count, matrix.innerIndexPtr() + count + width,
                    static_cast<int>(width * rows_[k]));
          count += width;
        }
        matrix.outerIndexPtr()[width * j + column + 1] = count;
      }
    }
    matrix.resizeNonZeros(count);
    std::fill_n(matrix.valuePtr(), count, 0.0);
  }

  /// Adds to the block (i, j), and so its transpose to the block (j, i).
  template <small::Entries Block>
  void add(Index i, Index j, const Block& block) {
    const auto [column, row] = std::minmax(i, j);
    const Index* const first = &rows_[starts_[column]];
    const Index place =
        std::lower_bound(first, first + ends_[column] - starts_[column], row) - first;
    for (int c = 0; c < width_; ++c) {
      double* const values =
          matrix.valuePtr() + matrix.outerIndexPtr()[width_ * column + c] + width_ * place;
      for (int r = 0; r < width_; ++r) values[r] += i >= j ? block(r, c) : block(c, r);
    }
  }

  /// Adds a multiple of the identity to each diagonal block.
  void add_to_diagonal(const std::vector<double>& multiples) {
    for (Index i = 0; i < std::ssize(multiples); ++i)
      add(i, i, [&](int r, int c) { return r == c ? multiples[i] : 0; });
  }

  LowerTriangle matrix;

 private:
  Index width_;
  std::vector<Index> starts_;  ///< Where each column of blocks begins in `rows_`.
  std::vector<Index> ends_;
  std::vector<Index> rows_;
};

/// An entry of the measurement's homogeneous matrix T = [R t; 0 1].
template <int N>
  requires(N > 0)
double homogeneous(const RelativePose<N>& edge, int i, int j) {
  if (i < N) return edge.pose(i, j);
  return j == N ? 1 : 0;
}

template <int N>
  requires(N > 0)
double weight_of(const RelativePose<N>& edge, int column) {
  return column < N ? edge.rotation_weight : edge.translation_weight;
}

/// The cost is the sum, over the rows y of the poses, of a quadratic form with a weighted term
/// |yⱼ - yᵢ T|² for each edge. This is that form's matrix, if only the `width` columns of the poses
/// from `first` on take part.
template <int N>
  requires(N > 0)
PoseBlocks quadratic_form(const PoseMeasurements<N>& graph, int first, int width) {
  std::vector<std::pair<Index, Index>> pairs;
  pairs.reserve(graph.edges.size());
  for (const RelativePose<N>& edge : graph.edges) pairs.emplace_back(edge.from, edge.to);
  PoseBlocks form(std::ssize(graph.anchors), pairs, width);
  for (const RelativePose<N>& edge : graph.edges) {
    const auto t = [&](int i, int j) { return homogeneous(edge, first + i, first + j); };
    const auto weight = [&](int j) { return weight_of(edge, first + j); };
    form.add(edge.from, edge.from, [&](int i, int j) {
      double sum = 0;
      for (int k = 0; k < width; ++k) sum += t(i, k) * weight(k) * t(j, k);
      return sum;
    });
    form.add(edge.to, edge.to, [&](int i, int j) { return i == j ? weight(j) : 0; });
    form.add(edge.from, edge.to, [&](int i, int j) { return -t(i, j) * weight(j); });
  }
  return form;
}

/// Any of the graph's forms gives the order in which all of them eliminate the poses.
template <int N>
  requires(N > 0)
std::span<const int> order_for(const PoseMeasurements<N>& graph, const PoseBlocks& form) {
  return graph.order.get([&] { return minimum_degree_order(pattern_of(form.matrix)); });
}

/// The minimum of a quadratic form with a linear part, for each column of that.
Eigen::MatrixXd solved(const LowerTriangle& matrix, std::span<const int> order,
                       Eigen::MatrixXd sides) {
  Multifrontal cholesky(pattern_of(matrix, order));
  require(cholesky.factor(matrix.valuePtr()),
          "the measurements' weights differ too much for double precision");
  for (Index j = 0; j < sides.cols(); ++j) cholesky.solve(&sides(0, j));
  return sides;
}

/// For each anchor, the sum of its edges' weights, or 1 if it has none. It is 0 for the other
/// poses.
template <int N>
  requires(N > 0)
std::vector<double> anchor_weights(const PoseMeasurements<N>& graph,
                                   double RelativePose<N>::*weight) {
  std::vector<double> sums(graph.anchors.size());
  for (const RelativePose<N>& edge : graph.edges) {
    for (const Index end : {edge.from, edge.to}) sums[end] += edge.*weight;
  }
  for (Index i = 0; i < std::ssize(sums); ++i)
    sums[i] = graph.anchors[i] != i ? 0 : sums[i] > 0 ? sums[i] : 1;
  return sums;
}

}  // namespace

/// Chordal initialization. It solves a linear least-squares problem for the rotations as
/// unconstrained matrices, and projects each onto the nearest rotation. With those fixed, the
/// translations solve a second linear problem. A penalty on each anchor makes both systems
/// nonsingular. It changes the anchor's component only by one common transformation, which is then
/// undone.
template <int N>
  requires(N == 2 || N == 3)
RowMatrix PoseMeasurements<N>::chordal_start() const {
  using Square = typename SmallRotations<N>::Point;
  const Index n = std::ssize(anchors);
  const std::vector<double> ties = anchor_weights(*this, &RelativePose<N>::rotation_weight);
  PoseBlocks turns = quadratic_form(*this, 0, N);
  turns.add_to_diagonal(ties);
  Eigen::MatrixXd sides = Eigen::MatrixXd::Zero(N * n, N);
  for (Index k = 0; k < N * n; ++k) sides(k, k % N) = ties[k / N];
  const Eigen::MatrixXd relaxed = solved(turns.matrix, order_for(*this, turns), sides);
  const auto relaxed_rotation = [&](Index i) {
    return small::tabulated<Square>([&](int r, int c) { return relaxed(N * i + c, r); });
  };
  RowMatrix x(n, N * (N + 1));
  const auto entry = [&](Index i, int r, int c) -> double& { return x(i, (N + 1) * r + c); };
  for (Index i = 0; i < n; ++i) {
    auto rotation = small::tabulated<Square>([](int r, int c) { return r == c ? 1.0 : 0.0; });
    if (anchors[i] != i) {
      const Square anchor = relaxed_rotation(anchors[i]);
      const double size = small::determinant<N>(anchor);
      const auto inverse = [&](int r, int c) { return small::cofactor<N>(anchor, c, r) / size; };
      rotation = nearest_rotation(small::product<Square>(inverse, relaxed_rotation(i)));
    }
    small::for_each_entry<N, N>([&](int r, int c) { entry(i, r, c) = rotation(r, c); });
  }

  sides.setZero(n, N);
  for (const RelativePose<N>& edge : edges) {
    for (int r = 0; r < N; ++r) {
      const double pull = edge.translation_weight * small::sum<N>([&](int k) {
                            return entry(edge.from, r, k) * edge.pose(k, N);
                          });
      sides(edge.to, r) += pull;
      sides(edge.from, r) -= pull;
    }
  }
  PoseBlocks shifts = quadratic_form(*this, N, 1);
  shifts.add_to_diagonal(anchor_weights(*this, &RelativePose<N>::translation_weight));
  const Eigen::MatrixXd places = solved(shifts.matrix, order_for(*this, shifts), sides);
  for (Index i = 0; i < n; ++i) {
    for (int r = 0; r < N; ++r) entry(i, r, N) = places(i, r) - places(anchors[i], r);
  }
  return x;
}

/// Let M be the cost's matrix, and Λ have a symmetric block for each rotation. If M - Λ + η I is
/// positive semidefinite, with I on the rotations alone, then every cost is at least tr Λ - η N n.
/// That is tight at a minimum with Λᵢ = sym(Rᵢᵀ (X M)ᵢ), unless the relaxation has a gap (Rosen et
/// al., 2019, theorem 7).
template <int N>
  requires(N == 2 || N == 3)
double PoseMeasurements<N>::lower_bound(const RowMatrix& x) const {
  using Pose = typename SpecialEuclidean<N>::Point;
  const Index n = std::ssize(anchors);
  const auto pose = [&](Index i) { return pose_at<N>(x.data() + i * x.cols()); };
  double cost = 0;
  double rounding = 0;  // What the factorization's errors can change the cost by, near x.
  std::vector<Pose> slopes(n, small::tabulated<Pose>([](int, int) { return 0.0; }));
  for (const RelativePose<N>& edge : edges) {
    const Pose to = pose(edge.to);
    const Pose expected = SpecialEuclidean<N>::compose(pose(edge.from), edge.pose);
    Pose weighted;
    small::for_each_entry<N, N + 1>([&](int i, int j) {
      const double error = to(i, j) - expected(i, j);
      weighted(i, j) = error * weight_of(edge, j);
      cost += weighted(i, j) * error;
    });
    const auto back = small::product<Pose, N + 1>(
        weighted, [&](int i, int j) { return homogeneous(edge, j, i); });
    small::for_each_entry<N, N + 1>([&](int i, int j) {
      slopes[edge.to](i, j) += weighted(i, j);
      slopes[edge.from](i, j) -= back(i, j);
    });
    const Pose anchor = pose(anchors[edge.to]);
    const double reach = small::sum<N>(
        [&](int i) { return std::pow(to(i, N) - anchor(i, N), 2) + std::pow(edge.pose(i, N), 2); });
    rounding += 8 * epsilon * (N * edge.rotation_weight + edge.translation_weight * reach);
  }
  if (!std::isfinite(cost)) return 0;

  // A spring that ties an anchor to the origin leaves the minimum as it is.
  const std::vector<double> springs = anchor_weights(*this, &RelativePose<N>::translation_weight);
  PoseBlocks form = quadratic_form(*this, 0, N + 1);
  double dual = -rounding;
  for (Index i = 0; i < n; ++i) {
    const Pose own = pose(i);
    const auto turn = small::product<Pose>(small::transposed(own), slopes[i]);
    form.add(i, i, [&](int r, int c) {
      if (r < N && c < N) return -(turn(r, c) + turn(c, r)) / 2;
      return r == c ? springs[i] : 0;
    });
    dual += small::sum<N>([&](int k) { return turn(k, k); });
  }
  double bound = 0;
  if (dual > 0) {
    Eigen::VectorXd on_rotations((N + 1) * n);
    for (Index k = 0; k < on_rotations.size(); ++k) on_rotations(k) = k % (N + 1) < N ? 1 : 0;
    const std::span<const int> own_order = order_for(*this, form);
    DualMatrix matrix(std::move(form.matrix), std::move(on_rotations),
                      DualMatrix::entries_in_a_gibibyte, own_order);
    const auto count = static_cast<double>(N * n);
    bound = std::clamp(
        dual - count * matrix.least_shift((1e-7 * cost + rounding) / count, dual / count), 0.0,
        cost);
  }
  return bound;
}

template struct PoseMeasurements<2>;
template struct PoseMeasurements<3>;

}  // namespace geodescent::detail
