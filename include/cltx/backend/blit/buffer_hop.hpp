// The device's hop of a staged copy of a buffer. Each processor packs its own side, where the strides are
// cheap, and only packed bytes cross the link.
#pragma once

#include <cltx/access.hpp>
#include <cltx/backend/blit/launch.hpp>
#include <cltx/backend/outcome.hpp>
#include <cltx/backend/pieces.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE
namespace blit {

constexpr bool is_contiguous(byte_region region, layout at) {
  return plan_copy(region, at, at).region.height == 1;
}

template <class KeptBuffer>
struct buffer_hop {
  direction way;
  KeptBuffer buffer;
  layout in_buffer;

  outcome operator()(auto& lane, std::size_t slot, const piece& box) const {
    return way == direction::read ? download(lane, slot, box) : upload(lane, slot, box);
  }

 private:
  outcome download(auto& lane, std::size_t slot, const piece& box) const {
    const layout rows = in_buffer.advanced(box.start), packed = box.packed(slot * lane.slot_size());
    const std::size_t size = box.region.volume();
    if (is_contiguous(box.region, rows)) return lane.download(slot, buffer.get(), rows.offset, size);
    const launch pack = launch_for(plan_copy(box.region, rows, packed));
    const outcome started = lane.launch(slot, pack, buffer.get(), lane.device_slots());
    if (!started.accepted()) return started;
    return lane.download(slot, lane.device_slots(), packed.offset, size);
  }

  outcome upload(auto& lane, std::size_t slot, const piece& box) const {
    const layout rows = in_buffer.advanced(box.start), packed = box.packed(slot * lane.slot_size());
    const std::size_t size = box.region.volume();
    if (is_contiguous(box.region, rows)) return lane.upload(slot, buffer.get(), rows.offset, size);
    const outcome started = lane.upload(slot, lane.device_slots(), packed.offset, size);
    if (!started.accepted()) return started;
    const launch unpack = launch_for(plan_copy(box.region, packed, rows));
    return lane.launch(slot, unpack, lane.device_slots(), buffer.get());
  }
};

}  // namespace blit
CLTX_END_NAMESPACE
