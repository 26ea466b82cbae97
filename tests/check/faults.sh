#!/usr/bin/env bash
# Usage: faults.sh CLTX_CHECK, with the faulty layer loaded. Each fault must be found under its own cause, and
# its reproducer must fail with the fault and pass without.
set -euo pipefail
check=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# finds FAULT CAUSE/FUNCTION OPTION...
finds() {
  local fault=$1 finding=$2 status=0
  echo "== $fault"
  CLTX_FAULT=$fault "$check" --sequences 60 --timeout 100 --seconds 250 --write-known found --reproducers . \
    --command "${finding#*/}" "${@:3}" >"$fault.txt" 2>&1 || status=$?
  if [ $status -ne 1 ] || ! grep -qx "$finding" found; then cat "$fault.txt" && exit 1; fi
  cc -Wall -Wextra -Werror "${finding%/*}.c" -lOpenCL -pthread -o reproducer
  ./reproducer 2>/dev/null | grep passed
  local limit=100 expected=1
  [ "$fault" != crashes ] || expected=137
  [ "$fault" != throws ] || expected=134
  [ "$fault" != hangs ] || { limit=1 && expected=124; }
  status=0
  CLTX_FAULT=$fault timeout $limit ./reproducer 2>/dev/null || status=$?
  [ $status -eq $expected ]
}

copy=clEnqueueCopyBuffer
finds accepts copy.overlap/$copy --rule 'copy.*'
finds wrong_code copy.overlap/$copy --rule 'copy.*'
finds refuses_empty refused.empty_transfer/$copy --rule 'buffer.*'
finds loses_event missing_event.CopyBuffer/$copy --rule 'queue.*'
finds marker_event wrong_event_type.CopyBuffer/$copy --rule 'queue.*'
finds ignores_waits wrong_status.user_event/$copy --rule 'wait_list.*'
finds maps_from_start wrong_bytes.MapBuffer/clEnqueueMapBuffer --rule 'buffer.*'
finds maps_from_start wrong_pointer.MapBuffer/clEnqueueMapBuffer --rule 'buffer.*'
finds unmaps_anyway refused.after_refusal/clEnqueueUnmapMemObject --rule 'wait_list.foreign_event'
[ "$(grep -c 'clEnqueueUnmapMemObject(' unmaps_anyway.txt)" -eq 2 ] # the invalid call, and the one that fails

# The run goes on after a crash or a hang, which is one finding.
finds crashes memory.invalid/$copy --rule 'memory.*' --json crashes.json --junit crashes.xml
grep 'Findings: 1\.' crashes.txt
[ "$(grep -l 'driver 1_beta__' crashes.json crashes.xml memory.invalid.c | wc -l)" -eq 3 ]
grep -A2 '"memory.wrong_type"' crashes.json | grep '"failed": 0'
finds throws memory.invalid/$copy --rule 'memory.*'
finds hangs memory.invalid/$copy --rule 'memory.*' --timeout 2
grep 'got *a hang' hangs.txt

# Only sequences show these, and they are shrunk to the calls that matter.
finds drops_a_byte wrong_bytes.CopyBuffer/$copy --rule 'sequence.runs'
[ "$(grep -c "$copy(" wrong_bytes.CopyBuffer.c)" -eq 2 ] # one is in the comment
finds merges_fills wrong_bytes.several_calls/clEnqueueFillBuffer --rule 'sequence.runs'
[ "$(grep -c 'OK(clEnqueueFillBuffer(' wrong_bytes.several_calls.c)" -eq 2 ]

# A case without a transfer is not filed under one.
CLTX_FAULT=crashes_in_flight "$check" --sequences 60 --timeout 100 --rule sequence.release >in_flight.txt || true
grep -A1 '^crash.release_in_flight' in_flight.txt | grep 'section *Command-Queues'

# A read that a reproducer leaves out still waits for the queue.
finds drops_a_byte wrong_bytes.CopyBuffer/$copy --rule 'sequence.runs' --seed 3
grep 'clFinish.*in place of reading back' wrong_bytes.CopyBuffer.c
