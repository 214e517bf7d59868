// The kernels of FloatRoutines. Each takes whole vectors, and then the last numbers one by one.

HWY_BEFORE_NAMESPACE();
namespace geodescent::detail::dense::kernels::HWY_NAMESPACE {

constexpr hn::Rebind<float, decltype(doubles)> as_many_floats;

HWY_INLINE Doubles widened(const float* numbers) {
  return hn::PromoteTo(doubles, hn::LoadU(as_many_floats, numbers));
}

void round_to_floats_here(std::span<double> v, double unit, float* out) {
  Index i = 0;
  for (; i + lanes <= std::ssize(v); i += lanes) {
    const Doubles scaled = hn::Mul(hn::LoadU(doubles, &v[i]), hn::Set(doubles, 1 / unit));
    hn::StoreU(hn::DemoteTo(as_many_floats, scaled), as_many_floats, out + i);
    hn::StoreU(hn::Mul(widened(out + i), hn::Set(doubles, unit)), doubles, &v[i]);
  }
  for (; i < std::ssize(v); ++i) v[i] = unit * (out[i] = static_cast<float>(v[i] / unit));
}

void float_dots_here(const float* a, const float* b, Pair with, Index size, double* out) {
  Doubles au = hn::Zero(doubles), av = au, bu = au, bv = au;
  Index i = 0;
  for (; i + lanes <= size; i += lanes) {
    const Doubles u = hn::LoadU(doubles, with.u + i), v = hn::LoadU(doubles, with.v + i);
    au = hn::MulAdd(widened(a + i), u, au);
    av = hn::MulAdd(widened(a + i), v, av);
    bu = hn::MulAdd(widened(b + i), u, bu);
    bv = hn::MulAdd(widened(b + i), v, bv);
  }
  std::array sums{sum_of(au), sum_of(av), sum_of(bu), sum_of(bv)};
  for (; i < size; ++i) {
    sums = {sums[0] + a[i] * with.u[i], sums[1] + a[i] * with.v[i], sums[2] + b[i] * with.u[i],
            sums[3] + b[i] * with.v[i]};
  }
  std::ranges::copy(sums, out);
}

void add_floats_here(double s, const float* a, double t, const float* b, std::span<double> out) {
  Index i = 0;
  for (; i + lanes <= std::ssize(out); i += lanes) {
    const Doubles sum =
        hn::MulAdd(hn::Set(doubles, s), widened(a + i), hn::LoadU(doubles, &out[i]));
    hn::StoreU(hn::MulAdd(hn::Set(doubles, t), widened(b + i), sum), doubles, &out[i]);
  }
  for (; i < std::ssize(out); ++i) out[i] += s * a[i] + t * b[i];
}

}  // namespace geodescent::detail::dense::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
