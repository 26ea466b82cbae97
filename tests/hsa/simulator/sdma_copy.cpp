#include "memory.hpp"
#include "sdma_packet.hpp"

namespace simulator {
namespace {

// The widths of a rect packet's fields, in bits.
struct rect_format {
  unsigned xy, z, row_pitch, slice_pitch;
};

rect_format rect_format_of_gpu() {
  if (control().machine.generation() >= 12) return {.xy = 16, .z = 14, .row_pitch = 16, .slice_pitch = 32};
  return {.xy = 14, .z = 11, .row_pitch = 19, .slice_pitch = 28};
}

// In bytes.
struct rect_side {
  std::uint64_t start, row_pitch, slice_pitch;

  [[nodiscard]] std::uint64_t offset(std::uint64_t y, std::uint64_t z) const {
    return y * row_pitch + z * slice_pitch;
  }
};

// A side is five words: two of address, the x and y offsets, the z offset and the row pitch, and the slice
// pitch. A pitch is stored less one.
rect_side side_at(const sdma_packet& packet, std::size_t first, std::uint64_t element) {
  const rect_format format = rect_format_of_gpu();
  const std::uint32_t xy = packet.word(first + 2), z_and_pitch = packet.word(first + 3);
  rect_side side{packet.wide(first), element, element};
  if (side.start % 4 != 0) fault("a rect's address is not a multiple of 4", side.start);
  side.row_pitch += element * bits(z_and_pitch, 32 - format.row_pitch, format.row_pitch);
  side.slice_pitch += element * bits(packet.word(first + 4), 0, format.slice_pitch);
  side.start += element * bits(xy, 0, format.xy);
  side.start += side.offset(bits(xy, 16, format.xy), bits(z_and_pitch, 0, format.z));
  return side;
}

std::uint64_t copy_rect(gpu_id gpu, const sdma_packet& packet) {
  const rect_format format = rect_format_of_gpu();
  const std::uint64_t element = std::uint64_t{1} << bits(packet.word(0), 29, 3);
  const rect_side from = side_at(packet, 1, element), to = side_at(packet, 6, element);
  const std::uint64_t width = element * (bits(packet.word(11), 0, format.xy) + 1);
  const std::uint64_t last_row = bits(packet.word(11), 16, format.xy);
  const std::uint64_t last_slice = bits(packet.word(12), 0, format.z);

  const reached source = reach(gpu, from.start, from.offset(last_row, last_slice) + width);
  const reached destination = reach(gpu, to.start, to.offset(last_row, last_slice) + width);
  count_if_between_peers(source, destination);
  for (std::uint64_t z = 0; z <= last_slice; ++z)
    for (std::uint64_t y = 0; y <= last_row; ++y)
      move_row(source.bytes + from.offset(y, z), destination.bytes + to.offset(y, z), width);
  return width * (last_row + 1) * (last_slice + 1);
}

std::uint64_t copy_linear(gpu_id gpu, const sdma_packet& packet) {
  const std::uint64_t size = bits(packet.word(1), 0, 30) + 1;
  move_bytes(gpu, packet.wide(3), packet.wide(5), size);
  return size;
}

}  // namespace

std::uint64_t run_sdma_copy(gpu_id gpu, const sdma_packet& packet) {
  return packet.operation() == sdma_operation::rect_copy ? copy_rect(gpu, packet) : copy_linear(gpu, packet);
}

}  // namespace simulator
