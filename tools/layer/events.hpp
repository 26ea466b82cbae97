// The application gets the driver's event of a transfer's last step, which answers as the transfer's own.
#pragma once

#include "driver.hpp"

namespace layer {

// Without memory, the event keeps the type and times of that step.
cl_event disguise(cltx::blit::opencl_completion done, cl_command_type type) noexcept;

void install_event_tracking(cl_icd_dispatch& table);

}  // namespace layer
