// Highway includes this file anew for each instruction set.

#include "dense/kernels.hpp"

#include <algorithm>
#include <array>
#include <geodescent/detail/build/vector_targets.hpp>
#include <geodescent/detail/dense/column_loops.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dense/kernels.cpp"
#include <hwy/foreach_target.h>
// The order matters: these are included anew for each instruction set.
#include <hwy/highway.h>

#include "dense/passes-inl.hpp"
#include "dense/products-inl.hpp"
#include "dense/single_precision-inl.hpp"
#include "dense/tridiagonal-inl.hpp"

#if HWY_ONCE
namespace geodescent::detail::dense::kernels {

HWY_EXPORT(multiply_here);
HWY_EXPORT(real_blocks_here);
HWY_EXPORT(combine_here);
HWY_EXPORT(dots_here);
HWY_EXPORT(column_dots_here);
HWY_EXPORT(combine_columns_here);
HWY_EXPORT(step_columns_here);
HWY_EXPORT(round_to_floats_here);
HWY_EXPORT(float_dots_here);
HWY_EXPORT(add_floats_here);
HWY_EXPORT(add_symmetric_product_here);
HWY_EXPORT(count_below_here);
HWY_EXPORT(rotate_here);

void multiply(const Product<double>& product) { HWY_DYNAMIC_DISPATCH(multiply_here)(product); }

void real_blocks(View<const double> parts, std::array<double, 3> signs, double* out) {
  HWY_DYNAMIC_DISPATCH(real_blocks_here)(parts, signs, out);
}

void combine(std::span<const Term> terms, Index first, Index end, double* out) {
  HWY_DYNAMIC_DISPATCH(combine_here)(terms, first, end, out);
}

void dots(std::span<const Pair> pairs, Index first, Index end, double* out) {
  HWY_DYNAMIC_DISPATCH(dots_here)(pairs, first, end, out);
}

void column_dots(View<const double> u, const double* v, double* out) {
  HWY_DYNAMIC_DISPATCH(column_dots_here)(u, v, out);
}

void combine_columns(const double* a, const double* u, const double* b, const double* v,
                     View<double> out) {
  HWY_DYNAMIC_DISPATCH(combine_columns_here)(a, u, b, v, out);
}

void step_columns(const double* x, double t, const double* v, View<double> y, double* shrinks) {
  HWY_DYNAMIC_DISPATCH(step_columns_here)(x, t, v, y, shrinks);
}

void round_to_floats(std::span<double> v, double unit, float* out) {
  HWY_DYNAMIC_DISPATCH(round_to_floats_here)(v, unit, out);
}

void float_dots(const float* a, const float* b, Pair doubles, Index size, double* out) {
  HWY_DYNAMIC_DISPATCH(float_dots_here)(a, b, doubles, size, out);
}

void add_floats(double s, const float* a, double t, const float* b, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(add_floats_here)(s, a, t, b, out);
}

void add_symmetric_product(View<const double> panel, const double* x, double* y) {
  HWY_DYNAMIC_DISPATCH(add_symmetric_product_here)(panel, x, y);
}

void count_below(std::span<const double> diagonal, const double* squares, const double* shifts,
                 double* counts) {
  HWY_DYNAMIC_DISPATCH(count_below_here)(diagonal, squares, shifts, counts);
}

void rotate(std::span<const Sweep> sweeps, const Rotation* end, double* matrix, Index columns) {
  HWY_DYNAMIC_DISPATCH(rotate_here)(sweeps, end, matrix, columns);
}

}  // namespace geodescent::detail::dense::kernels
#endif
