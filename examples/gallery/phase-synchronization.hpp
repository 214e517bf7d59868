#pragma once

#include <geodescent/manifolds/complex_circle.hpp>

/// Finds n phases z from noisy measurements Cᵢⱼ of zᵢ / zⱼ, by minimizing -zᴴC z (Boumal, 2016).
struct Synchronization {
  static constexpr Eigen::Index n = 40;
  Eigen::VectorXcd truth;
  Eigen::MatrixXcd measured = Eigen::MatrixXcd::Identity(n, n);

  explicit Synchronization(double noise) {
    geodescent::Random random(1);
    truth = manifold().random_point(random);
    for (Eigen::Index i = 0; i < n; ++i) {
      for (Eigen::Index j = 0; j < i; ++j) {
        measured(i, j) =
            truth(i) / truth(j) + noise * std::complex{random.normal(), random.normal()};
        measured(j, i) = std::conj(measured(i, j));
      }
    }
  }

  static geodescent::ComplexCircle manifold() { return {n}; }
  static Eigen::VectorXcd start() { return Eigen::VectorXcd::Ones(n); }
  double cost(const Eigen::VectorXcd& z) const { return z.dot(euclidean_gradient(z)).real() / 2; }

  /// A complex gradient is the derivative by the real part, plus i times that by the imaginary
  /// part.
  Eigen::VectorXcd euclidean_gradient(const Eigen::VectorXcd& z) const {
    return -2 * measured.lazyProduct(z);
  }
};
