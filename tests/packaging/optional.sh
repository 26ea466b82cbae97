#!/usr/bin/env bash
# A missing package must drop only the targets that need it. Configures one directory again and again.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# without "PACKAGE..." "TARGET THAT STAYS..." "TARGET THAT GOES..."
without() {
  local options=('-UCMAKE_DISABLE_FIND_PACKAGE_*' -DCLTX_AMD_GPUS=gfx90a)
  for package in $1; do options+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON"); done
  cmake -S "$root" -B "$work" -G Ninja "${options[@]}" >"$work/log"
  ninja -C "$work" -t targets all >"$work/targets"
  for target in $2; do grep -q "^$target:" "$work/targets" || { echo "without $1, $target is lost" && exit 1; }; done
  for target in $3; do ! grep -q "^$target:" "$work/targets" || { echo "without $1, $target stays" && exit 1; }; done
}

without "benchmark CLI11 TBB OpenMP OpenCL" "cltx_icd cltx_layer library_tests" "cltx_micro cltx_compare opencl_tests"
grep -q 'the serial executor' "$work/log"
without "Catch2 benchmark CUDAToolkit" "cltx_icd cltx_layer diagnostic" "library_tests cltx_micro"
without fmt install "cltx_icd library_tests"
