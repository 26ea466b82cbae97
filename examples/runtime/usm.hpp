// cl_intel_unified_shared_memory's allocations and queries. Its commands are cltx's shims.
#pragma once

#include <string_view>

namespace icd {
void* find_usm_function(std::string_view name);
}
