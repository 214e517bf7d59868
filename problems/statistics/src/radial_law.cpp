#include "radial_law.hpp"

#include <geodescent/detail/run/scales.hpp>
#include <geodescent/manifolds/detail/svd.hpp>
#include <geodescent/unique_means.hpp>

namespace geodescent::detail {
namespace {

/// Whether a geodesic from x stays the shortest for most of half a great circle, as on a sphere,
/// but not on a part of one, nor on one that is folded.
bool goes_round(const AnyManifold& m, const Eigen::VectorXd& x, double curvature) {
  Random random;
  const Eigen::VectorXd v = m.random_tangent(x, random);
  const double length = 0.9 * std::numbers::pi / std::sqrt(curvature);
  const Eigen::VectorXd y = m.exp(x, length / norm(m, x, v) * v);
  return m.contains(y) && std::abs(m.distance(x, y) - length) < 1e-6 * length;
}

/// The place between `inside` and `outside` where the test turns false.
template <std::predicate<double> Test>
double bisected(double inside, double outside, int steps, const Test& holds) {
  for (int step = 0; step < steps; ++step) {
    const double middle = (inside + outside) / 2;
    (holds(middle) ? inside : outside) = middle;
  }
  return outside;
}

/// The nodes of the Gauss-Legendre rule on [-1, 1] are the eigenvalues of this matrix. Each weight
/// is twice the square of an eigenvector's first entry (Golub and Welsch, 1969).
Spectrum<double> legendre_spectrum(Index nodes) {
  Eigen::MatrixXd jacobi = Eigen::MatrixXd::Zero(nodes, nodes);
  for (Index k = 1; k < nodes; ++k)
    jacobi(k, k - 1) = jacobi(k - 1, k) = 1 / std::sqrt(4 - std::pow(k, -2));
  return spectrum(jacobi);
}

}  // namespace

RadialLaw::RadialLaw(const AnyManifold& m, const Eigen::VectorXd& x)
    : n_(static_cast<double>(m.dimension())) {
  const std::optional<SpaceForm> form = any_form_of(m);
  const CurvatureBounds bounds = m.curvature_bounds();
  curvature_ = form ? form->curvature : bounds.lower;
  if (!form && bounds.lower != bounds.upper) {
    throw std::invalid_argument(fmt::format(
        "mixture needs a manifold of constant curvature, and {} states {}; kmeans "
        "takes any",
        m.name(),
        std::isinf(bounds.lower) && std::isinf(bounds.upper) ? "no curvature_bounds" : "none"));
  }
  if (form && form->period > 0) {
    reach_ = form->period / 2;
    if (curvature_ == 0) copies_ = std::exchange(n_, 1);
  } else if (curvature_ > 0) {
    reach_ = std::numbers::pi / std::sqrt(curvature_);
    require(goes_round(m, x, curvature_),
            "mixture needs a whole sphere, which {} is not; kmeans takes any manifold", m.name());
  } else {
    // A geodesic of a cylinder or a torus stops being the shortest.
    Random random;
    const double length = 10 * std::min(curvature_radius(m), 1e3 * (1 + spacing(m, x) / epsilon));
    Eigen::VectorXd v = m.random_tangent(x, random);
    v *= length / norm(m, x, v);
    require(means_are_unique(m) || m.distance(x, m.exp(x, v)) > 0.999 * length,
            "mixture needs a manifold with no loops, which {} is not; kmeans takes any", m.name());
  }
  const auto n = static_cast<Index>(n_);
  log_area_ = std::log(n % 2 == 1 ? 2 : 2 * std::numbers::pi);
  for (Index k = 2 - n % 2; k < n; k += 2)
    log_area_ += std::log(2 * std::numbers::pi / static_cast<double>(k));
}

/// In the variable u = d / σ, the integrand is exp(-u²/2) times the area of the sphere of that
/// radius. Its logarithm is concave, so it is summed between the places where it has fallen to
/// nothing on either side of its peak.
RadialLaw::Moments RadialLaw::moments(double deviation) const {
  using std::numbers::pi;
  const double scale = n_ * std::log(deviation);
  const double bend = n_ > 1 ? deviation * std::sqrt(std::abs(curvature_)) : 0;
  if (bend == 0 && reach_ == infinity) return {scale + n_ / 2 * std::log(2 * pi), n_, 2 * n_};

  const auto log_density = [&](double u) {
    const double a = bend * u;
    if (a == 0) return -u * u / 2 + (n_ > 1 ? (n_ - 1) * std::log(u) : 0);
    const double log_radius = curvature_ > 0 ? std::log(std::abs(std::sin(a)) / bend)
                                             : a + std::log(-std::expm1(-2 * a) / (2 * bend));
    return -u * u / 2 + (n_ - 1) * log_radius;
  };
  const auto rises = [&](double u) {
    return n_ > 1 &&
           u < (n_ - 1) * bend / (curvature_ > 0 ? std::tan(bend * u) : std::tanh(bend * u));
  };
  constexpr double depth = 40;  // Below exp(-40) of the peak, nothing counts.
  const double width = std::sqrt(2 * depth);
  const double end = reach_ / deviation;
  const double highest = std::sqrt(n_) + (curvature_ < 0 ? n_ * bend : 0);
  const double peak = bisected(0, std::min(end, highest), 30, rises);
  const double top = log_density(peak);
  const auto counts = [&](double u) { return log_density(u) > top - depth; };

  static const Spectrum<double> rule = legendre_spectrum(30);
  std::array<double, 3> sums{};  // Of the powers of u² less its value at the peak.
  for (const double limit : {std::max(peak - width, 0.0), std::min(peak + width, end)}) {
    const double half = (bisected(peak, limit, 10, counts) - peak) / 2;
    for (Index i = 0; i < rule.values.size(); ++i) {
      const double u = peak + half * (1 + rule.values(i));
      const double weight = 2 * std::pow(rule.vectors(0, i), 2);
      double term = std::abs(half) * weight * std::exp(log_density(u) - top);
      for (double& sum : sums) sum += std::exchange(term, term * (u - peak) * (u + peak));
    }
  }
  const double excess = sums[1] / sums[0];
  return {copies_ * (scale + log_area_ + top + std::log(sums[0])), copies_ * (peak * peak + excess),
          copies_ * (sums[2] / sums[0] - excess * excess)};
}

/// Newton's method on the logarithms of both.
double RadialLaw::deviation_for(double mean_square) const {
  const double widest = 100 * reach_;  // The density is then uniform to four digits.
  double deviation = std::sqrt(mean_square / (n_ * copies_));
  for (int step = 0; step < 100 && deviation < widest; ++step) {
    const auto [log_normalizer, mean, variance] = moments(deviation);
    const double change = std::log(mean_square / (mean * deviation * deviation)) * mean / variance;
    deviation *= std::exp(std::clamp(change, -1.0, 1.0));
    if (std::abs(change) < 1e-7) break;
  }
  return std::min(deviation, widest);
}

}  // namespace geodescent::detail
