// Makes a failing program as small and plain as it can be while it still fails.
#pragma once

#include "check/model/program.hpp"

#include <functional>

namespace checker {

// `still_fails` is given programs that may be invalid or undefined, and must say no to those.
program shrink(program failing, const std::function<bool(const program&)>& still_fails);

}  // namespace checker
