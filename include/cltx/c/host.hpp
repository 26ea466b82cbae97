// The definitions behind host.h. Part of <cltx/c_definitions.hpp>.
#pragma once

#include <cltx/c/host.h>
#include <cltx/backend/host.hpp>
#include <cltx/c/plan.hpp>

CLTX_BEGIN_NAMESPACE
namespace c {

struct callback_executor {
  const cltx_host* host;

  [[nodiscard]] std::size_t concurrency() const { return host->for_each != nullptr ? host->threads : 1; }

  template <class Task>
  void for_each(std::size_t count, const Task& task) const {
    const auto call = [](const void* argument, std::size_t index) {
      (*static_cast<const Task*>(argument))(index);
    };
    host->for_each(host->pool, count, call, &task);
  }
};

inline host_backend<callback_executor> backend(const cltx_host* given) {
  // For each thread, since a guarded static would need the C++ runtime.
  thread_local cltx_host detected;
  if (given == nullptr && detected.first_cache == 0) cltx_host_detect(&detected);
  const cltx_host& from = given != nullptr ? *given : detected;
  return host_backend<callback_executor>{
      {static_cast<host::isa>(from.vectors), from.first_cache, from.core_cache, from.shared_cache,
       static_cast<host::core_design>(from.design)},
      {&from}};
}

}  // namespace c
CLTX_END_NAMESPACE

// NOLINTBEGIN(misc-definitions-in-headers): the point of this header

void cltx_host_detect(cltx_host* host) {
  const auto found = cltx::host::machine::detect();
  *host = {static_cast<int>(found.vectors), found.first_cache, found.core_cache, found.shared_cache,
           static_cast<int>(found.design)};
}

void cltx_host_copy(const cltx_host* host, const void* src, void* dst, size_t size) {
  static_cast<void>(cltx::c::backend(host).copy({.region = {size}}, src, dst));
}

void cltx_host_fill(const cltx_host* host, void* dst, size_t size, const void* pattern, size_t pattern_size) {
  static_cast<void>(cltx::c::backend(host).fill({.region = {size}, .pattern = {pattern, pattern_size}}, dst));
}

void cltx_host_copy_rect(const cltx_host* host, const void* src, void* dst, const size_t* src_origin,
                         const size_t* dst_origin, const size_t* region, size_t src_row_pitch,
                         size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch) {
  const auto extent = cltx::byte_region::from(region);
  const cltx::rect_arguments from{src_origin, src_row_pitch, src_slice_pitch},
      to{dst_origin, dst_row_pitch, dst_slice_pitch};
  static_cast<void>(cltx::c::backend(host).copy(
      cltx::plan_copy(extent, from.resolved(extent), to.resolved(extent)), src, dst));
}

void cltx_host_fill_rect(const cltx_host* host, void* dst, const size_t* origin, const size_t* region,
                         size_t row_pitch, size_t slice_pitch, const void* pattern, size_t pattern_size) {
  const auto extent = cltx::byte_region::from(region);
  const cltx::layout to = cltx::rect_arguments{origin, row_pitch, slice_pitch}.resolved(extent);
  static_cast<void>(cltx::c::backend(host).fill(cltx::plan_fill(extent, to, {pattern, pattern_size}), dst));
}

// A plan is normalised again, since C can write one by hand.
void cltx_host_run_copy(const cltx_host* host, const cltx_plan* plan, const void* src, void* dst) {
  using cltx::c::imported;
  const auto extent = cltx::byte_region::from(plan->region);
  static_cast<void>(cltx::c::backend(host).copy(
      cltx::plan_copy(extent, imported(plan->source), imported(plan->destination)), src, dst));
}

void cltx_host_run_fill(const cltx_host* host, const cltx_plan* plan, void* dst, const void* pattern,
                        size_t pattern_size) {
  const auto extent = cltx::byte_region::from(plan->region);
  const cltx::layout to = cltx::c::imported(plan->destination);
  static_cast<void>(cltx::c::backend(host).fill(cltx::plan_fill(extent, to, {pattern, pattern_size}), dst));
}

// NOLINTEND(misc-definitions-in-headers)
