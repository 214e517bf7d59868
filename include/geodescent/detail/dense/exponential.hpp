#pragma once

#include <cmath>
#include <geodescent/detail/dense/factorizations.hpp>
#include <geodescent/detail/dense/passes.hpp>
#include <limits>

namespace geodescent::detail {

/// Bits of precision. A dual number may not state its own, and has those of a double.
template <Number T>
inline constexpr int precision = std::max(std::numeric_limits<T>::digits, 53);

namespace dense {

/// exp(t A) for any number of t, by Taylor's series for t A / 2^k and k squarings. The series is a
/// polynomial in A⁴ whose coefficients are polynomials in A, which takes few products (Paterson and
/// Stockmeyer, 1973). Unlike an eigendecomposition it is smooth where eigenvalues repeat, so
/// automatic differentiation passes through it.
template <Number T>
class Exponential {
  using R = RealOf<T>;

 public:
  /// Of the multiple `weight` of this matrix. The powers of a skew one take half the work.
  Exponential(View<const T> a, double weight, bool is_skew = false);

  /// The result is stored by columns, and is valid until the next call.
  View<const T> at(double t);

 private:
  View<T> part(Index k) const { return room_.some_columns(k * n_, n_); }
  View<T> power(Index k) const { return part(k - 1); }
  R squared_norm(View<T> a) const;
  void set_cubic(View<T> out, const R* weights) const;

  Index n_;
  Scratch<T> room_;   ///< The powers from 1 to 4, and two sums.
  double unit_ = 1;   ///< A is this multiple of the first power.
  R third_, fourth_;  ///< The squared norms of those powers.
};

template <Number T>
Exponential<T>::Exponential(View<const T> a, double weight, bool is_skew)
    : n_(a.rows), room_(n_, 6 * n_, Unset{}) {
  const auto scale = [&](double factor) {
    for (Index j = 0; j < n_; ++j) scale_column(power(1), j, R(factor));
  };
  copy(a, power(1));
  if (weight != 1) scale(weight);
  // The powers must not overflow.
  for (; R(0x1p128) < squared_norm(power(1)) && unit_ < 0x1p950; unit_ *= 0x1p64) scale(0x1p-64);
  for (int k = 2; k <= 4; ++k) {
    set_product(is_skew ? power(k).lower() : power(k), power(k / 2), power(k - k / 2));
    if (is_skew) fill_upper(power(k), k % 2 == 0 ? 1 : -1);
  }
  third_ = squared_norm(power(3));
  fourth_ = squared_norm(power(4));
}

template <Number T>
View<const T> Exponential<T>::at(double t) {
  // The norms of A³ and A⁴ bound the later terms far better than that of A does (Al-Mohy and
  // Higham, 2009).
  t *= unit_;
  const auto is_within = [&](double radius) {
    const double square = radius * radius / (t * t);
    return !(R(square * square * square) < third_ ||
             R(square * square * square * square) < fourth_);
  };
  int squarings = 0;
  for (; !is_within(0.5) && squarings < 1100; ++squarings) t /= 2;
  int groups = precision<T> / 16 + 1;  // Of four terms each.
  if constexpr (RealOrComplex<T>) groups -= int{is_within(0.2)} + int{is_within(0.03)};

  std::array<R, 4 * (precision<T> / 16 + 1)> weights{R(1.0)};
  for (int k = 1; k < 4 * groups; ++k) weights[k] = weights[k - 1] * R(t) / R(k);
  View<T> sum = part(4);
  View<T> next = part(5);
  for (int group = groups - 1; group >= 0; --group) {
    set_cubic(next, &weights[4 * group]);
    if (group + 1 < groups) multiply<T>({next, power(4), sum, 1, true});
    std::swap(sum, next);
  }
  for (; squarings > 0; --squarings) {
    set_product(next, sum, sum);
    std::swap(sum, next);
  }
  return sum.read_only();
}

template <Number T>
RealOf<T> Exponential<T>::squared_norm(View<T> a) const {
  if constexpr (RealOrComplex<T>) {
    return dot(numbers_in(a), numbers_in(a));
  } else {
    T sum(0.0);
    for (Index k = 0; k < n_ * n_; ++k) sum += a.data[k] * a.data[k];
    return sum;
  }
}

template <Number T>
void Exponential<T>::set_cubic(View<T> out, const R* weights) const {
  if constexpr (RealOrComplex<T>) {
    const auto term = [&](int k) { return Term{weights[k], numbers_in(power(k)).data()}; };
    combine({term(1), term(2), term(3)}, numbers_in(out));
  } else {
    for (Index k = 0; k < n_ * n_; ++k) {
      out.data[k] = weights[1] * power(1).data[k] + weights[2] * power(2).data[k] +
                    weights[3] * power(3).data[k];
    }
  }
  for (Index i = 0; i < n_; ++i) out(i, i) += weights[0];
}

#ifdef GEODESCENT_LINKS_CORE
extern template class Exponential<double>;
extern template class Exponential<std::complex<double>>;
#endif

}  // namespace dense
}  // namespace geodescent::detail
