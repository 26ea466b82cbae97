// Runs a script on a device, in this process.
#pragma once

#include "failure.hpp"
#include "session.hpp"

#include <atomic>

namespace checker {

inline constexpr std::size_t pattern_room = 512;    // for the largest pattern size that a program passes
inline constexpr int delay_in_microseconds = 1000;  // of a delayed user event, and before `expect_pending`

// Nothing if the runtime agrees with the model throughout. `progress` follows the step that is being taken,
// for another process to read after a crash.
std::optional<failure> run(const script& prepared, const device_facts& device, session& on,
                           std::atomic<std::size_t>* progress = nullptr);

// What CL_EVENT_COMMAND_TYPE must be; nothing where the specification does not say.
std::optional<cl_command_type> event_type(const step& maker, const device_facts& device);

}  // namespace checker
