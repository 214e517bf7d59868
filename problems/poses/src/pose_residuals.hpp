#pragma once

// The errors of one measurement of a pose graph, with their Jacobians. Each is scaled so that half
// its squared length is the edge's cost. Both stay as they are when the two poses move together, so
// JᵀJ is close to the Hessian even for motions of large parts of the graph.

#include <geodescent/problems/pose_graph.hpp>

namespace geodescent::detail {

/// The pose whose rows begin at this place.
template <int N>
  requires(N > 0)
typename SpecialEuclidean<N>::Point pose_at(const double* numbers) {
  typename SpecialEuclidean<N>::Point pose;
  std::copy_n(numbers, pose.size(), pose.data());
  return pose;
}

/// Xᵢ⁻¹ Xⱼ, the pose `to` as seen from the pose `from`.
template <Dense Pose>
Pose between(const Pose& from, Pose to) {
  constexpr int n = Pose::RowsAtCompileTime;
  for (int i = 0; i < n; ++i) to(i, n) -= from(i, n);
  return small::product<Pose>(small::transposed(from), to);
}

/// The columns of Xᵢ⁻¹ Xⱼ - [R̃ t̃], for the isotropic cost.
template <int N>
  requires(N > 0)
struct ChordalResidual {
  using Poses = SpecialEuclidean<N>;
  using Pose = typename Poses::Point;
  static constexpr int size = N * (N + 1);
  static constexpr int freedom = N + Poses::turns;

  Pose measured;
  double turn_scale;
  double shift_scale;

  Eigen::Vector<double, size> operator()(const Pose& from, const Pose& to) const {
    const Pose seen = between(from, to);
    Eigen::Vector<double, size> error;
    small::for_each_entry<N, N + 1>(
        [&](int i, int k) { error(N * k + i) = scale_of(k) * (seen(i, k) - measured(i, k)); });
    return error;
  }

  Eigen::Matrix<double, size, 2 * freedom> jacobian(const Pose& from, const Pose& to) const {
    Eigen::Matrix<double, size, 2 * freedom> j;
    std::fill_n(j.data(), j.size(), 0.0);
    small::for_each_entry<N, N>([&](int i, int k) {
      j(N * N + i, freedom + k) = shift_scale * from(k, i);
      j(N * N + i, k) = -shift_scale * from(k, i);
    });
    const Pose seen = between(from, to);
    small::for_each_entry<Poses::turns, N + 1>([&](int turn, int k) {
      // This number of a tangent turns axis a toward axis b. At `from` that mixes two rows of the
      // pose that is seen, and at `to` two columns.
      const int a = N == 2 ? 0 : (turn + 1) % N;
      const int b = N == 2 ? 1 : (turn + 2) % N;
      j(N * k + a, N + turn) = scale_of(k) * seen(b, k);
      j(N * k + b, N + turn) = -scale_of(k) * seen(a, k);
      if (k == N) return;
      j(N * a + k, freedom + N + turn) = turn_scale * seen(k, b);
      j(N * b + k, freedom + N + turn) = -turn_scale * seen(k, a);
    });
    return j;
  }

  double scale_of(int column) const { return column < N ? turn_scale : shift_scale; }
};

/// The error that g2o uses (Kümmerle et al., 2011), times a root of its information. Of the pose
/// Z⁻¹ Xᵢ⁻¹ Xⱼ, where Z is the measurement, it has the translation, and then the angle, or in space
/// the vector part of the unit quaternion whose scalar part is not negative.
template <int N>
  requires(N > 0)
struct InformedResidual {
  using Pose = typename SpecialEuclidean<N>::Point;
  using Square = typename SmallRotations<N>::Point;
  static constexpr int turns = SpecialEuclidean<N>::turns;
  static constexpr int freedom = N + turns;

  Pose measured;
  Information<N> root;  ///< A matrix W with WᵀW = 2 Ω.

  Eigen::Vector<double, freedom> operator()(const Pose& from, const Pose& to) const {
    const Pose off = between(measured, between(from, to));
    std::array<double, freedom> error{};
    for (int i = 0; i < N; ++i) error[i] = off(i, N);
    if constexpr (N == 2) {
      error[2] = std::atan2(off(1, 0), off(0, 0));
    } else {
      std::copy_n(&quaternion(off)[1], 3, &error[N]);
    }
    return small::product<Eigen::Vector<double, freedom>>(root,
                                                          [&](int i, int) { return error[i]; });
  }

  /// A tangent moves a pose's translation in the world's frame, and turns it in its own.
  Eigen::Matrix<double, freedom, 2 * freedom> jacobian(const Pose& from, const Pose& to) const {
    Eigen::Matrix<double, freedom, 2 * freedom> j;
    std::fill_n(j.data(), j.size(), 0.0);
    const Pose seen = between(from, to);
    const auto back = small::transposed(measured);
    const auto toward = small::product<Square>(back, small::transposed(from));
    small::for_each_entry<N, N>([&](int i, int k) {
      j(i, freedom + k) = toward(i, k);
      j(i, k) = -toward(i, k);
    });
    if constexpr (N == 2) {
      for (int i = 0; i < N; ++i) j(i, 2) = back(i, 0) * seen(1, 2) - back(i, 1) * seen(0, 2);
      j(2, 2) = -1;
      j(2, 5) = 1;
    } else {
      const std::array<double, 4> q = quaternion(between(measured, seen));
      Square turning = SmallRotations<N>::hat({q[1] / 2, q[2] / 2, q[3] / 2});
      for (int i = 0; i < N; ++i) turning(i, i) = q[0] / 2;
      const auto swing = small::product<Square>(
          back, SmallRotations<N>::hat({seen(0, 3), seen(1, 3), seen(2, 3)}));
      const auto unturning = small::product<Square>(turning, small::transposed(seen));
      small::for_each_entry<N, N>([&](int i, int k) {
        j(i, N + k) = swing(i, k);
        j(N + i, N + k) = -unturning(i, k);
        j(N + i, freedom + N + k) = turning(i, k);
      });
    }
    for (int k = 0; k < 2 * freedom; ++k) {
      const auto column =
          small::product<Eigen::Vector<double, freedom>>(root, [&](int i, int) { return j(i, k); });
      std::copy_n(column.data(), freedom, &j(0, k));
    }
    return j;
  }

  static std::array<double, 4> quaternion(const Pose& pose) {
    return quaternion_of({small::tabulated<Square>(pose).data(), 9});
  }
};

}  // namespace geodescent::detail
