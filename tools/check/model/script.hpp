// A program made ready to run: with steps that load its objects first and read them all back last, and with
// the verdict on each step.
#pragma once

#include "verdict.hpp"

namespace checker {

using byte_vector = std::vector<std::uint8_t>;

struct script {
  program whole;
  std::vector<verdict> verdicts;    // one for each step
  std::size_t first = 0, last = 0;  // the program's own steps are those from `first` up to `last`

  [[nodiscard]] std::size_t index_of(step_id label) const {
    return static_cast<std::size_t>(whole.find(label) - whole.steps.data());
  }
  [[nodiscard]] bool terminates_a_command() const;
  // The first matter up to this step that the specification leaves open; null if there is none. The index
  // after the last step stands for releasing everything.
  [[nodiscard]] const rule* open_matter(std::size_t index) const;
};

// Nothing if the program's behaviour is undefined.
std::optional<script> prepare(const program& given, const device_facts& device);

// What each `verify` or `use_mapping` step must see, by the step's index. A mapping's rows are packed.
std::vector<byte_vector> expected_bytes(const script& prepared);

}  // namespace checker
