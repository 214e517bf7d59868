#pragma once

// A program that links geodescent::solvers gets the multifrontal factorization. One that uses the
// headers alone gets Eigen's, which is several times slower where the factor has much fill.

#include <geodescent/detail/build/linkage.hpp>
#include <geodescent/detail/dense/factorizations.hpp>
#include <geodescent/solvers/detail/lower_triangle.hpp>
#include <geodescent/solvers/detail/multifrontal.hpp>
#include <memory>
#ifndef GEODESCENT_LINKS_SOLVERS
#include <Eigen/SparseCholesky>
#endif

namespace geodescent::detail {

inline SparsePattern pattern_of(const LowerTriangle& a, std::span<const int> block_order = {}) {
  return {{a.outerIndexPtr(), static_cast<std::size_t>(a.cols() + 1)},
          {a.innerIndexPtr(), static_cast<std::size_t>(a.nonZeros())},
          block_order};
}

/// Factors matrices of one pattern.
struct SparseCholesky {
  virtual ~SparseCholesky() = default;
  /// False if the matrix is not positive definite.
  virtual bool factor(const LowerTriangle& a) = 0;
  virtual double solves_per_factor() const { return 0; }
  /// Multiplies the vector by the inverse.
  virtual void solve(double* vector) const = 0;
  /// In the order of elimination.
  virtual std::vector<Pivot> pivots() const = 0;
  /// Writes the entries that the inverse has in the lower triangle of the pattern, if it can do so
  /// faster than by solves.
  virtual bool invert(double* /*values*/) const { return false; }
};

/// It ignores the pattern, and takes no more memory once it is made.
class DenseCholesky final : public SparseCholesky {
 public:
  explicit DenseCholesky(const LowerTriangle& a) : l_(a.rows(), a.rows()) {}

  bool factor(const LowerTriangle& a) override {
    for (Index j = 0; j < l_.rows; ++j) {
      std::fill_n(&l_(0, j), l_.rows, 0.0);
      for (Index e = a.outerIndexPtr()[j]; e < a.outerIndexPtr()[j + 1]; ++e)
        l_(a.innerIndexPtr()[e], j) = a.valuePtr()[e];
    }
    dense::cholesky<double>(l_);
    for (Index j = 0; j < l_.rows; ++j) {
      if (!(l_(j, j) > 0 && l_(j, j) < infinity)) return false;
    }
    return true;
  }

  void solve(double* x) const override {
    for (Index j = 0; j < l_.rows; ++j) {
      x[j] /= l_(j, j);
      for (Index i = j + 1; i < l_.rows; ++i) x[i] -= l_(i, j) * x[j];
    }
    for (Index j = l_.rows - 1; j >= 0; --j) {
      double rest = x[j];
      for (Index i = j + 1; i < l_.rows; ++i) rest -= l_(i, j) * x[i];
      x[j] = rest / l_(j, j);
    }
  }

  std::vector<Pivot> pivots() const override {
    std::vector<Pivot> all(l_.rows);
    for (Index j = 0; j < l_.rows; ++j) all[j] = {j, l_(j, j) * l_(j, j)};
    return all;
  }

 private:
  dense::Scratch<double> l_;
};

#ifdef GEODESCENT_LINKS_SOLVERS
class MultifrontalCholesky final : public SparseCholesky {
 public:
  explicit MultifrontalCholesky(const LowerTriangle& a) : factor_(pattern_of(a)) {}

  bool factor(const LowerTriangle& a) override { return factor_.factor(a.valuePtr()); }
  double solves_per_factor() const override { return factor_.solves_per_factor(); }
  void solve(double* vector) const override { factor_.solve(vector); }
  std::vector<Pivot> pivots() const override { return factor_.pivots(); }

  bool invert(double* values) const override {
    factor_.invert(values);
    return true;
  }

 private:
  Multifrontal factor_;
};
using BestCholesky = MultifrontalCholesky;
#else
class SimplicialCholesky final : public SparseCholesky {
 public:
  explicit SimplicialCholesky(const LowerTriangle& a) { factor_.analyzePattern(a); }

  bool factor(const LowerTriangle& a) override {
    factor_.factorize(a);
    return factor_.info() == Eigen::Success;
  }
  double solves_per_factor() const override {
    return static_cast<double>(lower().nonZeros()) / static_cast<double>(4 * factor_.rows());
  }

  void solve(double* vector) const override {
    const Eigen::VectorXd x = factor_.solve(Eigen::VectorXd::Map(vector, factor_.rows()).eval());
    std::copy_n(x.data(), x.size(), vector);
  }

  std::vector<Pivot> pivots() const override {
    std::vector<Pivot> all(factor_.rows());
    for (Index j = 0; j < factor_.rows(); ++j) {
      const double root = lower().valuePtr()[lower().outerIndexPtr()[j]];
      all[j] = {factor_.permutationPinv().indices()(j), root * root};
    }
    return all;
  }

 private:
  const LowerTriangle& lower() const { return factor_.matrixL().nestedExpression(); }

  Eigen::SimplicialLLT<LowerTriangle> factor_;
};
using BestCholesky = SimplicialCholesky;
#endif

/// A factorization for matrices with the pattern of `a`.
GEODESCENT_SOLVERS_ABI inline std::shared_ptr<SparseCholesky> sparse_cholesky(
    const LowerTriangle& a) {
  constexpr Index most_dense = 32;  // So few are factored sooner than they could be ordered.
  if (a.rows() <= most_dense) return std::make_shared<DenseCholesky>(a);
  return std::make_shared<BestCholesky>(a);
}

}  // namespace geodescent::detail
