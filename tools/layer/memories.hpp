// The application's memory objects. What is known of one lasts until the driver destroys it, so it makes no
// difference if the application lets go of a handle and fetches it back.
#pragma once

#include "driver.hpp"

#include <cltx/facts.hpp>

#include <atomic>

namespace layer {

struct memory_state {
  cltx::image_facts facts;               // for a buffer only `memory` is set; its flags are the driver's
  cl_mem_flags hidden_flags = 0;         // the application's, which the driver was not given
  std::atomic<bool> is_parent = false;   // of a sub-buffer or an image
  std::atomic<bool> is_special = false;  // an extension gives it a meaning that only the driver knows

  [[nodiscard]] bool is_aliased() const { return is_parent || facts.memory.root != 0; }
};

// An object that was made out of the layer's sight is adopted. Null for an invalid handle, or without memory.
memory_state* find_memory(cl_mem memory) noexcept;

// These need no memory. An invalid handle has type 0.
cltx::image_facts describe_image(cl_mem image) noexcept;
cltx::memory_facts describe(cl_mem memory) noexcept;

// For an object that the driver has just made; false if it cannot be tracked.
bool track(cl_mem memory, cl_mem_flags hidden_flags = 0) noexcept;

// Before the application's release reaches the driver.
void note_release(cl_mem memory) noexcept;

void install_memory_queries(cl_icd_dispatch& table);

}  // namespace layer
