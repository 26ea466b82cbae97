// Extension functions bypass the layer. It sees which of them the application looks up, and stops assuming
// what those could make untrue.
#pragma once

#include "driver.hpp"

#include <atomic>

namespace layer {

// Whether a command may enter a queue without passing the layer.
inline std::atomic<bool> commands_may_bypass = false;

void install_extension_tracking(cl_icd_dispatch& table);

}  // namespace layer
