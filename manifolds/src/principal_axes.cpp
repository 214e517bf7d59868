#include <geodescent/detail/store/chunks.hpp>
#include <geodescent/manifolds/detail/principal_axes.hpp>
#include <geodescent/manifolds/detail/svd.hpp>

#include "large_rows.hpp"

namespace geodescent::detail {
namespace {

using Eigen::MatrixXd;

/// AᵀA. The chunks are long enough to repay a sum of whole matrices.
MatrixXd gram_of_columns(dense::View<const double> a) {
  const Index rows = std::max(Chunks::usual_size(a.columns), 16 * a.columns);
  return Chunks(a.rows, std::max(rows, a.rows / 16)).sum([&](Index, Index first, Index count) {
    MatrixXd gram(a.columns, a.columns);
    const dense::View<const double> some = a.some_rows(first, count);
    dense::set_product(dense::view(gram), some.transposed(), some);
    return gram;
  });
}

/// The leading eigenvectors and eigenvalues of AᵀA. For a wide A they come from those of A Aᵀ.
Spectrum<double> leading_spectrum(const RowMatrix& a, Index count) {
  if (a.rows() >= a.cols()) return spectrum(gram_of_columns(dense::view(a)), count);
  const Index known = std::min(count, a.rows());
  const Spectrum<double> left = spectrum(gram_of_columns(dense::view(a).transposed()), known);
  Spectrum<double> found{MatrixXd(a.cols(), count), Eigen::VectorXd::Zero(count)};
  dense::set_product(dense::view(found.vectors).some_columns(0, known), dense::view(a).transposed(),
                     dense::view(left.vectors));
  // Where only rounding error is left, any orthonormal axes will do.
  const double noise = 8 * epsilon * static_cast<double>(a.rows()) * left.values(0);
  Random random;
  for (Index j = 0; j < count; ++j) {
    if (j < known && left.values(j) > noise) {
      found.values(j) = left.values(j);
      found.vectors.col(j) /= std::sqrt(left.values(j));
    } else {
      found.vectors.col(j) = random.normal(a.cols());
    }
  }
  found.vectors = orthonormalized(std::move(found.vectors));
  return found;
}

}  // namespace

PrincipalAxes principal_axes(const RowMatrix& vectors, Index count,
                             std::span<const double> weights) {
  RowMatrix weighted(weights.size(), vectors.cols());
  for (Index i = 0; i < weighted.rows(); ++i)
    weighted.row(i) = std::sqrt(weights[i]) * vectors.row(i);
  const RowMatrix& a = weights.empty() ? vectors : weighted;
  const double total = dense::dot(a, a);
  require(std::isfinite(total), "the points are too far apart for doubles to hold their variance");
  const Spectrum<double> eigen = leading_spectrum(a, count);
  PrincipalAxes found{eigen.vectors.transpose(), eigen.values.head(count).cwiseMax(0), total,
                      large_rows(vectors.rows(), count)};
  for (Index j = 0; j < count; ++j) {
    const std::span axis(&found.axes(j, 0), vectors.cols());
    if (*std::ranges::max_element(axis, {}, [](double c) { return std::abs(c); }) < 0)
      found.axes.row(j) *= -1;
  }
  Chunks(vectors.rows()).for_each([&](Index, Index first, Index size) {
    dense::set_product(dense::view(found.scores).some_rows(first, size),
                       dense::view(vectors).some_rows(first, size),
                       dense::view(std::as_const(found.axes)).transposed());
  });
  return found;
}

PrincipalAxes principal_axes(const AnyManifold& m, const Eigen::VectorXd& x, const PointSet& points,
                             Index count, std::span<const double> weights) {
  const TangentFrame frame = TangentFrame::spanning(m, x, points, count);
  PrincipalAxes found = principal_axes(frame.coordinates_of(points), count, weights);
  found.axes = frame.tangents_at(found.axes);
  return found;
}

}  // namespace geodescent::detail
