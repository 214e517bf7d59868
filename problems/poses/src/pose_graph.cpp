#include <boost/pending/disjoint_sets.hpp>
#include <geodescent/manifolds/detail/svd.hpp>
#include <geodescent/minimize.hpp>
#include <geodescent/problems/pose_graph.hpp>
#include <geodescent/solvers/detail/sparse_cholesky.hpp>
#include <geodescent/solvers/least_squares/covariance.hpp>
#include <numeric>

#include "pose_measurements.hpp"
#include "pose_residuals.hpp"

namespace geodescent {
namespace {

/// Replaces each pose's translation step by the displacement of the screw motion (the exponential
/// of SE(N)) with the same linear and angular velocities. A part of the graph can then rotate
/// rigidly through any angle. Moving along straight lines would stretch it, and force short steps.
template <int N>
  requires(N > 0)
void follow_screws(detail::In x, detail::Out tangent) {
  using Poses = SpecialEuclidean<N>;
  for (std::size_t i = 0; i < tangent.size() / Poses::dimension(); ++i) {
    using Vector = std::array<double, 3>;
    const auto cross = [](const Vector& a, const Vector& b) {
      return Vector{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                    a[0] * b[1] - a[1] * b[0]};
    };
    double* const v = &tangent[i * Poses::dimension()];
    Vector axis{0, 0, v[N]};
    for (Index r = 0; N == 3 && r < N; ++r)
      axis[r] = detail::small::sum<N>([&](int k) { return x[12 * i + 4 * r + k] * v[N + k]; });
    const double angle = std::sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    if (angle == 0) continue;
    for (double& part : axis) part /= angle;
    const Vector across = cross(axis, {v[0], v[1], N == 3 ? v[2] : 0});
    const Vector inward = cross(axis, across);
    const double sideways = 2 * std::pow(std::sin(angle / 2), 2) / angle;
    const double shortening = 1 - std::sin(angle) / angle;
    for (int r = 0; r < N; ++r) v[r] += sideways * across[r] + shortening * inward[r];
  }
}

template <int N>
  requires(N > 0)
void check_measurement(RelativePose<N>& edge, Index poses) {
  require(std::min(edge.from, edge.to) >= 0 && std::max(edge.from, edge.to) < poses,
          "it joins poses {} and {}, but there are {}", edge.from, edge.to, poses);
  require(edge.from != edge.to, "it joins a pose to itself");
  for (const double weight : {edge.rotation_weight, edge.translation_weight})
    require(weight > 0 && weight < detail::infinity,
            "a weight is {}, but must be positive and finite", weight);
  edge.pose = detail::admit(SpecialEuclidean<N>{}, edge.pose, "the measurement");
}

/// Calls `work`, and has any error that it throws blame this row.
template <std::invocable Work>
void blaming_row(Index row, const Work& work) try {
  work();
} catch (const std::invalid_argument& cause) {
  detail::refuse_row(row, cause.what());
}

template <int N>
  requires(N > 0)
std::vector<Index> first_of_components(Index poses, const std::vector<RelativePose<N>>& edges) {
  boost::disjoint_sets_with_storage<> components(poses);
  for (const RelativePose<N>& edge : edges) components.union_set(edge.from, edge.to);
  std::vector<Index> first(poses, -1);
  std::vector<Index> anchors(poses);
  for (Index i = 0; i < poses; ++i) {
    Index& own = first[components.find_set(i)];
    anchors[i] = own = own < 0 ? i : own;
  }
  return anchors;
}

/// A matrix W with WᵀW = `twice`. Eigenvalues that are negative only by the rounding of a file's
/// digits count as 0. That is judged with the diagonal scaled to 1, so that units do not matter.
Eigen::MatrixXd semidefinite_root(const Eigen::MatrixXd& twice) {
  constexpr double rounding = 1e-4;
  const Index n = twice.rows();
  const double norm = twice.norm();
  if (norm == 0) return twice;
  const auto size = [&](Index i) {
    return std::sqrt(twice(i, i) != 0 ? std::abs(twice(i, i)) : detail::epsilon * norm);
  };
  Eigen::MatrixXd root(n, n);
  for (Index k = 0; k < root.size(); ++k) root(k) = twice(k) / size(k % n) / size(k / n);
  const auto [vectors, values] = detail::spectrum(root);
  require(values(n - 1) >= -rounding,
          "its information matrix is not positive semidefinite, so the chi-square has no minimum");
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i)
      root(i, j) = std::sqrt(std::max(values(i), 0.0)) * vectors(j, i) * size(j);
  }
  return root;
}

/// A matrix W with WᵀW = 2 Ω.
template <Dense Square>
Square root_of(const Square& information) {
  using detail::small::tabulated;
  const auto twice =
      tabulated<Square>([&](int i, int j) { return information(i, j) + information(j, i); });
  require(detail::all_finite(twice), "its information is not finite");
  Square lower = twice;
  detail::dense::cholesky(detail::dense::view(lower));
  if (lower(lower.size() - 1) > 0) return tabulated<Square>(detail::small::transposed(lower));
  return tabulated<Square>(semidefinite_root(twice));
}

}  // namespace

template <int N>
  requires(N == 2 || N == 3)
struct PoseGraph<N>::Parts : detail::PoseMeasurements<N> {
  using Squares = LeastSquares<Power<SpecialEuclidean<N>>>;

  /// If the cost is the chi-square, the isotropic problem whose minimum is its start.
  std::optional<PoseGraph> isotropic{};
  std::vector<Information<N>> roots{};  ///< For the chi-square, each edge's root of 2 Ω.
  detail::NamedLoss loss{};             ///< Of the residuals, whose squares are twice the errors.
  std::optional<Squares> squares{};
  /// The sums over the edges of the weights of the errors in rotation and in translation.
  double turn_weight = 0;
  double shift_weight = 0;
  double extent = 0;  ///< The length of the longest measurement, times the root of their number.
  detail::Lazy<std::pair<RowMatrix, bool>> isotropic_minimum{};

  /// The cost of errors that are a few roundings of each pose.
  double rounding_cost() const {
    constexpr double rounding = 16 * detail::epsilon;
    return rounding * rounding * (turn_weight + shift_weight * extent * extent);
  }

  void note(const RelativePose<N>& edge, double on_turns, double on_shifts) {
    turn_weight += on_turns;
    shift_weight += on_shifts;
    const double square =
        detail::small::sum<N>([&](int i) { return std::pow(edge.pose(i, N), 2); });
    extent = std::max(extent, std::sqrt(square) * std::sqrt(this->edges.size()));
  }

  /// Calls visit(edge, its residual) for each.
  template <detail::Object Visit>
  void for_each_residual(const Visit& visit) const {
    for (std::size_t k = 0; const RelativePose<N>& edge : this->edges) {
      isotropic
          ? visit(edge, detail::InformedResidual<N>{edge.pose, roots[k++]})
          : visit(edge, detail::ChordalResidual<N>{edge.pose, std::sqrt(2 * edge.rotation_weight),
                                                   std::sqrt(2 * edge.translation_weight)});
    }
  }

  /// `held` names, for each pose, the one that is held in its component.
  Squares holding(const std::vector<Index>& held) const {
    Squares problem(Power{SpecialEuclidean<N>{}, std::ssize(held)});
    const auto x = problem.unknown();
    for_each_residual([&](const RelativePose<N>& edge, const auto& residual) {
      problem.add(residual, loss, x[edge.from], x[edge.to]);
    });
    for (Index i = 0; i < std::ssize(held); ++i) {
      if (held[i] == i) problem.hold(x[i]);
    }
    return problem;
  }

  /// The minimum of the isotropic cost, and whether it is certified.
  const std::pair<RowMatrix, bool>& solved_start() const {
    return isotropic_minimum.get([&] {
      constexpr Index most_iterations = 100;
      const PoseGraph& graph = isotropic.value();
      const auto hurry = [](const Progress& now) {
        detail::report_stage("fitting isotropic noise", now.iteration, most_iterations);
        return detail::is_late() ? Control::cancel : Control::proceed;
      };
      auto found = minimize(graph, default_solver(),
                            GradientNegligible{} || MaxIterations{most_iterations}, hurry);
      const bool certified = found.succeeded() && graph.certify(found.point).certified;
      return std::pair(std::move(found.point), certified);
    });
  }
};

template <int N>
  requires(N == 2 || N == 3)
PoseGraph<N>::PoseGraph(Index poses, std::vector<RelativePose<N>> measurements) {
  require(!measurements.empty(), "a pose graph needs at least 1 measurement");
  for (Index row = 0; RelativePose<N> & edge : measurements)
    blaming_row(row++, [&] { check_measurement(edge, poses); });
  std::vector<Index> first = first_of_components(poses, measurements);
  Parts parts{{std::move(measurements), std::move(first)}};
  for (const RelativePose<N>& edge : parts.edges)
    parts.note(edge, N * edge.rotation_weight, edge.translation_weight);
  parts.squares.emplace(parts.holding(parts.anchors));
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

template <int N>
  requires(N == 2 || N == 3)
PoseGraph<N>::PoseGraph(const PoseGraph& isotropic, std::span<const Information<N>> information,
                        detail::NamedLoss loss) {
  require(information.size() == isotropic.measurements().size(),
          "there are {} information matrices for {} measurements", information.size(),
          isotropic.measurements().size());
  loss.validate();
  loss.scale *= std::numbers::sqrt2;
  Parts parts{{isotropic.measurements(), isotropic.anchors()}, isotropic, {}, loss};
  for (Index row = 0; const RelativePose<N>& edge : parts.edges) {
    const Information<N>& own = information[row];
    blaming_row(row++, [&] { parts.roots.push_back(root_of(own)); });
    parts.note(edge, detail::small::sum<SpecialEuclidean<N>::turns>([&](int i) {
                 return own(N + i, N + i);
               }),
               detail::small::sum<N>([&](int i) { return own(i, i); }));
  }
  parts.squares.emplace(parts.holding(parts.anchors));
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

template <int N>
  requires(N == 2 || N == 3)
const detail::WithFixedFactors<Power<SpecialEuclidean<N>>>& PoseGraph<N>::manifold() const {
  return parts_->squares->manifold();
}

template <int N>
  requires(N == 2 || N == 3)
double PoseGraph<N>::cost(const RowMatrix& x) const {
  return parts_->squares->cost(x);
}

template <int N>
  requires(N == 2 || N == 3)
CostAndGradient<RowMatrix> PoseGraph<N>::cost_and_gradient(const RowMatrix& x) const {
  return parts_->squares->cost_and_gradient(x);
}

template <int N>
  requires(N == 2 || N == 3)
std::function<RowMatrix(const RowMatrix&)> PoseGraph<N>::hessian(const RowMatrix& x) const {
  return parts_->squares->hessian(x);
}

template <int N>
  requires(N == 2 || N == 3)
std::function<RowMatrix(const RowMatrix&)> PoseGraph<N>::preconditioner(const RowMatrix& x) const {
  const auto model = detail::find_family<detail::Residuals>(*parts_->squares)->linearizer();
  detail::LowerTriangle matrix = detail::with_pattern(model->pattern());
  std::vector<double> gradient(matrix.rows());
  model->linearize(detail::numbers_of(x));
  model->write_normal_equations(gradient, detail::Out(matrix.valuePtr(), matrix.nonZeros()));
  for (Index j = 0; j < matrix.cols(); ++j)
    detail::diagonal_entry(matrix, j) *= 1 + default_solver().initial_damping;
  const auto cholesky = detail::sparse_cholesky(matrix);
  if (!cholesky->factor(matrix)) return [](const RowMatrix& v) { return v; };
  // `to_tangent` only rearranges the unknowns of the normal equations. So applying it to 1, 2, ...
  // gives the number of the unknown behind each entry of a tangent, and 0 for a held pose.
  std::vector<double> counting(matrix.rows());
  std::iota(counting.begin(), counting.end(), 1.0);
  std::vector<double> places(x.rows() * SpecialEuclidean<N>::dimension());
  model->to_tangent(detail::numbers_of(x), counting, places);
  return [cholesky, places = std::vector<Index>(places.begin(), places.end()),
          size = matrix.rows()](RowMatrix v) {
    Eigen::VectorXd numbers(size + 1);  // The held poses go to the first place.
    for (Index k = 0; k < v.size(); ++k) numbers(places[k]) = v(k);
    numbers(0) = 0;
    cholesky->solve(numbers.data() + 1);
    for (Index k = 0; k < v.size(); ++k) v(k) = numbers(places[k]);
    return v;
  };
}

template <int N>
  requires(N == 2 || N == 3)
void PoseGraph<N>::extend(Extensions& offered) const {
  detail::Residuals residuals = *detail::find_family<detail::Residuals>(*parts_->squares);
  residuals.bend = follow_screws<N>;
  // The poses are then within a millionth of their standard deviations, or exact.
  residuals.negligible_gain = [this](double cost) {
    return 1e-13 * cost + parts_->rounding_cost();
  };
  offered.add(std::move(residuals));
}

template <int N>
  requires(N == 2 || N == 3)
RowMatrix PoseGraph<N>::start() const {
  return parts_->isotropic ? parts_->solved_start().first : parts_->chordal_start();
}

template <int N>
  requires(N == 2 || N == 3)
bool PoseGraph<N>::is_start_certified() const {
  return parts_->isotropic && parts_->solved_start().second;
}

template <int N>
  requires(N == 2 || N == 3)
Certificate PoseGraph<N>::certify(const RowMatrix& x) const {
  const RowMatrix exact = detail::admit(manifold(), x, "the point");
  const double bound = parts_->isotropic ? 0 : parts_->lower_bound(exact);
  const double reached = cost(exact);
  return {bound, reached - bound <= 1e-5 * reached || reached <= parts_->rounding_cost()};
}

template <int N>
  requires(N == 2 || N == 3)
std::vector<double> PoseGraph<N>::errors(const RowMatrix& x) const {
  require(x.rows() == manifold().count() && x.cols() == Index{N} * (N + 1),
          "these are not the graph's poses");
  const auto pose = [&](Index i) { return detail::pose_at<N>(x.data() + i * x.cols()); };
  std::vector<double> all;
  parts_->for_each_residual([&](const RelativePose<N>& edge, const auto& residual) {
    const auto error = residual(pose(edge.from), pose(edge.to));
    all.push_back(detail::small::dot(error, error) / 2);
  });
  return all;
}

/// The cost is a chi-square, and not half of one, so the covariance is twice that of the residuals.
template <int N>
  requires(N == 2 || N == 3)
auto PoseGraph<N>::covariances(const RowMatrix& x, std::span<const Index> known) const
    -> Covariances {
  std::vector<Index> held = anchors();
  for (const Index i : known) {
    require(i >= 0 && i < std::ssize(held), "there is no pose {}", i);
    held[anchors()[i]] = i;
  }
  for (const Index i : known) held[i] = i;
  const typename Parts::Squares problem = known.empty() ? *parts_->squares : parts_->holding(held);
  const Covariance covariance(problem, x);
  Covariances found;
  for (Index i = 0; i < std::ssize(held); ++i) {
    const Eigen::MatrixXd half = covariance.of(problem.unknown()[i]);
    found.of_pose.push_back(
        detail::small::tabulated<Information<N>>([&](int r, int c) { return 2 * half(r, c); }));
    if (!covariance.determines(problem.unknown()[i])) found.undetermined.push_back(i);
  }
  return found;
}

template <int N>
  requires(N == 2 || N == 3)
const std::vector<Index>& PoseGraph<N>::anchors() const {
  return parts_->anchors;
}

template <int N>
  requires(N == 2 || N == 3)
const std::vector<RelativePose<N>>& PoseGraph<N>::measurements() const {
  return parts_->edges;
}

template class PoseGraph<2>;
template class PoseGraph<3>;

}  // namespace geodescent
