// The rules for one side of a rect command. A command of the runtime's own can use them too.
#pragma once

#include <cltx/validate/checks.hpp>

#include <cstddef>

#include <cltx/validate/check_begin.hpp>

CLTX_BEGIN_NAMESPACE
namespace check {

// What the command calls the side's arguments.
struct rect_names {
  const char *memory, *origin, *row_pitch, *slice_pitch;
};

// `holds(end, pitch)` judges how many bytes the side reaches. The region must not be empty.
CLTX_INLINE constexpr violation rect_side(const queue_like auto& queue, const rect_arguments& side,
                                          byte_region region, const rect_names& names, auto holds) {
  const byte_pitch pitch = byte_pitch{side.row_pitch, side.slice_pitch}.resolved(region);
  CLTX_CHECK(not_null(side.origin, names.origin));
  CLTX_CHECK(row_fits(side.row_pitch, region.width, names.row_pitch));
  CLTX_CHECK(slice_fits(side.slice_pitch, pitch.row, region.height, names.slice_pitch));
  CLTX_CHECK(slice_is_whole_rows(side.slice_pitch, pitch.row, names.slice_pitch));
  const checked_size offset = offset_of(byte_origin::from(side.origin), pitch);
  const checked_size end = offset + offset_of(end_of(region), pitch);
  if (end.overflowed()) [[unlikely]]
    return broken<wording::rect_overflow>(names.memory, side.origin[0], side.origin[1], side.origin[2],
                                          region.width, region.height, region.depth);
  return holds(end.value(), pitch);
}

CLTX_INLINE constexpr violation rect_in_buffer(const queue_like auto& queue, const sized auto& buffer,
                                               const rect_arguments& side, byte_region region,
                                               const rect_names& names) {
  const auto within = [&](std::size_t end, byte_pitch pitch) CLTX_INLINE {
    if (end <= detail::to_size(buffer.size)) [[likely]]
      return violation{};
    return broken<wording::rect_out_of_bounds>(names.memory, region.width, region.height, region.depth,
                                               pitch.row, pitch.slice, end, buffer.size);
  };
  return rect_side(queue, side, region, names, within);
}

CLTX_INLINE constexpr violation rect_in_host(const queue_like auto& queue, const void* pointer,
                                             const rect_arguments& side, byte_region region,
                                             const rect_names& names) {
  const auto within = [&](std::size_t end, byte_pitch)
                          CLTX_INLINE { return addressable(pointer, end, names.memory); };
  return rect_side(queue, side, region, names, within);
}

}  // namespace check
CLTX_END_NAMESPACE

#include <cltx/validate/check_end.hpp>
