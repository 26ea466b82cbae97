#!/usr/bin/env bash
# Usage: check.sh NAME. Each check is one of the functions below. Exit code 77 means skipped.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$root"

warnings=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
base=(-std=c++20 -Iinclude -Itests "${warnings[@]}")
flags=("${base[@]}" -DCL_TARGET_OPENCL_VERSION=300)
shims=tests/portability/all_shims.cpp
# scripts/test puts conda-forge's packages here.
newer=$root/build/newer

need() { [ -e "$1" ] || command -v "$1" >/dev/null || { echo "skipped: $1 is missing" && exit 77; }; }

headers_alone() {
  need /usr/include/hsa/hsa.h
  need /usr/include/oneapi/tbb.h
  for header in $(cd include && find cltx -type f); do
    echo "#include <$header>" | g++ "${flags[@]}" -fopenmp -fsyntax-only -x c++ -
  done
  echo '#include <cltx/cltx.h>' | gcc -std=c99 -Iinclude -DCL_TARGET_OPENCL_VERSION=120 "${warnings[@]}" -fsyntax-only -x c -
  echo '#include <cltx/cltx.h>' | g++ -std=c++17 -Iinclude -DCL_TARGET_OPENCL_VERSION=120 "${warnings[@]}" -fsyntax-only -x c++ -
}

opencl_versions() {
  for version in 120 200 210 220 300; do
    g++ "${base[@]}" -DCL_TARGET_OPENCL_VERSION=$version -include cltx/c_definitions.hpp -fsyntax-only $shims
  done
}

current_headers() {
  need "$newer/include/CL/cl.h"
  for beta in -DCL_ENABLE_BETA_EXTENSIONS -UCL_ENABLE_BETA_EXTENSIONS; do
    g++ "${flags[@]}" -isystem "$newer/include" $beta -include cltx/c_definitions.hpp -fsyntax-only $shims
  done
}

# Also links two translation units, and holds the shims and the host backend to their size.
no_exceptions() {
  g++ "${flags[@]}" -O2 -fno-exceptions -fno-rtti -fPIC -c $shims -o "$work/shims.o"
  echo '#include <cltx/cltx.hpp>' | g++ "${flags[@]}" -fno-exceptions -fno-rtti -fPIC -c -x c++ - -o "$work/other.o"
  g++ -shared "$work/shims.o" "$work/other.o" -o "$work/both.so"
  size "$work/shims.o" | awk 'NR == 2 { print $4 " bytes"; exit $4 >= 200 * 1024 }'
  # The C interface links with the C driver, optimised or not.
  for level in -O0 -O2; do
    g++ "${flags[@]}" $level -fno-exceptions -fno-rtti -c -x c++ - <<<"#include <cltx/c_definitions.hpp>" -o "$work/c.o"
    gcc -std=c99 -Iinclude -DCL_TARGET_OPENCL_VERSION=300 examples/from_c.c "$work/c.o" -lm -o "$work/from_c"
    "$work/from_c" | grep 'copied abcd'
  done
}

cross() {
  local compiler=$1-linux-gnu-g++ emulator=qemu-$2
  need "$compiler"
  need "$emulator"
  need /usr/include/catch2/catch.hpp # version 3 is a library, built for this machine only
  mkdir "$work/include"
  ln -s /usr/include/{CL,boost,fmt,catch2} "$work/include"
  printf '#include "%s"\n' tests/support/catch_main.cpp tests/{geometry,validate,command}/*.cpp tests/entry/commands.cpp \
    tests/backend/{host,policy,c_interface,hsa_split}.cpp include/cltx/c_definitions.hpp >"$work/all.cpp"
  "$compiler" "${flags[@]}" -I. -isystem "$work/include" -DFMT_HEADER_ONLY -static "$work/all.cpp" -o "$work/tests"
  "$emulator" "$work/tests" '~[.],host backend on portable'
}

i686() { cross i686 i386; }
aarch64() { cross aarch64 aarch64; }

"$1"
