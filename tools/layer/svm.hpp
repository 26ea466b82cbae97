// The application's SVM allocations.
#pragma once

#include "driver.hpp"

#include <cltx/facts.hpp>

namespace layer {

// The kind is unknown if the pointer could be in an allocation that the layer has not seen, or in one of
// another context. The token holds an allocation's flags.
cltx::allocation_facts find_allocation(cl_context context, const void* pointer) noexcept;

// From now on, an address that the layer does not know may be a device's.
void doubt_host_pointers() noexcept;

// Has the layer see the end of each allocation, where the application gave no callback to free it.
cl_int enqueue_svm_free(command& current, std::span<void* const> pointers);

void install_svm_tracking(cl_icd_dispatch& table);

}  // namespace layer
