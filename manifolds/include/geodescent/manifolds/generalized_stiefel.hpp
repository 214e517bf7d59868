#pragma once

#include <Eigen/SparseCholesky>
#include <functional>
#include <geodescent/geometry.hpp>
#include <geodescent/manifolds/detail/matrix_functions.hpp>
#include <memory>
#include <numbers>

namespace geodescent {

/// The matrices with XᵀB X = I, for a symmetric positive definite B, with the metric tr(UᵀB V)
/// (Sato and Aihara, 2019). B is factored once, and copies share it.
template <std::same_as<double> Scalar>
class BasicGeneralizedStiefel {
 public:
  using Point = MatrixOf<Scalar>;
  using Tangent = MatrixOf<Scalar>;
  static constexpr bool same_shapes = true;

  /// For a dense B. Throws std::invalid_argument unless it is symmetric and positive definite.
  BasicGeneralizedStiefel(const MatrixOf<Scalar>& b, Index columns)
      : rows_(b.rows()), columns_(columns) {
    check(b);
    const auto matrix = std::make_shared<const Point>(b);
    const auto l = std::make_shared<const Point>(detail::cholesky(b));
    const auto w = std::make_shared<const Point>(detail::lower_inverse(*l));
    require(w->allFinite(), "B is not positive definite");
    times_b_ = [matrix](const Point& v) { return detail::times(*matrix, v); };
    whiten_ = [l](const Point& v) { return times_lower(*l, true, v); };
    unwhiten_ = [w](const Point& v) { return times_lower(*w, true, v); };
    solve_ = [w](const Point& v) { return times_lower(*w, true, times_lower(*w, false, v)); };
    diagonal_ = b.diagonal();
  }

  /// The same for one of Eigen's sparse matrices, which must have both its triangles.
  template <detail::Sparse Matrix>
  BasicGeneralizedStiefel(const Matrix& b, Index columns) : rows_(b.rows()), columns_(columns) {
    using Stored = Eigen::SparseMatrix<typename Matrix::Scalar>;
    const auto matrix = std::make_shared<const Stored>(b);
    check(*matrix);
    const auto factor = std::make_shared<const Eigen::SimplicialLLT<Stored>>(*matrix);
    require(factor->info() == Eigen::Success, "B is not positive definite");
    times_b_ = [matrix](const Point& v) -> Point { return *matrix * v; };
    whiten_ = [factor](const Point& v) -> Point {
      return factor->matrixL().nestedExpression().transpose() * Point(factor->permutationP() * v);
    };
    unwhiten_ = [factor](const Point& v) -> Point {
      return factor->permutationPinv() * Point(factor->matrixU().solve(v));
    };
    solve_ = [factor](const Point& v) -> Point { return factor->solve(v); };
    diagonal_ = matrix->diagonal();
  }

  Index dimension() const { return rows_ * columns_ - columns_ * (columns_ + 1) / 2; }
  Shapes point_shapes() const { return {{rows_, columns_}}; }
  double longest_step() const { return std::numbers::pi * std::sqrt(columns_); }
  Point random_point(Random& random) const {
    return orthonormalized(random.normal(rows_, columns_));
  }

  /// Each entry is rounded on its own, so that only the diagonal of B counts.
  double rounding_floor(const Point& x) const {
    return detail::epsilon * std::sqrt(diagonal_.dot(x.rowwise().squaredNorm()));
  }

  double defect(const Point& x) const {
    if (x.rows() != rows_ || x.cols() != columns_) return detail::infinity;
    return (gram(x, x) - Point::Identity(columns_, columns_)).norm();
  }

  Point admit(const Point& x) const {
    detail::require_shape(x, rows_, columns_);
    require(defect(x) <= 2 * detail::length_allowance(rows_) * static_cast<double>(columns_),
            "X'B X differs from the identity by {:.3g}", defect(x));
    return orthonormalized(x);
  }

  double inner(const Point&, const Tangent& u, const Tangent& v) const {
    return detail::frobenius(u, times_b_(v));
  }

  /// V - X sym(XᵀB V)
  Tangent project(const Point& x, const Tangent& v) const {
    return detail::minus_times(v, x, detail::symmetric_part(gram(x, v)));
  }

  /// LᵀV, where B = L Lᵀ.
  Tangent whiten(const Point&, const Tangent& v) const { return whiten_(v); }
  Tangent unwhiten(const Point& x, const Tangent& numbers) const {
    return project(x, unwhiten_(numbers));
  }

  Point retract(const Point& x, const Tangent& v) const { return orthonormalized(x + v); }

  /// The tangent part of B⁻¹G.
  Tangent riemannian_gradient(const Point& x, const Point& g) const {
    return project(x, solve_(g));
  }

  /// The tangent part of B⁻¹H - V sym(XᵀG).
  Tangent riemannian_hessian(const Point& x, const Point& g, const Point& h,
                             const Tangent& v) const {
    using namespace detail;
    return project(x, minus_times(solve_(h), v, symmetric_part(transpose_times(x, g))));
  }

 private:
  template <Dense Matrix>
  void check(const Matrix& b) const {
    require(b.rows() == b.cols(), "B must be square, not {} by {}", b.rows(), b.cols());
    require(rows_ >= 2 && columns_ >= 1 && columns_ <= rows_,
            "a Stiefel manifold needs 1 <= columns <= rows and rows >= 2, not {} by {}", rows_,
            columns_);
    require((b - Matrix(b.transpose())).norm() <= 1e-10 * b.norm(),
            "B is not finite and symmetric");
  }

  /// A lower triangular matrix, or its transpose, times V.
  static Point times_lower(const Point& l, bool is_transposed, const Point& v) {
    const auto triangle = detail::dense::view(l).lower();
    return detail::product_of<Scalar>(is_transposed ? triangle.transposed() : triangle,
                                      detail::dense::view(v));
  }

  /// XᵀB Y
  Point gram(const Point& x, const Point& y) const {
    return detail::transpose_times(x, times_b_(y));
  }

  /// Y R⁻¹, where YᵀB Y = RᵀR. That squares the condition number, which a second round wins back.
  Point orthonormalized(Point y) const {
    using namespace detail;
    for (int round = 0; round < 2; ++round)
      y = times_transpose(y, lower_inverse(cholesky(gram(y, y))));
    return y;
  }

  Index rows_;
  Index columns_;
  std::function<Point(const Point&)> times_b_;
  std::function<Point(const Point&)> solve_;
  std::function<Point(const Point&)> whiten_;
  std::function<Point(const Point&)> unwhiten_;
  VectorOf<Scalar> diagonal_;
};

/// The matrices whose columns are orthonormal under a matrix B.
using GeneralizedStiefel = BasicGeneralizedStiefel<double>;

}  // namespace geodescent
