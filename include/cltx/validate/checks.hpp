// The single rules that several commands share. Each reads only the members that its concepts name.
#pragma once

#include <cltx/access.hpp>
#include <cltx/compiler.hpp>
#include <cltx/facts.hpp>
#include <cltx/storage.hpp>
#include <cltx/validate/violation.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

CLTX_BEGIN_NAMESPACE
namespace check {

// 0 in a constant expression, where pointers have no addresses.
constexpr std::uintptr_t address_of(const void* pointer) {
  return std::is_constant_evaluated() ? 0 : identity(pointer);
}

CLTX_INLINE constexpr violation not_null(const void* pointer, const char* name) {
  return require<rule::argument_null>(pointer != nullptr, name);
}

// Host memory has no known bounds, but no object wraps around or fills half the address space.
constexpr violation addressable(const void* pointer, checked_size end, const char* name) {
  return require<rule::argument_overflow>(
      end.at_most(PTRDIFF_MAX) && !(end + address_of(pointer)).overflowed(), name);
}

// `fact` names the member that the runtime must set.
CLTX_INLINE constexpr violation has_fact(bool given, const char* fact) {
  return require<rule::facts_missing>(given, fact);
}

CLTX_INLINE constexpr violation is_valid(const typed auto& memory, const char* name) {
  return require<rule::memory_invalid>(memory.type != 0, name);
}

CLTX_INLINE constexpr violation is_buffer(const typed auto& memory, const char* name) {
  return require<rule::memory_wrong_type>(detail::type_of(memory) == CL_MEM_OBJECT_BUFFER, name, memory.type);
}

CLTX_INLINE constexpr violation is_image(const typed auto& memory, const char* name) {
  return require<rule::memory_wrong_type>(axis_count(detail::type_of(memory)) != 0, name, memory.type);
}

constexpr violation is_no_pipe(const typed auto& memory, const char* name) {
  return require<rule::memory_wrong_type>(detail::type_of(memory) != CLTX_MEM_OBJECT_PIPE, name, memory.type);
}

CLTX_INLINE constexpr violation same_context(const in_context auto& queue, const in_context auto& memory,
                                             const char* name) {
  return require<rule::memory_foreign_context>(detail::share_context(queue, memory), name);
}

CLTX_INLINE constexpr violation fits_device(const sized auto& memory, std::uint64_t max_allocation,
                                            const char* name) {
  const std::size_t size = detail::to_size(memory.size);
  return require<rule::memory_too_large>(max_allocation == 0 || size <= max_allocation, name, size,
                                         max_allocation);
}

constexpr violation host_can_read(const flagged auto& memory, const char* name) {
  return require<rule::memory_host_cannot_read>(host_may_read(detail::flags_of(memory)), name, memory.flags);
}

constexpr violation host_can_write(const flagged auto& memory, const char* name) {
  return require<rule::memory_host_cannot_write>(host_may_write(detail::flags_of(memory)), name,
                                                 memory.flags);
}

CLTX_INLINE constexpr violation is_mutable(const flagged auto& memory, const char* name) {
  return require<rule::memory_immutable>((detail::flags_of(memory) & CLTX_MEM_IMMUTABLE) == 0, name);
}

// Concerns where a sub-buffer was created, not where the command starts.
CLTX_INLINE constexpr violation aligned(const placed auto& buffer, std::size_t alignment_bytes,
                                        const char* name) {
  const std::size_t offset = detail::to_size(buffer.offset);
  const bool is_aligned = offset == 0 || alignment_bytes == 0 || offset % alignment_bytes == 0;
  return require<rule::buffer_misaligned>(is_aligned, name, offset, alignment_bytes);
}

CLTX_INLINE constexpr violation in_bounds(const sized auto& buffer, checked_size offset, checked_size size,
                                          const char* name) {
  const checked_size end = offset + size;
  if (end.overflowed()) return broken<wording::range_overflow>(name, offset.value(), size.value());
  return require<rule::buffer_out_of_bounds>(end.value() <= detail::to_size(buffer.size), name,
                                             offset.value(), end.value(), buffer.size);
}

// OpenCL 2.1 made a transfer of no bytes valid. `api_version` is as in queue_facts.
CLTX_INLINE constexpr violation empty_allowed(std::size_t size, std::size_t api_version) {
  if (size != 0 || api_version == 0) [[likely]]
    return {};
  constexpr std::size_t major = 1 << 22, minor = 1 << 12;  // their units in CL_MAKE_VERSION
  if (api_version >= major)
    return require<rule::buffer_empty_transfer>(api_version >= 2 * major + minor, "size");
  if (api_version < 100 || api_version > 999) return broken<rule::facts_missing>("queue_facts::api_version");
  return require<rule::buffer_empty_transfer>(api_version >= 210, "size");
}

CLTX_INLINE constexpr violation region_not_empty(const std::size_t* region) {
  if (region == nullptr) return not_null(region, "region");
  return require<rule::region_empty>(!byte_region::from(region).empty(), "region", region[0], region[1],
                                     region[2]);
}

CLTX_INLINE constexpr violation row_fits(std::size_t row_pitch, std::size_t width, const char* name) {
  return require<rule::rect_row_pitch_too_small>(row_pitch == 0 || row_pitch >= width, name, row_pitch,
                                                 width);
}

// `row_pitch` is the resolved one.
CLTX_INLINE constexpr violation slice_fits(std::size_t slice_pitch, std::size_t row_pitch, std::size_t height,
                                           const char* name) {
  const checked_size needed = checked_size{row_pitch} * height;
  // One row may have any pitch, even the value that stands for an overflow.
  if (needed.overflowed() && height > 1) return broken<rule::argument_overflow>("one slice");
  return require<rule::rect_slice_pitch_too_small>(slice_pitch == 0 || slice_pitch >= needed.value(), name,
                                                   slice_pitch, height, row_pitch, needed.value());
}

constexpr violation slice_is_whole_rows(std::size_t slice_pitch, std::size_t row_pitch, const char* name) {
  return require<rule::rect_slice_pitch_not_multiple>(slice_pitch == 0 || slice_pitch % row_pitch == 0, name,
                                                      slice_pitch, row_pitch);
}

// For a rect copy within one buffer; the pitches are resolved.
constexpr violation same_pitches(byte_pitch source, byte_pitch destination) {
  return require<rule::rect_pitches_differ>(source == destination, "dst_buffer", source.row, destination.row,
                                            source.slice, destination.slice);
}

CLTX_INLINE constexpr violation disjoint(const storage_range& source, const storage_range& destination,
                                         const char* name) {
  if (!overlaps(source, destination)) return {};
  const footprint from = source.bytes.resolved(), to = destination.bytes.resolved();
  const std::size_t size = from.region.volume();
  if (from.at == to.at && from.region == to.region) return broken<wording::onto_itself>(name, size);
  return broken<rule::copy_overlap>(name, from.at.offset, to.at.offset, size);
}

constexpr violation pattern_size(std::size_t size) {
  const bool power_of_two = size != 0 && (size & (size - 1)) == 0;
  return require<rule::fill_pattern_size>(power_of_two && size <= sizeof(cl_long16), "pattern_size", size);
}

// `period` has passed pattern_size, so a mask can stand in for a division.
constexpr bool starts_pattern(std::uintptr_t offset, std::size_t period) {
  return (offset & (period - 1)) == 0;
}

constexpr violation known_map_flags(cl_map_flags flags) {
  const cl_map_flags unknown =
      flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION};
  return require<rule::map_unknown_flags>(unknown == 0, "map_flags", unknown);
}

constexpr violation compatible_map_flags(cl_map_flags flags) {
  return require<rule::map_conflicting_flags>(
      (flags & CL_MAP_WRITE_INVALIDATE_REGION) == 0 || (flags & (CL_MAP_READ | CL_MAP_WRITE)) == 0,
      "map_flags", flags);
}

constexpr violation known_migration_flags(cl_mem_migration_flags flags) {
  const cl_mem_migration_flags unknown =
      flags & ~cl_mem_migration_flags{CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED};
  return require<rule::migrate_unknown_flags>(unknown == 0, "flags", unknown);
}

}  // namespace check
CLTX_END_NAMESPACE
