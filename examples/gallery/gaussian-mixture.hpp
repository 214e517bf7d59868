#pragma once

#include <Eigen/LU>
#include <geodescent/manifolds/product.hpp>
#include <geodescent/manifolds/simplex.hpp>
#include <geodescent/manifolds/spd.hpp>

/// The mean negative log-likelihood of two normal distributions in the plane, up to a constant.
/// With a 1 appended to each sample, one positive definite matrix holds a mean μ and a covariance
/// Σ, as [Σ + μμᵀ, μ; μᵀ, 1]. That makes each distribution's own problem geodesically convex
/// (Hosseini and Sra, 2015).
struct GaussianMixture {
  using Parameters = geodescent::Product<geodescent::Spd, geodescent::Spd, geodescent::Simplex>;
  using Point = Parameters::Point;

  Eigen::Matrix3Xd samples = Eigen::Matrix3Xd::Ones(3, 400);

  /// The first 120 lie around (-1, 0), and the rest around (2, 1).
  GaussianMixture() {
    geodescent::Random random(1);
    for (Eigen::Index i = 0; i < samples.cols(); ++i) {
      const double a = random.normal(), b = random.normal();
      samples.col(i).head<2>() =
          i < 120 ? Eigen::Vector2d(-1 + a / 2, b) : Eigen::Vector2d(2 + a, 1 + (a + b) / 2);
    }
  }

  static Parameters manifold() { return Parameters{{3}, {3}, {1}}; }

  static Point start() {
    return {Eigen::Matrix3d{{2, 0, -1}, {0, 1, 0}, {-1, 0, 1}},
            Eigen::Matrix3d{{2, 0, 1}, {0, 1, 0}, {1, 0, 1}}, Eigen::Vector2d(0.5, 0.5)};
  }

  Eigen::ArrayXd density(const Eigen::Matrix3d& s) const {
    const Eigen::ArrayXd squares =
        samples.cwiseProduct(s.inverse().lazyProduct(samples)).colwise().sum();
    return (-squares / 2).exp() / std::sqrt(s.determinant());
  }

  double cost(const Point& x) const {
    const auto& [first, second, weights] = x;
    return -(weights(0) * density(first) + weights(1) * density(second)).log().mean();
  }

  /// With r the share of each sample that a distribution explains, its gradient is the mean of
  /// r (S - y yᵀ) / 2. That is 0 where a step of the EM algorithm would change nothing.
  Parameters::Tangent gradient(const Point& x) const {
    const auto& [first, second, weights] = x;
    const Eigen::ArrayXd own = weights(0) * density(first);
    const Eigen::ArrayXd share = own / (own + weights(1) * density(second));
    const auto pull = [&](const Eigen::Matrix3d& s, const Eigen::ArrayXd& r) -> Eigen::MatrixXd {
      const Eigen::Matrix3Xd weighted = samples * r.matrix().asDiagonal();
      return (r.mean() * s - weighted.lazyProduct(samples.transpose()) / samples.cols()) / 2;
    };
    return {pull(first, share), pull(second, 1 - share),
            weights - Eigen::Vector2d(share.mean(), 1 - share.mean())};
  }
};
