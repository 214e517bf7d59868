#include <geodescent/manifolds/detail/spd_kernels.hpp>
#include <geodescent/manifolds/detail/stacks.hpp>
#include <geodescent/manifolds/rotations.hpp>

#include "kernels/kernels.hpp"

namespace geodescent::detail {
namespace {

template <int N>
bool apply_to_rotations(const RowByRow& work) {
  using Small = SmallRotations<N>;
  using Matrix = typename Small::Point;
  const auto is_point = [&](const Matrix& x) {
    return work.is_checked || Small::defect(x) <= exact_defect;
  };
  for (Index i = 0; i < work.x.size; ++i) {
    const Matrix x = Matrix::Map(work.x[i].data());
    const Matrix other = Matrix::Map(work.other[i].data());
    // A point that is paired with every row is tested once.
    const bool is_repeated = i > 0 && work.x.index(i) == work.x.index(i - 1);
    if (!is_repeated && !is_point(x)) return false;
    if (work.operation == RowOperation::exp) {
      const double square = other.squaredNorm();
      const double skew_error = (other + other.transpose()).squaredNorm();
      if (!(square < 1e6 && skew_error <= 1e-10 * square)) return false;
      Matrix::Map(&work.out[i * N * N]) = Small::exp(x, other);
    } else if (!is_point(other)) {
      return false;
    } else if (work.operation == RowOperation::log) {
      Matrix::Map(&work.out[i * N * N]) = Small::log(x, other);
    } else {
      work.out[i] = Small::log(x, other).norm();
    }
  }
  return true;
}

/// The first n numbers of rows that are not a selection.
dense::View<const double> first_columns(const Rows& rows, Index n) {
  return {rows.data, rows.size, n, rows.columns, 1};
}

std::vector<double> squared_lengths(dense::View<const double> rows) {
  std::vector<double> squares(rows.rows);
  for (Index i = 0; i < rows.rows; ++i)
    squares[i] = dense::dots(rows.columns, dense::Pair{&rows(i, 0), &rows(i, 0)})[0];
  return squares;
}

}  // namespace

Stacks::Stacks(const AnyManifold& m) : m_(m), curvature_(plain_curvature(m)) {
  if (const auto* rotations = m.extension<Rotations>()) rotation_size_ = rotations->n;
}

bool Stacks::has_kernel(RowOperation operation) const {
  if (curvature_) return *curvature_ >= 0 || operation != RowOperation::exp;
  return rotation_size_ == 2 || rotation_size_ == 3 || m_.extension<SpdKernels>() != nullptr;
}

Index Stacks::width_of(RowOperation operation) const {
  if (operation == RowOperation::distance) return 1;
  return operation == RowOperation::exp ? m_.point_size() : m_.tangent_size();
}

bool Stacks::apply(const RowByRow& work) const {
  if (!has_kernel(work.operation)) return false;
  const bool is_exp = work.operation == RowOperation::exp;
  check_sizes(work.x.columns == m_.point_size() && work.other.size == work.x.size &&
              work.other.columns == (is_exp ? m_.tangent_size() : m_.point_size()) &&
              std::ssize(work.out) == work.x.size * width_of(work.operation));
  if (curvature_) return kernels::row_by_row(*curvature_, work);
  if (const auto* spd = m_.extension<SpdKernels>()) return spd->apply(work);
  if (rotation_size_ == 3 && is_exp) return kernels::rotation_exps(work);
  return rotation_size_ == 2 ? apply_to_rotations<2>(work) : apply_to_rotations<3>(work);
}

RowMatrix Stacks::results(RowOperation operation, const Rows& x, const Rows& other) const {
  RowMatrix out(x.size, width_of(operation));
  if (apply({operation, x, other, true, dense::room_in(out)})) return out;
  Eigen::VectorXd a(x.columns), b(other.columns);
  for (Index i = 0; i < x.size; ++i) {
    unflatten(x[i], a);
    unflatten(other[i], b);
    if (operation == RowOperation::distance) {
      out(i, 0) = m_.distance(a, b);
    } else {
      out.row(i) = operation == RowOperation::exp ? m_.exp(a, b) : m_.log(a, b);
    }
  }
  return out;
}

RowMatrix Stacks::logs_from(const Eigen::VectorXd& x, const Rows& points) const {
  const Rows base{x.data(), 1, x.size()};
  if ((curvature_ && *curvature_ > 0) || rotation_size_ == 2 || rotation_size_ == 3)
    return results(RowOperation::log, base.select(std::vector<Index>(points.size)), points);
  RowMatrix logs(points.size, m_.tangent_size());
  m_.logs(base, points, dense::room_in(logs));
  return logs;
}

RowMatrix Stacks::exps_from(const Eigen::VectorXd& x, const RowMatrix& tangents) const {
  const std::vector<Index> first_row(tangents.rows());
  return results(RowOperation::exp, Rows{x.data(), 1, x.size()}.select(first_row),
                 {tangents.data(), tangents.rows(), tangents.cols()});
}

void Stacks::distances(const Rows& centers, const Rows& rows, std::span<double> out) const {
  constexpr Index least_size = 8;  // In any of the three, for the product to gain.
  if (!curvature_ || centers.selection != nullptr || rows.selection != nullptr ||
      std::min({centers.size, rows.size, rows.columns}) < least_size)
    return m_.distances(centers, rows, out);
  check_sizes(centers.columns == m_.point_size() && rows.columns == m_.point_size() &&
              std::ssize(out) == centers.size * rows.size);
  const Index n = rows.columns - (*curvature_ < 0 ? 1 : 0);
  const dense::View<const double> x = first_columns(centers, n);
  const dense::View<const double> y = first_columns(rows, n);
  dense::set_product(dense::View<double>{out.data(), rows.size, centers.size}, y, x.transposed());
  const Index doubtful =
      kernels::distances_from_products(*curvature_, squared_lengths(x), squared_lengths(y), out);
  if (doubtful == 0) return;
  if (4 * doubtful > std::ssize(out)) return m_.distances(centers, rows, out);

  std::vector<Index> from, to;
  for (Index c = 0; c < centers.size; ++c) {
    for (Index i = 0; i < rows.size; ++i) {
      if (out[c * rows.size + i] >= 0) continue;
      from.push_back(c);
      to.push_back(i);
    }
  }
  std::vector<double> careful(from.size());
  if (!apply({RowOperation::distance, centers.select(from), rows.select(to), true, careful}))
    return m_.distances(centers, rows, out);
  for (std::size_t k = 0; k < from.size(); ++k) out[from[k] * rows.size + to[k]] = careful[k];
}

}  // namespace geodescent::detail
