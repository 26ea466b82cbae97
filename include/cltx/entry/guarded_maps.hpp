// How the shims keep a runtime's map table. The lock is never held while the adapter runs, since that may
// block; meanwhile the range is claimed, so no other thread can map or unmap it.
#pragma once

#include <cltx/validate/maps/scoped_lock.hpp>
#include <cltx/validate/violation.hpp>

#include <cstdint>

CLTX_BEGIN_NAMESPACE
namespace detail {

// Settles a claim however the adapter's call ends, by an exception too.
template <class Maps, class Ticket>
struct pending_claim {
  Maps& maps;
  const Ticket& ticket;
  const void* mapped_at = nullptr;  // null if the range is to be left unmapped

  ~pending_claim() {
    const scoped_lock lock{maps.mutex};
    if (mapped_at != nullptr)
      maps.table.bind(ticket, mapped_at);
    else
      maps.table.end(ticket);
  }
};

// `map()` calls the adapter, which sets `pointer`.
template <class Maps>
violation map_in_table(Maps& maps, const auto& queue, std::uintptr_t memory, const auto& command,
                       void* const& pointer, auto map) {
  if (memory == 0) return broken<rule::facts_missing>("memory_facts::id");
  const cl_map_flags flags = waives(queue, rule::map_overlapping_write) ? 0 : command.flags;
  const auto claimed = [&] {
    const scoped_lock lock{maps.mutex};
    return maps.table.claim(memory, command.range, flags);
  }();
  if (claimed.refusal) return claimed.refusal;
  pending_claim<Maps, decltype(claimed.ticket)> pending{maps, claimed.ticket};
  const violation found = map();
  if (!found) pending.mapped_at = pointer;
  return found;
}

// `unmap()` calls the adapter.
template <class Maps>
violation unmap_in_table(Maps& maps, std::uintptr_t memory, const void* pointer, auto unmap) {
  const auto taken = [&] {
    const scoped_lock lock{maps.mutex};
    auto answer = maps.table.find(memory, pointer);
    if (!answer.refusal) answer.ticket = maps.table.bind(answer.ticket, nullptr);
    return answer;
  }();
  if (taken.refusal) return taken.refusal;
  pending_claim<Maps, decltype(taken.ticket)> pending{maps, taken.ticket, pointer};
  const violation found = unmap();
  if (!found) pending.mapped_at = nullptr;
  return found;
}

}  // namespace detail
CLTX_END_NAMESPACE
