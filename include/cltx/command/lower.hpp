// From a command to a plan. Offsets count from each side's own start: the pointer, the buffer or sub-buffer,
// or the image's mip level.
#pragma once

#include <cltx/command/commands.hpp>
#include <cltx/plan.hpp>

CLTX_BEGIN_NAMESPACE

// What lowering takes when no side is an image.
struct no_images {};

// `pitches(image_side)` returns the row and slice pitch of that image's level; 0 means packed.
template <class Side, class Pitches = no_images>
constexpr layout layout_of_side(const Side& side, Pitches pitches = {}) {
  if constexpr (detail::side_of_image<Side>)
    return side.at(pitches(side));
  else
    return side.at;
}

template <class Source, class Destination, class Pitches = no_images>
CLTX_INLINE constexpr copy_plan lower(const copy_command<Source, Destination>& command,
                                      Pitches pitches = {}) {
  return plan_copy(command.region, layout_of_side(command.source, pitches),
                   layout_of_side(command.destination, pitches));
}

// A runtime that waives fill.unknown_format must pack the colours of such formats itself.
template <class Destination, class Value, class Pitches = no_images>
CLTX_INLINE inline fill_plan lower(const fill_command<Destination, Value>& command, Pitches pitches = {}) {
  const layout at = layout_of_side(command.destination, pitches);
  if constexpr (std::same_as<Value, fill_color>)
    return plan_fill(command.region, at, pack_color(command.value));
  else
    return plan_fill(command.region, at, command.value);
}

CLTX_END_NAMESPACE
