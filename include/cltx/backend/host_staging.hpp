// A transfer between pageable host memory and a device, through a lane of pinned slots. The CPU's hop, the
// pipeline and the command's turn are here. The device's hop is the caller's, so the device's side may be
// anything: a buffer, an SVM allocation, or an image whose layout only the runtime knows.
#pragma once

#include <cltx/access.hpp>
#include <cltx/backend/command.hpp>
#include <cltx/backend/host.hpp>
#include <cltx/backend/lane_pool.hpp>
#include <cltx/backend/staging.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>

CLTX_BEGIN_NAMESPACE

template <class Lane>
concept staging_lane = requires(Lane& lane, std::size_t slot) {
  { lane.slot_count() } -> std::same_as<std::size_t>;
  { lane.slot_size() } -> std::same_as<std::size_t>;
  { lane.slot(slot) } -> std::same_as<std::byte*>;
  { lane.wait(slot) } -> std::same_as<outcome>;  // returns when the device has let go of the slot
};

// Starts the device's copy between one piece and the slot in which it lies packed.
template <class Hop, class Lane>
concept device_hop = requires(const Hop& hop, Lane& lane, std::size_t slot, const piece& box) {
  { hop(lane, slot, box) } -> std::same_as<outcome>;
};

struct host_transfer {
  direction way;  // a read fills the host's memory
  byte_region region;
  void* host;
  layout in_host;
  std::size_t element_size = 1;  // a row is cut only between elements, such as an image's pixels
};

namespace detail {

// The first piece has only one hop at work, and so has the last; but each piece costs a call.
constexpr std::size_t piece_size(const host_transfer& transfer, std::size_t slot_size) {
  constexpr std::size_t wanted_pieces = 8, smallest_share_of_a_slot = 4, worth_a_call = std::size_t{1} << 20;
  const std::size_t smallest = std::min(slot_size / smallest_share_of_a_slot, worth_a_call);
  const std::size_t size =
      std::clamp(std::bit_ceil(transfer.region.volume() / wanted_pieces), smallest, slot_size);
  return size / transfer.element_size * transfer.element_size;
}

// Whether a download's slots are more than the cores' caches would keep.
constexpr bool is_long_download(const host_transfer& transfer, std::size_t ring_size) {
  constexpr std::size_t cached = std::size_t{16} << 20;
  return std::min(transfer.region.volume(), ring_size) > cached;
}

}  // namespace detail

// Returns when the transfer has ended.
template <staging_lane Lane, device_hop<Lane> Hop>
outcome stage_now(const host_transfer& transfer, Lane& lane, const auto& cpu, const Hop& hop) {
  const std::size_t size = detail::piece_size(transfer, lane.slot_size()), slots = lane.slot_count();
  const pieces cut{{transfer.region, transfer.in_host, transfer.in_host}, size};
  const auto on_device = [&](std::size_t slot, std::size_t index) { return hop(lane, slot, cut[index]); };
  const auto wait = [&](std::size_t slot) { return lane.wait(slot); };
  const auto pack = [&](std::size_t slot, std::size_t index) {
    return cpu.copy(cut.first_hop(index), transfer.host, lane.slot(slot), host::dma::reads_destination);
  };
  const bool is_long = detail::is_long_download(transfer, slots * lane.slot_size());
  const host::dma refill = is_long ? host::dma::overwrites_source_later : host::dma::overwrites_source;
  const auto unpack = [&](std::size_t slot, std::size_t index) {
    return cpu.copy(cut.second_hop(index), lane.slot(slot), transfer.host, refill);
  };
  if (transfer.way == direction::write)
    return detail::run_pipeline(cut.count(), {size, slots, 0}, pack, on_device, wait);
  return detail::run_pipeline(cut.count(), {size, slots, slots - 1}, on_device, unpack, wait);
}

// The same in the command's turn. `hop` must own what it needs, since it may be called after this returns.
template <class Completion, staging_lane Lane, device_hop<Lane> Hop>
outcome stage(const host_transfer& transfer, std::shared_ptr<lane_pool<Lane>> lanes, const auto& cpu, Hop hop,
              command<Completion>& current) {
  if (!lanes->prepare()) return outcome::decline("there is no memory for staging");
  return run_in_turn(current, cpu_work::waits_for_device,
                     [transfer, lanes = std::move(lanes), cpu, hop = std::move(hop)] {
                       return stage_now(transfer, *lanes->take(), cpu, hop);
                     });
}

CLTX_END_NAMESPACE
