// Making memory objects. Two kinds of flag are kept from the driver, and answered by the layer:
// CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY, which would bar the layer's kernels from a buffer, and
// CL_MEM_COPY_HOST_PTR, where staging is faster.
#pragma once

#include "driver.hpp"

namespace layer {
void install_creation(cl_icd_dispatch& table);
}
