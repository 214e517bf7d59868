#!/usr/bin/env bash
# Usage: package_test.sh CMAKE SOURCE BUILD PREFIX_PATH [CMAKE_OPTION...]
# Installs geodescent and moves it. Then its program runs, and another project builds against it.
set -euo pipefail
cmake=$1 source=$2 build=$3 prefixes=$4
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"$cmake" --install "$build" --prefix "$folder/first" >/dev/null
mv first moved
if grep -rlF --include='*.cmake' -e "$source/" -e "$folder/" moved; then
  echo "these files name the place where they were built" >&2
  exit 1
fi
moved/bin/geodescent kmeans moved/share/geodescent/mammals-h2.csv -k 2 --restarts 1

cp -r "$source/examples/project" .
# The build folder serves as a package too.
"$cmake" -S project -B project/uninstalled -Dgeodescent_DIR="$build" -DCMAKE_PREFIX_PATH="$prefixes" "${@:5}"
"$cmake" -S project -B project/build -DCMAKE_PREFIX_PATH="$folder/moved;$prefixes" "${@:5}"
grep -F "geodescent_DIR:PATH=$folder/moved" project/build/CMakeCache.txt
"$cmake" --build project/build
project/build/mean_hour

# A program in which Eigen allocates differently compiles its own copy of what the headers define.
cat >project/main.cpp <<'TEXT'
#include <geodescent/geodescent.hpp>
using namespace geodescent;
int main() {
  const Hyperboloid plane;
  const Eigen::VectorXd y = plane.lift(Eigen::Vector2d(1, 2));
  const Sample sample(plane, std::vector{y});
  const auto problem = make_problem(
      plane, [&](const Eigen::VectorXd& x) { return sample.log_sum(x).squared_distance / 2; },
      Gradient{[&](const Eigen::VectorXd& x) -> Eigen::VectorXd { return -sample.log_sum(x).log; }});
  const auto found = minimize(problem, plane.origin(), Descent{Lbfgs{}, Wolfe{}});
  return found.succeeded() && found.point.isApprox(y, 1e-8) ? 0 : 1;
}
TEXT
"$cmake" project/build -DCMAKE_CXX_FLAGS=-DEIGEN_MAX_ALIGN_BYTES=128 -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
"$cmake" --build project/build
project/build/mean_hour

# It must not link what only the libraries define, since that would corrupt the heap.
cp "$source/examples/project/main.cpp" project/
("$cmake" --build project/build 2>&1 || true) | grep needs_same_march_flag_128

# Nor may it take an object that allocates through Eigen, even for a function that has no tag.
cp "$source/examples/curve-fit.cpp" project/main.cpp
("$cmake" --build project/build 2>&1 || true) | grep 'undefined.*program_flags.*needs_same_march_flag'
