// A table of copies and fills that one launch runs. The work is cut into units of up to 16 bytes, and each
// team of 32 lanes takes 128 units of one entry, so plans of any size and shape share the device evenly.
//
// The table is made of 64-bit words. The entries come first, three words each:
//
//   source        the buffer's number << 56 | the offset; for a fill, its tile's last unit << 32 | the tile
//   destination   the buffer's number << 56 | the offset
//   the rest      the method << 61 | whether it is strided << 60 | the width, or the shape << 32 | its first
//   team
//
// Shapes and tiles follow, and are named by their distance from the table's end. Where handles are addresses,
// there are no buffers and an offset is an address.
#pragma once

#include <cltx/backend/blit/launch.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

CLTX_BEGIN_NAMESPACE
namespace blit {

enum class table_kernel { in_arguments, in_memory };

inline constexpr std::array table_kernel_names{"table_in_arguments", "table_in_memory"};

inline constexpr std::size_t most_table_buffers = 32;
// With the other arguments, this many make just under 4 KiB.
inline constexpr std::size_t most_argument_words = 464;
// A larger plan is cut up, so that the kernels can count in 32 bits.
inline constexpr std::size_t largest_table_entry = std::size_t{1} << 27;

// A table kernel's first argument, a uint4. The second is the table, and the buffers follow.
struct table_head {
  std::uint32_t entries = 0, teams = 0, words = 0;
  std::uint32_t first_word = 0;  // of a table in memory
};

template <class Handle>
struct table_launch {
  static constexpr std::size_t team_size = 32;

  table_head head;
  std::span<const Handle> buffers;
  // The table is in the device's memory, or else it travels among the arguments.
  Handle memory = {};
  std::span<const std::uint64_t> words = {};

  [[nodiscard]] table_kernel kernel() const {
    return memory != Handle{} ? table_kernel::in_memory : table_kernel::in_arguments;
  }
  [[nodiscard]] std::size_t groups() const { return detail::divided_up(head.teams, group_size / team_size); }
};

template <class Handle>
class table_builder {
 public:
  // What one entry can take: itself, a shape and a tile.
  static constexpr std::size_t most_words_of_entry = 3 + 6 + fill_pattern::max_size / sizeof(std::uint64_t);
  static constexpr std::size_t most_words = (std::size_t{1} << 28) - 1;

  // `space` has from most_words_of_entry to most_words.
  explicit table_builder(std::span<std::uint64_t> space) : space_{space} {}

  [[nodiscard]] bool empty() const { return head_.entries == 0; }

  // These two return false if the table is full. The plan has from 1 to largest_table_entry bytes.

  bool add(copy_plan plan, Handle from, Handle to) {
    if (!has_room(plan.region, 0) || !place(from, plan.source) || !place(to, plan.destination)) return false;
    const std::size_t element = detail::element_size(plan), width = plan.region.width;
    if (detail::gains_from_shifting(plan.region, element))
      append(plan, word_for(from, plan.source), to, by_shifting,
             detail::units_reached(width, plan.destination));
    else
      append(plan, word_for(from, plan.source), to, log2(element), width >> log2(element));
    return true;
  }

  // The plan satisfies can_fill.
  bool add(const fill_plan& plan, Handle to) {
    const std::size_t tile_size = std::max(plan.pattern.size(), unit_size);
    const std::size_t tile_words = tile_size / sizeof(std::uint64_t);
    layout at = plan.destination;
    if (!has_room(plan.region, tile_words) || !place(to, at)) return false;
    // It holds the bytes for the destination's offsets modulo its size.
    std::array<std::uint64_t, fill_pattern::max_size / sizeof(std::uint64_t)> tile;
    const std::size_t phase = at.offset % tile_size;
    auto* const tile_bytes = reinterpret_cast<std::byte*>(tile.data());
    std::memcpy(tile_bytes + phase, plan.pattern.data(), tile_size - phase);
    std::memcpy(tile_bytes, plan.pattern.data() + tile_size - phase, phase);
    const std::uint64_t source =
        join(tile_size / unit_size - 1, share(std::span{tile}.first(tile_words), last_tile_));
    append({plan.region, {}, at}, source, to, by_filling, detail::units_reached(plan.region.width, at));
    return true;
  }

  // Closes the table up and begins another. The launch lasts until the next addition.
  table_launch<Handle> take() {
    const std::size_t front = head_.entries * entry_words;
    std::memmove(&space_[0] + front, space_.last(back_).data(), back_ * sizeof(std::uint64_t));
    head_.words = static_cast<std::uint32_t>(front + back_);
    const table_launch<Handle> made{head_, {buffers_.data(), buffer_count_}, {}, space_.first(head_.words)};
    head_ = {};
    back_ = buffer_count_ = last_shape_ = last_tile_ = 0;
    return made;
  }

 private:
  static constexpr std::size_t entry_words = 3, shape_words = 6;
  static constexpr std::size_t units_per_team = 4 * table_launch<Handle>::team_size;
  // With those of one more entry, their lanes can still be numbered in 32 bits.
  static constexpr std::uint32_t most_teams = std::uint32_t{1} << 26;
  // The methods before these move aligned elements of 2^method bytes.
  static constexpr std::size_t by_shifting = 5, by_filling = 6;
  static constexpr int buffer_shift = 56, method_shift = 61, strided_shift = 60;

  static std::size_t log2(std::size_t power) { return static_cast<std::size_t>(std::countr_zero(power)); }
  static std::uint64_t join(std::uint64_t high, std::uint64_t low) { return high << 32 | low; }

  [[nodiscard]] bool has_room(byte_region region, std::size_t tile_words) const {
    const std::size_t needed = entry_words + (region.height > 1 ? shape_words : 0) + tile_words;
    return head_.entries * entry_words + back_ + needed <= space_.size() && head_.teams < most_teams;
  }

  [[nodiscard]] std::size_t number_of(Handle buffer) const {
    const std::span known{buffers_.data(), buffer_count_};
    return static_cast<std::size_t>(std::ranges::find(known, buffer) - known.begin());
  }

  // Turns the offset into an address, or else sees to it that the buffer has a number.
  bool place(Handle buffer, layout& at) {
    if constexpr (std::same_as<Handle, void*>) {
      at.offset += reinterpret_cast<std::uintptr_t>(buffer);
    } else if (number_of(buffer) == buffer_count_) {
      if (buffer_count_ == buffers_.size()) return false;
      buffers_[buffer_count_++] = buffer;
    }
    return true;
  }

  [[nodiscard]] std::uint64_t word_for(Handle buffer, const layout& at) const {
    return std::uint64_t{number_of(buffer)} << buffer_shift | at.offset;
  }

  // Puts words at the back, unless they are the same as the `last` of their kind. Returns where they are.
  std::size_t share(std::span<const std::uint64_t> words, std::size_t& last) {
    if (last >= words.size() && std::ranges::equal(words, space_.last(last).first(words.size()))) return last;
    back_ += words.size();
    std::ranges::copy(words, space_.last(back_).begin());
    last = back_;
    return last;
  }

  void append(const copy_plan& plan, std::uint64_t source, Handle to, std::uint64_t method,
              std::size_t units_in_row) {
    const auto& [region, from_at, to_at] = plan;
    const std::size_t units = units_in_row * region.height * region.depth;
    std::uint64_t rest = method << method_shift;
    if (region.height == 1) {
      rest |= join(region.width, head_.teams);
    } else {
      const std::array<std::uint64_t, shape_words> shape{join(units_in_row, region.width),
                                                         join(units, region.height),
                                                         from_at.pitch.row,
                                                         from_at.pitch.slice,
                                                         to_at.pitch.row,
                                                         to_at.pitch.slice};
      rest |= std::uint64_t{1} << strided_shift | join(share(shape, last_shape_), head_.teams);
    }
    const std::span<std::uint64_t> entry = space_.subspan(head_.entries * entry_words, entry_words);
    entry[0] = source;
    entry[1] = word_for(to, to_at);
    entry[2] = rest;
    ++head_.entries;
    head_.teams += static_cast<std::uint32_t>(detail::divided_up(units, units_per_team));
  }

  std::span<std::uint64_t> space_;
  table_head head_;
  std::size_t back_ = 0;  // the words of shapes and tiles, which grow from the end of the space
  std::size_t last_shape_ = 0, last_tile_ = 0;
  std::array<Handle, most_table_buffers> buffers_ = {};
  std::size_t buffer_count_ = 0;
};

}  // namespace blit
CLTX_END_NAMESPACE
