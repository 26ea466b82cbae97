#!/usr/bin/env bash
# Usage: check.sh BUILD_DIRECTORY. Gets cltx in every supported way, and runs a validated rect copy with each.
set -euo pipefail
build=$1
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

consume() {
  local name=$1
  shift
  cmake -S "$here/consumer" -B "$name" -G Ninja "$@" >/dev/null
  cmake --build "$name"
  "$name/rect_copy"
  # A consumer builds one object, and none of ours.
  [ "$(find "$name" -name '*.o' | wc -l)" -eq 1 ]
}

# The archive is an installed copy that has been moved.
cpack --config "$build/CPackConfig.cmake" -B packages >/dev/null
mkdir prefix
tar -xzf packages/cltx-*.tar.gz -C prefix --strip-components=1
dpkg-deb -x packages/libcltx-dev_*.deb deb
[ -f deb/usr/include/cltx/cltx.hpp ]
OCL_ICD_VENDORS=$(find "$work/prefix" -name libcltx_icd.so) OPENCL_LAYERS=$(find "$work/prefix" -name libcltx_layer.so) \
  "$build/bin/diagnostic" | grep row_pitch_too_small
if [ -x "$build/bin/cltx_check" ]; then
  [ -x deb/usr/bin/cltx_check ]
  OCL_ICD_VENDORS=$(find "$work/prefix" -name libcltx_icd.so) prefix/bin/cltx_check --rule 'copy.*' --timeout 100
fi

bare=(-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON -DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON)
consume installed -DFROM=package -DCMAKE_PREFIX_PATH="$work/prefix" -DTARGETS=cltx::core "${bare[@]}"
if cmake -B installed -S "$here/consumer" -DTARGETS=cltx::cltx >missing.log 2>&1; then exit 1; fi
grep -q cltx::needs::fmt missing.log
consume subdirectory -DFROM=subdirectory -DSOURCE="$root" "-DTARGETS=cltx::cltx;cltx::openmp"

# A repository of the working tree, so that uncommitted changes are tested too.
git init -q -b main repository
cp -r "$root"/{CMakeLists.txt,cmake,include} repository
git -C repository add .
git -C repository -c user.name=test -c user.email=test@localhost commit -qm snapshot
consume fetched -DFROM=git -DSOURCE="file://$work/repository" -DTARGETS=cltx::cltx

read -ra flags < <(PKG_CONFIG_PATH=prefix/share/pkgconfig pkg-config --cflags cltx)
c++ -std=c++20 -DCL_TARGET_OPENCL_VERSION=300 "${flags[@]}" "$here/consumer/rect_copy.cpp" -o by_pkg_config
./by_pkg_config
