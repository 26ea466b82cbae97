// Host memory for buffers, images and SVM.
#pragma once

#include "engine.hpp"

namespace icd {

// The alignment is a power of two, at most that of a page.
engine::allocation allocate_on_host(std::size_t size, std::size_t alignment = engine::alignment);

}  // namespace icd
