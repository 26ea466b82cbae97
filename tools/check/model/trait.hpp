// What is unusual about a valid call. Runtimes tend to fail at all calls that share a trait, so findings are
// grouped by them.
#pragma once

#include "verdict.hpp"

namespace checker {

// Empty for an ordinary call. `located` has the call's footprints.
const char* trait_of(const step& call, const program& whole, const verdict& located);

}  // namespace checker
