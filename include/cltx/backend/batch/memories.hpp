// Numbers a batch's operands, and says which of them can share bytes.
#pragma once

#include <cltx/backend/operand.hpp>
#include <cltx/compiler.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace detail::batches {

// All addresses lie in one space, and each object that has none is a space of its own.
inline constexpr std::uint32_t address_space = 0;

struct location {
  std::uint32_t space;
  std::size_t start;
};

template <class Handle>
class memory_index {
  static_assert(sizeof(Handle) <= sizeof(std::uint64_t) && std::has_unique_object_representations_v<Handle>,
                "cltx: a batch needs a handle that is a pointer or an integer, or wraps one");

 public:
  // The operand's position in `known`, to which it is added if it is new.
  CLTX_INLINE std::uint32_t find_or_add(std::vector<operand<Handle>>& known, const operand<Handle>& memory) {
    // Most batches go from one memory to another, and comparing is quicker than hashing.
    constexpr std::size_t compared = 2;
    for (std::uint32_t index = 0; index < compared && index < known.size(); ++index)
      if (known[index] == memory) return index;
    return look_up(known, memory);
  }

  [[nodiscard]] std::span<const location> locations() const { return locations_; }
  [[nodiscard]] std::size_t space_count() const { return spaces_; }

  void clear() {
    slots_.clear();
    locations_.clear();
    spaces_ = address_space + 1;
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;
  static constexpr std::size_t slots_per_memory = 2, fewest_slots = 16;

  CLTX_OUTLINE std::uint32_t look_up(std::vector<operand<Handle>>& known, const operand<Handle>& memory) {
    if (slots_.size() < slots_per_memory * (known.size() + 1)) grow(known);
    location where = locate(memory);
    std::size_t slot = first_slot(memory);
    for (; slots_[slot] != vacant; slot = next_slot(slot)) {
      const operand<Handle>& other = known[slots_[slot]];
      if (other.host != memory.host || !(other.handle == memory.handle)) continue;
      if (other == memory) return slots_[slot];
      where = locations_[slots_[slot]];
    }
    locations_.resize(known.size());  // in case the last addition ran out of memory halfway
    locations_.push_back(where);
    known.push_back(memory);
    spaces_ = std::max(spaces_, where.space + 1);
    slots_[slot] = static_cast<std::uint32_t>(known.size() - 1);
    return slots_[slot];
  }

  [[nodiscard]] location locate(const operand<Handle>& memory) const {
    if (memory.host != nullptr) return {address_space, reinterpret_cast<std::uintptr_t>(memory.host)};
    if constexpr (std::same_as<Handle, void*>)
      return {address_space, reinterpret_cast<std::uintptr_t>(memory.handle)};
    else
      return {spaces_, 0};
  }

  // Handles and addresses are evenly spaced. One product would crowd some spacings into a few slots, so its
  // halves are mixed for a second.
  [[nodiscard]] std::size_t first_slot(const operand<Handle>& memory) const {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    std::uint64_t key = reinterpret_cast<std::uintptr_t>(memory.host);
    if (key == 0) std::memcpy(&key, static_cast<const void*>(&memory.handle), sizeof(Handle));
    key *= golden_ratio;
    key ^= key >> 32;
    return static_cast<std::size_t>(key * golden_ratio >> (64 - std::countr_zero(slots_.size())));
  }

  [[nodiscard]] std::size_t next_slot(std::size_t slot) const { return (slot + 1) & (slots_.size() - 1); }

  void grow(std::span<const operand<Handle>> known) {
    slots_.assign(std::max(2 * slots_.size(), fewest_slots), vacant);
    for (std::uint32_t index = 0; index < known.size(); ++index) {
      std::size_t slot = first_slot(known[index]);
      while (slots_[slot] != vacant) slot = next_slot(slot);
      slots_[slot] = index;
    }
  }

  std::vector<std::uint32_t> slots_;  // a hash table that keeps its memory when it is cleared
  std::vector<location> locations_;
  std::uint32_t spaces_ = address_space + 1;
};

}  // namespace detail::batches
CLTX_END_NAMESPACE
