#include <atomic>
#include <cmath>
#include <geodescent/detail/store/chunks.hpp>
#include <geodescent/manifolds/detail/matrices.hpp>
#include <geodescent/problems/detail/symmetric_map.hpp>
#include <geodescent/random.hpp>

namespace geodescent::detail {
namespace {

using Eigen::MatrixXd;

constexpr double asymmetry_tolerance = 1e-6;

void require_square(Index rows, Index columns) {
  require(rows == columns, "the matrix must be square, not {} by {}", rows, columns);
  require(rows >= 1, "the matrix is empty");
}

/// How far an entry may be from its mirror, given the largest entries of its row and its column.
/// Single precision explains a share of their geometric mean, but a huge one must excuse no more.
double allowed_asymmetry(double row, double column) {
  return asymmetry_tolerance *
         std::min(std::sqrt(row) * std::sqrt(column), 1e3 * std::min(row, column));
}

[[noreturn]] void refuse_asymmetry(Index i, Index j, double entry, double mirror) {
  refuse_row(i, fmt::format("the matrix is not symmetric: entry {} is {}, its mirror {}", j + 1,
                            entry, mirror));
}

/// The root of the sum of the squares over `count`, with no overflow or underflow on the way.
double scaled_norm(std::span<const double> numbers, Index count) {
  double largest = 0;
  for (const double number : numbers) largest = std::max(largest, std::abs(number));
  if (largest == 0) return 0;
  double sum = 0;
  for (const double number : numbers) sum += std::pow(number / largest, 2);
  return largest * std::sqrt(sum / static_cast<double>(count));
}

/// Row i of A X, where X is stored by rows.
template <int Width>
  requires(Width > 0)
std::array<double, Width> row_of_product(const SymmetricMap::SparseRows& a, Index i,
                                         const double* x) {
  std::array<double, Width> sum{};
  for (SymmetricMap::SparseRows::InnerIterator entry(a, i); entry; ++entry) {
#pragma GCC unroll 6
    for (int j = 0; j < Width; ++j) sum[j] += entry.value() * x[entry.col() * Width + j];
  }
  return sum;
}

}  // namespace

SymmetricMap::SymmetricMap(PointSet matrix)
    : size_(matrix.size()),
      dense_(std::move(matrix)),
      recent_(std::make_shared<const RecentResults<MatrixXd, 1>>()) {
  const auto a = dense_.matrix();
  require_square(a.rows(), a.cols());
  Eigen::VectorXd sizes(size_), squares(size_);
  std::atomic<bool> is_exact = true;
  Chunks(size_, 64).for_each([&](Index, Index first, Index size) {
    for (Index i = first; i < first + size; ++i) {
      sizes(i) = all_finite(a.row(i)) ? a.row(i).cwiseAbs().maxCoeff() : infinity;
      squares(i) = std::isnormal(sizes(i)) ? ((1 / sizes(i)) * a.row(i)).squaredNorm() : 1;
    }
    bool is_mirrored = true;  // In this order, these rows' mirror images are read along rows.
    for (Index j = 0; j < first + size; ++j) {
      for (Index i = first; i < first + size; ++i) is_mirrored &= a(i, j) == a(j, i);
    }
    if (!is_mirrored) is_exact = false;
  });
  for (Index i = 0; i < size_; ++i) {
    if (!std::isfinite(sizes(i))) refuse_row(i, "an entry is not finite");
  }
  const double largest = sizes.maxCoeff();
  if (largest > 0) {
    double sum = 0;
    for (Index i = 0; i < size_; ++i) sum += std::pow(sizes(i) / largest, 2) * squares(i);
    scale_ = largest * std::sqrt(sum / static_cast<double>(size_));
  }
  if (is_exact) return;
  for (Index i = 0; i < size_; ++i) {
    for (Index j = 0; j < i; ++j) {
      if (a(i, j) != a(j, i) && std::abs(a(i, j) - a(j, i)) > allowed_asymmetry(sizes(i), sizes(j)))
        refuse_asymmetry(i, j, a(i, j), a(j, i));
    }
  }
  dense_ = a / 2 + a.transpose() / 2;
}

SymmetricMap::SymmetricMap(const SparseRows& matrix) : size_(matrix.rows()) {
  require_square(matrix.rows(), matrix.cols());
  sparse_ = std::make_shared<const SparseRows>(matrix / 2 + SparseRows(matrix.transpose()) / 2);
  Eigen::VectorXd sizes = Eigen::VectorXd::Zero(size_);
  for (Index i = 0; i < size_; ++i) {
    for (SparseRows::InnerIterator mean(*sparse_, i); mean; ++mean)
      sizes(i) = std::max(sizes(i), std::abs(mean.value()));
  }
  const double largest = sizes.maxCoeff();
  for (Index i = 0; i < size_; ++i) {
    for (SparseRows::InnerIterator mean(*sparse_, i); mean; ++mean) {
      const double entry = matrix.coeff(i, mean.col());
      if (!std::isfinite(entry)) refuse_row(i, "an entry is not finite");
      if (2 * std::abs(entry - mean.value()) > allowed_asymmetry(sizes(i), sizes(mean.col())))
        refuse_asymmetry(i, mean.col(), entry, matrix.coeff(mean.col(), i));
    }
  }
  if (largest > 0)
    scale_ = scaled_norm({sparse_->valuePtr(), sparse_->valuePtr() + sparse_->nonZeros()}, size_);
}

SymmetricMap::SymmetricMap(Index size, Multiply multiply)
    : size_(size), multiply_(std::move(multiply)) {
  require_square(size, size);
  Random random;
  MatrixXd probes = random.normal(size, 2);
  const MatrixXd gram = transpose_times(probes, probes);
  for (Index k = 0; k < probes.size(); ++k) probes(k) /= std::sqrt(gram(k / size, k / size));
  const MatrixXd images = times(probes);
  if (const double norm = scaled_norm(numbers_of(images), 2); norm > 0) scale_ = norm;
  const MatrixXd form = transpose_times(probes, images);
  const double skew = form(0, 1) - form(1, 0);
  require(std::abs(skew) <= 10 * asymmetry_tolerance * scale_ / std::sqrt(size),
          "the function multiplies by a matrix that is not symmetric");
}

MatrixXd SymmetricMap::times(const MatrixXd& v) const {
  poll();
  if (is_dense()) {
    // A symmetric matrix may be read by rows or by columns, and the second suits a wide V.
    const dense::View<const double> a = dense::view(dense_.matrix());
    return *recent_->of(
        v, [&] { return product_of<double>(v.cols() > 16 ? a.transposed() : a, dense::view(v)); });
  }
  if (!sparse_) {
    MatrixXd product = multiply_(v);
    require(product.rows() == v.rows() && product.cols() == v.cols(),
            "the function gave a product of {} by {}, not {} by {}", product.rows(), product.cols(),
            v.rows(), v.cols());
    require(all_finite(product), "the function gave a product that is not finite");
    return product;
  }
  // An entry meets one row of V, so a few columns are laid side by side and share its cache miss.
  constexpr Index width = 6;
  RowMatrix block(size_, width);
  MatrixXd product(size_, v.cols());
  for (Index left = 0; left < v.cols(); left += width) {
    const Index count = std::min(width, v.cols() - left);
    Chunks(size_).for_each([&](Index, Index first, Index size) {
      for (Index i = first; i < first + size; ++i) {
        for (Index j = 0; j < width; ++j) block(i, j) = j < count ? v(i, left + j) : 0;
      }
    });
    Chunks(size_).for_each([&](Index, Index first, Index size) {
      for (Index i = first; i < first + size; ++i) {
        const auto image = row_of_product<width>(*sparse_, i, block.data());
        for (Index j = 0; j < count; ++j) product(i, left + j) = image[j];
      }
    });
  }
  return product;
}

Spectrum<double> SymmetricMap::spectrum(Index count) const {
  if (!is_dense()) return detail::spectrum(times(MatrixXd::Identity(size_, size_)), count);
  Spectrum<double> found{MatrixXd(size_, count), Eigen::VectorXd(std::min(count + 1, size_))};
  dense::library()->of<double>().diagonalize(
      {dense_.data(), size_, size_}, dense::room_in(found.values), dense::view(found.vectors));
  return found;
}

/// With the interval mapped onto [-1, 1], and ρ(k) = T(k - 1) / T(k) at θ, the differences follow
/// y(k + 1) = ρ(k + 1) (2 A y(k) + 2 r - ρ(k) y(k - 1)), from y(0) = 0 and y(1) = ρ(1) r.
template <int Width>
  requires(Width > 0)
void SymmetricMap::filter_columns(Eigen::Ref<MatrixXd> residuals, const double* values,
                                  Interval damped, Index degree) const {
  using Row = std::array<double, Width>;
  const double radius = (damped.high - damped.low) / 2;
  const double center = (damped.high + damped.low) / 2 / radius;
  const double stretch = 1 / radius / scale_;
  Row theta{}, rho{}, next{};
  RowMatrix r(size_, Width), y(size_, Width), before = RowMatrix::Zero(size_, Width);
  for (int j = 0; j < Width; ++j) {
    theta[j] = values[j] / radius - center;
    rho[j] = 1 / theta[j];
    for (Index i = 0; i < size_; ++i) {
      r(i, j) = residuals(i, j) / radius;
      y(i, j) = r(i, j) * rho[j];
    }
  }
  for (Index k = 1; k < degree; ++k) {
    for (int j = 0; j < Width; ++j) next[j] = 1 / (2 * theta[j] - rho[j]);
    const MatrixXd product = sparse_ ? MatrixXd() : times(y);
    Chunks(size_).for_each([&, next, rho, stretch, center](Index, Index first, Index size) {
      for (Index i = first; i < first + size; ++i) {
        Row image = sparse_ ? row_of_product<Width>(*sparse_, i, y.data()) : Row{};
        for (int j = 0; !sparse_ && j < Width; ++j) image[j] = product(i, j);
        const Index at = i * Width;
#pragma GCC unroll 6
        for (int j = 0; j < Width; ++j) {
          const double pull = stretch * image[j] - center * y(at + j) + r(at + j);
          image[j] = next[j] * (2 * pull - rho[j] * before(at + j));
        }
        std::ranges::copy(image, &before(at));
      }
    });
    y.swap(before);
    rho = next;
  }
  for (int j = 0; j < Width; ++j) {
    for (Index i = 0; i < size_; ++i) residuals(i, j) = y(i, j);
  }
}

MatrixXd SymmetricMap::filtered(const MatrixXd& residuals, const Eigen::VectorXd& values,
                                Interval damped, Index degree) const {
  // A row of a few columns stays in the registers.
  constexpr std::array widths{&SymmetricMap::filter_columns<1>, &SymmetricMap::filter_columns<2>,
                              &SymmetricMap::filter_columns<3>, &SymmetricMap::filter_columns<4>,
                              &SymmetricMap::filter_columns<5>, &SymmetricMap::filter_columns<6>};
  MatrixXd result = residuals;
  for (Index j = 0; j < result.cols(); j += std::ssize(widths)) {
    const Index width = std::min<Index>(widths.size(), result.cols() - j);
    (this->*widths.at(width - 1))(result.middleCols(j, width), &values(j), damped, degree);
  }
  return result;
}

}  // namespace geodescent::detail
