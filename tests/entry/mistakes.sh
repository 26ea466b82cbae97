#!/usr/bin/env bash
# Usage: mistakes.sh COMPILER. Each of an adopter's mistakes must give one error that names it.
here=$(dirname "$0")
output=$("$1" -std=c++20 -I"$here/../../include" -DCL_TARGET_OPENCL_VERSION=300 -fsyntax-only "$here/mistakes.cpp" 2>&1)
errors=$(grep ': error: ' <<<"$output")
expected=$(sed -n 's|.*// error: ||p' "$here/mistakes.cpp")
fail() { echo "$output" && echo "expected $1" && exit 1; }

[ "$(wc -l <<<"$errors")" -eq "$(wc -l <<<"$expected")" ] || fail "one error for each mistake"
while read -r count words; do
  [ "$(grep -c "$words" <<<"$errors")" -eq "$count" ] || fail "$count of: $words"
done < <(sort <<<"$expected" | uniq -c)
grep -q 'required expression .*memory.root.* invalid' <<<"$output" || fail "a note that names the missing member"
