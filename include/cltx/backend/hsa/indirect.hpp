// Transfers that an engine cannot do alone: of pageable memory, between GPUs that cannot reach each other,
// and fills. Each runs in its command's turn and returns when it has ended, with its lane and pins given up.
#pragma once

#include <cltx/backend/host_staging.hpp>
#include <cltx/backend/hsa/pin.hpp>
#include <cltx/backend/hsa/resources.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>

CLTX_BEGIN_NAMESPACE
namespace hsa::detail {

inline constexpr outcome no_lane = outcome::decline("there is no memory for staging");

// A copy between pageable memory and a GPU.
struct pageable_copy {
  [[nodiscard]] bool is_upload() const { return destination.where.is_device(); }
  [[nodiscard]] std::size_t gpu() const { return worker_of(source, destination); }
  [[nodiscard]] void* host() const { return is_upload() ? source.host : destination.host; }
  [[nodiscard]] layout in_host() const { return is_upload() ? plan.source : plan.destination; }
  [[nodiscard]] std::size_t host_span() const { return span_of(plan.region, in_host().pitch).value(); }

  copy_plan plan;
  operand source, destination;
};

inline outcome copy_through_lane(resources& shared, const auto& cpu, const pageable_copy& copy) {
  lane_pool<lane>& lanes = shared.lanes_of(copy.gpu());
  if (!lanes.prepare()) return no_lane;
  const link by = shared.link_for(copy.source.where, copy.destination.where);
  const auto hop = [&](lane& slots, std::size_t slot, const piece& box) {
    if (copy.is_upload()) {
      const copy_plan part = plan_copy(box.region, box.packed(), copy.plan.destination.advanced(box.start));
      return slots.start(slot, by, part, slots.slot(slot), copy.destination.handle);
    }
    const copy_plan part = plan_copy(box.region, copy.plan.source.advanced(box.start), box.packed());
    return slots.start(slot, by, part, copy.source.handle, slots.slot(slot));
  };
  const direction way = copy.is_upload() ? direction::write : direction::read;
  return stage_now({way, copy.plan.region, copy.host(), copy.in_host()}, *lanes.take(), cpu, hop);
}

inline bool is_worth_pinning(resources& shared, const pageable_copy& copy) {
  constexpr std::size_t sparsest = 4;  // bytes spanned for each one copied: pinning pays for the gaps too
  const std::size_t volume = copy.plan.region.volume();
  if (volume < shared.settings.least_pinned || copy.host_span() / sparsest > volume) return false;
  // An engine without rects takes a call for each row, and packing may leave it a single one.
  return copy.plan.region.height == 1 ||
         shared.engine_for(copy.source.where, copy.destination.where).copies_rects();
}

// A piece whose memory stays pinned until the engine has finished with it.
class pinned_piece {
 public:
  pinned_piece() = default;
  pinned_piece(const pinned_piece&) = delete;
  ~pinned_piece() { static_cast<void>(end()); }

  // Declines if the memory cannot be pinned.
  outcome start(resources& shared, const pageable_copy& copy) {
    std::byte* const first_byte = static_cast<std::byte*>(copy.host()) + copy.in_host().offset;
    pin_.emplace(first_byte, copy.host_span(), shared.devices.gpus[copy.gpu()], shared.settings.most_pinned);
    if (pin_->alias() == nullptr) return outcome::decline("the memory cannot be pinned");
    const link by = shared.link_for(copy.source.where, copy.destination.where);
    copy_plan plan = copy.plan;
    if (copy.is_upload()) {
      plan.source.offset = 0;
      return start_part(by, plan, pin_->alias(), copy.destination.handle, done_);
    }
    plan.destination.offset = 0;
    return start_part(by, plan, copy.source.handle, pin_->alias(), done_);
  }

  outcome end() {
    const outcome result = end_part(done_);
    pin_.reset();
    return result;
  }

 private:
  std::optional<pin> pin_;
  completion done_;
};

// Pins one piece while the engine copies the one before. A piece that cannot be pinned is staged.
inline outcome copy_by_pinning(resources& shared, const auto& cpu, const pageable_copy& whole) {
  constexpr std::size_t pieces_in_budget = 16;  // leaves room for gaps, and for other transfers
  const pieces cut{whole.plan, std::max<std::size_t>(shared.settings.most_pinned / pieces_in_budget, 1)};
  std::array<pinned_piece, 2> running;
  for (std::size_t index = 0; index < cut.count(); ++index) {
    pinned_piece& next = running[index % running.size()];
    const pageable_copy part{cut.direct(index), whole.source, whole.destination};
    outcome result = next.end();
    if (result.accepted()) result = next.start(shared, part);
    if (result.declined()) result = copy_through_lane(shared, cpu, part);
    if (!result.accepted()) return result.committed();
  }
  for (pinned_piece& last : running)
    if (const outcome result = last.end(); !result.accepted()) return result;
  return outcome::accept("pinned");
}

// The source's GPU writes a slot, and the destination's reads it. The source's lanes must be prepared.
inline outcome copy_through_host(resources& shared, const copy_plan& plan, const operand& source,
                                 const operand& destination) {
  struct hops {
    outcome load(std::size_t slot, const copy_plan& part) {
      return slots.start(slot, download, part, from, slots.slot(slot));
    }
    outcome store(std::size_t slot, const copy_plan& part) {
      return slots.start(slot, upload, part, slots.slot(slot), to);
    }
    outcome wait(std::size_t slot) { return slots.wait(slot); }

    lane& slots;
    link download, upload;
    void *from, *to;
  };
  const auto slots = shared.lanes_of(source.where.device_index()).take();
  hops both{*slots, shared.link_for(source.where, place::pinned()),
            shared.link_for(place::pinned(), destination.where), source.handle, destination.handle};
  return copy_staged(plan, {slots->slot_size(), lane::slot_count(), lane::slot_count() / 2}, both);
}

// The runtime's own fill is a blocking shader with a pattern of four bytes. This one copies every piece from
// one slot that holds the pattern. The destination's lanes must be prepared.
inline outcome fill_from_slot(resources& shared, const auto& cpu, const fill_plan& plan,
                              const operand& destination) {
  struct hops {
    static outcome load(std::size_t, const copy_plan&) { return outcome::accept(); }
    outcome store(std::size_t slot, const copy_plan& part) {
      return slots.start(slot, upload, part, slots.slot(0), to);
    }
    outcome wait(std::size_t slot) { return slots.wait(slot); }

    lane& slots;
    link upload;
    void* to;
  };
  const auto slots = shared.lanes_of(destination.where.device_index()).take();
  const std::size_t whole_patterns = slots->slot_size() / plan.pattern.size() * plan.pattern.size();
  const std::size_t size = std::min(plan.region.volume(), whole_patterns);
  const outcome prepared = cpu.fill({{size}, {}, plan.pattern}, slots->slot(0));
  if (!prepared.accepted()) return prepared;
  hops stores{*slots, shared.link_for(place::pinned(), destination.where), destination.handle};
  return copy_staged({plan.region, {}, plan.destination}, {size, lane::slot_count(), 0}, stores);
}

}  // namespace hsa::detail
CLTX_END_NAMESPACE
