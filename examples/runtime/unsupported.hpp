// Programs that can never be built, and an error from every other function that this runtime lacks.
#pragma once

#include "object.hpp"

namespace icd {
void install_unsupported(cl_icd_dispatch& table);
}
