// Batches of independent copies from one buffer to another, and the check of their result.
#pragma once

#include "bytes.hpp"
#include "summary.hpp"

#include <cltx/overlap.hpp>
#include <cltx/rows.hpp>

#include <cmath>
#include <random>
#include <string>
#include <vector>

namespace bench {

struct batch_workload {
  std::string name;
  std::size_t source_size = 0, destination_size = 0;
  std::vector<cltx::copy_plan> pieces = {};  // with every pitch resolved, as an API takes them

  // The piece is packed behind the previous one.
  void gather(cltx::byte_region region, cltx::layout from) {
    pieces.push_back({region, from.resolved(region), cltx::layout{destination_size}.resolved(region)});
    destination_size += region.volume();
  }

  [[nodiscard]] std::vector<std::byte> source() const {
    std::vector<std::byte> bytes(source_size);
    scramble(bytes);
    return bytes;
  }

  [[nodiscard]] std::vector<std::byte> expected(const std::vector<std::byte>& from) const {
    std::vector<std::byte> bytes(destination_size, untouched);
    for (const cltx::copy_plan& piece : pieces)
      cltx::for_each_row(piece, [&](std::size_t source_at, std::size_t at, std::size_t size) {
        std::memcpy(&bytes[at], &from[source_at], size);
      });
    return bytes;
  }
};

inline batch_workload scattered_blocks(std::size_t count, std::size_t size, std::mt19937_64& random) {
  constexpr std::size_t blocks_for_each_gathered = 16;
  batch_workload made{fmt::format("{} blocks of {} B", count, size), blocks_for_each_gathered * count * size};
  for (std::size_t block = 0; block < count; ++block)
    made.gather({size}, {static_cast<std::size_t>(random() % (made.source_size / size)) * size});
  return made;
}

// The 6 faces, 12 edges and 8 corners of a cube, `depth` cells deep, inside as many layers of ghost cells.
inline batch_workload halo(std::size_t side, std::size_t cell, std::size_t depth) {
  struct run {
    std::size_t first, length;
  };
  const std::size_t outer = side + 2 * depth;
  const cltx::layout grid{0, {outer * cell, outer * outer * cell}};
  batch_workload made{fmt::format("halo of {}^3 x {} B, {} deep", side, cell, depth),
                      outer * grid.pitch.slice};
  const run runs[] = {{depth, depth}, {depth, side}, {side, depth}};
  for (const run z : runs)
    for (const run y : runs)
      for (const run x : runs)
        if (x.length != side || y.length != side || z.length != side)
          made.gather({x.length * cell, y.length, z.length},
                      grid.advanced({x.first * cell, y.first, z.first}));
  return made;
}

class batch_drawer {
 public:
  explicit batch_drawer(std::uint64_t seed) : random_{seed} {}

  // Blocks, blocks of mixed sizes at any alignment, tiles and halos, in turn.
  batch_workload draw(std::size_t index) {
    switch (index % 4) {
      case 0: {
        const std::size_t count = between(100, 4000);
        return scattered_blocks(count, std::bit_floor(between(128, 8192)), random_);
      }
      case 1: return mixed_blocks();
      case 2: return tiles();
      default: {
        const std::size_t side = between(32, 256), cell = std::bit_floor(between(4, 15));
        return halo(side, cell, between(1, 3));
      }
    }
  }

 private:
  // Each doubling is as likely as any other.
  std::size_t between(std::size_t low, std::size_t high) {
    const double share = static_cast<double>(random_() % 1024) / 1024;
    const double ratio = static_cast<double>(high + 1) / static_cast<double>(low);
    return static_cast<std::size_t>(static_cast<double>(low) * std::pow(ratio, share));
  }

  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(random_() % limit); }

  batch_workload mixed_blocks() {
    const std::size_t count = between(100, 4000), largest = between(1024, 65536);
    batch_workload made{fmt::format("{} blocks of up to {} B", count, largest), std::size_t{64} << 20};
    for (std::size_t block = 0; block < count; ++block) {
      const std::size_t size = between(16, largest);
      made.gather({size}, {below(made.source_size - size)});
    }
    return made;
  }

  batch_workload tiles() {
    constexpr std::size_t pixel = 4, side = 4096;
    const std::size_t count = between(50, 1000), largest = between(16, 128);
    const cltx::layout image{0, {side * pixel, side * side * pixel}};
    batch_workload made{fmt::format("{} tiles of up to {}x{}", count, largest, largest), image.pitch.slice};
    for (std::size_t tile = 0; tile < count; ++tile) {
      const std::size_t width = between(4, largest), height = between(4, largest);
      made.gather({width * pixel, height},
                  image.advanced({below(side - width) * pixel, below(side - height)}));
    }
    return made;
  }

  std::mt19937_64 random_;
};

// The 1000 blocks, the 26 pieces, and `drawn` more from the seed.
inline std::vector<batch_workload> batch_workloads(std::uint64_t seed, std::size_t drawn) {
  std::mt19937_64 fixed;
  std::vector<batch_workload> all{scattered_blocks(1000, 4096, fixed), halo(256, sizeof(double), 1)};
  batch_drawer drawer{seed};
  for (std::size_t index = 0; index < drawn; ++index) all.push_back(drawer.draw(index));
  return all;
}

// The median time of `action` in microseconds, after some runs to warm up.
double median_time(const auto& action) {
  constexpr std::size_t fewest_samples = 5, most_samples = 201;
  constexpr double enough_microseconds = 40'000;
  action();
  action();
  std::vector<double> samples;
  for (double spent = 0; samples.size() < most_samples; spent += samples.back()) {
    if (samples.size() >= fewest_samples && spent > enough_microseconds) break;
    samples.push_back(time_batch(1, action, [] {}));
  }
  return median(samples);
}

}  // namespace bench
