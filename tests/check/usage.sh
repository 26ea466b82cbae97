#!/usr/bin/env bash
# Usage: usage.sh CLTX_CHECK, with the faulty layer loaded. Exit codes, messages and output files.
set -euo pipefail
check=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# exits STATUS TEXT OPTION...
exits() {
  local status=0
  "$check" "${@:3}" >output 2>&1 || status=$?
  if [ $status -ne "$1" ] || ! grep -qF -- "$2" output; then
    echo "${*:3}: expected $1 and '$2', got $status" && cat output && exit 1
  fi
}

exits 0 --reproducers --help
exits 0 "--platform 0 --device 1" --list
exits 0 rect.pitches_differ --list-rules
exits 2 --colour --colour
exits 2 "no rule matches 'copy.overlaps'" --rule copy.overlaps
exits 2 "no transfer command matches 'Copy'" --command Copy
exits 2 "no device matches" --platform nonesuch
exits 2 "no device matches" --device 99
exits 2 "'-1' is not a number" --sequences -1
exits 2 "'nan' is not a number" --timeout nan
exits 2 "cannot read missing" --known missing
exits 2 "cannot write 'missing/a.json'" --json missing/a.json
exits 2 "named for two outputs" --json same --junit ./same
exits 2 "'--brief' is not a file's name" --json --brief
exits 2 "no case could be tried" --rule image.kernel_only
OCL_ICD_VENDORS=$work exits 2 "offers no device"

overlap=(--rule 'copy.*' --timeout 100)
exits 0 "cltx host 1" "${overlap[@]}" --platform EXAMPLE --device 1

export CLTX_FAULT=accepts
exits 1 "expected  CL_MEM_COPY_OVERLAP" "${overlap[@]}" --json a.json --junit a.xml --write-known known
grep '"got": "CL_SUCCESS"' a.json
grep 'name="copy.overlap"><failure' a.xml
exits 0 "Findings: 0. Known: 1." "${overlap[@]}" --known known
exits 2 "known would lose the failures" "${overlap[@]}" --known known --write-known known
echo 'copy.* # any function' >wide
exits 0 "Findings: 0. Known: 1." "${overlap[@]}" --known wide
echo copy.overlap/clEnqueueCopyImage >other
exits 1 "did not try: copy.overlap/clEnqueueCopyImage" "${overlap[@]}" --known other
exits 0 "Findings: 0." "${overlap[@]}" --command '*Image*'

# What the specification leaves open is no finding.
CLTX_FAULT=refuses_no_flags exits 0 "Findings: 0. Known: 0. Open matters: 1." --rule map.no_flags --timeout 100
CLTX_FAULT=takes_queue exits 0 "as in clEnqueueCopyBuffer(src_buffer=(cl_mem)first_queue" --rule memory.invalid --timeout 100
CLTX_FAULT=stray_event exits 0 event.written_on_failure "${overlap[@]}"
