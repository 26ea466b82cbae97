#!/usr/bin/env bash
# Each folder includes only what docs/architecture.md allows it.
cd "$(dirname "$0")/../../include/cltx" || exit 1
status=0

forbid() {
  local pattern=$1
  shift
  if grep -rnE "^#include <($pattern)" "$@"; then status=1; fi
}

shopt -s extglob
forbid 'cltx/.*/|boost|fmt|hsa' !(cltx|c_definitions|diagnostics|shims|validate).h?(pp)
forbid 'cltx/(command|entry|backend)|boost|fmt|hsa' validate validate.hpp
forbid 'cltx/(validate|entry|backend)|boost|fmt|hsa' command
forbid 'cltx/backend|fmt|hsa' entry
forbid 'cltx/(validate|command|entry)|fmt' backend
forbid 'boost' backend/!(policy.hpp)
forbid 'cltx/backend/(aql|blit|hsa)|hsa' backend/host backend/host.hpp
forbid 'cltx/backend/(aql|hsa)|hsa' backend/blit backend/blit.hpp
forbid 'cltx/backend/(aql|blit)' backend/hsa backend/hsa.hpp
if grep -rn 'detail::' ../../examples ../../tools ../../benchmarks; then status=1; fi
exit $status
