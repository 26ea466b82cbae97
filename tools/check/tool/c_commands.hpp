// The C that enqueues or records one command of a reproducer, and checks what it returns.
#pragma once

#include "c_program.hpp"
#include "survey.hpp"

namespace checker {

void write_command(c_program& out, const occurrence& example, std::size_t index);

}  // namespace checker
