// For every rule, a call that just breaks it and one that just passes.
#include "support/catch.hpp"
#include "support/fake_runtime.hpp"

namespace boundary {

using fake = test::fake_runtime;
using cltx::rule;
using test::xyz;

cl_int read(fake& r, std::size_t offset, std::size_t size) {
  return r.enqueue(cltx::enqueue_read_buffer<fake>, fake::a, true, offset, size, r.host.data());
}

cl_int read_after(fake& r, cl_uint count, int event, cl_bool blocking) {
  return cltx::enqueue_read_buffer<fake>.with(r, fake::the_queue, fake::a, blocking, 0, 8, r.host.data(),
                                              count, &event, nullptr);
}

cl_int read_rect(fake& r, xyz region, std::size_t row, std::size_t slice, xyz host_origin = {}) {
  return r.enqueue(cltx::enqueue_read_buffer_rect<fake>, fake::a, true, xyz{}, host_origin, region, row,
                   slice, 0U, 0U, r.host.data());
}

cl_int copy(fake& r, int from, int to, std::size_t dst_offset) {
  return r.enqueue(cltx::enqueue_copy_buffer<fake>, from, to, 0U, dst_offset, 8U);
}

cl_int fill(fake& r, std::size_t pattern_size, std::size_t offset, std::size_t size) {
  return r.enqueue(cltx::enqueue_fill_buffer<fake>, fake::a, r.host.data(), pattern_size, offset, size);
}

cl_int map(fake& r, cl_map_flags flags, std::size_t offset, std::size_t size) {
  return r.enqueue(cltx::enqueue_map_buffer<fake>, fake::a, true, flags, offset, size);
}

cl_int read_image(fake& r, int image, xyz origin, xyz region, std::size_t slice_pitch = 0) {
  return r.enqueue(cltx::enqueue_read_image<fake>, image, true, origin, region, 0U, slice_pitch,
                   r.host.data());
}

struct recording {
  int target = fake::the_recording, queue = fake::none;
  cl_ulong property = 0;
  cl_uint count = 1, point = 1;
  bool wants_handle = false;
};

cl_int record(fake& r, recording how) {
  const cl_ulong properties[] = {how.property, 0, 0};
  _cl_mutable_command_khr* handle = nullptr;
  return cltx::command_copy_buffer<fake>.with(r, how.target, how.queue, properties, fake::a, fake::b, 0, 0, 8,
                                              how.count, &how.point, nullptr,
                                              how.wants_handle ? &handle : nullptr);
}

// With no default, the compiler demands a case for each new rule.
cl_int call(rule which, fake& r, bool broken) {
  switch (which) {
    case rule::queue_invalid:
      return cltx::enqueue_copy_buffer<fake>.with(r, broken ? fake::a : fake::the_queue, fake::a, fake::b, 0,
                                                  0, 8, 0, nullptr, nullptr);
    case rule::queue_on_device: r.queue.on_device = broken; return read(r, 0, 8);
    case rule::queue_device_unavailable: r.queue.device_unavailable = broken; return read(r, 0, 8);
    case rule::wait_list_count_mismatch: return read_after(r, broken ? 0 : 1, fake::the_event, CL_FALSE);
    case rule::wait_list_invalid_event:
      return read_after(r, 1, broken ? fake::none : fake::the_event, CL_FALSE);
    case rule::wait_list_foreign_event:
      r.event.context = broken ? 2 : 1;
      return read_after(r, 1, fake::the_event, CL_FALSE);
    case rule::wait_list_failed_event:
      r.event.failed = true;
      return read_after(r, 1, fake::the_event, broken);
    case rule::argument_null:
      return r.enqueue(cltx::enqueue_read_buffer<fake>, fake::a, true, 0U, 0U,
                       broken ? nullptr : r.host.data());
    case rule::argument_overflow: return read_rect(r, {4, 1, 1}, 0, 0, {0, broken ? SIZE_MAX / 4 + 1 : 1, 0});
    case rule::argument_empty_list: {
      const int list[] = {fake::a};
      return r.enqueue(cltx::enqueue_migrate_mem_objects<fake>, broken ? 0U : 1U, list, 0U);
    }
    case rule::memory_invalid: return copy(r, fake::a, broken ? fake::none : fake::b, 0);
    case rule::memory_wrong_type: return copy(r, fake::a, broken ? fake::plane : fake::b, 0);
    case rule::memory_foreign_context:
      r.objects[fake::b].memory.context = broken ? 2 : 1;
      return copy(r, fake::a, fake::b, 0);
    case rule::memory_too_large: r.queue.max_allocation = broken ? 255 : 256; return read(r, 0, 8);
    case rule::memory_host_cannot_read:
      r.objects[fake::a].memory.flags =
          broken ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY | CL_MEM_WRITE_ONLY;
      return read(r, 0, 8);
    case rule::memory_host_cannot_write:
      r.objects[fake::a].memory.flags = CL_MEM_HOST_READ_ONLY;
      return map(r, broken ? CL_MAP_WRITE : CL_MAP_READ, 0, 8);
    case rule::memory_immutable:
      r.objects[broken ? fake::b : fake::a].memory.flags = CLTX_MEM_IMMUTABLE;
      return copy(r, fake::a, fake::b, 0);
    case rule::buffer_misaligned:
      r.queue.base_alignment_bytes = 128;
      r.objects[fake::a].memory.offset = broken ? 64 : 128;
      return read(r, 3, 8);
    case rule::buffer_out_of_bounds: return read(r, broken ? 249 : 248, 8);
    case rule::buffer_empty_transfer: r.queue.api_version = broken ? 200 : 210; return read(r, 0, 0);
    case rule::region_empty: return read_rect(r, {4, broken ? 0U : 1U, 1}, 0, 0);
    case rule::rect_row_pitch_too_small: return read_rect(r, {4, 2, 1}, broken ? 3 : 4, 0);
    case rule::rect_slice_pitch_too_small: return read_rect(r, {1, 2, 1}, 0, broken ? 1 : 2);
    case rule::rect_slice_pitch_not_multiple: return read_rect(r, {4, 2, 2}, 8, broken ? 23 : 24);
    case rule::rect_pitches_differ:
      return r.enqueue(cltx::enqueue_copy_buffer_rect<fake>, fake::a, fake::a, xyz{}, xyz{128}, xyz{4, 2, 1},
                       0U, 0U, 4U, broken ? 12U : 8U);
    case rule::copy_overlap: return copy(r, fake::a, fake::a, broken ? 7 : 8);
    case rule::fill_pattern_size: return fill(r, broken ? 256 : 128, 0, 256);
    case rule::fill_misaligned: return fill(r, 4, broken ? 2 : 4, 8);
    case rule::fill_partial_pattern: return fill(r, 4, 0, broken ? 6 : 4);
    case rule::fill_unknown_format:
      r.objects[fake::plane].format.image_channel_order = broken ? 0x4075 : CL_BGRA;
      return r.enqueue(cltx::enqueue_fill_image<fake>, fake::plane, r.host.data(), xyz{}, xyz{1, 1, 1});
    case rule::map_unknown_flags: return map(r, broken ? 8 : 4, 0, 8);
    case rule::map_conflicting_flags:
      return map(r, CL_MAP_READ | (broken ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE), 0, 8);
    case rule::map_empty: return map(r, CL_MAP_READ, 0, broken ? 0 : 1);
    case rule::map_overlapping_write:
      map(r, CL_MAP_WRITE, 0, 64);
      r.submitted = 0;
      return map(r, CL_MAP_WRITE, broken ? 63 : 64, 8);
    case rule::map_not_mapped:
      map(r, CL_MAP_READ, 0, 8);
      r.submitted = 0;
      return r.enqueue(cltx::enqueue_unmap_mem_object<fake>, broken ? fake::b : fake::a, r.host.data());
    case rule::image_no_device_support:
      r.queue.images = !broken;
      return read_image(r, fake::plane, {}, {1, 1, 1});
    case rule::image_size_unsupported:
      r.objects[fake::plane].size_unsupported = broken;
      return read_image(r, fake::plane, {}, {1, 1, 1});
    case rule::image_format_unsupported:
      r.objects[fake::plane].format_unsupported = broken;
      return read_image(r, fake::plane, {}, {1, 1, 1});
    case rule::image_kernel_only:
      r.objects[fake::plane].samples = broken ? 1 : 0;
      return read_image(r, fake::plane, {}, {1, 1, 1});
    case rule::image_mip_level:
      r.objects[fake::volume].mip_levels = 3;
      return read_image(r, fake::volume, {0, 0, 0, broken ? 3U : 2U}, {2, 2, 2});
    case rule::image_unused_origin:
      return read_image(r, broken ? fake::plane : fake::volume, {0, 0, 1}, {1, 1, 1});
    case rule::image_unused_region: return read_image(r, broken ? fake::line : fake::layers, {}, {1, 2, 1});
    case rule::image_out_of_bounds:
      r.objects[fake::plane].mip_levels = 2;
      return read_image(r, fake::plane, {0, broken ? 3U : 2U, 1}, {4, 2, 1});
    case rule::image_partial_block:
      r.objects[fake::plane].format = {CL_R, CLTX_UNSIGNED_INT_RAW10};
      return read_image(r, fake::plane, {broken ? 2U : 4U}, {4, 1, 1});
    case rule::image_unused_slice_pitch:
      return read_image(r, broken ? fake::plane : fake::layers, {}, {1, 1, 1}, 64);
    case rule::image_format_mismatch:
      r.objects[fake::volume].format.image_channel_order = broken ? CL_BGRA : CL_RGBA;
      return r.enqueue(cltx::enqueue_copy_image<fake>, fake::plane, fake::volume, xyz{}, xyz{}, xyz{1, 1, 1});
    case rule::image_own_buffer:
      return r.enqueue(cltx::enqueue_copy_image_to_buffer<fake>, fake::row_of_a, broken ? fake::a : fake::b,
                       xyz{}, xyz{1, 1, 1}, 128U);
    case rule::migrate_unknown_flags: {
      const int list[] = {fake::a, fake::plane};
      return r.enqueue(cltx::enqueue_migrate_mem_objects<fake>, 2U, list, broken ? 4U : 3U);
    }
    case rule::svm_no_device_support:
      r.queue.svm = !broken;
      return r.enqueue(cltx::enqueue_svm_unmap<fake>, r.svm.data());
    case rule::svm_out_of_bounds:
      return r.enqueue(cltx::enqueue_svm_map<fake>, true, 0U, &r.svm[200], broken ? 57U : 56U);
    case rule::svm_host_memory:
      r.queue.system_svm = !broken;
      return cltx::command_svm_memcpy<fake>.with(r, fake::the_recording, 0, nullptr, r.svm.data(),
                                                 r.host.data(), 8, 0, nullptr, nullptr, nullptr);
    case rule::svm_count_mismatch:
      return r.enqueue(cltx::enqueue_svm_free<fake>, broken ? 1U : 0U, nullptr, nullptr, nullptr);
    case rule::record_invalid_command_buffer:
      return record(r, {.target = broken ? fake::none : fake::the_recording});
    case rule::record_finalized: r.target.finalized = broken; return record(r, {});
    case rule::record_wrong_queue:
      r.target.multi_device = r.target.accepts_queue = !broken;
      return record(r, {.queue = fake::the_queue});
    case rule::record_unknown_property: return record(r, {.property = broken ? 1U : 0U});
    case rule::record_mutable_handle: return record(r, {.wants_handle = broken});
    case rule::sync_point_count_mismatch: return record(r, {.count = broken ? 0U : 1U});
    case rule::sync_point_invalid: return record(r, {.point = broken ? 3U : 2U});
    case rule::facts_missing: r.queue.api_version = broken ? 21 : 210; return read(r, 0, 0);
    case rule::runtime:
      if (broken) r.extra_verdict = cltx::refuse(CL_INVALID_OPERATION, "GL texture {0} is not acquired", 7);
      return read(r, 0, 8);
    case rule::none: break;
  }
  return CL_SUCCESS;
}

}  // namespace boundary

TEST_CASE("each rule refuses a call that just breaks it, and accepts one that just passes") {
  for (const cltx::rule_info& row : std::span{cltx::rule_table}.subspan(1)) {
    INFO(row.id);
    test::fake_runtime passing, breaking, waiving;
    CHECK(boundary::call(row.rule, passing, false) == CL_SUCCESS);
    CHECK(passing.submitted == 1);
    CHECK(!passing.refusal);

    CHECK(boundary::call(row.rule, breaking, true) == row.code);
    CHECK(breaking.refusal.id() == std::string{row.id});
    CHECK(breaking.submitted == 0);
    CHECK(cltx::to_string(breaking.refusal).find('{') == std::string::npos);

    waiving.queue.waived = cltx::waiver_bit(row.id);
    CHECK(boundary::call(row.rule, waiving, true) ==
          (row.waiver == cltx::waiver::allowed ? CL_SUCCESS : row.code));
  }
}

TEST_CASE("a waived rule hides no other") {
  test::fake_runtime r;
  r.queue.waived = cltx::waive("rect.slice_pitch_not_multiple", "memory.foreign_context");
  r.objects[test::fake_runtime::a].memory.context = 2;
  CHECK(boundary::read_rect(r, {4, 2, 2}, 8, 245) == CL_INVALID_VALUE);
  CHECK(r.refusal.rule == cltx::rule::buffer_out_of_bounds);
  static_assert(cltx::waiver_bit("argument.null") == 0 && cltx::waiver_bit("map.empt") == 0 &&
                cltx::waiver_bit("") == 0);
}
