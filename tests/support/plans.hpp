// The oracle's shapes as cltx's plans.
#pragma once

#include "support/oracle.hpp"

#include <cltx/plan.hpp>

namespace test {

inline cltx::layout layout_of(place where) { return {where.offset, {where.row, where.slice}}; }

inline cltx::copy_plan copy_plan_of(const shape& s) {
  return cltx::plan_copy(cltx::byte_region::from(s.region.data()), layout_of(s.from), layout_of(s.to));
}

inline cltx::fill_plan fill_plan_of(const shape& s, const byte_vector& pattern) {
  return cltx::plan_fill(cltx::byte_region::from(s.region.data()), layout_of(s.to),
                         {pattern.data(), pattern.size()});
}

}  // namespace test
