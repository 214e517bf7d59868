#pragma once

#include <geodescent/manifolds/generalized_stiefel.hpp>

/// The three lowest solutions of K x = λ M x, for a string of linear finite elements with the
/// stiffness matrix K and the mass matrix M. The weights 3, 2 and 1 put them in order (Brockett,
/// 1991).
struct StringModes {
  static constexpr int n = 30;
  static constexpr double h = 1.0 / (n + 1);

  static Eigen::SparseMatrix<double> banded(double diagonal, double beside) {
    Eigen::SparseMatrix<double> matrix(n, n);
    for (int j = 0; j < n; ++j) {
      for (int i = std::max(j - 1, 0); i < std::min(j + 2, n); ++i)
        matrix.insert(i, j) = i == j ? diagonal : beside;
    }
    return matrix;
  }

  Eigen::SparseMatrix<double> stiffness = banded(2 / h, -1 / h);
  geodescent::GeneralizedStiefel frames{banded(2 * h / 3, h / 6), 3};

  const geodescent::GeneralizedStiefel& manifold() const { return frames; }
  double cost(const Eigen::MatrixXd& x) const {
    return x.cwiseProduct(euclidean_gradient(x)).sum() / 2;
  }

  Eigen::MatrixXd euclidean_gradient(const Eigen::MatrixXd& x) const {
    const Eigen::MatrixXd forces = stiffness * x;
    return forces * Eigen::Vector3d(6, 4, 2).asDiagonal();
  }

  Eigen::MatrixXd start() const {
    geodescent::Random random(1);
    return frames.random_point(random);
  }
};
