// Programs and failures in words. Names and arguments are spelt as in C.
#pragma once

#include "failure.hpp"

namespace checker {

std::string code_name(std::int64_t code);
const char* symptom_name(symptom what);
const char* queue_name(queue_id queue);
const char* image_type_name(cl_mem_object_type type);
std::string memory_flag_names(cl_mem_flags flags);

std::string name_of(object_id id, const program& whole);  // its variable in C
std::string describe(object_id id, const program& whole);
std::string describe(const step& taken, const program& whole);  // a call has its arguments by name

// A call's own arguments as C expressions, each with its parameter's name.
std::vector<std::pair<const char*, std::string>> arguments_of(const step& call, const program& whole);

std::string expected_text(const script& prepared, const failure& found);
std::string got_text(const failure& found);

}  // namespace checker
