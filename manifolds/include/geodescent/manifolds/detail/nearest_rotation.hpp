#pragma once

#include <cmath>
#include <geodescent/manifolds/detail/small_matrices.hpp>
#include <geodescent/manifolds/detail/svd.hpp>

namespace geodescent::detail {

/// The rotation of the plane or of space that is nearest to a square matrix.
///
/// In the plane, it has the angle of (a₀₀ + a₁₁, a₁₀ - a₀₁). In space, if A is well conditioned and
/// has a positive determinant, it is the limit of Newton's iteration X ← (γ X + X⁻ᵀ / γ) / 2, where
/// γ makes the two terms equally large (Higham, 1986). Otherwise it is U Vᵀ from the singular value
/// decomposition, with the last columns' signs chosen so that both are rotations (Kabsch, 1976).
template <Dense Square>
Square nearest_rotation(Square a) {
  using namespace small;
  if constexpr (Square::RowsAtCompileTime == 2) {
    const double angle = std::atan2(a(1, 0) - a(0, 1), a(0, 0) + a(1, 1));
    const double cosine = std::cos(angle), sine = std::sin(angle);
    return tabulated<Square>([&](int i, int j) { return i == j ? cosine : (i - j) * sine; });
  } else {
    constexpr double least_volume = 1e-3;  // As a share of the cube of the norm.
    const double square = dot(a, a);
    if (square > 1e-100 && determinant<3>(a) > least_volume * square * std::sqrt(square)) {
      // Each step squares the error, so one that changes this little leaves only rounding.
      for (double squared_change = 1; squared_change > 1e-16;) {
        const auto minors = tabulated<Square>([&](int i, int j) { return cofactor<3>(a, i, j); });
        const double own = std::sqrt(0.75 / dot(a, a)),
                     other = std::sqrt(0.75 / dot(minors, minors));
        squared_change = 0;
        for_each_entry<3, 3>([&](int i, int j) {
          squared_change += std::pow(own * a(i, j) - other * minors(i, j), 2);
          a(i, j) = own * a(i, j) + other * minors(i, j);
        });
      }
      return a;
    }
    using Matrix = MatrixOf<typename Square::Scalar>;
    Matrix whole(3, 3);
    for_each_entry<3, 3>([&](int i, int j) { whole(i, j) = a(i, j); });
    SvdOf found = svd(whole);
    if (determinant<3>(found.u) * determinant<3>(found.v) < 0) {
      for (int i = 0; i < 3; ++i) found.u(i, 2) *= -1;
    }
    return product<Square>(found.u, transposed(found.v));
  }
}

}  // namespace geodescent::detail
