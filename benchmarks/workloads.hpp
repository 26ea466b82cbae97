// The transfers that the benchmarks time: a fixed list, shapes drawn from a seed, and sweeps.
#pragma once

#include <cltx/geometry.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <vector>

namespace bench {

inline constexpr std::size_t KiB = 1024, MiB = KiB * KiB;

// Reads and writes block. Images are RGBA8, so a region's width is four times theirs.
enum class operation {
  copy,
  read,
  write,
  copy_rect,
  read_rect,
  write_rect,
  fill,
  write_image,
  copy_image,
  fill_image,
  svm_copy,
  svm_fill
};

struct workload {
  std::string name;
  operation what = operation::copy;
  cltx::byte_region region = {};
  cltx::layout source = {}, destination = {};  // a pitch of 0 means packed
  std::size_t pattern_size = 0;                // of a fill
  bool access_flags = false;                   // inputs are CL_MEM_READ_ONLY, and outputs CL_MEM_WRITE_ONLY

  [[nodiscard]] cltx::layout from() const { return {source.offset, source.pitch.resolved(region)}; }
  [[nodiscard]] cltx::layout to() const { return {destination.offset, destination.pitch.resolved(region)}; }
  // With the padding after the last row, which NVIDIA's driver demands.
  [[nodiscard]] std::size_t source_size() const { return source.offset + from().pitch.slice * region.depth; }
  [[nodiscard]] std::size_t destination_size() const {
    return destination.offset + to().pitch.slice * region.depth;
  }

  [[nodiscard]] bool reads() const { return what == operation::read || what == operation::read_rect; }
  [[nodiscard]] bool writes() const {
    return what == operation::write || what == operation::write_rect || what == operation::write_image;
  }

  // How many commands are timed together.
  [[nodiscard]] int batch_size() const {
    if (region.volume() > MiB || ((reads() || writes()) && what > operation::write)) return 1;
    return region.volume() <= 4 * KiB ? 64 : 8;
  }

  [[nodiscard]] const char* family() const {
    if (access_flags) return "access flags";
    if (what >= operation::svm_copy) return "SVM";
    if (what >= operation::write_image) return "image";
    if (what == operation::fill) return "fill";
    if (what == operation::copy_rect) return "rect copy";
    return what > operation::copy_rect ? "rect read/write" : "linear";
  }

  [[nodiscard]] std::vector<std::string> groups() const { return {family(), "all"}; }
};

inline std::vector<workload> standard_workloads() {
  using enum operation;
  const cltx::layout grid{8, {2064, 532512}}, crop{400, {15360}};
  const std::size_t pixels = std::size_t{1920} * 1080;
  std::vector<workload> all{
      {"copy 64 B", copy, {64}},
      {"copy 64 KiB", copy, {64 * KiB}},
      {"copy 4 MiB", copy, {4 * MiB}},
      {"copy 128 MiB", copy, {128 * MiB}},
      {"copy 16 MiB from offset 3", copy, {16 * MiB}, {3}},
      {"read 64 B", read, {64}},
      {"read 1 MiB", read, {MiB}},
      {"read 128 MiB", read, {128 * MiB}},
      {"halo x face, pack", copy_rect, {8, 256, 256}, grid},
      {"halo x face, unpack", copy_rect, {8, 256, 256}, {}, grid},
      {"halo y face, pack", copy_rect, {2048, 1, 256}, grid},
      {"one channel of RGBA", copy_rect, {1, pixels}, {1, {4}}},
      {"RGBA to RGB", copy_rect, {3, pixels}, {0, {4}}},
      {"RGB to RGBA", copy_rect, {3, pixels}, {}, {0, {4}}},
      {"struct field", copy_rect, {12, MiB}, {4, {32}}},
      {"matrix column", copy_rect, {4, 4096}, {0, {4000}}},
      {"tile", copy_rect, {64, 64}, {0, {4096}}},
      {"brick", copy_rect, {128, 32, 32}, {0, {1024, 262144}}},
      {"1080p crop of 4K", copy_rect, {7680, 1080}, crop},
      {"grid interior", copy_rect, {2048, 256, 256}, grid},
      {"packed rows", copy_rect, {256, 65536}},
      {"halo x face, read", read_rect, {8, 256, 256}, grid},
      {"1080p crop, read", read_rect, {7680, 1080}, crop},
  };
  for (const auto& [label, size] : {std::pair{"64 KiB", 64 * KiB}, {"128 MiB", 128 * MiB}})
    for (const std::size_t pattern : {1U, 4U, 128U})
      all.push_back({fmt::format("fill {}, {} B pattern", label, pattern), fill, {size}, {}, {}, pattern});
  for (const std::size_t side : {256U, 4096U}) {
    all.push_back({fmt::format("write image {0}x{0}", side), write_image, {4 * side, side}});
    all.push_back({fmt::format("copy image {0}x{0}", side), copy_image, {4 * side, side}});
    all.push_back({fmt::format("fill image {0}x{0}", side), fill_image, {4 * side, side}, {}, {}, 4});
  }
  return all;
}

inline std::vector<workload> extra_workloads() {
  using enum operation;
  return {{"write 128 MiB", write, {128 * MiB}},
          {"halo x face, write", write_rect, {8, 256, 256}, {}, {8, {2064, 532512}}},
          {"SVM copy 4 KiB", svm_copy, {4 * KiB}},
          {"SVM copy 64 MiB", svm_copy, {64 * MiB}},
          {"SVM fill 4 KiB", svm_fill, {4 * KiB}, {}, {}, 16},
          {"SVM fill 64 MiB", svm_fill, {64 * MiB}, {}, {}, 16}};
}

// Rects on buffers that are a kernel's input or output.
inline std::vector<workload> access_flag_workloads() {
  using enum operation;
  std::vector<workload> all = standard_workloads();
  all.append_range(extra_workloads());
  std::erase_if(all, [](const workload& work) { return work.what < copy_rect || work.what > write_rect; });
  all.push_back({"a million 4 B rows, write", write_rect, {4, MiB}, {}, {0, {16}}});
  all.push_back({"a million 4 B rows, read", read_rect, {4, MiB}, {0, {16}}});
  for (workload& work : all) {
    work.name += ", flagged";
    work.access_flags = true;
  }
  return all;
}

inline workload rect_workload(operation what, cltx::byte_region region, cltx::layout source,
                              cltx::layout destination) {
  workload made{"", what, region, source, destination};
  made.name = fmt::format("{} {}x{}x{} {}+{} > {}+{}",
                          what == operation::copy_rect   ? "copy"
                          : what == operation::read_rect ? "read"
                                                         : "write",
                          region.width, region.height, region.depth, made.from().pitch.row, source.offset,
                          made.to().pitch.row, destination.offset);
  return made;
}

// Widths and sizes are uniform in their logarithms. Of ten shapes, eight are rects, one a copy and one a
// fill.
inline std::vector<workload> drawn_workloads(std::uint64_t seed, std::size_t count) {
  std::mt19937_64 random{seed};
  const auto below = [&](std::size_t limit) { return static_cast<std::size_t>(random() % limit); };
  const auto scaled = [&](std::size_t low, std::size_t high) {
    const double share = static_cast<double>(below(1000)) / 1000;
    return static_cast<std::size_t>(static_cast<double>(low) *
                                    std::pow(static_cast<double>(high) / static_cast<double>(low), share));
  };
  const auto strided = [&](cltx::byte_region region) {
    const std::size_t width = region.width;
    const std::size_t pitches[] = {width + 1 + below(8), (2 * width + below(64)) | 1,
                                   std::bit_ceil(width + 1) << below(4), width + 4096 + below(4096)};
    const std::size_t row = pitches[below(4)];
    return cltx::layout{below(2) * below(64), {row, row * (region.height + below(3))}};
  };
  std::vector<workload> drawn;
  while (drawn.size() < count) {
    const std::size_t size = scaled(16, 128 * MiB), width = scaled(1, 64 * KiB), kind = below(10),
                      sides = below(3);
    if (kind == 0) {
      const std::size_t from = below(2) * below(64), to = below(2) * below(64);
      drawn.push_back(
          {fmt::format("copy {} +{} > +{}", size, from, to), operation::copy, {size}, {from}, {to}});
    } else if (const std::size_t pattern = std::size_t{1} << below(8); kind == 1) {
      drawn.push_back({fmt::format("fill {}, {} B pattern", size / pattern * pattern + pattern, pattern),
                       operation::fill,
                       {size / pattern * pattern + pattern},
                       {},
                       {pattern * below(4)},
                       pattern});
    } else if (const std::size_t rows = size / width; rows >= 2 && rows <= 2 * MiB) {
      const std::size_t depth = below(3) == 0 ? scaled(1, rows) : 1;
      const cltx::byte_region region{width, rows / depth, depth};
      const cltx::layout source = sides != 0 ? strided(region) : cltx::layout{};
      const workload made = rect_workload(kind == 2   ? operation::read_rect
                                          : kind == 3 ? operation::write_rect
                                                      : operation::copy_rect,
                                          region, source, sides != 1 ? strided(region) : cltx::layout{});
      if (std::max(made.source_size(), made.destination_size()) <= 256 * MiB) drawn.push_back(made);
    }
  }
  return drawn;
}

// Every width to 130 and some beyond, at four kinds of pitch, gathered, scattered and strided on both sides.
// Each shape's strided side touches about `footprint` bytes.
inline std::vector<workload> swept_workloads(std::size_t footprint) {
  std::vector<workload> swept;
  for (std::size_t width = 1; width <= std::min(64 * KiB, footprint / 2);
       width += width < 130 ? 1 : width * 5 / 12) {
    for (const std::size_t pitch : {width + 1, (2 * width + 6) | 1, 2 * std::bit_ceil(width), width + 4100}) {
      const cltx::byte_region region{
          width,
          std::max<std::size_t>(2, std::min(footprint / std::min(pitch, width + 64), 1024 * MiB / pitch))};
      const cltx::layout strided{width % 7, {pitch}};
      swept.push_back(rect_workload(operation::copy_rect, region, strided, {}));
      swept.push_back(rect_workload(operation::copy_rect, region, {}, strided));
      swept.push_back(rect_workload(operation::copy_rect, region, strided, {0, {pitch}}));
    }
  }
  return swept;
}

// One linear copy, one fill and three rects at each size from 16 B up.
inline std::vector<workload> scaled_workloads(std::size_t largest) {
  std::vector<workload> scaled;
  for (std::size_t size = 16; size <= largest; size *= 8) {
    scaled.push_back({fmt::format("copy {}", size), operation::copy, {size}});
    scaled.push_back({fmt::format("fill {}", size), operation::fill, {size}, {}, {}, 4});
    for (const std::size_t width : {3U, 40U, 1000U})
      if (const std::size_t pitch = width + width / 3; size >= 2 * pitch)
        scaled.push_back(rect_workload(operation::copy_rect, {width, size / pitch}, {0, {pitch}}, {}));
  }
  return scaled;
}

}  // namespace bench
