#pragma once

// The compiled part of the dense algebra, which is vectorized for the processor at hand and uses
// all the threads. A plug-in borrows it from the program. A program that uses the headers alone has
// plain versions in its place.
//
// Work is cut into tiles that depend on the sizes alone, so no result depends on the threads.

#include <complex>
#include <concepts>
#include <geodescent/detail/dense/view.hpp>
#include <span>

// Some inline functions have one body where the library is linked and another where it is not. A
// program may hold files of both kinds, so this tag gives the first body a name of its own.
#ifdef GEODESCENT_LINKS_CORE
#define GEODESCENT_DENSE_ABI [[gnu::abi_tag("with_dense_library")]]
#else
#define GEODESCENT_DENSE_ABI
#endif

namespace geodescent::detail::dense {

/// C = weight A B, or that is added to C. C overlaps neither factor.
template <class T>
struct Product {
  View<T> c;
  Factor<T> a;
  Factor<T> b;
  double weight = 1;
  bool adds = false;
};

/// One term of a linear combination.
struct Term {
  double weight;
  const double* vector;
};

/// The two vectors of a dot product.
struct Pair {
  const double* u;
  const double* v;
};

/// Refers to a function of a tile's number.
class TileTask {
 public:
  template <std::invocable<Index> F>
  TileTask(const F& f)
      : f_(&f), call_([](const void* own, Index tile) { (*static_cast<const F*>(own))(tile); }) {}

  void operator()(Index tile) const { call_(f_, tile); }

 private:
  const void* f_;
  void (*call_)(const void*, Index);
};

template <class T>
struct MatrixRoutines {
  void (*multiply)(const Product<T>&);

  /// Writes the largest eigenvalues of a finite Hermitian matrix, in descending order, but in the
  /// last place the least of all. It also writes the eigenvectors of as many of the largest as
  /// `vectors` has columns. It polls if A is large. Here and below, matrices are stored by columns.
  void (*diagonalize)(View<const T> a, std::span<double> values, View<T> vectors);

  /// A = U diag(s) Vᴴ for a finite square matrix, with s descending.
  void (*svd)(View<const T> a, View<T> u, double* s, View<T> v);
};

/// Passes over vectors that are kept in single precision, so that they take half as long to read.
/// The arithmetic is in doubles. They work on the calling thread.
struct FloatRoutines {
  /// Writes v / unit as floats, and leaves in v what those stand for. The unit is a power of 2.
  void (*round_to_floats)(std::span<double> v, double unit, float* out);
  /// Writes a·u, a·v, b·u and b·v.
  void (*float_dots)(const float* a, const float* b, Pair doubles, Index size, double* out);
  /// Adds s a + t b.
  void (*add_floats)(double s, const float* a, double t, const float* b, std::span<double> out);
};

struct Library : MatrixRoutines<double>, MatrixRoutines<std::complex<double>>, FloatRoutines {
  void (*for_each_tile)(Index count, TileTask task);
  void (*combine)(std::span<const Term> terms, std::span<double> out);
  void (*dots)(std::span<const Pair> pairs, Index size, double* out);

  // These three work on the calling thread. The first two are described in column_loops.hpp.
  void (*column_dots)(View<const double> u, const double* v, double* out);
  void (*combine_columns)(const double* a, const double* u, const double* b, const double* v,
                          View<double> out);
  /// Y is X + t V with each column normalized, and `shrinks` gets the factors that did it.
  void (*step_columns)(const double* x, double t, const double* v, View<double> y, double* shrinks);

  template <class T>
  const MatrixRoutines<T>& of() const {
    return *this;
  }
};

/// geodescent::compiled_core defines it.
extern const Library compiled_library;

/// A plug-in that does not link the library is lent the program's when it is loaded.
inline const Library* lent_library = nullptr;

/// It is null in a program that uses the headers alone.
GEODESCENT_DENSE_ABI inline const Library* library() {
#ifdef GEODESCENT_LINKS_CORE
  return &compiled_library;
#else
  return lent_library;
#endif
}

}  // namespace geodescent::detail::dense
