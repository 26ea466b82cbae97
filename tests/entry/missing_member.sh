#!/usr/bin/env bash
# Usage: missing_member.sh COMPILER [FLAG...]. A missing adapter member must give one short error that names it.
output=$("$@" -std=c++20 -DCL_TARGET_OPENCL_VERSION=300 -fsyntax-only "$(dirname "$0")/missing_member.cpp" 2>&1)
echo "$output"
[ "$(grep -c 'error:' <<<"$output")" -eq 1 ] && [ "$(wc -l <<<"$output")" -le 40 ] &&
  grep -q 'error:.*the adapter needs .*describe_memory' <<<"$output"
