// What the parts of the simulator share.
#pragma once

#include "simulator.hpp"

#include <hsakmt.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace simulator {

inline constexpr HSAKMT_STATUS ok = HSAKMT_STATUS_SUCCESS;
inline constexpr std::uint32_t cpu_node = 0, node_count = 3;

// Guards everything but the controls.
inline std::mutex state_mutex;
inline controls control;

// A real GPU would end the process with a page fault.
[[noreturn]] inline void fault(const char* what, std::uint64_t value) {
  std::fprintf(stderr, "simulated GPU fault: %s (%#llx)\n", what, static_cast<unsigned long long>(value));
  std::abort();
}

bool peers_are_linked();

struct reached {
  std::byte* bytes;
  std::uint32_t owner;
};

// What GPU `node` finds at these addresses. They must all be in one range that is mapped for it.
reached reach(std::uint32_t node, std::uint64_t address, std::uint64_t size);

// Where an engine writes before it raises an event.
inline std::uint64_t mailbox;
void raise_event(std::uint32_t id);

}  // namespace simulator
