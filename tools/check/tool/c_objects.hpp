// The C that creates and releases a reproducer's objects.
#pragma once

#include "c_program.hpp"
#include "check/model/program.hpp"

namespace checker {

inline const char* context_of(bool foreign) { return foreign ? "foreign_context" : "context"; }

// The contexts and queues that the steps use.
void write_queues(c_program& out, const program& shown);
void write_object(c_program& out, object_id id, const program& whole);
// Of the memory objects that no step releases.
void write_releases(c_program& out, const program& shown);

}  // namespace checker
