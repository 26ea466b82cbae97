// One plan of a batch.
#pragma once

#include <cltx/plan.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE

struct batch_item {
  enum class kind : std::uint8_t { copy, fill };

  copy_plan plan;             // never empty; a fill has its destination on both sides
  std::uint32_t source;       // among the batch's memories; for a fill, among its patterns
  std::uint32_t destination;  // among the batch's memories
  kind does;
  std::size_t effort_so_far = 0;  // the CPU's, from the start of the step to the end of this plan

  [[nodiscard]] constexpr bool is_fill() const { return does == kind::fill; }
};

CLTX_END_NAMESPACE
