#!/usr/bin/env bash
# Usage: two_versions.sh COMPILER. Two drivers with different versions of cltx, both exporting every symbol, must
# each print their own rules in one process.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cp -r "$root/include" later
sed -i 's/^#define CLTX_VERSION_PATCH .*/#define CLTX_VERSION_PATCH 99/' later/cltx/version.h
sed -i 's/map at least one byte/a later sentence/' later/cltx/validate/rules.hpp

cat >driver.cpp <<'END'
#include <cltx/validate/message.hpp>
#include <cstdio>
void DRIVER() {
  char sentence[cltx::max_message_size];
  cltx::describe(cltx::broken<cltx::rule::map_empty>("size"), sentence, sizeof sentence);
  std::puts(sentence);
}
END
build=("$1" -std=c++20 -DCL_TARGET_OPENCL_VERSION=300 -fPIC -shared driver.cpp)
"${build[@]}" -I"$root/include" -DDRIVER=first -o first.so
"${build[@]}" -Ilater -DDRIVER=second -o second.so
"$1" -x c++ - -x none ./first.so ./second.so -o both <<<'void first(), second(); int main() { first(); second(); }'

diff <(./both) - <<'END'
size is 0; map at least one byte [map.empty]
size is 0; a later sentence [map.empty]
END
