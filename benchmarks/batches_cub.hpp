// cub::DeviceMemcpy::Batched, apart from the rest because only nvcc compiles it.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace bench {

// The arrays are on the device. With a null `scratch` it only sets `scratch_size`.
cudaError_t cub_batched_copy(void* scratch, std::size_t& scratch_size, void* const* sources,
                             void* const* destinations, const unsigned* sizes, std::size_t count,
                             cudaStream_t stream);

}  // namespace bench
