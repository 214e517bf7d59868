#include <geodescent/detail/orthonormal.hpp>
#include <geodescent/detail/store/chunks.hpp>
#include <geodescent/detail/store/owning_rows.hpp>
#include <geodescent/detail/tangent_basis.hpp>
#include <geodescent/manifolds/detail/stacks.hpp>
#include <geodescent/manifolds/detail/tangent_frame.hpp>

#include "large_rows.hpp"

namespace geodescent::detail {
namespace {

/// For tangents of up to so many numbers, a product of matrices is cheaper than a call for each.
constexpr Index short_tangent = 64;

bool gives_coordinates_directly(const AnyManifold& m, const Eigen::VectorXd& x) {
  return m.has_own_coordinates() || numbers_are_coordinates(m, x, true);
}

/// Whether the metric is the dot product of the numbers of these two tangents, and so of any.
bool has_plain_metric(const AnyManifold& m, const Eigen::VectorXd& x) {
  Random random;
  for (int trial = 0; trial < 2; ++trial) {
    const Eigen::VectorXd v = m.project(x, random.normal(m.tangent_size()));
    if (!(std::abs(m.inner(x, v, v) / v.squaredNorm() - 1) <= 64 * epsilon)) return false;
  }
  return true;
}

RowMatrix stacked(const std::vector<Eigen::VectorXd>& rows) { return PointSet(rows).matrix(); }

/// A Bᵀ
RowMatrix products_of_rows(const RowMatrix& a, const RowMatrix& b) {
  RowMatrix products(a.rows(), b.rows());
  dense::set_product(dense::view(products), dense::view(a), dense::view(b).transposed());
  return products;
}

Chunks chunks_on(const AnyManifold& m, Index rows) {
  return Chunks(rows, std::clamp<Index>(16384 / m.tangent_size(), 8, 2048));
}

}  // namespace

TangentFrame::TangentFrame(const AnyManifold& m, const Eigen::VectorXd& x)
    : m_(m), x_(x), is_direct_(gives_coordinates_directly(m, x)) {
  is_identity_ = !m.has_own_coordinates() && !m.whitens() && is_direct_;
  if (!is_direct_) axes_ = stacked(tangent_basis(m, x));
  find_covectors();
}

TangentFrame::TangentFrame(const AnyManifold& m, const Eigen::VectorXd& x, RowMatrix axes)
    : m_(m), x_(x), is_direct_(gives_coordinates_directly(m, x)), axes_(std::move(axes)) {
  require(axes_.rows() > 0 && axes_.cols() == m.tangent_size(),
          "a tangent has {} numbers here, not {}", m.tangent_size(), axes_.cols());
  find_covectors();
}

/// The default basis takes time with the cube of a tangent's size, and this with its first power.
TangentFrame TangentFrame::spanning(const AnyManifold& m, const Eigen::VectorXd& x,
                                    const PointSet& points, Index least) {
  if (points.size() >= m.dimension() || m.tangent_size() <= short_tangent ||
      gives_coordinates_directly(m, x))
    return {m, x};
  std::vector<Eigen::VectorXd> axes;
  Random random;
  for (Index i = 0; i < points.size() || std::ssize(axes) < least; ++i) {
    poll();
    const Eigen::VectorXd v = i < points.size() ? m.log(x, unflattened(points.row(i), x))
                                                : m.project(x, random.normal(m.tangent_size()));
    // Where little of v is left, its rounding error would lead off the tangent space.
    const Eigen::VectorXd rest = orthonormal_to(axes, v, metric_at(m, x));
    if (!rest.isZero(0)) axes.push_back(orthonormal_to(axes, m.project(x, rest), metric_at(m, x)));
  }
  return {m, x, stacked(axes)};
}

void TangentFrame::find_covectors() {
  if (is_identity_) return;
  if (axes_.rows() > 0 && has_plain_metric(m_, x_)) {
    covectors_ = axes_;
    return;
  }
  if (is_direct_) directly_.resize(axes_.rows(), m_.dimension());
  for (Index j = 0; j < directly_.rows(); ++j) directly_.row(j) = m_.coordinates(x_, axes_.row(j));
  const Index numbers = m_.tangent_size();
  if (numbers > short_tangent) return;
  RowMatrix units(numbers, numbers);
  for (Index k = 0; k < numbers; ++k)
    units.row(k) = m_.project(x_, Eigen::VectorXd::Unit(numbers, k));
  covectors_ = read(units).transpose();
}

RowMatrix TangentFrame::read(RowMatrix tangents) const {
  if (is_identity_) return tangents;
  if (covectors_.rows() > 0) return products_of_rows(tangents, covectors_);
  RowMatrix found(tangents.rows(), is_direct_ ? m_.dimension() : size());
  for (Index i = 0; i < found.rows(); ++i) {
    const Eigen::VectorXd v = tangents.row(i);
    if (is_direct_) found.row(i) = m_.coordinates(x_, v);
    for (Index j = 0; j < size() && !is_direct_; ++j) found(i, j) = m_.inner(x_, axes_.row(j), v);
  }
  return directly_.rows() > 0 ? products_of_rows(found, directly_) : found;
}

RowMatrix TangentFrame::coordinates_of(const PointSet& points) const {
  const Stacks stacks(m_);
  RowMatrix all = large_rows(points.size(), size());
  chunks_on(m_, all.rows()).for_each([&](Index, Index first, Index count) {
    const RowMatrix own = read(stacks.logs_from(x_, rows_from(points, first, count)));
    std::copy_n(own.data(), own.size(), &all(first, 0));
    if (all_finite(own)) return;
    Index i = 0;
    while (own.row(i).allFinite()) ++i;
    refuse_row(first + i, "its logarithm is not finite");
  });
  return all;
}

RowMatrix TangentFrame::tangents_at(const RowMatrix& coordinates) const {
  require(coordinates.cols() == size(), "a row must have {} numbers here, not {}", size(),
          coordinates.cols());
  if (is_identity_) return coordinates;
  RowMatrix tangents(coordinates.rows(), m_.tangent_size());
  if (axes_.rows() > 0) {
    dense::set_product(dense::view(tangents), dense::view(coordinates), dense::view(axes_));
    return tangents;
  }
  for (Index i = 0; i < tangents.rows(); ++i) tangents.row(i) = m_.tangent(x_, coordinates.row(i));
  return tangents;
}

RowMatrix TangentFrame::points_at(const RowMatrix& coordinates) const {
  const Stacks stacks(m_);
  RowMatrix all = large_rows(coordinates.rows(), m_.point_size());
  chunks_on(m_, all.rows()).for_each([&](Index, Index first, Index count) {
    const RowMatrix ends = stacks.exps_from(x_, tangents_at(coordinates.middleRows(first, count)));
    if (const auto lost = m_.first_outside({ends.data(), count, ends.cols()}))
      refuse_row(first + *lost, "it leads too far for doubles to hold the point");
    all.middleRows(first, count) = ends;
  });
  return all;
}

}  // namespace geodescent::detail
