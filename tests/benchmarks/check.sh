#!/usr/bin/env bash
# Usage: check.sh MICRO COMPARE RUNTIME FAULTY_BACKEND. The benchmarks' options and files; never their times.
set -euo pipefail
micro=$1 compare=$2 runtime=$3 backend=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# refuses MESSAGE COMMAND...
refuses() {
  local status=0
  "${@:2}" >out 2>error || status=$?
  [ $status -eq 2 ]
  grep -F -- "$1" error
  [ ! -s out ]
}

# json FILE KEY...
json() {
  printf 'file(READ %s text)\nstring(JSON value GET "${text}" %s)\nmessage("${value}")\n' "$1" "${*:2}" >json.cmake
  cmake -P json.cmake 2>&1
}

for program in "$micro" "$compare"; do
  refuses "cannot write 'missing/a.csv'" "$program" --csv missing/a.csv
  refuses "cannot write '.'" "$program" --json .
  refuses "less than 2 bytes" "$program" --sweep 1 --csv untouched.csv
  refuses "not a whole number" "$program" --csv untouched.csv --shapes -1
  [ ! -e untouched.csv ]
done
refuses "cannot write 'missing/a.svg'" "$compare" --heat-map missing/a.svg
refuses "has no CLTX_BENCHMARK_BACKEND" "$micro" --backend "$runtime"
refuses "outside moved wrong bytes" "$micro" --backend "$backend" --shape 7,2,1,8

"$micro" --quick --backend "$backend" --shape 'a "b", c=3,4,1,5' --sizes 16 --csv micro.csv --json micro.json
grep -E '^"a ""b"", c","rect copy",3,4,1,0,5,20,0,3,12,0,"outside",[0-9.e-]+,""$' micro.csv
grep -E '^"fill 16",.*"outside",,"declined"$' micro.csv
[ "$(json micro.json 0 name)" = 'a "b", c' ]

# It also fails if the example runtime moves a wrong byte.
"$compare" --quick --peer "$runtime" --applications --seed 1 --filter " R8" --json compare.json
[ "$(json compare.json 0 family)" = applications ]
