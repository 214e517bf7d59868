// All the vector kernels, as one unit that Highway includes anew for each instruction set. Apart,
// each would spend longer on parsing Eigen than on its own code.

// A program with other flags for Eigen calls the hyperboloid's kernels, so those must not allocate
// through Eigen. It cannot reach the sphere's, whose callers refuse to link with it.
#define GEODESCENT_SERVES_ANY_FLAGS

// What the kernels use is included first, so that it is compiled for the baseline alone.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <geodescent/detail/build/vector_targets.hpp>
#include <geodescent/detail/store/buffer.hpp>
#include <geodescent/manifolds/detail/hyperboloid_kernels.hpp>
#include <geodescent/manifolds/detail/instruction_set.hpp>
#include <geodescent/manifolds/sphere.hpp>
#include <numbers>
#include <numeric>
#include <vector>

#include "kernels/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cpp"
#include <hwy/foreach_target.h>

// These have no include guards, since each instruction set reads them again.
#include "kernels/chord_search-inl.hpp"
#include "kernels/chords-inl.hpp"
#include "kernels/clusters-inl.hpp"
#include "kernels/packing-inl.hpp"
#include "kernels/rotations-inl.hpp"
#include "kernels/rough_sums-inl.hpp"
#include "kernels/search-inl.hpp"
#include "kernels/stacks-inl.hpp"
#include "kernels/sums-inl.hpp"
