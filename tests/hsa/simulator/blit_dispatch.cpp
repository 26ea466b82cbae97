// Checks a dispatch of a blit kernel, and runs the kernel's source as compiled for the CPU. The layout of the
// arguments is spelt out here, not taken from the library, so that a mistake in the library shows.
#include "dispatch.hpp"
#include "memory.hpp"

#include <algorithm>
#include <vector>

// In blit_on_cpu.cl. `last` is a copy's source, or points to a fill's tile.
using cpu_kernel = void(const std::uint32_t* groups, std::byte* destination, const void* geometry,
                        const void* last);
extern "C" cpu_kernel run_copy_1, run_copy_2, run_copy_4, run_copy_8, run_copy_16, run_copy_shifted, run_fill;
extern "C" void run_table(std::uint32_t groups, const void* head, const std::uint64_t* table);

namespace simulator {
namespace {

constexpr std::uint32_t blit_group_size = 256;

struct blit_side {
  std::uint64_t offset, row_pitch, slice_pitch;
};

struct alignas(128) blit_geometry {
  std::uint64_t width, height, depth;
  blit_side from, to;
};

struct blit_arguments {
  std::uint64_t destination;
  blit_geometry geometry;
  std::uint64_t source;  // or the start of a fill's tile
};

cpu_kernel* cpu_kernel_named(std::string_view name) {
  constexpr std::pair<std::string_view, cpu_kernel*> kernels[] = {
      {"copy_1", run_copy_1}, {"copy_2", run_copy_2},   {"copy_4", run_copy_4},
      {"copy_8", run_copy_8}, {"copy_16", run_copy_16}, {"copy_shifted", run_copy_shifted},
      {"fill", run_fill}};
  for (const auto& [known, kernel] : kernels)
    if (known == name) return kernel;
  fault("the simulator has no kernel " + std::string{name}, 0);
}

// SDMA engines, peers and the CPU do not share the shaders' caches.
void check_fences(std::uint16_t header) {
  if (bits(header, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE, 2) != HSA_FENCE_SCOPE_SYSTEM)
    fault("a dispatch does not acquire at system scope", header);
  if (bits(header, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE, 2) != HSA_FENCE_SCOPE_SYSTEM)
    fault("a dispatch does not release at system scope", header);
}

void check_sizes(const hsa_kernel_dispatch_packet_t& packet, const kernel_descriptor& kernel) {
  if (packet.setup != 3) fault("a dispatch does not have three dimensions", packet.setup);
  if (packet.workgroup_size_x != blit_group_size || packet.workgroup_size_y != 1 ||
      packet.workgroup_size_z != 1)
    fault("a dispatch's groups are not 256 x 1 x 1", packet.workgroup_size_x);
  if (std::min({packet.grid_size_x, packet.grid_size_y, packet.grid_size_z}) == 0 ||
      packet.grid_size_x % blit_group_size != 0)
    fault("a dispatch's grid is not made of whole groups", packet.grid_size_x);
  if (packet.group_segment_size < kernel.group_segment_size ||
      packet.private_segment_size < kernel.private_segment_size)
    fault("a dispatch has less local or private memory than its kernel needs", packet.kernel_object);
  if (packet.reserved0 != 0 || packet.reserved2 != 0)
    fault("a dispatch has reserved bits set", packet.reserved2);
}

template <class Arguments>
const Arguments& checked_arguments(gpu_id gpu, std::uint64_t address, const kernel_descriptor& kernel) {
  const reached block = reach(gpu, address, kernel.kernarg_size);
  if (block.owner || (block.flags & KFD_IOC_ALLOC_MEM_FLAGS_UNCACHED) == 0)
    fault("a kernel's arguments are not in the kernarg pool", address);
  if (address % alignof(Arguments) != 0) fault("a kernel's arguments are misaligned", address);
  return *reinterpret_cast<const Arguments*>(block.bytes);
}

// Everything from the side's first byte to its last must be mapped. The result's bytes are the buffer's
// start.
reached checked_buffer(gpu_id gpu, std::uint64_t address, const blit_geometry& shape, const blit_side& side) {
  if (address % 16 != 0) fault("a kernel's buffer is not aligned to 16", address);
  const std::uint64_t span =
      (shape.depth - 1) * side.slice_pitch + (shape.height - 1) * side.row_pitch + shape.width;
  reached buffer = reach(gpu, address + side.offset, span);
  buffer.bytes -= side.offset;
  return buffer;
}

struct alignas(16) table_arguments {
  std::uint32_t entries, teams, words, first_word;
  std::uint64_t table;
};

// A shape lies some words before the table's end; an entry without one has its width in that place.
blit_geometry geometry_of(const std::vector<std::uint64_t>& table, std::size_t entry) {
  constexpr std::uint64_t low_half = 0xffffffff;
  const std::uint64_t from = table.at(entry), to = table.at(entry + 1), rest = table.at(entry + 2);
  const std::uint64_t width_or_shape = rest >> 32 & 0xfffffff;
  if ((rest >> 60 & 1) == 0) return {width_or_shape, 1, 1, {from, 0, 0}, {to, 0, 0}};
  const auto shape = [&](std::size_t word) { return table.at(table.size() - width_or_shape + word); };
  const std::uint64_t height = shape(1) & low_half, rows = (shape(1) >> 32) / (shape(0) >> 32);
  return {shape(0) & low_half, height, rows / height, {from, shape(2), shape(3)}, {to, shape(4), shape(5)}};
}

// The kernel gets a copy of the table, with this process's addresses in place of the GPU's.
void run_table_kernel(gpu_id gpu, const table_arguments& arguments, std::uint32_t groups) {
  constexpr std::uint64_t by_filling = 6;
  const auto* const words = reinterpret_cast<const std::uint64_t*>(
      reach(gpu, arguments.table + 8 * std::uint64_t{arguments.first_word},
            8 * std::uint64_t{arguments.words})
          .bytes);
  std::vector<std::uint64_t> table(words, words + arguments.words);
  for (std::size_t entry = 0; entry < 3 * std::size_t{arguments.entries}; entry += 3) {
    const blit_geometry shape = geometry_of(table, entry);
    const auto own_address = [&](const blit_side& side) {
      const reached rows = checked_buffer(gpu, side.offset / 16 * 16, shape,
                                          {side.offset % 16, side.row_pitch, side.slice_pitch});
      return reinterpret_cast<std::uintptr_t>(rows.bytes) + side.offset % 16;
    };
    if (table[entry + 2] >> 61 != by_filling) table[entry] = own_address(shape.from);
    table[entry + 1] = own_address(shape.to);
    control().kernel_bytes += shape.width * shape.height * shape.depth;
  }
  run_table(groups, &arguments, table.data());
  ++control().dispatches;
}

}  // namespace

void run_blit_kernel(gpu_id gpu, const hsa_kernel_dispatch_packet_t& packet) {
  const std::string_view name = kernel_name(gpu, packet.kernel_object);
  const auto& descriptor = object_at<kernel_descriptor>(gpu, packet.kernel_object);
  check_fences(packet.header);
  check_sizes(packet, descriptor);
  const auto address = reinterpret_cast<std::uintptr_t>(packet.kernarg_address);
  if (name == "table_in_memory")
    return run_table_kernel(gpu, checked_arguments<table_arguments>(gpu, address, descriptor),
                            packet.grid_size_x / blit_group_size);
  cpu_kernel* const run = cpu_kernel_named(name);
  const auto& arguments = checked_arguments<blit_arguments>(gpu, address, descriptor);
  const blit_geometry& shape = arguments.geometry;

  const reached destination = checked_buffer(gpu, arguments.destination, shape, shape.to);
  const void* last = &arguments.source;
  if (run != run_fill) {
    const reached source = checked_buffer(gpu, arguments.source, shape, shape.from);
    count_if_between_peers(source, destination);
    last = source.bytes;
  }
  const std::uint32_t groups[] = {packet.grid_size_x / blit_group_size, packet.grid_size_y,
                                  packet.grid_size_z};
  run(groups, destination.bytes, &shape, last);
  ++control().dispatches;
  control().kernel_bytes += shape.width * shape.height * shape.depth;
}

}  // namespace simulator
