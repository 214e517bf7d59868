#include <geodescent/detail/store/chunks.hpp>
#include <geodescent/manifolds/detail/matrices.hpp>
#include <geodescent/problems/maxcut.hpp>

#include "column_dots.hpp"
#include "dual_matrix.hpp"

namespace geodescent {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Adjacency = Eigen::SparseMatrix<double>;

constexpr double gap_tolerance = 1e-7;

/// The relaxation has a solution of a rank r with r (r + 1) / 2 <= n. Above that, a local minimum
/// is almost always global (Boumal, Voroninski and Bandeira, 2016).
Index highest_rank(Index nodes) { return std::lround(std::sqrt(2 * nodes)) + 1; }

/// The cost is tr(Y W Yᵀ) / 4 less a constant. With multipliers λ, if W / 4 - diag(λ) + η I is
/// positive semidefinite, then that trace is at least Σλ - n η for unit vectors of any size.
detail::DualMatrix dual_matrix(const Adjacency& weights, const VectorXd& multipliers,
                               Index most_entries = detail::DualMatrix::entries_in_a_gibibyte) {
  const Index n = weights.cols();
  detail::LowerTriangle matrix(n, n);
  matrix.reserve(n + weights.nonZeros() / 2);
  for (Index j = 0; j < n; ++j) {
    matrix.startVec(j);
    matrix.insertBack(j, j) = -multipliers(j);
    for (Adjacency::InnerIterator edge(weights, j); edge; ++edge) {
      if (edge.row() > j) matrix.insertBack(edge.row(), j) = edge.value() / 4;
    }
  }
  matrix.finalize();
  return {std::move(matrix), VectorXd::Ones(n), most_entries};
}

/// Half the inner product of each node's vector with its column of the derivative.
VectorXd multipliers_at(const MatrixXd& y, const MatrixXd& g) {
  return detail::column_dots(y, g) / 2;
}

/// Moves single nodes for as long as that makes the cut heavier. The sides are 1 and -1.
void improve(const Adjacency& weights, VectorXd& sides, double least_gain) {
  VectorXd pulls = VectorXd::Zero(sides.size());
  const auto add_pulls = [&](Index i, double share) {
    for (Adjacency::InnerIterator edge(weights, i); edge; ++edge)
      pulls(edge.row()) += share * edge.value();
  };
  for (Index i = 0; i < sides.size(); ++i) add_pulls(i, sides(i));
  for (bool moved = true; std::exchange(moved, false);) {
    for (Index i = 0; i < sides.size(); ++i) {
      if (sides(i) * pulls(i) <= least_gain) continue;
      sides(i) = -sides(i);
      add_pulls(i, 2 * sides(i));
      moved = true;
    }
  }
}

}  // namespace

MaxCut::MaxCut(const Graph& graph, Index rank, std::uint64_t seed) : seed_(seed) {
  require(rank >= 2, "the rank must be at least 2, not {}", rank);
  require(graph.weights.empty() || graph.weights.size() == graph.edges.size(),
          "there are {} weights for {} edges", graph.weights.size(), graph.edges.size());
  std::vector<Eigen::Triplet<double>> entries;
  for (Index k = 0; k < std::ssize(graph.edges); ++k) {
    const auto [i, j] = graph.edges[k];
    require(std::min(i, j) >= 0 && std::max(i, j) < graph.nodes,
            "edge {} joins nodes {} and {}, but there are {}", k, i, j, graph.nodes);
    const double weight = graph.weights.empty() ? 1 : graph.weights[k];
    if (i == j) continue;
    entries.emplace_back(i, j, weight);
    entries.emplace_back(j, i, weight);
    total_ += weight;
    total_size_ += std::abs(weight);
  }
  require(total_size_ > 1e-100 && total_size_ < 1e100,
          "the sizes of the edges' weights add up to {}, which must be from 1e-100 to 1e100",
          total_size_);
  const auto weights = std::make_shared<Adjacency>(graph.nodes, graph.nodes);
  weights->setFromTriplets(entries.begin(), entries.end());
  weights_ = weights;
  manifold_ = {std::min(rank, highest_rank(graph.nodes)), graph.nodes};
  Random random(seed);
  unswept_ = manifold_.random_point(random);
}

/// The dual matrix's least eigenvalue is off by about as much as one node's gradient.
double MaxCut::negligible_gradient() const {
  return gap_tolerance / 10 * total_size_ / std::sqrt(manifold_.columns);
}

MatrixXd MaxCut::start() const {
  constexpr Index most_sweeps = 20'000;
  constexpr double half_momentum = 60;  // The momentum rises toward 1, and is 1/2 after so many.
  MatrixXd y = unswept_;
  VectorXd pull(y.rows());
  constexpr Index sweeps_for_a_test = 500;
  for (Index sweep = 0; sweep < most_sweeps && !detail::is_late(); ++sweep) {
    detail::poll();
    detail::report_stage("sweeping", sweep, most_sweeps);
    if ((sweep + 1) % sweeps_for_a_test == 0 && is_cheaply_certified(y, derivative(y))) break;
    const double momentum = 1 - half_momentum / (half_momentum + static_cast<double>(sweep));
    double squared_gradient = 0;
    for (Index j = 0; j < y.cols(); ++j) {
      pull.setZero();
      for (Adjacency::InnerIterator edge(*weights_, j); edge; ++edge)
        pull -= edge.value() * y.col(edge.row());
      const double strength = pull.norm();
      if (!(strength > 1e-140)) continue;
      // With the other vectors fixed, the best unit vector points along `pull`. The step overshoots
      // it by the factor 1 + momentum, as in successive over-relaxation.
      pull = pull * (1 / strength) - y.col(j);
      squared_gradient += strength * strength / 4 * pull.squaredNorm();
      y.col(j) += (1 + momentum) * pull;
      y.col(j) *= 1 / y.col(j).norm();
    }
    if (std::sqrt(squared_gradient) < negligible_gradient() / 2) break;
  }
  return y;
}

MatrixXd MaxCut::derivative(const MatrixXd& y) const {
  require(y.cols() == weights_->cols(), "expected a column for each of {} nodes, not {}",
          weights_->cols(), y.cols());
  MatrixXd product = MatrixXd::Zero(y.rows(), y.cols());
  const Index per_node = 1 + weights_->nonZeros() * y.rows() / y.cols();
  detail::Chunks(y.cols(), 1 + 200'000 / per_node).for_each([&](Index, Index first, Index size) {
    for (Index j = first; j < first + size; ++j) {
      for (Adjacency::InnerIterator edge(*weights_, j); edge; ++edge)
        product.col(j) += edge.value() / 2 * y.col(edge.row());
    }
  });
  return product;
}

CostAndGradient<MatrixXd> MaxCut::cost_and_gradient(const MatrixXd& y) const {
  const MatrixXd g = derivative(y);
  CostAndGradient<MatrixXd> found{(detail::frobenius(y, g) - total_) / 2,
                                  riemannian_gradient(manifold_, y, g), 0, negligible_gradient()};
  constexpr double hopeful = 1e4;  // A larger gradient is too far from any certificate to try.
  const double size = found.gradient.norm();
  if (size > negligible_gradient() && size < hopeful * negligible_gradient() &&
      is_cheaply_certified(y, g))
    found.negligible_norm = 2 * size;
  return found;
}

/// On a long, thin graph, the gradient becomes negligible only long after the dual matrix proves
/// the answer. But there the factor has little fill, and costs about as much as a few gradients.
bool MaxCut::is_cheaply_certified(const MatrixXd& y, const MatrixXd& g) const {
  constexpr Index most_fill = 32;
  if (*is_dense_) return false;
  const Index n = y.cols();
  detail::DualMatrix dual =
      dual_matrix(*weights_, multipliers_at(y, g), most_fill * (weights_->nonZeros() + n));
  if (!dual.can_be_factored() && !detail::is_late()) *is_dense_ = true;
  return dual.is_positive_with(gap_tolerance * total_size_ / static_cast<double>(n));
}

std::function<MatrixXd(const MatrixXd&)> MaxCut::hessian(const MatrixXd& y) const {
  return [this, y, multipliers = detail::column_dots(y, derivative(y))](const MatrixXd& v) {
    return manifold_.project<double>(y, derivative(v) - detail::scale_columns(v, multipliers));
  };
}

Certificate MaxCut::certify(const MatrixXd& y) const {
  require(contains(manifold_, y), "the point is not on the manifold");
  const VectorXd multipliers = multipliers_at(y, derivative(y));
  const auto n = static_cast<double>(y.cols());
  const double value = multipliers.sum() - total_ / 2;
  // No cut weighs more than all the positive edges do.
  const double widest = std::max(0.0, value + (total_size_ + total_) / 2);
  const double allowed = gap_tolerance * total_size_;
  const double shift = dual_matrix(*weights_, multipliers).least_shift(allowed / n, widest / n);
  return {value - n * shift, shift <= allowed / n};
}

std::optional<MaxCut> MaxCut::raised(const MatrixXd& y) const {
  require(contains(manifold_, y), "the point is not on the manifold");
  const Index n = y.cols();
  if (y.rows() >= highest_rank(n)) return std::nullopt;
  detail::DualMatrix dual = dual_matrix(*weights_, multipliers_at(y, derivative(y)));
  if (!dual.can_be_factored() ||
      dual.is_positive_with(gap_tolerance * total_size_ / static_cast<double>(n)) ||
      detail::is_late())
    return std::nullopt;
  // With zeros in the new rows, y would be a saddle.
  MaxCut next = *this;
  next.manifold_.rows = std::min(2 * y.rows(), highest_rank(n));
  Random random(seed_, next.manifold_.rows);
  next.unswept_ = 0.01 * random.normal(next.manifold_.rows, n);
  next.unswept_.topRows(y.rows()) = y;
  for (Index j = 0; j < n; ++j) next.unswept_.col(j) *= 1 / next.unswept_.col(j).norm();
  return next;
}

Cut MaxCut::rounded(const MatrixXd& y) const {
  require(contains(manifold_, y), "the point is not on the manifold");
  constexpr int hyperplanes = 200;
  Random random(seed_, 1);
  Cut best{{}, -detail::infinity};
  for (int trial = 0; trial < hyperplanes && (trial == 0 || !detail::is_late()); ++trial) {
    detail::poll();
    VectorXd sides = detail::transpose_times<double>(y, random.normal(y.rows()));
    for (double& side : sides) side = side < 0 ? -1 : 1;
    improve(*weights_, sides, 1e-12 * total_size_);
    double weight = 0;
    for (Index j = 0; j < sides.size(); ++j) {
      for (Adjacency::InnerIterator edge(*weights_, j); edge; ++edge)
        weight += sides(edge.row()) > sides(j) ? edge.value() : 0;
    }
    if (weight <= best.weight) continue;
    best = {{}, weight};
    for (const double side : sides) best.side.push_back(side == sides(0) ? 0 : 1);
  }
  return best;
}

}  // namespace geodescent
