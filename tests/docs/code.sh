#!/usr/bin/env bash
# Compiles every C and C++ block of the README and the manual, each as a file of its own.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

awk -v work="$work" '
  /^```(c|cpp)$/ { file = work "/" ++count "." substr($0, 4); print "#line " FNR + 1 " \"" FILENAME "\"" >file; next }
  /^```/ { file = "" }
  file { print >file }' README.md docs/*.md

flags=(-Iinclude -DCL_TARGET_OPENCL_VERSION=300 -DCL_USE_DEPRECATED_OPENCL_1_2_APIS -Wall -Wextra -Werror -fsyntax-only)
for block in "$work"/*.c; do cc -std=c99 "${flags[@]}" "$block"; done
for block in "$work"/*.cpp; do c++ -std=c++20 "${flags[@]}" "$block"; done
