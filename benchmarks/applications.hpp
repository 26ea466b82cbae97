// Transfers as applications issue them: each is a few calls and one clFinish.
#pragma once

#include "workloads.hpp"

#include <CL/cl.h>

#include <optional>

namespace bench {

enum class scenario {
  write_buffer,
  read_buffer,
  round_trip,  // a write that does not block, a kernel over the buffer, a read
  create_from_host,
  map_for_reading,
  copy_to_svm,
  copy_from_svm,
  fill_svm,
  read_face,
  write_face,
  pack_halo,
  gather_blocks,
  write_image,
  read_image,
  copy_image,
  image_to_buffer,
  buffer_to_image,
  fill_image
};

// Pinned memory is a mapped CL_MEM_ALLOC_HOST_PTR buffer.
enum class host_memory { pageable, pinned };
enum class waiting { non_blocking, blocking };

struct picture {
  const char* format_name = "";
  cl_image_format format = {};
  std::size_t pixel_size = 0;
  cltx::pixel_region extent = {};

  [[nodiscard]] std::size_t size() const { return pixel_size * extent.volume(); }
  [[nodiscard]] std::string name() const {
    const std::string depth = extent.depth > 1 ? fmt::format("x{}", extent.depth) : "";
    return fmt::format("{}x{}{} {}", extent.width, extent.height, depth, format_name);
  }
};

inline picture rgba8(cltx::pixel_region extent) { return {"RGBA8", {CL_RGBA, CL_UNORM_INT8}, 4, extent}; }

// A cube of doubles, inside one layer of ghost cells.
struct grid {
  static constexpr std::size_t cell = sizeof(double);
  std::size_t side = 0;

  [[nodiscard]] cltx::byte_pitch pitch() const { return {(side + 2) * cell, (side + 2) * (side + 2) * cell}; }
  [[nodiscard]] std::size_t size() const { return (side + 2) * pitch().slice; }
  [[nodiscard]] cltx::byte_region x_face() const { return {cell, side, side}; }
};

struct application {
  static constexpr std::size_t block_size = 4 * KiB;  // of gather_blocks

  std::string name;
  scenario what;
  std::size_t size = 0;  // the bytes that it moves
  waiting call = waiting::non_blocking;
  host_memory host = host_memory::pageable;
  picture image = {};
  grid cube = {};

  [[nodiscard]] bool is_batch() const {
    return what == scenario::pack_halo || what == scenario::gather_blocks;
  }

  // The same bytes in one piece and in pinned memory, which is as fast as the link allows. None if no byte
  // crosses it.
  [[nodiscard]] std::optional<application> limit() const {
    using enum scenario;
    const auto pinned = [&](scenario transfer) {
      return application{name, transfer, size, call, host_memory::pinned};
    };
    switch (what) {
      case write_buffer:
      case create_from_host:
      case copy_to_svm:
      case write_face:
      case write_image: return pinned(write_buffer);
      case read_buffer:
      case map_for_reading:
      case copy_from_svm:
      case read_face:
      case read_image: return pinned(read_buffer);
      case round_trip: return pinned(round_trip);
      default: return std::nullopt;
    }
  }
};

// With a seed, draws each size from a range around its usual value.
class variation {
 public:
  // The range is from `low` to `high` times the usual value.
  variation(std::optional<std::uint64_t> seed, double low, double high) : low_{low}, high_{high} {
    if (seed) random_.emplace(*seed);
  }

  // For one side of an object with so many dimensions.
  std::size_t side(std::size_t usual, int dimensions) {
    if (!random_) return usual;
    const double share = static_cast<double>((*random_)()) / static_cast<double>(std::mt19937_64::max());
    const double factor = low_ * std::pow(high_ / low_, share);
    return static_cast<std::size_t>(static_cast<double>(usual) * std::pow(factor, 1.0 / dimensions));
  }

  // A multiple of 16, which is the pattern of fill_svm.
  std::size_t size(std::size_t usual) { return side(usual / 16, 1) * 16; }

  picture image(picture usual) {
    cltx::pixel_region& extent = usual.extent;
    const int dimensions = extent.depth > 1 ? 3 : 2;
    extent.width = side(extent.width, dimensions);
    extent.height = side(extent.height, dimensions);
    if (extent.depth > 1) extent.depth = side(extent.depth, dimensions);
    return usual;
  }

 private:
  std::optional<std::mt19937_64> random_;
  double low_, high_;
};

inline std::string in_mebibytes(std::size_t size) {
  return fmt::format("{:.3g} MiB", static_cast<double>(size) / MiB);
}

inline application on_bytes(const std::string& name, scenario what, std::size_t size, waiting call) {
  return {fmt::format("{} {}", name, in_mebibytes(size)), what, size, call};
}

inline application on_image(const std::string& name, scenario what, const picture& image, waiting call) {
  return {.name = fmt::format("{} {}", name, image.name()),
          .what = what,
          .size = image.size(),
          .call = call,
          .image = image};
}

// The 40 application workloads.
inline std::vector<application> application_workloads(std::optional<std::uint64_t> seed) {
  using enum scenario;
  using enum waiting;
  variation vary{seed, 2.0 / 3, 3.0 / 2};
  std::vector<application> all;
  const auto at_two_sizes = [&](const char* name, scenario what, waiting call) {
    for (const std::size_t usual : {4 * MiB, 64 * MiB})
      all.push_back(on_bytes(name, what, vary.size(usual), call));
  };
  at_two_sizes("non-blocking write", write_buffer, non_blocking);
  at_two_sizes("non-blocking read", read_buffer, non_blocking);
  at_two_sizes("write, kernel, read", round_trip, blocking);
  at_two_sizes("create from host, use, release", create_from_host, non_blocking);
  at_two_sizes("map for reading, unmap", map_for_reading, blocking);
  at_two_sizes("blocking copy to SVM", copy_to_svm, blocking);
  at_two_sizes("blocking copy from SVM", copy_from_svm, blocking);
  at_two_sizes("fill SVM", fill_svm, non_blocking);

  const grid cube{vary.side(256, 3)};
  const auto on_grid = [&](const char* name, scenario what, host_memory host) {
    all.push_back({fmt::format("{} of {}^3", name, cube.side),
                   what,
                   cube.x_face().volume(),
                   non_blocking,
                   host,
                   {},
                   cube});
  };
  on_grid("read halo x face", read_face, host_memory::pageable);
  on_grid("write halo x face", write_face, host_memory::pageable);
  on_grid("pinned, read halo x face", read_face, host_memory::pinned);
  on_grid("pinned, write halo x face", write_face, host_memory::pinned);
  on_grid("batch: pack 26 halo pieces", pack_halo, host_memory::pageable);
  const std::size_t blocks = vary.side(1000, 1);
  all.push_back({fmt::format("batch: gather {} blocks of 4 KiB", blocks), gather_blocks,
                 blocks * application::block_size});

  for (const picture& usual : {rgba8({3840, 2160}), picture{"R8", {CL_R, CL_UNORM_INT8}, 1, {1920, 1080}},
                               picture{"R32F", {CL_R, CL_FLOAT}, 4, {256, 256, 256}}}) {
    const picture image = vary.image(usual);
    all.push_back(on_image("non-blocking write image", write_image, image, non_blocking));
    all.push_back(on_image("blocking read image", read_image, image, blocking));
    all.push_back(on_image("copy image", copy_image, image, non_blocking));
    all.push_back(on_image("image to buffer", image_to_buffer, image, non_blocking));
    all.push_back(on_image("buffer to image", buffer_to_image, image, non_blocking));
    all.push_back(on_image("fill image", fill_image, image, non_blocking));
  }
  return all;
}

// Every way to move 32 MiB or more between pageable memory and the device.
inline std::vector<application> pageable_workloads(std::optional<std::uint64_t> seed) {
  using enum scenario;
  variation vary{seed, 1, 3.0 / 2};
  std::vector<application> all;
  for (const picture& usual : {rgba8({4096, 2048}), rgba8({6144, 5462})}) {
    const picture image = vary.image(usual);
    const std::size_t size = vary.size(usual.size());
    for (const waiting call : {waiting::blocking, waiting::non_blocking}) {
      const std::string how = call == waiting::blocking ? "blocking " : "non-blocking ";
      all.push_back(on_bytes(how + "write", write_buffer, size, call));
      all.push_back(on_bytes(how + "read", read_buffer, size, call));
      all.push_back(on_image(how + "write image", write_image, image, call));
      all.push_back(on_image(how + "read image", read_image, image, call));
      all.push_back(on_bytes(how + "copy to SVM", copy_to_svm, size, call));
      all.push_back(on_bytes(how + "copy from SVM", copy_from_svm, size, call));
    }
  }
  return all;
}

// A read that waits for a kernel without blocking depends on how soon the kernel's end is noticed.
inline std::vector<application> round_trip_workloads() {
  return {
      on_bytes("write, kernel, non-blocking read", scenario::round_trip, 4 * MiB, waiting::non_blocking),
      on_bytes("write, kernel, non-blocking read", scenario::round_trip, 64 * MiB, waiting::non_blocking)};
}

}  // namespace bench
