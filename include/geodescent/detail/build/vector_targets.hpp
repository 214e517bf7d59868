#pragma once

// A file of kernels includes this before any header of Highway. The kernels keep arrays of vectors,
// which the instruction sets with no fixed vector size do not allow; those machines use NEON or
// scalar code. Highway 1.0 fails to compile where -march=native makes AVX3_DL the baseline.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
