// A batch with pieces to or from the host. A step's small pieces lie packed in one slot for each direction,
// so they share the wait for the device, and with kernels one transfer over the link.
#pragma once

#include <cltx/backend/batch/prepared.hpp>

#include <cstddef>
#include <span>

CLTX_BEGIN_NAMESPACE
namespace detail::batches {

// Who moves an item's bytes.
enum class carrier { cpu, device, upload, download };

constexpr std::size_t slot_of(carrier by) { return by == carrier::upload ? 0 : 1; }

// Plans of one step whose staged bytes fit the slots together.
template <class Device>
struct staged_round {
  const Device& device;
  std::span<const batch_item> items;
  std::size_t upload_size = 0, download_size = 0;

  // Pieces start on a cache line, which is also the best alignment for a kernel.
  static constexpr std::size_t room_for(const batch_item& item) {
    return (item.plan.region.volume() + cache_line - 1) / cache_line * cache_line;
  }

  // Calls `visit(item, packed)` for each of that carrier's. `packed` is where it lies in its slot.
  void for_each(carrier by, const auto& visit) const {
    std::size_t offset = 0;
    for (const batch_item& item : items) {
      if (device.carrier_of(item) != by) continue;
      visit(item, layout{offset, byte_pitch{}.resolved(item.plan.region)});
      offset += room_for(item);
    }
  }
};

// Up to the first staged piece that is large, or for which there is no more room.
template <class Device>
staged_round<Device> first_round(const Device& device, std::span<const batch_item> items,
                                 std::size_t slot_size) {
  constexpr std::size_t small_pieces_in_a_slot = 4;  // a larger one gains from a pipeline of its own
  staged_round<Device> round{device, items};
  for (std::size_t count = 0; count < items.size(); ++count) {
    const carrier by = device.carrier_of(items[count]);
    if (by != carrier::upload && by != carrier::download) continue;
    std::size_t& used = by == carrier::upload ? round.upload_size : round.download_size;
    const std::size_t room = round.room_for(items[count]);
    if (room > slot_size / small_pieces_in_a_slot || used + room > slot_size) {
      round.items = items.first(count);
      break;
    }
    used += room;
  }
  return round;
}

template <class Handle, class Device>
outcome run_round(const prepared_batch<Handle>& batch, const staged_round<Device>& round, auto& lane,
                  const auto& cpu) {
  outcome result = outcome::accept("staged together");
  const auto note = [&result](outcome part) {
    if (!part.accepted()) result = part.committed();
  };
  std::byte* const outgoing = lane.slot(slot_of(carrier::upload));
  round.for_each(carrier::upload, [&](const batch_item& item, layout packed) {
    if (item.is_fill())
      note(cpu.fill(plan_fill(item.plan.region, packed, batch.pattern(item)), outgoing));
    else
      note(
          cpu.copy(plan_copy(item.plan.region, item.plan.source, packed), batch.source(item).host, outgoing));
  });
  round.for_each(carrier::cpu, [&](const batch_item& item, layout) { note(batch.hand_to(cpu, item)); });
  if (result.accepted()) note(round.device.run_together(round, lane));
  if (!result.accepted()) return result;
  const std::byte* const incoming = lane.slot(slot_of(carrier::download));
  round.for_each(carrier::download, [&](const batch_item& item, layout packed) {
    note(cpu.copy(plan_copy(item.plan.region, packed, item.plan.destination), incoming,
                  batch.destination(item).host));
  });
  return result;
}

// `device` has `carrier_of(item)`; `run_together(round, lane)`, which does the device's part of a round; and
// `run_alone(item)` for a large staged piece. Those two return when the device has finished, and so does
// this. The pool of lanes must be prepared.
template <class Handle>
outcome stage_batch(const prepared_batch<Handle>& batch, auto& lanes, const auto& cpu, const auto& device) {
  for (std::size_t step = 0; step < batch.step_count(); ++step) {
    for (std::span<const batch_item> left = batch.step(step); !left.empty();) {
      auto lane = lanes.take();
      const auto round = first_round(device, left, lane->slot_size());
      const bool is_large = round.items.empty();
      if (is_large) lane.reset();  // it takes what it needs
      const outcome result = is_large ? device.run_alone(left.front()) : run_round(batch, round, *lane, cpu);
      if (!result.accepted()) return result.committed();
      left = left.subspan(is_large ? 1 : round.items.size());
    }
  }
  return outcome::accept("staged together");
}

}  // namespace detail::batches
CLTX_END_NAMESPACE
