// Random transfers, and what they must do, one byte at a time and with none of a backend's code.
#pragma once

#include <cltx/backend/check/rig.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <random>
#include <string>

CLTX_BEGIN_NAMESPACE
namespace detail::trials {

using testing::bytes;

// A copy between two memories, or with a pattern a fill. No pitch is 0.
struct transfer {
  struct side {
    std::size_t memory = 0;  // 0 or 1
    layout at = {};
  };

  byte_region region;
  side from, to;
  bytes pattern = {};

  [[nodiscard]] std::size_t rows() const { return region.height * region.depth; }
  [[nodiscard]] std::size_t row(const side& of, std::size_t index) const {
    return of.at.offset + index % region.height * of.at.pitch.row + index / region.height * of.at.pitch.slice;
  }
  [[nodiscard]] std::size_t end(const side& of) const { return row(of, rows() - 1) + region.width; }

  void apply(std::array<bytes, 2>& memories) const {
    for (std::size_t y = 0; y < rows(); ++y) {
      const std::uint8_t* const source =
          pattern.empty() ? memories[from.memory].data() + row(from, y) : pattern.data();
      const std::size_t period = pattern.empty() ? region.width : pattern.size();
      std::uint8_t* const destination = memories[to.memory].data() + row(to, y);
      for (std::size_t x = 0; x < region.width; ++x) destination[x] = source[x % period];
    }
  }

  [[nodiscard]] std::string text() const {
    using std::to_string;
    const auto where = [](const layout& at) {
      return "offset " + to_string(at.offset) + ", pitches " + to_string(at.pitch.row) + " and " +
             to_string(at.pitch.slice);
    };
    const std::string size =
        to_string(region.width) + 'x' + to_string(region.height) + 'x' + to_string(region.depth);
    if (pattern.empty()) return "a copy of " + size + " from " + where(from.at) + " to " + where(to.at);
    return "a fill of " + size + " at " + where(to.at) + " with a pattern of " + to_string(pattern.size());
  }
};

class dice {
 public:
  static constexpr std::size_t widest_gap = 9000;  // more than two common pages, so that one is whole
  static constexpr std::size_t most_far_rows = 16;

  explicit dice(std::uint64_t seed) : engine_{seed} {}

  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(engine_() % limit); }
  bool one_in(std::size_t n) { return below(n) == 0; }

  bytes noise(std::size_t size) {
    bytes made(size);
    for (std::size_t at = 0; at < size; at += sizeof(std::uint64_t)) {
      const std::uint64_t word = engine_();
      std::memcpy(&made[at], &word, std::min(sizeof word, size - at));
    }
    return made;
  }

  // From memory 0 to memory 1. Neither side reaches beyond `reach_of(volume)`.
  transfer copy(std::size_t volume) { return shape(volume, std::size_t{1} << (one_in(2) ? below(5) : 0)); }

  transfer fill(std::size_t volume) {
    const bytes pattern = noise(std::size_t{1} << below(8));
    transfer made = shape(volume, pattern.size());
    made.pattern = pattern;
    if (one_in(3)) made.to.at.offset += below(4);
    return made;
  }

  static std::size_t reach_of(std::size_t volume) {
    constexpr std::size_t most_spread = 128;  // a pitch to its width, for the narrowest rows
    return 2 * (volume * most_spread + most_far_rows * (widest_gap + fill_pattern::max_size)) + (1 << 16);
  }

 private:
  // From 1 to `most`, with small values as likely as large ones.
  std::size_t scaled(std::size_t most) {
    most = std::max<std::size_t>(most, 1);
    return 1 + below(std::min(most, std::size_t{2} << below(static_cast<std::size_t>(std::bit_width(most)))));
  }

  // Everything is a multiple of `unit`.
  transfer shape(std::size_t volume, std::size_t unit) {
    const std::size_t width = unit * scaled(volume / unit);
    const std::size_t height = one_in(4) ? 1 : scaled(volume / width);
    const byte_region region{width, height,
                             one_in(2) ? 1 : scaled(std::min<std::size_t>(20, volume / width / height))};
    const layout from = layout_for(region, unit);
    return {region, {0, from}, {1, layout_for(region, unit)}};
  }

  // Packed, nearly packed or far apart.
  layout layout_for(byte_region region, std::size_t unit) {
    const std::size_t far = region.height * region.depth <= most_far_rows ? widest_gap : below(100);
    const std::size_t gaps[] = {0, 0, unit * (1 + below(3)), far / unit * unit};
    const std::size_t row = region.width + gaps[below(std::size(gaps))];
    return {one_in(2) ? 0 : unit * below(40), {row, row * (region.height + below(2))}};
  }

  std::mt19937_64 engine_;
};

}  // namespace detail::trials
CLTX_END_NAMESPACE
