// Distances, logarithms and exponentials on a space form, where each row has its own base point.
// Sums along rows alternate with arithmetic that has one row in each lane. It follows
// chords-inl.hpp, whose angles it uses.

#include <hwy/highway.h>

#include "kernels/row-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::kernels::HWY_NAMESPACE {

/// A tile of pairs of rows. Past the end, the last pair repeats.
class PairTile {
 public:
  PairTile(const RowByRow& work, Index n) : work_(work), n_(n), shape_(n) {}

  const double* x(Index i) const { return x_[i / 4][i % 4]; }
  const double* y(Index i) const { return y_[i / 4][i % 4]; }
  void swap(Index i) { std::swap(x_[i / 4][i % 4], y_[i / 4][i % 4]); }

  /// It returns false once the rows have run out.
  HWY_INLINE bool advance() {
    first_ += count_;
    count_ = std::min(width, work_.x.size - first_);
    for (Index i = 0; i < width && count_ > 0; ++i) {
      const Index row = first_ + std::min(i, count_ - 1);
      x_[i / 4][i % 4] = work_.x[row].data();
      y_[i / 4][i % 4] = work_.other[row].data();
    }
    asked_ = (first_ + count_) * work_.x.columns;
    to_ask_ = std::min(first_ + 2 * width, work_.x.size) * work_.x.columns;
    return count_ > 0;
  }

  Index count() const { return count_; }
  double* result(Index i) const { return &work_.out[(first_ + i) * n_]; }

  /// Writes the sums along each row of the two products u v that terms(i, x, y, add) passes to
  /// add(0, u, v) and add(1, u, v).
  template <Object Terms>
  HWY_INLINE void sum(Lanes& first, Lanes& second, const Terms& terms) const {
    for (Index i = 0; i < width; i += 4) {
      FourSums a(hn::Zero(dr)), b(hn::Zero(dr));
      const auto take = [&](Index k, RowVec from_x, RowVec from_y) HWY_ATTR {
        terms(i + k, from_x, from_y, [&](int which, RowVec u, RowVec v) HWY_ATTR {
          RowVec& total = (which == 0 ? a : b).each[k];
          total = hn::MulAdd(u, v, total);
        });
      };
      for (Index j = 0; j < shape_.whole; j += step) {
        prefetch_some();
        for (Index k = 0; k < 4; ++k)
          take(k, hn::LoadU(dr, x(i + k) + j), hn::LoadU(dr, y(i + k) + j));
      }
      for (Index k = 0; k < 4 && shape_.whole != shape_.padded; ++k)
        take(k, shape_.load_rest(x(i + k)), shape_.load_rest(y(i + k)));
      a.store_totals(&first[i]);
      b.store_totals(&second[i]);
    }
  }

  HWY_INLINE void squares(Lanes& xx, Lanes& yy) const {
    sum(xx, yy, [](Index, RowVec u, RowVec v, const auto& add) HWY_ATTR {
      add(0, u, u);
      add(1, v, v);
    });
  }

  /// With w = y - λ x, it writes w·w and w·x.
  HWY_INLINE void split(const Lanes& lambda, Lanes& square, Lanes& outward) const {
    sum(square, outward, [&](Index i, RowVec u, RowVec v, const auto& add) HWY_ATTR {
      const RowVec w = hn::NegMulAdd(hn::Set(dr, lambda[i]), u, v);
      add(0, w, w);
      add(1, w, u);
    });
  }

  void write_numbers(const Lanes& numbers) const {
    std::copy_n(numbers.begin(), count_, &work_.out[first_]);
  }

  /// Each result is a (y - λ x) + b x.
  HWY_INLINE void write_rows(const Lanes& lambda, const Lanes& a, const Lanes& b) const {
    const double* const end = work_.out.data() + work_.out.size();
    for (Index i = 0; i < count_; ++i) {
      const auto blend = [&](RowVec u, RowVec v) HWY_ATTR {
        const RowVec w = hn::NegMulAdd(hn::Set(dr, lambda[i]), u, v);
        return hn::MulAdd(hn::Set(dr, a[i]), w, hn::Set(dr, b[i]) * u);
      };
      double* const out = result(i);
      for (Index j = 0; j < shape_.whole; j += step)
        hn::StoreU(blend(hn::LoadU(dr, x(i) + j), hn::LoadU(dr, y(i) + j)), dr, out + j);
      if (shape_.whole == shape_.padded) continue;
      // The padding spills into the next result, which is written later.
      const RowVec rest = blend(shape_.load_rest(x(i)), shape_.load_rest(y(i)));
      std::array<double, step> last;
      const bool fits = end - out >= shape_.padded;
      hn::StoreU(rest, dr, fits ? out + shape_.whole : last.data());
      if (!fits) std::copy_n(last.begin(), n_ - shape_.whole, out + shape_.whole);
    }
  }

 private:
  /// Asks for one more line of each of the next tile's operands, which so arrive at an even pace
  /// while this tile is worked on.
  HWY_INLINE void prefetch_some() const {
    if (asked_ >= to_ask_) return;
    hwy::Prefetch(work_.x.data + (work_.x.selection == nullptr ? asked_ : 0));
    hwy::Prefetch(work_.other.data + (work_.other.selection == nullptr ? asked_ : 0));
    asked_ += 8;
  }

  const RowByRow work_;
  Index n_;
  RowShape shape_;
  Index first_ = 0;
  Index count_ = 0;
  mutable Index asked_ = 0;
  Index to_ask_ = 0;
  std::array<FourRows, width / 4> x_, y_;
};

/// Whether holds(v) is true in all the lanes of a tile.
template <std::invocable<Index> Test>
HWY_INLINE bool in_all_lanes(const Test& holds) {
  for (Index v = 0; v < vectors; ++v) {
    if (!hn::AllTrue(dd, holds(v))) return false;
  }
  return true;
}

HWY_INLINE bool are_below(const Lanes& values, double limit) {
  return in_all_lanes([&](Index v) HWY_ATTR { return load(values.data(), v) < all(limit); });
}

HWY_INLINE bool are_unit(const Lanes& squares) {
  return in_all_lanes([&](Index v) HWY_ATTR {
    return hn::Abs(load(squares.data(), v) - all(1)) <= all(2 * exact_defect);
  });
}

HWY_INLINE Lanes filled_with(double value) {
  Lanes lanes_of_value;
  lanes_of_value.fill(value);
  return lanes_of_value;
}

bool flat_rows(const RowByRow& work) {
  const Lanes zeros = filled_with(0);
  const Lanes ones = filled_with(1);
  const Lanes lambda = filled_with(work.operation == RowOperation::exp ? -1 : 1);
  Lanes square, unused;
  for (PairTile tile(work, work.x.columns); tile.advance();) {
    tile.split(lambda, square, unused);
    if (!are_below(square, infinity)) return false;
    if (work.operation != RowOperation::distance) {
      tile.write_rows(lambda, ones, zeros);
      continue;
    }
    for (Index v = 0; v < vectors; ++v) store(hn::Sqrt(load(square.data(), v)), square.data(), v);
    tile.write_numbers(square);
  }
  return true;
}

bool sphere_exps(const RowByRow& work) {
  constexpr double longest_square = 1e6;  // Highway's sine is accurate up to here.
  const Lanes zeros = filled_with(0);
  Lanes xx, vv, xv, unused, a, b;
  for (PairTile tile(work, work.x.columns); tile.advance();) {
    tile.squares(xx, unused);
    tile.split(zeros, vv, xv);
    const bool are_tangent = in_all_lanes([&](Index v) HWY_ATTR {
      const Vec outward = load(xv.data(), v);
      return outward * outward <= hn::MulAdd(all(1e-10), load(vv.data(), v), all(1e-14));
    });
    if (!are_unit(xx) || !are_below(vv, longest_square) || !are_tangent) return false;
    for (Index v = 0; v < vectors; ++v) {
      const Vec square = load(vv.data(), v);
      const Vec angle = hn::Sqrt(square);
      const Vec cosine = hn::Cos(dd, angle);
      const Vec sinc = hn::IfThenElse(square < all(1e-30), all(1), hn::Sin(dd, angle) / angle);
      const Vec mixed = hn::MulAdd(cosine, load(xx.data(), v), all(2) * sinc * load(xv.data(), v));
      const Vec shrink_to_unit = all(1) / hn::Sqrt(hn::MulAdd(cosine, mixed, sinc * sinc * square));
      store(sinc * shrink_to_unit, a.data(), v);
      store(cosine * shrink_to_unit, b.data(), v);
    }
    tile.write_rows(zeros, a, b);
  }
  return true;
}

bool sphere_rows(const RowByRow& work) {
  const Index n = work.x.columns;
  Chords chords;
  chords.weight.fill(1);
  Lanes xx, yy, lambda, outward, unused;
  for (PairTile tile(work, n); tile.advance();) {
    tile.squares(xx, yy);
    if (!work.is_checked && !(are_unit(xx) && are_unit(yy))) return false;
    tile.sum(chords.to_center, chords.to_antipode,
             [](Index, RowVec x, RowVec y, const auto& add) HWY_ATTR {
               add(0, y - x, y - x);
               add(1, y + x, y + x);
             });
    for (Index v = 0; v < vectors; ++v) chords.measure_round(1, v);
    if (work.operation == RowOperation::distance) {
      tile.write_numbers(chords.distance);
      continue;
    }
    for (Index i = 0; i < width; ++i) lambda[i] = -chords.sign[i];
    tile.split(lambda, unused, outward);
    for (Index i = 0; i < width; ++i) outward[i] *= -chords.factor[i];
    tile.write_rows(lambda, chords.factor, outward);
    for (Index i = 0; i < tile.count(); ++i) {
      if (chords.to_antipode[i] >= 1e-4) continue;
      std::fill_n(tile.result(i), n, 0.0);
      add_opposite(1, tile.x(i), tile.y(i), n, 1, tile.result(i));
    }
  }
  return true;
}

bool hyperbolic_rows(double c, const RowByRow& work) {
  // Further out, the digits may fit the model with time first too, or be too few for the point.
  constexpr double largest_plain_time = 1e3;
  const Index n = work.x.columns - 1;
  const bool is_log = work.operation == RowOperation::log;
  Lanes xx, yy, times, lambda, square, rest, ratio;
  Boosted z;
  const auto are_plain = [&](const Lanes& squares, const auto& row) HWY_ATTR {
    for (Index i = 0; i < width; ++i) times[i] = row(i)[n];
    return in_all_lanes([&](Index v) HWY_ATTR {
      const Vec implied = hn::Sqrt(hn::MulAdd(all(c), load(squares.data(), v), all(1)));
      const Vec miss = hn::Abs(hn::MulSub(all(std::sqrt(c)), load(times.data(), v), implied));
      return hn::And(miss <= all(exact_defect) * implied, implied < all(largest_plain_time));
    });
  };
  for (PairTile tile(work, n); tile.advance();) {
    tile.squares(xx, yy);
    if (!work.is_checked && !(are_plain(xx, [&](Index i) { return tile.x(i); }) &&
                              are_plain(yy, [&](Index i) { return tile.y(i); })))
      return false;
    for (Index i = 0; i < width && !is_log; ++i) {  // Starting from the nearer makes it symmetric.
      if (yy[i] < xx[i]) tile.swap(i);
      xx[i] = std::min(xx[i], yy[i]);
    }
    tile.split(filled_with(0), square, lambda);
    const auto inverse_at = [&](Index v) HWY_ATTR {
      return hn::IfThenElseZero(load(xx.data(), v) > all(1e-290), all(1) / load(xx.data(), v));
    };
    for (Index v = 0; v < vectors; ++v) {
      const Vec dot = load(lambda.data(), v);
      store(hn::IfThenElse(dot == load(xx.data(), v), all(1), dot * inverse_at(v)), lambda.data(),
            v);
    }
    tile.split(lambda, square, rest);
    for (Index v = 0; v < vectors; ++v) {
      const Vec time = hn::Sqrt(hn::MulAdd(all(c), load(xx.data(), v), all(1)));
      finish_boost(all(c), {inverse_at(v), hn::Sqrt(load(xx.data(), v)), time, all(1) / time},
                   load(lambda.data(), v), load(square.data(), v), load(rest.data(), v), z, v);
      const Vec q = all(c) * load(z.square.data(), v);
      const Vec sinh = hn::Sqrt(q);
      const Vec own = shrink(q, sinh, load(z.cosh.data(), v));
      store(own, ratio.data(), v);
      store(own * sinh * all(1 / std::sqrt(c)), square.data(), v);
      store(own * load(z.kappa.data(), v), rest.data(), v);
    }
    if (!are_below(square, infinity)) return false;
    is_log ? tile.write_rows(lambda, ratio, rest) : tile.write_numbers(square);
  }
  return true;
}

bool row_by_row(double curvature, const RowByRow& work) {
  if (curvature == 0) return flat_rows(work);
  if (curvature < 0) return hyperbolic_rows(-curvature, work);
  return work.operation == RowOperation::exp ? sphere_exps(work) : sphere_rows(work);
}

/// A product's rounding error is a few ε times the product of the two sizes. Each test below lets
/// that grow at most fivefold on its way into the distance.
Index distances_from_products(double curvature, std::span<const double> center_squares,
                              std::span<const double> row_squares, std::span<double> products) {
  const auto size_of = [&](double square) {
    return curvature == 0  ? square
           : curvature > 0 ? 1 / std::sqrt(square)
                           : std::sqrt(1 - curvature * square);
  };
  const Index count = std::ssize(row_squares);
  const Index padded = (count + lanes - 1) / lanes * lanes;
  std::vector<double> sizes(padded, 1), row(padded);
  std::ranges::transform(row_squares, sizes.begin(), size_of);
  const Vec radius = all(curvature == 0 ? 1 : 1 / std::sqrt(std::abs(curvature)));
  Index doubtful = 0;
  for (std::size_t c = 0; c < center_squares.size(); ++c) {
    const Vec own = all(size_of(center_squares[c]));
    std::copy_n(&products[c * count], count, row.begin());
    for (Index v = 0; v * lanes < count; ++v) {
      const Vec dot = load(row.data(), v);
      const Vec size = load(sizes.data(), v);
      Vec distance;
      hn::Mask<decltype(dd)> is_accurate;
      if (curvature == 0) {
        const Vec square = hn::NegMulAdd(all(2), dot, own + size);
        is_accurate = hn::And(own + size < all(8) * square, square < all(infinity));
        distance = hn::Sqrt(square);
      } else if (curvature > 0) {
        const Vec cosine = dot * own * size;
        is_accurate = hn::Abs(cosine) < all(0.9);
        distance = hn::Acos(dd, hn::IfThenElseZero(is_accurate, cosine));
      } else {
        const Vec cosh = hn::MulAdd(all(curvature), dot, own * size);
        is_accurate = own * size < all(10) * (cosh - all(1));
        distance = radius * hn::Log(dd, cosh + hn::Sqrt(hn::MulSub(cosh, cosh, all(1))));
      }
      store(hn::IfThenElse(is_accurate, distance, all(-1)), row.data(), v);
      doubtful += static_cast<Index>(
          hn::CountTrue(dd, hn::AndNot(is_accurate, hn::FirstN(dd, count - v * lanes))));
    }
    std::copy_n(row.begin(), count, &products[c * count]);
  }
  return doubtful;
}

}  // namespace geodescent::detail::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geodescent::detail::kernels {

HWY_EXPORT(row_by_row);
HWY_EXPORT(distances_from_products);

bool row_by_row(double curvature, const RowByRow& work) {
  return HWY_DYNAMIC_DISPATCH(row_by_row)(curvature, work);
}

Index distances_from_products(double curvature, std::span<const double> center_squares,
                              std::span<const double> row_squares, std::span<double> products) {
  return HWY_DYNAMIC_DISPATCH(distances_from_products)(curvature, center_squares, row_squares,
                                                       products);
}

}  // namespace geodescent::detail::kernels
#endif
