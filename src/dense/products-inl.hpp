// The kernels of a product. Both real ones keep a tile of C in the registers, as Goto and van de
// Geijn (2008) do, but read B where it lies, and skip what a Band rules out.

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::dense::kernels::HWY_NAMESPACE {

/// With three vectors of rows, the sums of so many columns leave a few registers free.
constexpr Index widest = lanes >= 8 ? 8 : 4;

/// A panel of A with so many columns stays in the first cache.
constexpr Index deepest = 160;

/// Whether the tile with this corner and these sides meets the band.
HWY_INLINE bool meets(Band band, Index top, Index left, Index height, Index width) {
  return top + height - 1 - left >= band.least && top - (left + width - 1) <= band.most;
}

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops the attributes of a vector type.

/// Some rows of A, as a few vectors in each column. The last vector ends at the last row, so it may
/// overlap the one before.
struct Panel {
  Index top;
  Index height;
  const double* data;
  Index column_step;
  Index last_offset;  ///< From the first vector of a column to its last.
};

/// The tile of C from this column on, over A's columns from `first` up to `end`. At the right edge
/// it repeats the last column.
template <Index Vectors, Index Wide, std::semiregular Tag>
HWY_INLINE void multiply_tile(Tag d, const Product<double>& p, const Panel& a, Index left,
                              Index first, Index end) {
  constexpr Index step = hn::MaxLanes(Tag());
  const Index width = std::min(Wide, p.c.columns - left);
  if (!meets(p.c.band, a.top, left, a.height, width)) return;
  first = std::max(first, left + p.b.band.least);
  end = std::min(end, left + width + p.b.band.most);
  hn::Vec<Tag> sums[Wide][Vectors];
  Index places[Wide];
  for (Index j = 0; j < Wide; ++j) {
    places[j] = (left + std::min(j, width - 1)) * p.b.column_step;
    for (auto& sum : sums[j]) sum = hn::Zero(d);
  }
  for (Index k = first; k < end; ++k) {
    const double* const column = a.data + k * a.column_step;
    const double* const row = p.b.data + k * p.b.row_step;
    hn::Vec<Tag> entries[Vectors];
    for (Index v = 0; v < Vectors; ++v)
      entries[v] = hn::LoadU(d, column + (v + 1 < Vectors ? v * step : a.last_offset));
    for (Index j = 0; j < Wide; ++j) {
      const auto weight = hn::Set(d, row[places[j]]);
      for (Index v = 0; v < Vectors; ++v) sums[j][v] = hn::MulAdd(entries[v], weight, sums[j][v]);
    }
  }
  const auto weight = hn::Set(d, p.weight);
  const bool adds = p.adds;
  double* const corner = &p.c(a.top, left);
  const Index column_step = p.c.column_step;
  const Index last = a.height - step;
  for (Index j = 0; j < Wide; ++j) {
    if (j >= width) break;
    const auto at = [&](Index v) {
      return corner + j * column_step + (v + 1 < Vectors ? v * step : last);
    };
    for (Index v = 0; v < Vectors; ++v)
      sums[j][v] = hn::MulAdd(weight, sums[j][v], adds ? hn::LoadU(d, at(v)) : hn::Zero(d));
    for (Index v = 0; v < Vectors; ++v) hn::StoreU(sums[j][v], d, at(v));
  }
}

/// So many rows of C from `top` on. A is copied into a panel if that pays, or if it is stored by
/// rows.
template <Index Vectors, std::semiregular Tag>
HWY_NOINLINE void multiply_rows(Tag d, const Product<double>& given, Index top, Index height) {
  constexpr Index step = hn::MaxLanes(Tag());
  const Product<double> p =
      given;  // A local copy, so that the compiler knows that no store aliases it.
  const Index first = std::max<Index>(0, top - p.a.band.most);
  const Index end = std::min(p.a.columns, top + height - p.a.band.least);
  alignas(64) double packed[deepest * Vectors * step];
  Panel a{top, height, &p.a(top, 0), p.a.column_step, height - step};
  if (p.a.row_step != 1 || p.c.columns > 3 * widest) {
    for (Index v = 0; v < Vectors; ++v) {
      const Index row = top + (v + 1 < Vectors ? v * step : height - step);
      for (Index k = first; k < end; ++k) {
        double* const out = packed + (k * Vectors + v) * step;
        if (p.a.row_step == 1) {
          hn::Store(hn::LoadU(d, &p.a(row, k)), d, out);
        } else {
          for (Index i = 0; i < step; ++i) out[i] = p.a(row + i, k);
        }
      }
    }
    a = {top, height, packed, Vectors * step, (Vectors - 1) * step};
  }
  Index left = 0;
  for (; 2 * (p.c.columns - left) > widest; left += widest)
    multiply_tile<Vectors, widest>(d, p, a, left, first, end);
  for (; left < p.c.columns; left += 2) multiply_tile<Vectors, 2>(d, p, a, left, first, end);
}

/// Each entry of C is a dot product, where A is stored by rows and B by columns. This is the tile
/// with its corner at (top, left). At the lower edge it repeats the last row.
template <Index High, Index Wide>
HWY_INLINE void multiply_tile_by_dots(const Product<double>& p, Index top, Index left) {
  if (!meets(p.c.band, top, left, High, Wide)) return;
  Doubles sums[Wide][High];
  const double* a[High];
  const double* b[Wide];
  for (Index i = 0; i < High; ++i) a[i] = &p.a(std::min(top + i, p.c.rows - 1), 0);
  for (Index j = 0; j < Wide; ++j) {
    b[j] = &p.b(0, left + j);
    for (auto& sum : sums[j]) sum = hn::Zero(doubles);
  }
  const Index whole = p.a.columns - p.a.columns % lanes;
  for (Index k = 0; k < whole; k += lanes) {
    Doubles rows[High];
    for (Index i = 0; i < High; ++i) rows[i] = hn::LoadU(doubles, a[i] + k);
    for (Index j = 0; j < Wide; ++j) {
      Doubles column = hn::LoadU(doubles, b[j] + k);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
      asm("" : "+v"(column.raw));  // Otherwise g++ loads it anew for each row.
#endif
      for (Index i = 0; i < High; ++i) sums[j][i] = hn::MulAdd(rows[i], column, sums[j][i]);
    }
  }
  double tile[Wide][High];
  for (Index j = 0; j < Wide; ++j) {
    for (Index i = 0; i < High; ++i) tile[j][i] = sum_of(sums[j][i]);
  }
  for (Index j = 0; j < Wide; ++j) {
    for (Index i = 0; i < std::min(High, p.c.rows - top); ++i) {
      for (Index k = whole; k < p.a.columns; ++k) tile[j][i] += a[i][k] * b[j][k];
      double& out = p.c(top + i, left + j);
      out = p.weight * tile[j][i] + (p.adds ? out : 0);
    }
  }
}
// NOLINTEND(modernize-avoid-c-arrays)

void multiply_by_dots(const Product<double>& p) {
  // The sums of each tile fit in 16 registers.
  const Index n = p.c.columns;
  if (n % 5 == 0 && n % 4 != 0) {
    for (Index top = 0; top < p.c.rows; top += 2) {
      for (Index left = 0; left < n; left += 5) multiply_tile_by_dots<2, 5>(p, top, left);
    }
    return;
  }
  for (Index top = 0; top < p.c.rows; top += 3) {
    Index left = 0;
    for (; left + 4 <= n; left += 4) multiply_tile_by_dots<3, 4>(p, top, left);
    for (; left < n; ++left) multiply_tile_by_dots<3, 1>(p, top, left);
  }
}

void multiply_by_panels(const Product<double>& p) {
  const Index m = p.c.rows;
  if (m < 2) return multiply_rows<2>(one_double, p, 0, m);
  if (m < std::min<Index>(4, lanes)) return multiply_rows<2>(hn::CappedTag<double, 2>(), p, 0, m);
  if (m < lanes) return multiply_rows<2>(hn::CappedTag<double, 4>(), p, 0, m);
  for (Index top = 0; top < m;) {
    // The last panel needs two vectors, since its last may overlap only its own rows.
    const Index vectors = (m - top + lanes - 1) / lanes;
    const bool has_three = vectors == 3 || vectors > 4;
    const Index height = std::min(m - top, (has_three ? 3 : 2) * lanes);
    has_three ? multiply_rows<3>(doubles, p, top, height)
              : multiply_rows<2>(doubles, p, top, height);
    top += height;
  }
}

void multiply_here(const Product<double>& p) {
  // Transposing A into panels does not pay for so few columns, nor do dots for so few terms.
  constexpr Index few = 32;
  constexpr Index deepest_dots = 1024;
  const Index depth = p.a.columns;
  const bool by_dots = p.a.column_step == 1 && p.b.row_step == 1 && depth >= few &&
                       (p.c.columns <= few || p.c.rows < lanes) &&
                       (p.a.row_step != 1 || p.c.rows == 1);
  const auto multiply = by_dots ? multiply_by_dots : multiply_by_panels;
  const Index most = by_dots ? deepest_dots : deepest;
  if (depth <= most) return multiply(p);
  const Index parts = (depth + most - 1) / most;
  const Index length = ((depth + parts - 1) / parts + 7) / 8 * 8;
  for (Index first = 0; first < depth; first += length) {
    const Index size = std::min(length, depth - first);
    multiply({p.c, p.a.some_columns(first, size), p.b.some_rows(first, size), p.weight,
              p.adds || first > 0});
  }
}

void real_blocks_here(View<const double> parts, std::array<double, 3> signs, double* out) {
#if HWY_TARGET == HWY_SCALAR
  plain_real_blocks(parts, signs, out);
#else
  const Index rows = parts.rows;
  const auto from = [&]<class Tag>(Tag d, Index first) HWY_ATTR {
    constexpr Index step = hn::MaxLanes(Tag());
    const Index end = rows - (rows - first) % step;
    const auto left = hn::OddEven(hn::Set(d, signs[0]), hn::Set(d, 1));
    const auto right = hn::OddEven(hn::Set(d, signs[2]), hn::Set(d, signs[1]));
    for (Index j = 0; j < parts.columns && first < end; ++j) {
      const double* const column = &parts(0, j);
      for (Index i = first; i < end; i += step) {
        const auto z = hn::LoadU(d, column + i);
        hn::StoreU(hn::Mul(left, z), d, out + 2 * j * rows + i);
        hn::StoreU(hn::Mul(right, hn::Reverse2(d, z)), d, out + (2 * j + 1) * rows + i);
      }
    }
    return end;
  };
  from(hn::CappedTag<double, 2>(), from(doubles, 0));
#endif
}

}  // namespace geodescent::detail::dense::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
