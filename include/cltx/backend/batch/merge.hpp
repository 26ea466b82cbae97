// Joins neighbours in one step that continue each other. Such plans have no hazard between them, so the joint
// plan never reads what it writes.
#pragma once

#include <cltx/backend/batch/item.hpp>

#include <cstddef>
#include <optional>
#include <span>

CLTX_BEGIN_NAMESPACE
namespace detail::batches {

// How far one plan starts from another.
struct stride {
  std::size_t source, destination;

  static constexpr stride between(const copy_plan& a, const copy_plan& b) {
    return {b.source.offset - a.source.offset, b.destination.offset - a.destination.offset};
  }
  friend constexpr bool operator==(const stride&, const stride&) = default;
};

constexpr bool is_followed_by(const batch_item& a, const batch_item& b) {
  return a.plan.source.offset < b.plan.source.offset &&
         a.plan.destination.offset < b.plan.destination.offset && a.source == b.source &&
         a.destination == b.destination && a.does == b.does;
}

constexpr bool have_one_shape(const copy_plan& a, const copy_plan& b) {
  return a.region == b.region && a.source.pitch == b.source.pitch &&
         a.destination.pitch == b.destination.pitch;
}

// Whether rows and slices ascend without meeting, as those of every plan do.
constexpr bool is_ascending(const copy_plan& plan) {
  const auto ascends = [&](byte_pitch pitch) {
    const auto [width, height, depth] = plan.region;
    return (height == 1 || pitch.row >= width) && (depth == 1 || pitch.slice / height >= pitch.row);
  };
  return ascends(plan.source.pitch) && ascends(plan.destination.pitch);
}

// `plan` with wider rows, more rows or more slices, if that is what `next` adds to it.
constexpr std::optional<copy_plan> extended(copy_plan plan, const copy_plan& next) {
  byte_region& region = plan.region;
  const byte_region added = next.region;
  const byte_pitch from = plan.source.pitch, to = plan.destination.pitch;
  const stride gone = stride::between(plan, next);
  const bool rows_agree = added.height == 1 || (next.source.pitch.row == from.row &&  //
                                                next.destination.pitch.row == to.row);
  const bool slices_agree = added.depth == 1 || (next.source.pitch.slice == from.slice &&  //
                                                 next.destination.pitch.slice == to.slice);
  if (!rows_agree || !slices_agree) return std::nullopt;

  if (gone == stride{region.width, region.width} &&
      added == byte_region{added.width, region.height, region.depth})
    region.width += added.width;
  else if (gone == stride{region.height * from.row, region.height * to.row} &&
           added == byte_region{region.width, added.height, region.depth})
    region.height += added.height;
  else if (gone == stride{region.depth * from.slice, region.depth * to.slice} &&
           added == byte_region{region.width, region.height, added.depth})
    region.depth += added.depth;
  else
    return std::nullopt;
  if (!is_ascending(plan)) return std::nullopt;
  return plan;
}

// The first three as rows or slices of one plan, if they are alike and evenly spaced. Any two would be.
constexpr std::optional<copy_plan> stacked(std::span<const batch_item> items, std::size_t pattern_size) {
  if (items.size() < 3 || items[0].plan.region.depth > 1) return std::nullopt;
  copy_plan plan = items[0].plan;
  const stride gone = stride::between(plan, items[1].plan);
  for (std::size_t next = 1; next < 3; ++next) {
    const batch_item &a = items[next - 1], &b = items[next];
    if (stride::between(a.plan, b.plan) != gone || !is_followed_by(a, b) || !have_one_shape(a.plan, b.plan))
      return std::nullopt;
  }
  if (gone.destination % pattern_size != 0) return std::nullopt;  // a kernel could not fill that
  if (plan.region.height == 1) {
    plan.region.height = 3;
    plan.source.pitch.row = gone.source;
    plan.destination.pitch.row = gone.destination;
  } else {
    plan.region.depth = 3;
    plan.source.pitch.slice = gone.source;
    plan.destination.pitch.slice = gone.destination;
  }
  if (!is_ascending(plan)) return std::nullopt;
  return plan;
}

// Joins as many as it can to the first, and returns how many that then stands for.
inline std::size_t merge_into_first(std::span<batch_item> items, std::size_t pattern_size) {
  if (items.size() == 1 || !is_followed_by(items[0], items[1])) return 1;
  copy_plan& plan = items[0].plan;
  const stride gone = stride::between(plan, items[1].plan);
  const bool is_evenly_spaced = items.size() > 2 && stride::between(items[1].plan, items[2].plan) == gone;
  // Scattered blocks are the common case, and end here.
  if (!is_evenly_spaced && plan.region.height == 1 && gone.source != gone.destination) return 1;
  std::size_t taken = 1;
  const std::optional<copy_plan> three = stacked(items, pattern_size);
  if (three && !extended(plan, items[1].plan)) {
    plan = *three;
    taken = 3;
  }
  for (; taken < items.size() && is_followed_by(items[0], items[taken]); ++taken) {
    const std::optional<copy_plan> longer = extended(plan, items[taken].plan);
    if (!longer) break;
    plan = *longer;
  }
  if (taken > 1) plan = plan_copy(plan.region, plan.source, plan.destination);
  return taken;
}

// Moves the merged plans to the front, and returns their number.
inline std::size_t merge_neighbours(std::span<batch_item> step, std::span<const fill_pattern> patterns) {
  std::size_t kept = 0;
  for (std::size_t next = 0; next < step.size(); ++kept) {
    const std::size_t first = next;
    next += merge_into_first(step.subspan(first),
                             step[first].is_fill() ? patterns[step[first].source].size() : 1);
    if (kept != first) step[kept] = step[first];
  }
  return kept;
}

}  // namespace detail::batches
CLTX_END_NAMESPACE
