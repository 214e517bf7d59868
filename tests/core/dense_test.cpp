#include <geodescent/manifolds/detail/matrix_functions.hpp>
#include <geodescent/manifolds/detail/svd.hpp>
#include <geodescent/threads.hpp>
#include <numbers>

#include "support/instruction_sets.hpp"

namespace dense_test {

using namespace geodescent;
using namespace detail;
using dense::Order;
using Complex = std::complex<double>;

/// Small whole numbers, whose products and sums are exact in any order. They lie inside a larger
/// matrix, so that a write beside them shows.
template <RealOrComplex T>
struct Integers {
  std::vector<T> numbers;
  dense::View<T> view;

  Integers(Random& random, Index rows, Index columns, Order order)
      : numbers((rows + 2) * (columns + 2)),
        view(dense::view(numbers.data(), rows + 2, columns + 2, order).block(1, 1, rows, columns)) {
    auto* parts = reinterpret_cast<double*>(numbers.data());
    for (Index i = 0; i < std::ssize(numbers) * real_size<T>; ++i)
      parts[i] = static_cast<double>(random.index(9) - 4);
  }
};

/// Freivalds's test: C r is compared with A (B r), for a random r.
template <RealOrComplex T>
bool product_is_right(Index m, Index n, Index k, int variant) {
  Random random(variant);
  const auto order = [&](int bit) {
    return variant >> bit & 1 ? Order::by_rows : Order::by_columns;
  };
  const Integers<T> a(random, m, k, order(0)), b(random, k, n, order(1)), r(random, n, 1, order(0));
  Integers<T> c(random, m, n, order(2));
  const bool adds = variant % 3 == 0;
  const dense::Factor<T> left(a.view.read_only(), variant % 3 == 1);
  const dense::Factor<T> right(b.view.read_only(), variant > 4);
  const dense::Scratch<T> middle(k, 1), wanted(m, 1);
  dense::multiply_by_loops<T>({middle, right, r.view});
  if (adds) dense::multiply_by_loops<T>({wanted, c.view, r.view});
  dense::multiply_by_loops<T>({wanted, left, middle, -2, true});
  const std::vector<T> before = c.numbers;

  dense::multiply<T>({c.view, left, right, -2, adds});
  dense::multiply_by_loops<T>({wanted, c.view, r.view, -1, true});
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < m; ++i) c.view(i, j) = before[&c.view(i, j) - c.numbers.data()];
  }
  return c.numbers == before &&
         std::all_of(wanted.data, wanted.data + m, [](T x) { return x == T(0); });
}

TEST_CASE("products are right in every order of storage, by each kernel") {
  using Sizes = std::array<Index, 3>;
  on_each_instruction_set([&] {
    for (const auto [m, n, k] : {Sizes{1, 1, 130}, Sizes{31, 1, 9}, Sizes{7, 6, 5}, Sizes{59, 7, 3},
                                 Sizes{5, 6, 531}, Sizes{35, 34, 33}}) {
      for (int variant = 0; variant < 8; ++variant) {
        CAPTURE(m, n, k, variant);
        CHECK(product_is_right<double>(m, n, k, variant));
        CHECK(product_is_right<Complex>(m, n, k, variant));
      }
    }
  });
}

TEST_CASE("products that are cut into tiles are right") {
  using Sizes = std::array<Index, 3>;
  for (const auto [m, n, k] : {Sizes{3, 2, 9001}, Sizes{7301, 3, 2}, Sizes{130, 110, 101}}) {
    for (const int variant : {0, 1, 6}) {
      CAPTURE(m, n, k, variant);
      CHECK(product_is_right<double>(m, n, k, variant));
      CHECK(product_is_right<Complex>(m, n, k, variant));
    }
  }
  CHECK(product_is_right<double>(530, 520, 40, 3));
}

TEST_CASE("a complex product that may skip a triangle gives all of the other") {
  Random random(2);
  constexpr Index n = 29;
  const Integers<Complex> a(random, n, 7, Order::by_columns), b(random, 7, n, Order::by_columns);
  const dense::Scratch<Complex> whole(n, n);
  dense::multiply_by_loops<Complex>({whole, a.view, b.view});
  for (const Order order : {Order::by_columns, Order::by_rows}) {
    const Integers<Complex> lower(random, n, n, order), upper(random, n, n, order);
    dense::set_product(lower.view.lower(), a.view, b.view);
    dense::set_product(upper.view.upper(), a.view, b.view);
    Index wrong = 0;
    for (Index j = 0; j < n; ++j) {
      for (Index i = j; i < n; ++i)
        wrong += lower.view(i, j) != whole(i, j) || upper.view(j, i) != whole(j, i);
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a pass over long vectors combines and multiplies them") {
  Random random(1);
  for (const Index n : {1, 37, 40'003}) {
    const Integers<double> vectors(random, n, 3, Order::by_columns);
    const auto column = [&](Index j) { return &vectors.view(0, j); };
    const auto map = [&](Index j) { return Eigen::VectorXd::Map(column(j), n); };
    on_each_instruction_set([&] {
      Eigen::VectorXd sum = map(0);
      dense::combine({{2, sum.data()}, {-3, column(1)}, {1, column(2)}}, dense::room_in(sum));
      CHECK(sum == 2 * map(0) - 3 * map(1) + map(2));
      CHECK(dense::dots(n, dense::Pair{column(0), column(1)}, dense::Pair{column(2), column(2)}) ==
            std::array{map(0).dot(map(1)), map(2).dot(map(2))});
    });
  }
}

/// A product of three reflections, which owes nothing to the code under test but products.
template <RealOrComplex T>
MatrixOf<T> unitary(Random& random, Index n) {
  MatrixOf<T> q = MatrixOf<T>::Identity(n, n);
  for (int k = 0; k < 3; ++k) {
    MatrixOf<T> v = normal_matrix<T>(random, n, 1);
    v *= std::sqrt(2 / frobenius(v, v));
    q = minus_times(q, v, transpose_times(v, q));
  }
  return q;
}

template <RealOrComplex T>
double apart(const MatrixOf<T>& a, const MatrixOf<T>& b) {
  const MatrixOf<T> difference = a - b;
  return std::sqrt(frobenius(difference, difference));
}

TEMPLATE_TEST_CASE("triangular factors are those that a matrix was made from", "", double,
                   Complex) {
  using Matrix = MatrixOf<TestType>;
  const Index n = GENERATE(1, 5, 53);
  Random random(n);
  Matrix l = 0.1 * normal_matrix<TestType>(random, n, n);
  for (Index j = 0; j < n; ++j) {
    std::fill_n(&l(0, j), j, 0);
    l(j, j) = 1 + random.uniform();
  }
  CHECK(apart(cholesky(times_transpose(l, l)), l) < 1e-13);
  CHECK(apart<TestType>(times(lower_inverse(l), l), Matrix::Identity(n, n)) < 1e-13);
  CHECK(std::isnan(std::real(cholesky<TestType>(-times_transpose(l, l))(0, 0))));

  // The last column is all but dependent in the second round, and Gram-Schmidt takes over.
  Matrix q(n + 4, n);
  std::copy_n(unitary<TestType>(random, n + 4).data(), q.size(), q.data());
  for (const double last : {1.0, 1e-6}) {
    l(n - 1, n - 1) = last;
    Matrix a = times_transpose(q, l);
    Matrix inverse(n, n);
    dense::orthonormalize(dense::view(a), dense::view(inverse));
    CHECK(apart(a, q) < 1e-13 / last);
    CHECK(orthonormal_defect(a, n + 4, n) < 1e-14);
    CHECK(apart<TestType>(times_transpose(inverse, l), Matrix::Identity(n, n)) < 1e-13 / last);
  }
}

TEMPLATE_TEST_CASE("eigenvalues and singular values are those that a matrix was made from", "",
                   double, Complex) {
  using Matrix = MatrixOf<TestType>;
  const Index n = GENERATE(1, 2, 7, 37);
  const double unit = GENERATE(1.0, 1e-200);
  Random random(n);
  const Matrix q = unitary<TestType>(random, n);
  const Matrix other = unitary<TestType>(random, n);
  for (const int kind : {0, 1, 2}) {  // Spread out, in clusters, and mostly 0.
    CAPTURE(n, unit, kind);
    Eigen::VectorXd values(n);
    for (Index i = 0; i < n; ++i) {
      const double place = 1 - static_cast<double>(i) / static_cast<double>(n);
      values(i) = kind == 0 ? place : kind == 1 ? std::ceil(2 * place) + 1e-15 * place : i < 2;
    }
    const Matrix a = times_transpose(scale_columns(q, values), q);
    for (const Index count : {n, n / 3}) {
      const Spectrum<TestType> found = spectrum<TestType>(unit * a, count);
      CHECK((found.values / unit - values).norm() < 1e-13);
      CHECK(orthonormal_defect(found.vectors, n, count) < 1e-13);
      CHECK(apart(times(a, found.vectors), scale_columns(found.vectors, values)) < 1e-13);
    }
    const Matrix b = times_transpose(scale_columns(q, values), other);
    const SvdOf<TestType> found = svd<TestType>(unit * b);
    CHECK((found.s / unit - values).norm() < 1e-13);
    CHECK(orthonormal_defect(found.u, n, n) + orthonormal_defect(found.v, n, n) < 1e-13);
    CHECK(apart(times_transpose(scale_columns(found.u, values), found.v), b) < 1e-13);
  }
  CHECK(orthonormal_defect(svd<TestType>(Matrix::Zero(n, n)).u, n, n) == 0);
}

TEST_CASE("a few eigenvectors of a large matrix are right, also where eigenvalues repeat") {
  const Index n = 72;
  const Index count = 5;
  Random random(1);
  const Eigen::MatrixXd q = unitary<double>(random, n);
  for (const double gap : {1.0, 1e-7, 1e-14, 0.0}) {
    CAPTURE(gap);
    Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(n, 50, -90);
    for (Index i = 0; i < 7; ++i) values(i) = 60 - gap * static_cast<double>(i);
    const Eigen::MatrixXd a = times_transpose(scale_columns(q, values), q);
    Eigen::MatrixXd vectors(n, count);
    Eigen::VectorXd found(count + 1);
    dense::library()->of<double>().diagonalize(dense::view(a), dense::room_in(found),
                                               dense::view(vectors));
    CHECK((found.head(count) - values.head(count)).norm() < 1e-12);
    CHECK_THAT(found(count), WithinAbs(-90, 1e-12));
    CHECK(orthonormal_defect(vectors, n, count) < 1e-14);
    CHECK(apart(times(a, vectors), scale_columns(vectors, found.head(count).eval())) < 1e-12);
  }
}

TEST_CASE("singular values that span all of a double's range multiply to the determinant") {
  const Eigen::Vector3d d(1e60, 1e-60, 1e-70);
  const Eigen::MatrixXd a =
      d.asDiagonal() * Eigen::Matrix3d{{2, 1, 1}, {1, 2, 1}, {1, 1, 2}} * d.asDiagonal();
  CHECK_THAT(svd(a).s.array().log().sum(), WithinAbs(std::log(4e-140), 1e-11));
}

TEST_CASE("a graded matrix keeps the digits of its small singular values") {
  const Index n = GENERATE(4, 14);
  Random random(n);
  const Eigen::VectorXd s = Eigen::VectorXd::LinSpaced(n, 0, -100).array().exp();
  const Eigen::MatrixXd q = unitary<double>(random, n);
  CHECK((svd(scale_columns(q, s)).s.cwiseQuotient(s).array() - 1).abs().maxCoeff() < 1e-14);
}

TEST_CASE("the eigenvalues of a large matrix are right, on each instruction set") {
  // The matrix min(i, j) is the inverse of a second difference, with one end free.
  const auto error_at = [](Index n) {
    const Eigen::MatrixXd a = Eigen::MatrixXd::NullaryExpr(
        n, n, [](Index i, Index j) { return static_cast<double>(std::min(i, j) + 1); });
    const Spectrum<double> found = spectrum(a, 3);
    double error = apart(times(a, found.vectors), scale_columns(found.vectors, found.values));
    for (Index k = 0; k < n; ++k) {
      const double angle =
          std::numbers::pi * static_cast<double>(2 * k + 1) / static_cast<double>(4 * n + 2);
      error = std::max(error, std::abs(found.values(k) - 0.25 / std::pow(std::sin(angle), 2)));
    }
    return error / found.values(0);
  };
  on_each_instruction_set([&] { CHECK(error_at(41) < 1e-14); });
  CHECK(error_at(380) < 1e-14);
}

TEST_CASE("the matrix exponential is right for small and large arguments, and for defective ones") {
  for (const double angle : {0.0, 1e-9, 0.025, 0.17, 0.45, 3.0, 1000.0}) {
    CAPTURE(angle);
    const Eigen::MatrixXd turn{{std::cos(angle), -std::sin(angle)},
                               {std::sin(angle), std::cos(angle)}};
    CHECK(apart(matrix_exp<double>(Eigen::MatrixXd{{0, -angle}, {angle, 0}}), turn) <
          4 * epsilon * (1 + angle));
  }
  const Eigen::MatrixXd shear{{1, 1e6}, {0, 1}};
  CHECK(apart<double>(matrix_exp(shear), std::numbers::e * shear) < 1e6 * 512 * epsilon);
}

TEST_CASE("dense algebra gives the same bits on one thread as on all, wherever its memory lies") {
  Random random(5);
  const Eigen::MatrixXd tall = random.normal(4000, 18);
  const auto results = [&](Index offset) {
    std::vector<double> room(offset + tall.size());
    const auto a = dense::view(&room[offset], tall.rows(), tall.cols(), Order::by_rows);
    dense::copy(dense::view(tall), a);
    dense::orthonormalize(a);
    const std::span<const double> numbers = std::span(room).subspan(offset);
    std::vector<double> all(numbers.begin(), numbers.end());
    all.push_back(dense::dot(numbers, tall));
    return all;
  };
  const std::vector<double> together = results(0);
  const ThreadLimit one(1);
  CHECK((results(1) == together));
}

}  // namespace dense_test
