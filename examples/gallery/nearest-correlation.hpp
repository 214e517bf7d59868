#pragma once

#include <geodescent/manifolds/elliptope.hpp>

/// The squared distance from the correlation matrix Y Yᵀ to a symmetric matrix that is none.
struct NearestCorrelation {
  Eigen::MatrixXd given{{2, -1, 0, 0}, {-1, 2, -1, 0}, {0, -1, 2, -1}, {0, 0, -1, 2}};
  Eigen::Index rank = 3;

  geodescent::Elliptope manifold() const { return {given.rows(), rank}; }
  Eigen::MatrixXd error(const Eigen::MatrixXd& y) const { return y * y.transpose() - given; }
  double cost(const Eigen::MatrixXd& y) const { return error(y).squaredNorm(); }
  Eigen::MatrixXd euclidean_gradient(const Eigen::MatrixXd& y) const { return 4 * (error(y) * y); }

  Eigen::MatrixXd start() const {
    geodescent::Random random(1);
    return manifold().random_point(random);
  }
};
