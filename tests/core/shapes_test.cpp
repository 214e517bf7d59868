#include <geodescent/bundled.hpp>
#include <geodescent/geodescent.hpp>

#include "support/catch.hpp"
#include "support/complex_units.hpp"

namespace shapes_test {

using namespace geodescent;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Flat matrices, with nothing that tells their shape.
struct Matrices {
  using Point = MatrixXd;
  using Tangent = MatrixXd;

  Index dimension() const { return 6; }
  double inner(const Point&, const Tangent& u, const Tangent& v) const {
    return u.cwiseProduct(v).sum();
  }
  Tangent project(const Point&, const Tangent& v) const { return v; }
  Point exp(const Point& x, const Tangent& v) const { return x + v; }
  Tangent log(const Point& x, const Point& y) const { return y - x; }
};

const MatrixXd unit{{1, 2, 3}, {4, 5, 6}};
const std::vector<MatrixXd> multiples{unit, 2 * unit, 9 * unit};

TEST_CASE("matrices with no random_point have a barycenter and clusters, in the data's shape") {
  CHECK(minimize(Barycenter{Matrices{}, multiples}).point.isApprox(4 * unit));
  CHECK_THAT(minimize(KMeans{Matrices{}, multiples, {.clusters = 2}}).cost,
             WithinRel(unit.squaredNorm() / 2, 1e-12));
  CHECK_THROWS_WITH(Barycenter(Matrices{}, RowMatrix::Ones(2, 6)), mentions("point_shapes()"));
}

TEST_CASE("stated shapes are enough to cross the registry") {
  struct Stated : Matrices {
    static Shapes point_shapes() { return {{2, 3}}; }
  };
  const AnyManifold m("stated", Stated{});
  CHECK(m.tangent_shapes() == Shapes{{2, 3}});
  CHECK(minimize(Barycenter{m, multiples}).point.isApprox(flatten(MatrixXd(4 * unit))));
  Random random;
  CHECK_THROWS_WITH(m.random_point(random), mentions("needs random_point"));
}

TEST_CASE("shapes that are not stated take one random point") {
  struct Drawn : Matrices {
    int* draws;
    Point random_point(Random& random) const { return ++*draws, random.normal(2, 3); }
  };
  int draws = 0;
  const AnyManifold m("drawn", Drawn{{}, &draws});
  CHECK(minimize(KMeans{m, multiples, {.clusters = 2}}).succeeded());
  CHECK(draws == 1);
}

TEST_CASE("a huge manifold of low rank never makes a full matrix") {
  const AnyManifold m = bundled_registry().make_manifold("fixed-rank:rows=100000,columns=100000");
  Random random;
  CHECK(m.random_point(random).size() == 400002);
  CHECK(m.ambient_layout().size() == 10'000'000'000);
}

TEST_CASE("complex numbers flatten as NumPy stores them") {
  using namespace std::complex_literals;
  const Eigen::MatrixXcd z{{1.0 + 2i, 3.0 + 4i}, {5.0 + 6i, 7.0 + 8i}};
  const VectorXd numbers = flatten(z);
  CHECK(numbers == VectorXd::LinSpaced(8, 1, 8));
  CHECK(unflattened(std::span(numbers.data(), 8), Eigen::MatrixXcd(2, 2)) == z);
  CHECK(unflattened(std::span(numbers.data(), 4), Eigen::VectorXcd()) == z.row(0).transpose());
  CHECK(PointSet(z).matrix() == RowMatrix{{1, 2, 3, 4}, {5, 6, 7, 8}});
}

TEMPLATE_TEST_CASE("complex points obey the laws, and cross the registry", "", Eigen::VectorXcd,
                   Eigen::MatrixXcd) {
  const ComplexUnits<TestType> m;
  const AnyManifold erased("complex", m);
  for (const Report& report :
       {check_manifold(m, {.samples = 2}), check_manifold(erased, {.samples = 2})}) {
    INFO(to_string(report));
    CHECK(report.passed());
  }
  CHECK(erased.point_layout().is_complex == std::vector{true});
  CHECK(erased.point_size() == m.dimension() + 1);

  // The mean of x and i x is x turned by an eighth.
  Random random(1);
  const TestType x = m.random_point(random);
  const std::vector<TestType> ends{x, std::complex(0.0, 1.0) * x};
  const TestType middle = std::polar(1.0, std::atan(1.0)) * x;
  CHECK(minimize(Barycenter{erased, ends}).point.isApprox(flatten(middle), 1e-9));
}

}  // namespace shapes_test
