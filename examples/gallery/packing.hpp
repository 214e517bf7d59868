#pragma once

#include <geodescent/manifolds/oblique.hpp>

/// Spreads points over the sphere, one a column. The cost is a smooth stand-in for the largest
/// cosine between two of them: log Σ exp(sharpness xᵢ·xⱼ), over the sharpness.
struct Packing {
  Eigen::Index count = 12;
  double sharpness = 20;

  geodescent::Oblique manifold() const { return {3, count}; }
  double cost(const Eigen::MatrixXd& x) const { return std::log(closeness(x).sum()) / sharpness; }

  Eigen::MatrixXd euclidean_gradient(const Eigen::MatrixXd& x) const {
    const Eigen::MatrixXd weights = closeness(x);
    return 2 / weights.sum() * (x * weights);
  }

  Eigen::MatrixXd start() const {
    geodescent::Random random(1);
    return manifold().random_point(random);
  }

  Eigen::MatrixXd closeness(const Eigen::MatrixXd& x) const {
    Eigen::MatrixXd all = (sharpness * (x.transpose() * x).array()).exp();
    all.diagonal().setZero();
    return all;
  }
};
