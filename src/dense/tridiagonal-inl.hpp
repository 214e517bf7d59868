// The loops of the eigensolver that are no products of matrices.

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::dense::kernels::HWY_NAMESPACE {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops the attributes of a vector type.

/// Each entry below the diagonal is read once, for itself and for its mirror image.
template <Index Wide>
HWY_INLINE void add_symmetric_columns(View<const double> a, Index left, const double* x,
                                      double* y) {
  const double* columns[Wide];
  Doubles weights[Wide];
  Doubles sums[Wide];
  for (Index j = 0; j < Wide; ++j) {
    columns[j] = &a(0, left + j);
    weights[j] = hn::Set(doubles, x[left + j]);
    sums[j] = hn::Zero(doubles);
  }
  const Index below = left + Wide;
  const Index first = below + (a.rows - below) % lanes;
  for (Index i = first; i < a.rows; i += lanes) {
    const Doubles own = hn::LoadU(doubles, x + i);
    Doubles image = hn::LoadU(doubles, y + i);
    for (Index j = 0; j < Wide; ++j) {
      const Doubles entries = hn::LoadU(doubles, columns[j] + i);
      sums[j] = hn::MulAdd(entries, own, sums[j]);
      image = hn::MulAdd(entries, weights[j], image);
    }
    hn::StoreU(image, doubles, y + i);
  }
  for (Index j = 0; j < Wide; ++j) {
    double sum = sum_of(sums[j]) + columns[j][left + j] * x[left + j];
    for (Index i = left + j + 1; i < first; ++i) {
      sum += columns[j][i] * x[i];
      y[i] += columns[j][i] * x[left + j];
    }
    y[left + j] += sum;
  }
}

void add_symmetric_product_here(View<const double> panel, const double* x, double* y) {
  Index left = 0;
  for (; left + widest <= panel.columns; left += widest)
    add_symmetric_columns<widest>(panel, left, x, y);
  for (; left < panel.columns; ++left) add_symmetric_columns<1>(panel, left, x, y);
}

/// T - λ I has as many negative pivots as T has eigenvalues below λ. The divisions for different
/// shifts overlap in time.
void count_below_here(std::span<const double> diagonal, const double* squares, const double* shifts,
                      double* counts) {
  constexpr Index vectors = counted_shifts / lanes;
  const Doubles half = hn::Set(doubles, 0.5);
  Doubles pivots[vectors];
  Doubles below[vectors];
  for (Index v = 0; v < vectors; ++v) {
    pivots[v] = hn::Set(doubles, 1);
    below[v] = hn::Zero(doubles);
  }
  for (std::size_t i = 0; i < diagonal.size(); ++i) {
    for (Index v = 0; v < vectors; ++v) {
      const Doubles entry =
          hn::Sub(hn::Set(doubles, diagonal[i]), hn::LoadU(doubles, shifts + v * lanes));
      pivots[v] = hn::Sub(entry, hn::Div(hn::Set(doubles, squares[i]), pivots[v]));
      below[v] = hn::Add(below[v], hn::Sub(half, hn::CopySignToAbs(half, pivots[v])));
    }
  }
  for (Index v = 0; v < vectors; ++v) hn::StoreU(below[v], doubles, counts + v * lanes);
}

/// The row that two successive rotations share stays in the registers.
void rotate_here(std::span<const Sweep> sweeps, const Rotation* end, double* matrix,
                 Index columns) {
  constexpr Index vectors = 4;
  static_assert(rotated_columns % (vectors * lanes) == 0);
  for (Index left = 0; left < columns; left += vectors * lanes) {
    const auto at = [&](Index row, Index v) {
      return matrix + row * rotated_columns + left + v * lanes;
    };
    const Rotation* next = end;
    for (std::size_t s = sweeps.size(); s-- > 0;) {
      const auto [first, last] = sweeps[s];
      Doubles lower[vectors];
      for (Index v = 0; v < vectors; ++v) lower[v] = hn::LoadU(doubles, at(last, v));
      for (Index row = last - 1; row >= first; --row) {
        --next;
        const Doubles cosine = hn::Set(doubles, next->cosine);
        const Doubles sine = hn::Set(doubles, next->sine);
        for (Index v = 0; v < vectors; ++v) {
          const Doubles upper = hn::LoadU(doubles, at(row, v));
          hn::StoreU(hn::MulAdd(sine, upper, hn::Mul(cosine, lower[v])), doubles, at(row + 1, v));
          lower[v] = hn::NegMulAdd(sine, lower[v], hn::Mul(cosine, upper));
        }
      }
      for (Index v = 0; v < vectors; ++v) hn::StoreU(lower[v], doubles, at(first, v));
    }
  }
}
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace geodescent::detail::dense::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
