// The live mappings, for the two rules that depend on earlier calls. Objects that can alias must share a
// table. It takes no lock: call it under the runtime's own.
#pragma once

#include <cltx/access.hpp>
#include <cltx/facts.hpp>
#include <cltx/storage.hpp>
#include <cltx/validate/maps/claimed_range.hpp>
#include <cltx/validate/maps/scoped_lock.hpp>
#include <cltx/validate/maps/summary_tree.hpp>
#include <cltx/validate/violation.hpp>

#include <compare>
#include <cstdint>
#include <utility>

CLTX_BEGIN_NAMESPACE

// Names one mapping, until it is bound again or ends. The order of the members is the table's order.
struct map_ticket {
  std::uintptr_t memory = 0;
  std::uintptr_t pointer = 0;  // 0 while it is only claimed
  bool shared = false;         // it keeps no other map out
  std::uint64_t serial = 0;

  friend constexpr auto operator<=>(const map_ticket&, const map_ticket&) = default;
};

// The ticket means something only if there is no refusal.
struct [[nodiscard]] map_answer {
  violation refusal = {};
  map_ticket ticket = {};
};

struct no_payload {};

// Each call takes logarithmic time for each mapping that it returns or ends. Only `add` and `claim` allocate,
// and if that fails they change nothing and give CL_OUT_OF_HOST_MEMORY.
template <class Payload, class Heap = detail::default_heap>
class basic_map_table {
 public:
  // `waived` is as in queue_facts.
  explicit basic_map_table(std::uint64_t waived = 0)
      : allow_overlap_{is_waived(waived, rule::map_overlapping_write)} {}

  // Whether add or claim would succeed. Only maps for writing conflict; flags of 0 and empty ranges never do.
  violation admits(const storage_range& range, cl_map_flags flags) const noexcept {
    if (!is_exclusive(range, flags)) return {};
    const detail::claimed_range* const live =
        claims_.search([&](const detail::range_box& box) { return box.may_hold_some_of(range); },
                       [&](const detail::claimed_range& claimed) { return overlaps(claimed.range, range); });
    if (live == nullptr) return {};
    if (range.storage == 0) return broken<rule::facts_missing>("memory_facts::id");
    return broken<rule::map_overlapping_write>("the memory object", range.bytes.at.offset,
                                               live->range.bytes.at.offset);
  }

  violation add(std::uintptr_t memory, const storage_range& range, cl_map_flags flags, const void* pointer,
                Payload payload = {}) {
    return enter(memory, range, flags, pointer, std::move(payload)).refusal;
  }

  // For a runtime that has no pointer until a call that may block: claim, map without the lock, then `bind`
  // or `end`. A claimed range conflicts and counts, but cannot be unmapped.
  map_answer claim(std::uintptr_t memory, const storage_range& range, cl_map_flags flags,
                   Payload payload = {}) {
    return enter(memory, range, flags, nullptr, std::move(payload));
  }

  // Returns the mapping's new ticket. A null pointer makes it a claim again, which hides it from other
  // unmaps.
  map_ticket bind(const map_ticket& ticket, const void* pointer) noexcept {
    const auto set_pointer = [pointer](map_ticket& key) { key.pointer = identity(pointer); };
    mappings_.change_key(ticket, set_pointer);
    return {ticket.memory, identity(pointer), ticket.shared, ticket.serial};
  }

  // The mapping that `remove` would end. A pointer cannot say which of its mappings is meant; choosing one
  // that keeps other maps out never refuses a valid program.
  map_answer find(std::uintptr_t memory, const void* pointer) const noexcept {
    const mapping* const first = mappings_.first_from({memory, identity(pointer)});
    if (pointer != nullptr && is_of(first, memory, pointer)) return granted(first->key);
    return {broken<rule::map_not_mapped>("mapped_ptr", identity(pointer))};
  }

  // Null if the mapping has ended.
  [[nodiscard]] Payload* payload(const map_ticket& ticket) noexcept {
    mapping* const found = mappings_.first_from(ticket);
    return found != nullptr && found->key == ticket ? &found->payload : nullptr;
  }

  // Does nothing if the mapping has ended already.
  void end(map_ticket ticket) noexcept {
    auto node = mappings_.extract(ticket);
    if (node && !ticket.shared) claims_.recycle(claims_.extract(node->item.claim));
    mappings_.recycle(std::move(node));
  }

  // Call when the unmap is enqueued, not when it runs, or map, unmap, map on one queue would be refused.
  violation remove(std::uintptr_t memory, const void* pointer) noexcept {
    const map_answer found = find(memory, pointer);
    if (!found.refusal) end(found.ticket);
    return found.refusal;
  }

  // For an object that is destroyed while mapped.
  void forget(std::uintptr_t memory) noexcept {
    for_each(memory, nullptr, [this](map_ticket ticket, const Payload&) { end(ticket); });
  }

  // CL_MEM_MAP_COUNT, or with a pointer only the mappings that returned it.
  [[nodiscard]] cl_uint count(std::uintptr_t memory, const void* pointer = nullptr) const noexcept {
    const map_ticket first{memory, identity(pointer)};
    const map_ticket beyond{memory, pointer != nullptr ? first.pointer : UINTPTR_MAX, true, UINT64_MAX};
    return mappings_.summary_below(beyond) - mappings_.summary_below(first);
  }

  // Calls visit(ticket, payload) for each mapping that count(memory, pointer) counts. It may end that
  // mapping.
  void for_each(std::uintptr_t memory, const void* pointer, auto visit) {
    map_ticket next{memory, identity(pointer)};
    for (mapping* live = mappings_.first_from(next); is_of(live, memory, pointer);
         live = mappings_.first_from(next)) {
      const map_ticket ticket = live->key;
      visit(ticket, live->payload);
      next = ticket;
      ++next.serial;
    }
  }

 private:
  static constexpr violation out_of_memory{.code = CL_OUT_OF_HOST_MEMORY};

  struct mapping {
    mapping(const map_ticket& ticket, Payload&& kept) : key{ticket}, payload{std::move(kept)} {}

    map_ticket key;
    detail::claimed_range::key_type claim;  // unless it is shared
    Payload payload;

    [[nodiscard]] cl_uint summary() const { return 1; }  // so that a subtree's summary is its count
  };

  // Member by member, since GCC clears a whole answer with a slow string instruction.
  static map_answer granted(const map_ticket& ticket) {
    map_answer answer;
    answer.ticket = ticket;
    return answer;
  }

  // A null `pointer` stands for any.
  static bool is_of(const mapping* live, std::uintptr_t memory, const void* pointer) {
    if (live == nullptr || live->key.memory != memory) return false;
    return pointer == nullptr || live->key.pointer == identity(pointer);
  }

  [[nodiscard]] bool is_exclusive(const storage_range& range, cl_map_flags flags) const {
    return map_writes(flags) && !range.bytes.region.empty() && !allow_overlap_;
  }

  map_answer enter(std::uintptr_t memory, const storage_range& range, cl_map_flags flags, const void* pointer,
                   Payload payload) {
    if (const violation found = admits(range, flags)) return {found};
    const map_ticket ticket{memory, identity(pointer), !is_exclusive(range, flags), ++last_serial_};
    auto entry = mappings_.make(ticket, std::move(payload));
    if (!entry) return {out_of_memory};
    if (!ticket.shared) {
      auto claimed = claims_.make(range);
      if (!claimed) return {out_of_memory};
      entry->item.claim = claimed->item.key;
      claims_.insert(std::move(claimed));
    }
    mappings_.insert(std::move(entry));
    return granted(ticket);
  }

  detail::summary_tree<mapping, Heap> mappings_;
  detail::summary_tree<detail::claimed_range, Heap> claims_;
  std::uint64_t last_serial_ = 0;
  bool allow_overlap_;
};

using map_table = basic_map_table<no_payload>;

// What an adapter's map_table_of returns. Hold `mutex` to use `table`; the two functions take it themselves.
template <class Mutex>
struct guarded_map_table {
  Mutex mutex;
  map_table table;

  // CL_MEM_MAP_COUNT.
  [[nodiscard]] cl_uint count(std::uintptr_t memory) {
    const detail::scoped_lock lock{mutex};
    return table.count(memory);
  }

  void forget(std::uintptr_t memory) {
    const detail::scoped_lock lock{mutex};
    table.forget(memory);
  }
};

CLTX_END_NAMESPACE
