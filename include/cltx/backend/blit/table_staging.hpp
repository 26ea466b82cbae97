// The device's part of a batch with pieces to or from the host: one upload, one launch that scatters it,
// moves the device's own pieces and gathers the rest, and one download.
#pragma once

#include <cltx/backend/batch/staged.hpp>
#include <cltx/backend/blit/buffer_hop.hpp>
#include <cltx/backend/blit/table_batch.hpp>
#include <cltx/backend/host_staging.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

CLTX_BEGIN_NAMESPACE
namespace blit::detail {

using cltx::detail::batches::carrier;

template <class Handle>
carrier carrier_of(const prepared_batch<Handle>& batch, const batch_item& item) {
  const bool to_device = batch.destination(item).has_handle();
  const bool from_device = item.is_fill() ? to_device : batch.source(item).has_handle();
  if (from_device) return to_device ? carrier::device : carrier::download;
  return to_device ? carrier::upload : carrier::cpu;
}

template <class Handle, class Tables, class Lane, class Host>
struct staging_device {
  const prepared_batch<Handle>& batch;
  const Tables& tables;
  lane_pool<Lane>& lanes;
  const Host& cpu;

  [[nodiscard]] carrier carrier_of(const batch_item& item) const { return detail::carrier_of(batch, item); }

  outcome run_together(const auto& round, Lane& lane) const {
    constexpr std::size_t up = slot_of(carrier::upload), down = slot_of(carrier::download);
    const Handle twins = lane.device_slots();
    const auto in_twin = [&](std::size_t slot, layout packed) {
      return layout{slot * lane.slot_size() + packed.offset, packed.pitch};
    };
    outcome result = outcome::accept();
    if (round.upload_size != 0) result = lane.upload(up, twins, up * lane.slot_size(), round.upload_size);

    std::array<std::uint64_t, most_argument_words> space{};
    const auto send = [&](const table_launch<Handle>& what) {
      if (result.accepted()) result = tables.launch_on(lane, down, what);
      return result.accepted();
    };
    table_writer<Handle, decltype(send)> writer{std::span{space}.first(tables.argument_words()), send};
    round.for_each(carrier::upload, [&](const batch_item& item, layout packed) {
      writer.add(plan_copy(item.plan.region, in_twin(up, packed), item.plan.destination), twins,
                 batch.destination(item).handle);
    });
    round.for_each(carrier::device, [&](const batch_item& item, layout) { writer.add(batch, item); });
    round.for_each(carrier::download, [&](const batch_item& item, layout packed) {
      writer.add(plan_copy(item.plan.region, item.plan.source, in_twin(down, packed)),
                 batch.source(item).handle, twins);
    });
    if (writer.flush() && result.accepted() && round.download_size != 0)
      result = lane.download(down, twins, down * lane.slot_size(), round.download_size);

    for (const std::size_t slot : {down, up}) {
      const outcome ended = lane.wait(slot);
      if (result.accepted()) result = ended;
    }
    return result;
  }

  outcome run_alone(const batch_item& item) const {
    struct borrowed {
      Handle buffer;
      [[nodiscard]] Handle get() const { return buffer; }
    };
    const auto& [region, from, to] = item.plan;
    const operand<Handle>& source = batch.source(item);
    const operand<Handle>& destination = batch.destination(item);
    if (carrier_of(item) == carrier::upload)
      return stage_now({direction::write, region, source.host, from}, *lanes.take(), cpu,
                       buffer_hop<borrowed>{direction::write, {destination.handle}, to});
    return stage_now({direction::read, region, destination.host, to}, *lanes.take(), cpu,
                     buffer_hop<borrowed>{direction::read, {source.handle}, from});
  }
};

}  // namespace blit::detail
CLTX_END_NAMESPACE
