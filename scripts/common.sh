# Sourced by the scripts beside it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(g++ cmake ninja-build opencl-headers ocl-icd-opencl-dev libboost-dev libfmt-dev libtbb-dev
  libbenchmark-dev libcli11-dev libjansson-dev catch2 pocl-opencl-icd)

say() { printf '\n== %s\n' "$*"; }

install_packages() {
  local missing=() as_root=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure NAME [OPTION...] sets up build/NAME.
configure() { cmake -S . -B "build/$1" -G Ninja --log-level=WARNING "${@:2}"; }

# build NAME [TARGET...]
build() { ninja -C "build/$1" -j "$(nproc)" "${@:2}"; }
