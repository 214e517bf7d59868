#include <geodescent/detail/dense/exponential.hpp>

#include "dense/kernels.hpp"
#include "dense/routines.hpp"

namespace geodescent::detail::dense {
namespace {

template <RealOrComplex T>
constexpr MatrixRoutines<T> matrix_routines{routines::multiply<T>, routines::diagonalize<T>,
                                            routines::svd<T>};

}  // namespace

constinit const Library compiled_library{
    matrix_routines<double>,
    matrix_routines<std::complex<double>>,
    {kernels::round_to_floats, kernels::float_dots, kernels::add_floats},
    routines::for_each_tile,
    routines::combine,
    routines::dots,
    kernels::column_dots,
    kernels::combine_columns,
    kernels::step_columns};

template void copy(View<const double>, View<double>);
template void copy(View<const std::complex<double>>, View<std::complex<double>>);
template void fill_upper(View<double>, double);
template void fill_upper(View<std::complex<double>>, double);
template void mirror(View<double>, double);
template void mirror(View<std::complex<double>>, double);
template class Exponential<double>;
template class Exponential<std::complex<double>>;
template void cholesky(View<double>);
template void cholesky(View<std::complex<double>>);
template void invert_lower(View<const double>, View<double>);
template void invert_lower(View<const std::complex<double>>, View<std::complex<double>>);
template void orthonormalize(View<double>, View<double>);
template void orthonormalize(View<std::complex<double>>, View<std::complex<double>>);

}  // namespace geodescent::detail::dense
