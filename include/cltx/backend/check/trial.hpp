// Two memories set up for some transfers, with the bytes that they hold before and must hold after.
#pragma once

#include <cltx/backend/check/guard.hpp>
#include <cltx/backend/check/oracle.hpp>

#include <optional>

CLTX_BEGIN_NAMESPACE
namespace detail::trials {

inline std::string text_of(place where) {
  if (where.is_device()) return "device " + std::to_string(where.device_index());
  return where.is_pinned() ? "pinned" : "pageable";
}

template <class Handle>
class trial {
 public:
  using allocator = std::function<testing::memory<Handle>(place, const bytes&)>;

  struct difference {
    std::string text;
    bool in_row;  // of a destination
  };

  trial(std::vector<transfer> given, testing::route along, const allocator& allocate, guarded_arena& arena,
        dice& random)
      : transfers{std::move(given)}, places_{along.from, along.to} {
    arena.clear();
    for (std::size_t index = 0; index < 2; ++index) {
      const bool is_guarded = places_[index].is_pageable() || !allocate;
      const std::size_t margin = is_guarded ? 0 : cache_line;  // for a stray write to land in
      before[index] = random.noise(std::max<std::size_t>(1, size_of(index)) + margin);
      if (is_guarded)
        guard(index, arena.take(before[index].size(),
                                random.one_in(2) ? guarded_arena::edge::start : guarded_arena::edge::end));
      else
        memories_[index] = allocate(places_[index], before[index]);
    }
    after = before;
    for (const transfer& each : transfers) each.apply(after);
  }

  [[nodiscard]] const operand<Handle>& at(const transfer::side& side) const {
    return memories_[side.memory].at;
  }
  // Null unless it is guarded host memory.
  [[nodiscard]] std::uint8_t* host_destination() const { return guarded_[1].data(); }

  [[nodiscard]] std::optional<difference> differs_from(const std::array<bytes, 2>& expected) const {
    for (std::size_t index = 0; index < 2; ++index) {
      const bytes actual = memories_[index].read();
      if (actual == expected[index]) continue;
      const auto offset =
          static_cast<std::size_t>(std::ranges::mismatch(actual, expected[index]).in1 - actual.begin());
      bool in_row = false;
      for_each_row(index, [&](std::size_t start, std::size_t width, bool written) {
        in_row |= written && offset - start < width;
      });
      return difference{
          "byte " + std::to_string(offset) + " of the " + (index == 0 ? "source" : "destination"), in_row};
    }
    return {};
  }

  [[nodiscard]] std::string text() const {
    const std::string what =
        transfers.size() == 1 ? transfers[0].text() : std::to_string(transfers.size()) + " plans";
    return what + ", " + text_of(places_[0]) + " to " + text_of(places_[1]);
  }

  std::vector<transfer> transfers;
  std::array<bytes, 2> before, after;

 private:
  void for_each_row(
      std::size_t index,
      const std::function<void(std::size_t start, std::size_t width, bool written)>& visit) const {
    for (const transfer& each : transfers)
      for (std::size_t y = 0; y < each.rows(); ++y) {
        if (each.pattern.empty() && each.from.memory == index)
          visit(each.row(each.from, y), each.region.width, false);
        if (each.to.memory == index) visit(each.row(each.to, y), each.region.width, true);
      }
  }

  [[nodiscard]] std::size_t size_of(std::size_t index) const {
    std::size_t size = 0;
    for (const transfer& each : transfers) {
      if (each.pattern.empty() && each.from.memory == index) size = std::max(size, each.end(each.from));
      if (each.to.memory == index) size = std::max(size, each.end(each.to));
    }
    return size;
  }

  void guard(std::size_t index, std::span<std::uint8_t> host) {
    std::memcpy(host.data(), before[index].data(), host.size());
    guarded_[index] = host;
    const std::size_t page = page_size(), lead = reinterpret_cast<std::uintptr_t>(host.data()) % page;
    std::vector<int> access((lead + host.size() + page - 1) / page, PROT_NONE);
    for_each_row(index, [&](std::size_t start, std::size_t width, bool written) {
      for (std::size_t i = (lead + start) / page; width != 0 && i * page < lead + start + width; ++i)
        access[i] |= written ? PROT_READ | PROT_WRITE : PROT_READ;
    });
    for (std::size_t i = 0; i < access.size(); ++i)
      guarded_arena::allow({host.data() - lead + i * page, page}, access[i]);

    // A page that cannot be touched still holds what it did.
    const auto read = [host, lead, page, access, seen = before[index]]() mutable {
      for (std::size_t i = 0; i < access.size(); ++i) {
        const std::size_t start = std::max(i * page, lead) - lead,
                          end = std::min((i + 1) * page - lead, host.size());
        if (access[i] != PROT_NONE) std::memcpy(&seen[start], &host[start], end - start);
      }
      return seen;
    };
    memories_[index] = {operand_for(host.data(), places_[index]), read};
  }

  static operand<Handle> operand_for(void* address, place where) {
    if constexpr (std::same_as<Handle, void*>)
      if (where.is_device()) return {address, where.device_index()};
    return where.is_pinned() ? operand<Handle>::pinned(address) : operand<Handle>{address};
  }

  std::array<place, 2> places_;
  std::array<testing::memory<Handle>, 2> memories_;
  std::array<std::span<std::uint8_t>, 2> guarded_;
};

}  // namespace detail::trials
CLTX_END_NAMESPACE
