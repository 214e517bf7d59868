#pragma once

// Random numbers that cost nothing to seed, for draws that must depend on a row or a term alone.

#include <bit>
#include <cstdint>

namespace geodescent::detail {

/// What SplitMix64 (Steele, Lea and Flood, 2014) adds to its state for each number.
inline constexpr std::uint64_t mixing_step = 0x9e3779b97f4a7c15;

/// The number that SplitMix64 gives next from this state. It also serves as a hash.
inline std::uint64_t mixed(std::uint64_t bits) {
  bits += mixing_step;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// A seed for `uniform_at`, made from one draw of an ordinary generator.
inline std::uint64_t seed_from(double uniform) { return std::bit_cast<std::uint64_t>(uniform); }

/// A random number from [0, 1) that depends on a seed and a place alone, so that it is the same on
/// whichever rank draws it.
inline double uniform_at(std::uint64_t seed, std::uint64_t place) {
  return static_cast<double>(mixed(mixed(seed) + place) >> 11) * 0x1p-53;
}

}  // namespace geodescent::detail
