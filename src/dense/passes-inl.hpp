// Linear combinations and dot products. The other kernels use the names that this file begins with.

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::dense::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> doubles;
constexpr hn::CappedTag<double, 1> one_double;
constexpr Index lanes = hn::MaxLanes(doubles);
using Doubles = hn::Vec<decltype(doubles)>;

HWY_INLINE double sum_of(Doubles v) { return hn::GetLane(hn::SumOfLanes(doubles, v)); }

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops the attributes of a vector type.

/// It advances `i` for as long as so many vectors fit.
template <Index Vectors, std::semiregular Tag>
HWY_INLINE void combine_from(Tag d, std::span<const Term> terms, bool adds, Index& i, Index end,
                             double* out) {
  constexpr Index step = hn::MaxLanes(Tag());
  for (; i + Vectors * step <= end; i += Vectors * step) {
    hn::Vec<Tag> sums[Vectors];
    for (Index v = 0; v < Vectors; ++v)
      sums[v] = adds ? hn::LoadU(d, out + i + v * step) : hn::Zero(d);
    for (const auto [weight, vector] : terms) {
      for (Index v = 0; v < Vectors; ++v)
        sums[v] = hn::MulAdd(hn::Set(d, weight), hn::LoadU(d, vector + i + v * step), sums[v]);
    }
    for (Index v = 0; v < Vectors; ++v) hn::StoreU(sums[v], d, out + i + v * step);
  }
}

void combine_here(std::span<const Term> terms, Index first, Index end, double* out) {
  constexpr std::size_t most_streams = 5;  // The processor foresees no more than a few.
  for (std::size_t k = 0; k < terms.size(); k += most_streams) {
    const auto some = terms.subspan(k, std::min(most_streams, terms.size() - k));
    Index i = first;
    combine_from<4>(doubles, some, k > 0, i, end, out);
    combine_from<1>(doubles, some, k > 0, i, end, out);
    combine_from<1>(one_double, some, k > 0, i, end, out);
  }
}

/// So many dot products in one loop, so that a vector which they share is read once.
template <Index Count>
HWY_INLINE void some_dots(const Pair* pairs, Index first, Index end, double* out) {
  constexpr Index vectors = Count > 2 ? 2 : 4;
  Doubles sums[Count][vectors];
  for (auto& own : sums) {
    for (auto& sum : own) sum = hn::Zero(doubles);
  }
  const auto add = [&](Index i, Index v) HWY_ATTR {
    for (Index k = 0; k < Count; ++k) {
      sums[k][v] = hn::MulAdd(hn::LoadU(doubles, pairs[k].u + i),
                              hn::LoadU(doubles, pairs[k].v + i), sums[k][v]);
    }
  };
  Index i = first;
  for (; i + vectors * lanes <= end; i += vectors * lanes) {
    for (Index v = 0; v < vectors; ++v) add(i + v * lanes, v);
  }
  for (; i + lanes <= end; i += lanes) add(i, 0);
  for (Index k = 0; k < Count; ++k) {
    for (Index v = 1; v < vectors; ++v) sums[k][0] = hn::Add(sums[k][0], sums[k][v]);
    double total = sum_of(sums[k][0]);
    for (Index rest = i; rest < end; ++rest) total += pairs[k].u[rest] * pairs[k].v[rest];
    out[k] = total;
  }
}
// NOLINTEND(modernize-avoid-c-arrays)

void dots_here(std::span<const Pair> pairs, Index first, Index end, double* out) {
  const Index count = std::ssize(pairs);
  Index k = 0;
  for (; k + 6 <= count; k += 6) some_dots<6>(&pairs[k], first, end, out + k);
  for (; k + 3 <= count; k += 3) some_dots<3>(&pairs[k], first, end, out + k);
  for (; k < count; ++k) some_dots<1>(&pairs[k], first, end, out + k);
}

void column_dots_here(View<const double> u, const double* v, double* out) {
  if (u.row_step != 1 || u.rows <= most_interleaved) return plain_column_dots(u, v, out);
  for (Index j = 0; j < u.columns; ++j) {
    const Pair pair{&u(0, j), v + j * u.column_step};
    some_dots<1>(&pair, 0, u.rows, out + j);
  }
}

void combine_columns_here(const double* a, const double* u, const double* b, const double* v,
                          View<double> out) {
  plain_combine_columns(a, u, b, v, out);
}

HWY_INLINE void take_inverse_roots(std::span<double> numbers) {
  const auto from = [&]<class Tag>(Tag d, Index i) HWY_ATTR {
    for (constexpr Index step = hn::MaxLanes(Tag()); i + step <= std::ssize(numbers); i += step)
      hn::StoreU(hn::Div(hn::Set(d, 1), hn::Sqrt(hn::LoadU(d, &numbers[i]))), d, &numbers[i]);
    return i;
  };
  from(one_double, from(doubles, 0));
}

void step_columns_here(const double* x, double t, const double* v, View<double> y,
                       double* shrinks) {
  if (y.row_step != 1 || y.rows <= most_interleaved) {
    plain_sum_columns(x, t, v, y, shrinks);
  } else {  // The compiler may not reorder the sum over a long column.
    combine_here(std::array<Term, 2>{{{1, x}, {t, v}}}, 0, y.rows * y.columns, y.data);
    column_dots_here(y.read_only(), y.data, shrinks);
  }
  take_inverse_roots(std::span(shrinks, y.columns));
  plain_scale_columns(y, shrinks);
}

}  // namespace geodescent::detail::dense::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
