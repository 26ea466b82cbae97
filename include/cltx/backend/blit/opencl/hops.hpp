// The device's hops for memory that is no buffer, to be given to cltx::stage with the launcher's lanes. Each
// is the driver's own copy, which runs at the link's speed once the host's side is pinned.
#pragma once

#include <cltx/access.hpp>
#include <cltx/backend/blit/opencl/lane.hpp>
#include <cltx/backend/pieces.hpp>

#include <array>
#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace blit {

// The transfer's axes are in the API's order, and its element size is the pixel's.
struct image_hop {
  direction way;
  opencl_ref<cl_mem> image;
  std::size_t pixel_size;
  std::array<std::size_t, 4> origin;  // as the API takes it

  outcome operator()(opencl_lane& lane, std::size_t slot, const piece& box) const {
    const std::size_t start[] = {origin[0] + box.start.x / pixel_size, origin[1] + box.start.y,
                                 origin[2] + box.start.z, origin[3]};
    const std::size_t region[] = {box.region.width / pixel_size, box.region.height, box.region.depth};
    const auto start_with = [&](auto* read_or_write) {
      return lane.start(slot, [&](cl_command_queue queue, auto... tail) {
        return read_or_write(queue, image.get(), CL_FALSE, start, region, 0, 0, lane.slot(slot), tail...);
      });
    };
    if (way == direction::read) return start_with(lane.api().clEnqueueReadImage);
    return start_with(lane.api().clEnqueueWriteImage);
  }
};

#ifdef CL_VERSION_2_0
// The transfer is one row.
struct svm_hop {
  direction way;
  void* svm;

  outcome operator()(opencl_lane& lane, std::size_t slot, const piece& box) const {
    std::byte* from = static_cast<std::byte*>(svm) + box.start.x;
    std::byte* to = lane.slot(slot);
    if (way == direction::write) std::swap(from, to);
    return lane.start(slot, [&](cl_command_queue queue, auto... tail) {
      return lane.api().clEnqueueSVMMemcpy(queue, CL_FALSE, to, from, box.region.width, tail...);
    });
  }
};
#endif

}  // namespace blit
CLTX_END_NAMESPACE
