// The definitions behind batch.h. Include this in the one file that includes <cltx/c_definitions.hpp>,
// compile that with exceptions, and link the C++ runtime. cltx_add_c_library(NAME BATCHES) does all three.
#pragma once

#include <cltx/c/batch.h>
#include <cltx/backend/batch.hpp>
#include <cltx/c/host.hpp>

#include <new>
#include <optional>

CLTX_BEGIN_NAMESPACE
namespace c {

struct held_batch {
  batch<> plans;
  std::optional<prepared_batch<void*>> ready;

  cl_int change(const auto& action) {
    ready.reset();
    const auto succeeding = [&] {
      action(*this);
      return outcome::accept();
    };
    return detail::without_throwing(succeeding).code;
  }
};

// cltx_batch stays incomplete, so that no unversioned type has member functions.
inline held_batch& imported(cltx_batch* given) { return *reinterpret_cast<held_batch*>(given); }
inline const held_batch& imported(const cltx_batch* given) {
  return *reinterpret_cast<const held_batch*>(given);
}

}  // namespace c
CLTX_END_NAMESPACE

// NOLINTBEGIN(misc-definitions-in-headers): the point of this header

cltx_batch* cltx_batch_create(void) {
  return reinterpret_cast<cltx_batch*>(new (std::nothrow) cltx::c::held_batch);
}

void cltx_batch_destroy(cltx_batch* batch) {
  if (batch != nullptr) delete &cltx::c::imported(batch);
}

void cltx_batch_clear(cltx_batch* batch) {
  if (batch != nullptr) cltx::c::imported(batch).change([](auto& held) { held.plans.clear(); });
}

cl_int cltx_batch_copy(cltx_batch* batch, const cltx_plan* plan, const void* src, void* dst) {
  using cltx::c::imported;
  if (batch == nullptr || plan == nullptr || src == nullptr || dst == nullptr) return CL_INVALID_VALUE;
  const cltx::copy_plan own{cltx::byte_region::from(plan->region), imported(plan->source),
                            imported(plan->destination)};
  return imported(batch).change([&](auto& held) { held.plans.copy(own, src, dst); });
}

cl_int cltx_batch_fill(cltx_batch* batch, const cltx_plan* plan, void* dst, const void* pattern,
                       size_t pattern_size) {
  using cltx::c::imported;
  if (batch == nullptr || plan == nullptr || dst == nullptr || pattern == nullptr) return CL_INVALID_VALUE;
  if (pattern_size == 0 || pattern_size > cltx::fill_pattern::max_size || plan->region[0] % pattern_size != 0)
    return CL_INVALID_VALUE;
  const cltx::fill_plan own{
      cltx::byte_region::from(plan->region), imported(plan->destination), {pattern, pattern_size}};
  return imported(batch).change([&](auto& held) { held.plans.fill(own, dst); });
}

cl_int cltx_batch_prepare(cltx_batch* batch) {
  if (batch == nullptr) return CL_INVALID_VALUE;
  return cltx::c::imported(batch).change([](auto& held) { held.ready = held.plans.prepare(); });
}

cl_int cltx_host_run_batch(const cltx_host* host, const cltx_batch* batch) {
  if (batch == nullptr) return CL_INVALID_VALUE;
  const auto& ready = cltx::c::imported(batch).ready;
  return ready ? cltx::c::backend(host).run_batch(*ready).code : CL_INVALID_OPERATION;
}

size_t cltx_batch_step_count(const cltx_batch* batch) {
  if (batch == nullptr) return 0;
  const auto& ready = cltx::c::imported(batch).ready;
  return ready ? ready->step_count() : 0;
}

bool cltx_batch_get(const cltx_batch* batch, size_t step, size_t index, cltx_batch_item* item) {
  using cltx::c::exported_layout;
  if (item == nullptr || step >= cltx_batch_step_count(batch)) return false;
  const auto& ready = *cltx::c::imported(batch).ready;
  if (index >= ready.step(step).size()) return false;
  const cltx::batch_item& own = ready.step(step)[index];
  const auto& [region, from, to] = own.plan;
  *item = {};
  item->plan = {{region.width, region.height, region.depth}, exported_layout(from), exported_layout(to)};
  item->dst = ready.destination(own).host;
  if (own.is_fill()) {
    item->pattern = ready.pattern(own).data();
    item->pattern_size = ready.pattern(own).size();
  } else {
    item->src = ready.source(own).host;
  }
  return true;
}

// NOLINTEND(misc-definitions-in-headers)
