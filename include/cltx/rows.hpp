// A plan for an API that knows no strides: its rows one by one, and the span of bytes to flush or invalidate.
#pragma once

#include <cltx/plan.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

struct byte_span {
  std::size_t offset = 0, size = 0;

  friend constexpr bool operator==(const byte_span&, const byte_span&) = default;
};

// From the first byte that one side touches to its last, gaps included: touched_span(plan.region,
// plan.source).
constexpr byte_span touched_span(byte_region region, layout side) {
  return {side.offset, span_of(region, side.pitch).value()};
}

// Calls visit(source_offset, destination_offset, size) for each row, in ascending order.
constexpr void for_each_row(const copy_plan& plan, auto visit) {
  if (plan.region.empty()) return;
  const layout source = plan.source.resolved(plan.region),
               destination = plan.destination.resolved(plan.region);
  for (std::size_t z = 0; z < plan.region.depth; ++z)
    for (std::size_t y = 0; y < plan.region.height; ++y)
      visit(source.advanced({0, y, z}).offset, destination.advanced({0, y, z}).offset, plan.region.width);
}

// Calls visit(offset, size).
constexpr void for_each_row(const fill_plan& plan, auto visit) {
  for_each_row(copy_plan{plan.region, plan.destination, plan.destination},
               [&](std::size_t, std::size_t offset, std::size_t size) { visit(offset, size); });
}

CLTX_END_NAMESPACE
