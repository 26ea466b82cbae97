#!/usr/bin/env bash
# Usage: check.sh MICRO COMPARE RUNTIME FAULTY_BACKEND DRIVER. The benchmarks' options and files; never their times.
set -euo pipefail
micro=$1 compare=$2 runtime=$3 backend=$4 driver=$5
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
  refuses "named for two outputs" "$program" --csv untouched.csv --json untouched.csv
  refuses "'-' is not a file's name" "$program" --json -
  refuses "at least 1" "$program" --every 0
  refuses "at least 1" "$program" --shapes 0
  refuses "a number is missing" "$program" --shape 3,4,
  [ ! -e untouched.csv ]
done
refuses "cannot write 'missing/a.svg'" "$compare" --heat-map missing/a.svg
refuses "takes no choice of workloads" "$compare" --heat-map a.svg --every 40
refuses "takes no --subject" "$compare" --layer --subject "$runtime"
refuses "has no CLTX_BENCHMARK_BACKEND" "$micro" --backend "$runtime"
refuses "outside moved wrong bytes" "$micro" --backend "$backend" --shape 7,2,1,8

"$micro" --quick --backend "$backend" --shape 'a "b", c=3,4,1,5' --sizes 16 --csv micro.csv --json micro.json
grep -E '^"a ""b"", c","rect copy",3,4,1,0,5,20,0,3,12,0,"outside",[0-9.e-]+,""$' micro.csv
grep -E '^"fill 16",.*"outside",,"declined"$' micro.csv
[ "$(json micro.json 0 name)" = 'a "b", c' ]

"$micro" --quick --shape '=1+1=3, 4' --shape $'\xc3\xa9\xff=3,4' --csv odd.csv
grep "^\"'=1+1\"," odd.csv
grep $'^"\xc3\xa9",' odd.csv

# The layer is on one side, even if it is exported, and a run without it is no run of it.
layered=("$compare" --quick --shape 3,4 --layer --peer "$driver")
CLTX_LAYER_LOG=maybe OPENCL_LAYERS=${runtime%/*}/libcltx_layer.so refuses "the layer did not load" "${layered[@]}"
[ "$(grep -c CLTX_LAYER_LOG error)" -eq 1 ]
"${layered[@]}" | grep "^A: the layer over"

# It also fails if the example runtime moves a wrong byte.
"$compare" --quick --peer "$runtime" --applications --seed 1 --filter " R8" --json compare.json
[ "$(json compare.json 0 family)" = applications ]
