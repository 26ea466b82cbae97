// A finding as a stand-alone C program, for a bug report.
#pragma once

#include "survey.hpp"

namespace checker {

// It exits with 1, crashes or hangs as long as the runtime has the fault.
std::string reproducer(const group& cause, const survey& from);

}  // namespace checker
