// The definitions behind checks.h. Part of <cltx/c_definitions.hpp>.
#pragma once

#include <cltx/c/checks.h>
#include <cltx/c/plan.hpp>
#include <cltx/c/violation.hpp>
#include <cltx/validate.hpp>

CLTX_BEGIN_NAMESPACE
namespace c {

inline check::rect_names imported(const cltx_rect_names& names) {
  return {names.memory, names.origin, names.row_pitch, names.slice_pitch};
}

// A single rule does not look at the waivers itself.
inline violation unless_waived(const queue_facts& queue, const violation& found) {
  return found && waives(queue, found.rule) ? violation{} : found;
}

// `check_side(extent)` runs only for a region that can be read and is not empty.
cltx_violation rect_verdict(const queue_facts& queue, const std::size_t* region, auto check_side) {
  if (const violation found = check::region_not_empty(region)) return verdict(queue, found);
  return verdict(queue, check_side(byte_region::from(region)));
}

inline violation pointers_apart(const cltx_plan& plan, const void* source, const void* destination,
                                const char* name) {
  const auto extent = byte_region::from(plan.region);
  layout from = imported(plan.source), to = imported(plan.destination);
  from.offset += identity(source);
  to.offset += identity(destination);
  if (!overlaps(footprint{from, extent}, footprint{to, extent})) return {};
  return broken<wording::addresses_overlap>(name, from.offset, to.offset, extent.volume());
}

}  // namespace c
CLTX_END_NAMESPACE

// NOLINTBEGIN(misc-definitions-in-headers): the point of this header

cltx_violation cltx_check_usable_buffer(cltx_queue_facts queue, cltx_memory_facts buffer, const char* name) {
  return cltx::c::verdict(queue, cltx::check::usable_buffer(queue, buffer, name));
}

cltx_violation cltx_check_usable_image(cltx_queue_facts queue, cltx_image_facts image, const char* name) {
  return cltx::c::verdict(queue, cltx::check::usable_image(queue, image, name));
}

cltx_violation cltx_check_host_read(cltx_queue_facts queue, cltx_memory_facts memory, const char* name) {
  return cltx::c::verdict(queue, cltx::check::host_access(queue, memory, cltx::direction::read, name));
}

cltx_violation cltx_check_host_write(cltx_queue_facts queue, cltx_memory_facts memory, const char* name) {
  return cltx::c::verdict(queue, cltx::check::host_access(queue, memory, cltx::direction::write, name));
}

cltx_violation cltx_check_mutable(cltx_queue_facts queue, cltx_memory_facts memory, const char* name) {
  return cltx::c::verdict(queue, cltx::c::unless_waived(queue, cltx::check::is_mutable(memory, name)));
}

cltx_violation cltx_check_buffer_range(cltx_queue_facts queue, cltx_memory_facts buffer, size_t offset,
                                       size_t size, const char* name) {
  return cltx::c::verdict(queue, cltx::check::in_bounds(buffer, offset, size, name));
}

cltx_violation cltx_check_svm_range(cltx_queue_facts queue, const void* pointer,
                                    cltx_allocation_facts allocation, size_t size, const char* name) {
  return cltx::c::verdict(queue, cltx::check::svm_range(queue, {pointer, allocation}, size, name));
}

cltx_violation cltx_check_rect_in_buffer(cltx_queue_facts queue, cltx_memory_facts buffer,
                                         const size_t* origin, const size_t* region, size_t row_pitch,
                                         size_t slice_pitch, cltx_rect_names names) {
  return cltx::c::rect_verdict(queue, region, [&](cltx::byte_region extent) {
    return cltx::check::rect_in_buffer(queue, buffer, {origin, row_pitch, slice_pitch}, extent,
                                       cltx::c::imported(names));
  });
}

cltx_violation cltx_check_rect_in_host(cltx_queue_facts queue, const void* pointer, const size_t* origin,
                                       const size_t* region, size_t row_pitch, size_t slice_pitch,
                                       cltx_rect_names names) {
  return cltx::c::rect_verdict(queue, region, [&](cltx::byte_region extent) {
    if (auto found = cltx::check::not_null(pointer, names.memory)) return found;
    return cltx::check::rect_in_host(queue, pointer, {origin, row_pitch, slice_pitch}, extent,
                                     cltx::c::imported(names));
  });
}

cltx_violation cltx_check_rect_in_svm(cltx_queue_facts queue, const void* pointer,
                                      cltx_allocation_facts allocation, const size_t* origin,
                                      const size_t* region, size_t row_pitch, size_t slice_pitch,
                                      cltx_rect_names names) {
  return cltx::c::rect_verdict(queue, region, [&](cltx::byte_region extent) {
    return cltx::check::rect_in_svm(queue, {pointer, allocation}, {origin, row_pitch, slice_pitch}, extent,
                                    cltx::c::imported(names));
  });
}

cltx_violation cltx_check_region_in_image(cltx_queue_facts queue, cltx_image_facts image,
                                          const size_t* origin, const size_t* region, const char* name) {
  return cltx::c::verdict(queue, cltx::check::region_in_image(queue, image, origin, region, name));
}

cltx_violation cltx_check_fill_arguments(cltx_queue_facts queue, const void* pattern, size_t pattern_size,
                                         size_t size, const char* name) {
  cltx::violation found = cltx::check::fill_arguments(queue, pattern, pattern_size, size);
  if (found.rule == cltx::rule::fill_partial_pattern) found.argument = name;
  return cltx::c::verdict(queue, found);
}

cltx_violation cltx_check_buffers_apart(cltx_queue_facts queue, cltx_plan plan, cltx_memory_facts src,
                                        cltx_memory_facts dst, const char* name) {
  using cltx::c::imported;
  const auto extent = cltx::byte_region::from(plan.region);
  const cltx::storage_range from = cltx::buffer_range(src, imported(plan.source), extent);
  const cltx::storage_range to = cltx::buffer_range(dst, imported(plan.destination), extent);
  return cltx::c::verdict(queue, cltx::check::apart(queue, src, from, dst, to, name));
}

cltx_violation cltx_check_pointers_apart(cltx_queue_facts queue, cltx_plan plan, const void* src_ptr,
                                         const void* dst_ptr, const char* name) {
  const cltx::violation found = cltx::c::pointers_apart(plan, src_ptr, dst_ptr, name);
  return cltx::c::verdict(queue, cltx::c::unless_waived(queue, found));
}

// NOLINTEND(misc-definitions-in-headers)
