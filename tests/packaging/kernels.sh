#!/usr/bin/env bash
# Usage: kernels.sh. Tries cltx_add_blit_kernels from an installed copy, with and without a compiler that serves.
set -euo pipefail
command -v clang-22 >/dev/null || { echo "skipped: clang-22 is not installed"; exit 77; }
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake -S "$here/../.." -B cltx -G Ninja -DCLTX_BUILD_EXAMPLES=OFF >/dev/null
cmake --install cltx --prefix prefix >/dev/null

# configure CLANG ARGUMENTS
configure() {
  cmake -S "$here/kernels" -B user -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" -DCLTX_AMDGPU_CLANG="$1" \
    -DARGUMENTS="$2" >configure.log 2>&1
}

embeds() {
  configure "$2" "$3"
  cmake --build user >/dev/null
  diff <(user/list_kernels) <(echo "$1")
}

refuses() {
  if configure "$2" "$3"; then exit 1; fi
  tr -s ' \n' ' ' <configure.log | grep -q "$1"
}

clang=$(command -v clang-22)
embeds "gfx90a gfx1100 end" "$clang" "GPUS;gfx90a:xnack-;gfx1100"
embeds "gfx1100 end" "$clang" "GPUS;gfx1;gfx1100;OPTIONAL"
embeds "end" "" "GPUS;gfx1100;OPTIONAL"
refuses "cannot build the blit kernels for gfx1: .*gfx1" "$clang" "GPUS;gfx1"
refuses "Clang was not found" "" "GPUS;gfx1100"
refuses "use cltx_add_blit_kernels" "$clang" "gfx1100"
