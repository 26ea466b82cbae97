// The application's memory objects. It makes no difference if the application lets go of a handle and
// fetches it back.
#pragma once

#include "driver.hpp"

#include <cltx/facts.hpp>

#include <array>
#include <atomic>
#include <utility>

namespace layer {

struct memory_state {
  cltx::image_facts facts;               // for a buffer only `memory` is set; its flags are the driver's
  cl_mem_flags hidden_flags = 0;         // the application's, which the driver was not given
  std::atomic<bool> is_parent = false;   // of a sub-buffer or an image
  std::atomic<bool> is_special = false;  // an extension gives it a meaning that only the driver knows

  [[nodiscard]] bool is_aliased() const { return is_parent || facts.memory.root != 0; }
};

// Each thread remembers its last few answers until any object goes, because a lock costs a share of a small
// transfer's time.
class recent_memories {
 public:
  static memory_state* find(cl_mem memory) {
    if (own_.departures != departures_.load(std::memory_order_acquire)) return nullptr;
    for (const auto& [known, state] : own_.answers)
      if (known == memory) return state;
    return nullptr;
  }

  // These two are called under the table's lock.

  static void note(cl_mem memory, memory_state* state) {
    if (own_.departures != departures_) own_ = {.departures = departures_, .next = 0, .answers = {}};
    own_.answers[own_.next++ % own_.answers.size()] = {memory, state};
  }

  static void forget_all() { ++departures_; }

 private:
  struct of_thread {
    std::size_t departures, next;
    std::array<std::pair<cl_mem, memory_state*>, 4> answers;
  };

  static inline constinit thread_local of_thread own_{};
  static inline constinit std::atomic<std::size_t> departures_ = 0;
};

memory_state* find_in_table(cl_mem memory) noexcept;

// An object that was made out of the layer's sight is adopted. Null for an invalid handle, or without memory.
inline memory_state* find_memory(cl_mem memory) noexcept {
  memory_state* const recent = recent_memories::find(memory);
  return recent != nullptr ? recent : find_in_table(memory);
}

// These need no memory. An invalid handle has type 0.
cltx::image_facts describe_image(cl_mem image) noexcept;

inline cltx::memory_facts describe(cl_mem memory) noexcept { return describe_image(memory).memory; }

// For an object that the driver has just made; false if it cannot be tracked.
bool track(cl_mem memory, cl_mem_flags hidden_flags = 0) noexcept;

// Before the application's release reaches the driver.
void note_release(cl_mem memory) noexcept;

void install_memory_queries(cl_icd_dispatch& table);

}  // namespace layer
