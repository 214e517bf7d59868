#pragma once

// Flags such as -march=native change how Eigen allocates, so a mix of code that was compiled with
// and without them corrupts the heap. Compiled code that shares Eigen's objects carries this tag.
// It turns a mismatch into an undefined reference, whose name gives the cause.

#include <Eigen/Core>
#include <boost/preprocessor/stringize.hpp>

#define GEODESCENT_EIGEN_ALIGNMENT BOOST_PP_STRINGIZE(EIGEN_DEFAULT_ALIGN_BYTES)
#define GEODESCENT_EIGEN_MALLOC BOOST_PP_STRINGIZE(EIGEN_MALLOC_ALREADY_ALIGNED)
#define GEODESCENT_EIGEN_ABI \
  [[gnu::abi_tag("needs_same_march_flag_" GEODESCENT_EIGEN_ALIGNMENT "_" GEODESCENT_EIGEN_MALLOC)]]

// A tag does not cover all cases. The linker takes whole object files from a library, and then
// keeps one copy of each inline function, Eigen's among them. So each of the libraries' objects
// also calls a tagged function that only the program's own files define. An object that never
// allocates through Eigen for such a program is exempt, and says so by GEODESCENT_SERVES_ANY_FLAGS.
namespace geodescent::detail {

#ifndef GEODESCENT_IN_LIBRARY
GEODESCENT_EIGEN_ABI [[gnu::used, gnu::visibility("hidden")]] inline void program_flags() {}
#elif !defined(GEODESCENT_SERVES_ANY_FLAGS)
GEODESCENT_EIGEN_ABI [[gnu::visibility("hidden")]] void program_flags();
[[gnu::constructor]] static void require_program_flags() { program_flags(); }
#endif

}  // namespace geodescent::detail
