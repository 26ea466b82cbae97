// Names the cause of a failure, so that failures with one cause can be grouped.
#pragma once

#include "failure.hpp"

namespace checker {

struct diagnosis {
  std::string cause;       // the ID of a rule, or a symptom with what is unusual about the program
  std::string condition;   // the same in words
  bool is_open = false;    // the specification permits what the runtime did
  std::size_t blamed = 0;  // the index of a call in the script
};

// Null if the specification rules the failure out.
const rule* open_matter(const script& prepared, const failure& found);

diagnosis diagnose(const script& prepared, const failure& found);

// The program's objects and own steps, one to a line. A step that closes the program is shown if it is
// blamed.
std::vector<std::string> outline(const script& prepared, std::optional<std::size_t> blamed = {});

// Whether `smaller` is still about the same matter as `original`: no call has become invalid or open.
bool keeps_verdicts(const script& smaller, const script& original);

}  // namespace checker
