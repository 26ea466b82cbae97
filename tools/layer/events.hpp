// The application gets the driver's event of a transfer's last step, which answers as the transfer's own.
#pragma once

#include "command.hpp"

namespace layer {

// Takes both events from `finished`.
cl_event disguise(command& finished, cl_command_type type);

void install_event_tracking(cl_icd_dispatch& table);

}  // namespace layer
