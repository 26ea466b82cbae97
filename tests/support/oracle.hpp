// What a transfer must do, one byte at a time and with none of cltx's code.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ostream>
#include <random>
#include <span>
#include <vector>

namespace test {

using triple = std::array<std::size_t, 3>;
using byte_vector = std::vector<std::uint8_t>;

// Where a region lies; the pitches are never 0.
struct place {
  std::size_t offset, row, slice;

  [[nodiscard]] std::size_t at(std::size_t x, std::size_t y, std::size_t z) const {
    return offset + x + y * row + z * slice;
  }
  [[nodiscard]] std::size_t end(triple region) const { return at(region[0], region[1] - 1, region[2] - 1); }
};

struct shape {
  triple region;
  place from, to;

  friend std::ostream& operator<<(std::ostream& out, const shape& s) {
    return out << s.region[0] << 'x' << s.region[1] << 'x' << s.region[2] << " from " << s.from.offset << '/'
               << s.from.row << '/' << s.from.slice << " to " << s.to.offset << '/' << s.to.row << '/'
               << s.to.slice;
  }
};

void for_each_byte(triple region, auto visit) {
  for (std::size_t z = 0; z < region[2]; ++z)
    for (std::size_t y = 0; y < region[1]; ++y)
      for (std::size_t x = 0; x < region[0]; ++x) visit(x, y, z);
}

inline void oracle_copy(const shape& s, const std::uint8_t* source, std::uint8_t* destination) {
  for_each_byte(s.region,
                [&](auto x, auto y, auto z) { destination[s.to.at(x, y, z)] = source[s.from.at(x, y, z)]; });
}

inline void oracle_fill(const shape& s, std::span<const std::uint8_t> pattern, std::uint8_t* destination) {
  for_each_byte(s.region,
                [&](auto x, auto y, auto z) { destination[s.to.at(x, y, z)] = pattern[x % pattern.size()]; });
}

// -1 if there is none. Catch2 would print both ranges whole.
inline std::ptrdiff_t first_difference(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b) {
  if (a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size()) == 0) return -1;
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

class dice {
 public:
  explicit dice(std::uint64_t seed) : engine_{seed} {}

  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(engine_() % limit); }
  std::size_t between(std::size_t low, std::size_t high) { return low + below(high - low + 1); }
  bool one_in(std::size_t n) { return below(n) == 0; }
  // From 1 to `limit`, with small values as likely as large ones.
  std::size_t scaled(std::size_t limit) {
    return between(1,
                   std::min(limit, std::size_t{2} << below(static_cast<std::size_t>(std::bit_width(limit)))));
  }

  void scramble(std::span<std::uint8_t> bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
      const std::uint64_t word = engine_();
      std::memcpy(&bytes[at], &word, std::min<std::size_t>(8, bytes.size() - at));
    }
  }

  byte_vector bytes(std::size_t size) {
    byte_vector made(size);
    scramble(made);
    return made;
  }

  // Packed, nearly packed, aligned or far apart; always valid for OpenCL.
  place place_for(triple region) {
    const std::size_t width = region[0], far = region[1] * region[2] <= 64 ? 9000 : 100;
    const std::size_t rows[] = {width, width, width + between(1, 4), width + below(far),
                                std::bit_ceil(width) << below(3)};
    const std::size_t row = rows[below(std::size(rows))];
    return {one_in(2) ? 16 * below(5) : below(130), row, row * (region[1] + below(2) * below(4))};
  }

  shape shape_for(triple region) {
    const place from = place_for(region);
    return {region, from, place_for(region)};
  }

  // Of about `volume` bytes at most, with a width that is a multiple of `unit`.
  shape any_shape(std::size_t volume, std::size_t unit = 1) {
    const std::size_t width =
        unit * (one_in(4) ? std::bit_floor(scaled(volume / unit)) : scaled(volume / unit));
    const std::size_t height = one_in(8) ? 1 : scaled(volume / width);
    return shape_for(
        {width, height, one_in(2) ? 1 : scaled(std::min<std::size_t>(40, volume / width / height))});
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace test
