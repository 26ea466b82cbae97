#!/usr/bin/env bash
# Usage: blit_for_amd.sh PRINT_BLIT_SOURCE. Compiles and links the kernels for AMD GPUs.
set -euo pipefail
command -v clang-19 >/dev/null || { echo "skipped: clang-19 is not installed"; exit 77; }
object=$(mktemp)
trap 'rm -f "$object"' EXIT
for gpu in gfx90a gfx942 gfx1100 gfx1201; do
  "$1" | clang-19 -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu=$gpu -nogpulib -DCLTX_AMDGCN_BUILTINS \
    -O2 -Wall -Werror -o "$object" -
  grep -q copy_shifted.kd "$object"
done
