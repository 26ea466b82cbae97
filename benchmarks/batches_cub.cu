#include "batches_cub.hpp"

#include <cub/device/device_memcpy.cuh>

cudaError_t bench::cub_batched_copy(void* scratch, std::size_t& scratch_size, void* const* sources,
                                    void* const* destinations, const unsigned* sizes, std::size_t count,
                                    cudaStream_t stream) {
  return cub::DeviceMemcpy::Batched(scratch, scratch_size, sources, destinations, sizes, count, stream);
}
