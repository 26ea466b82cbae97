// Every fault on every command, enqueued, recorded and from C. A fault breaks its rule on the commands that
// it names and leaves all others valid, and together the faults cover exactly the table behind docs/rules.md.
#include "../../tools/conditions.hpp"
#include "support/any_call.hpp"
#include "support/catch.hpp"

#include <map>

namespace every_command {

using namespace catalogue;
using test::any_call, test::route;
using fake = test::fake_runtime;

struct fault {
  cltx::rule rule;
  commands breaks;
  void (*apply)(any_call&);
};

#define CHANGE(...) [](any_call& c) { __VA_ARGS__; }

// Each command's only or source object, and the destination of a copy.
constexpr commands first_buffer = on_buffers_only | CopyBufferToImage;
constexpr commands second_buffer = CopyBuffer | CopyBufferRect | CopyImageToBuffer;
constexpr commands first_image = on_images - CopyBufferToImage;
constexpr commands second_image = CopyImage | CopyBufferToImage;
constexpr commands second_object = object_copies | MigrateMemObjects;
constexpr commands sized_runs = runs | FillBuffer | MapBuffer;
constexpr commands svm_spans = on_pointer_ranges;
constexpr std::size_t minus_four = SIZE_MAX - 3;

const fault faults[] = {
    {queue_invalid, all, CHANGE(c.queue.invalid = true)},
    {queue_on_device, all, CHANGE(c.queue.on_device = true)},
    {queue_device_unavailable, all, CHANGE(c.queue.device_unavailable = true)},

    {memory_invalid, on_objects, CHANGE(c.first().type = 0)},
    {memory_invalid, second_object, CHANGE(c.second().type = 0)},
    {memory_wrong_type, on_objects - MigrateMemObjects, CHANGE(c.first().type = CLTX_MEM_OBJECT_PIPE)},
    {memory_wrong_type, object_copies, CHANGE(c.second().type = CLTX_MEM_OBJECT_PIPE)},
    {memory_wrong_type, first_buffer, CHANGE(c.objects[fake::a].memory.type = CL_MEM_OBJECT_IMAGE2D)},
    {memory_wrong_type, first_image, CHANGE(c.objects[fake::plane].memory.type = CL_MEM_OBJECT_BUFFER)},
    {memory_foreign_context, on_objects, CHANGE(c.first().context = 2)},
    {memory_foreign_context, second_object, CHANGE(c.second().context = 2)},
    {memory_too_large, on_objects, CHANGE(c.queue.max_allocation = 256; c.first().size = 257)},
    {memory_too_large, second_object, CHANGE(c.queue.max_allocation = 256; c.second().size = 257)},
    {memory_host_cannot_read, reads | object_maps,
     CHANGE(c.first().flags = c.second().flags = CL_MEM_HOST_WRITE_ONLY)},
    {memory_host_cannot_write, writes | object_maps,
     CHANGE(c.first().flags = c.second().flags = CL_MEM_HOST_READ_ONLY)},
    {memory_host_cannot_read, reads | object_maps,
     CHANGE(c.map_flags = CL_MAP_READ; if (!c.is(writes)) c.first().flags = CL_MEM_HOST_NO_ACCESS)},
    {memory_host_cannot_write, writes | object_maps,
     CHANGE(c.map_flags = CL_MAP_WRITE_INVALIDATE_REGION;
            if (!c.is(reads)) c.first().flags = CL_MEM_HOST_NO_ACCESS)},
    {memory_immutable, writes | object_fills | object_maps, CHANGE(c.first().flags = CLTX_MEM_IMMUTABLE)},
    {memory_immutable, object_copies, CHANGE(c.second().flags = CLTX_MEM_IMMUTABLE)},
    {none, no_command, CHANGE(c.first().flags = c.second().flags = CL_MEM_READ_ONLY)},
    {none, no_command, CHANGE(c.first().flags = c.second().flags = CL_MEM_WRITE_ONLY)},
    {buffer_misaligned, first_buffer, CHANGE(c.queue.base_alignment_bytes = 128; c.first().offset = 64)},
    {buffer_misaligned, second_buffer, CHANGE(c.queue.base_alignment_bytes = 128; c.second().offset = 64)},

    {argument_null, reads | writes | object_fills | pattern_fills | UnmapMemObject,
     CHANGE(c.pointer = nullptr)},
    {argument_null, rects | first_image, CHANGE(c.from.origin = nullptr)},
    {argument_null, rects | second_image, CHANGE(c.to.origin = nullptr)},
    {argument_null, rects | on_images, CHANGE(c.region = nullptr)},
    {argument_null, MapImage, CHANGE(c.row_pitch_ret = nullptr)},
    {argument_null, MapImage, CHANGE(c.slice_pitch_ret = nullptr; c.make_volumes())},
    {argument_null, migrations, CHANGE(c.list_given = false; if (c.is(SVMFree)) c.count = 0)},
    {argument_null, svm_spans | SVMUnmap, CHANGE(c.from.svm = nullptr)},
    {argument_null, pointer_copies, CHANGE(c.to.svm = nullptr)},
    {argument_empty_list, migrations, CHANGE(if (!c.is(SVMFree)) c.count = 0)},
    {argument_overflow, sized_runs | CopyBufferToImage, CHANGE(c.from.offset = minus_four)},
    {argument_overflow, CopyBuffer | CopyImageToBuffer, CHANGE(c.to.offset = minus_four)},
    {argument_overflow, sized_runs | svm_spans, CHANGE(c.from.offset = 4; c.size = minus_four)},
    {argument_overflow, rects, CHANGE(if (c.is(rects)) c.from.origin[1] = minus_four)},
    {argument_overflow, rects | host_images, CHANGE(c.to.row_pitch = SIZE_MAX / 2 + 1; c.region[1] = 3)},

    {buffer_out_of_bounds, first_buffer, CHANGE(c.first().size = 7)},
    {buffer_out_of_bounds, second_buffer, CHANGE(c.second().size = 7)},
    {buffer_empty_transfer, runs, CHANGE(c.queue.api_version = 200; if (!c.is(maps)) c.size = 0)},
    {region_empty, rects | on_images, CHANGE(c.region[0] = 0)},
    {region_empty, rects | on_images, CHANGE(c.region[2] = 0)},
    {rect_row_pitch_too_small, rects, CHANGE(c.from.row_pitch = 3)},
    {rect_row_pitch_too_small, rects | host_images, CHANGE(c.to.row_pitch = 3)},
    {rect_row_pitch_too_small, host_images, CHANGE(c.to.row_pitch = 15)},
    {rect_slice_pitch_too_small, rects, CHANGE(c.from.slice_pitch = 4)},
    {rect_slice_pitch_too_small, rects | host_images, CHANGE(c.to.slice_pitch = 4; c.make_volumes())},
    {rect_slice_pitch_not_multiple, rects, CHANGE(c.from.slice_pitch = 33)},
    {rect_slice_pitch_not_multiple, rects, CHANGE(c.to.slice_pitch = 33; c.make_volumes())},
    {rect_pitches_differ, CopyBufferRect,
     CHANGE(if (c.is(rects)) c.second().id = c.first().id; c.to.row_pitch = 16; c.to.origin[1] = 2)},
    {copy_overlap, CopyBuffer | CopyBufferRect | CopyImage,
     CHANGE(if (!c.is(image_buffer_copies)) c.second().id = c.first().id)},
    {copy_overlap, object_copies, CHANGE(c.second().root = c.first().id; c.make_linear())},
    {copy_overlap, pointer_copies, CHANGE(c.to.svm = c.from.svm + 7)},
    {copy_overlap, pointer_copies, CHANGE(c.from.svm = c.to.svm + 4)},
    {none, no_command, CHANGE(c.to.svm = c.from.svm + 8)},

    {fill_pattern_size, pattern_fills, CHANGE(c.pattern_size = 0)},
    {fill_pattern_size, pattern_fills, CHANGE(c.pattern_size = c.size = 6)},
    {fill_misaligned, pattern_fills, CHANGE(c.from.offset = 2; c.from.svm += 2)},
    {fill_partial_pattern, pattern_fills, CHANGE(c.size = 6)},
    {fill_unknown_format, FillImage, CHANGE(c.first_image().format = c.second_image().format = {})},

    {map_unknown_flags, maps, CHANGE(c.map_flags = 8)},
    {map_conflicting_flags, maps, CHANGE(c.map_flags = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)},
    {map_empty, MapBuffer | SVMMap, CHANGE(c.size = 0)},
    {migrate_unknown_flags, migrations | MigrateMemINTEL, CHANGE(c.migration_flags = 4)},

    {image_no_device_support, on_images, CHANGE(c.queue.images = false)},
    {image_size_unsupported, first_image, CHANGE(c.first_image().size_unsupported = true)},
    {image_size_unsupported, second_image, CHANGE(c.second_image().size_unsupported = true)},
    {image_format_unsupported, first_image, CHANGE(c.first_image().format_unsupported = true)},
    {image_format_unsupported, second_image, CHANGE(c.second_image().format_unsupported = true)},
    {image_kernel_only, first_image, CHANGE(c.first_image().samples = 1)},
    {image_kernel_only, second_image, CHANGE(c.second_image().samples = 4)},
    {image_kernel_only, on_images - FillImage,
     CHANGE(if (!c.is(FillImage)) c.first_image().format =
                c.second_image().format = {CLTX_ORDER_DEPTH_STENCIL, CL_FLOAT})},
    {image_mip_level, first_image, CHANGE(c.first_image().mip_levels = c.from.origin[2] = 2)},
    {image_mip_level, second_image, CHANGE(c.second_image().mip_levels = c.to.origin[2] = 2)},
    {image_unused_origin, first_image, CHANGE(c.from.origin[2] = 1)},
    {image_unused_origin, second_image, CHANGE(c.to.origin[2] = 1)},
    {image_unused_region, on_images, CHANGE(c.region[2] = 2)},
    {image_out_of_bounds, first_image, CHANGE(c.from.origin[0] = 5)},
    {image_out_of_bounds, second_image, CHANGE(c.to.origin[1] = 7)},
    {image_partial_block, first_image, CHANGE(c.make_yuv(); c.from.origin[0] = 1)},
    {image_partial_block, second_image, CHANGE(c.make_yuv(); c.to.origin[0] = 3)},
    {image_partial_block, on_images, CHANGE(c.make_yuv(); c.region[0] = 3)},
    {image_unused_slice_pitch, host_images, CHANGE(c.to.slice_pitch = 64)},
    {image_format_mismatch, CopyImage, CHANGE(c.second_image().format.image_channel_order = CL_BGRA)},
    {image_format_mismatch, CopyImage,
     CHANGE(c.second_image().format.image_channel_data_type = CL_SNORM_INT8)},
    {image_own_buffer, image_buffer_copies, CHANGE(c.make_from_buffers(CL_MEM_OBJECT_IMAGE1D_BUFFER))},
    {none, no_command, CHANGE(c.make_from_buffers(CL_MEM_OBJECT_IMAGE2D))},

    {svm_no_device_support, on_svm, CHANGE(c.queue.svm = false)},
    {svm_out_of_bounds, svm_spans, CHANGE(c.from.svm = &c.svm[252])},
    {svm_out_of_bounds, pointer_copies, CHANGE(c.to.svm = &c.svm[249])},
    {svm_out_of_bounds, svm_spans, CHANGE(c.svm_kind = CLTX_POINTER_USM_DEVICE; c.from.svm = &c.svm[252])},
    {svm_out_of_bounds, on_usm,
     CHANGE(c.queue.svm = !c.is(on_usm); if (c.is(on_usm)) c.from.svm = &c.svm[252])},
    {svm_host_memory, SVMMigrateMem, CHANGE(if (!c.is(SVMMemcpy)) c.from.svm = c.host.data())},
    {svm_count_mismatch, SVMFree, CHANGE(if (!c.is(migrations)) c.count = 0)},

    {facts_missing, runs, CHANGE(c.queue.api_version = 3; if (!c.is(maps)) c.size = 0)},
    {facts_missing, first_image, CHANGE(c.first_image().height = 0)},
    {facts_missing, on_images,
     CHANGE(c.first_image().pixel_size = c.second_image().pixel_size = 0; c.first_image().format = {};
            c.second_image().format = {})},
    {facts_missing, object_copies, CHANGE(if (c.is(object_copies)) c.first().id = c.second().id = 0)},
    {facts_missing, svm_spans, CHANGE(c.svm_size = 0)},
};

const fault enqueueing_faults[] = {
    {map_overlapping_write, object_maps, CHANGE(c.map_first_for_writing())},
    {map_not_mapped, UnmapMemObject, CHANGE(c.maps.table.forget(fake::a))},
    {facts_missing, object_maps, CHANGE(if (!c.is(UnmapMemObject)) c.first().id = 0)},
    {wait_list_count_mismatch, all, CHANGE(c.waits = 0)},
    {wait_list_count_mismatch, all, CHANGE(c.wait_list_given = false)},
    {wait_list_invalid_event, all, CHANGE(c.events[1] = fake::none)},
    {wait_list_foreign_event, all, CHANGE(c.event.context = 2)},
    {wait_list_failed_event, can_block, CHANGE(c.event.failed = true)},
    {none, no_command, CHANGE(c.event.failed = true; c.blocking = CL_FALSE)},
    {none, no_command, CHANGE(c.to.svm = c.host.data())},
};

const fault recording_faults[] = {
    {record_invalid_command_buffer, recordable, CHANGE(c.target.invalid = true)},
    {record_finalized, recordable, CHANGE(c.target.finalized = true)},
    {record_wrong_queue, recordable, CHANGE(c.recording_queue = fake::the_queue)},
    {record_wrong_queue, recordable, CHANGE(c.target.multi_device = true)},
    {record_unknown_property, recordable, CHANGE(c.properties[0] = 1)},
    {record_mutable_handle, recordable, CHANGE(c.wants_mutable_handle = true)},
    {sync_point_count_mismatch, recordable, CHANGE(c.wait_list_given = false)},
    {sync_point_invalid, recordable, CHANGE(c.sync_points[1] = 3)},
    {sync_point_invalid, recordable, CHANGE(c.sync_points[0] = 0)},
    {svm_host_memory, SVMMemcpy, CHANGE(c.from.svm = c.host.data())},
    {svm_host_memory, SVMMemcpy, CHANGE(c.to.svm = c.host.data())},
};

#undef CHANGE

void try_fault(const fault& tried, commands command, route way) {
  const cltx::rule_info& expected = cltx::info_of(includes(tried.breaks, command) ? tried.rule : none);
  any_call call{command};
  tried.apply(call);
  CHECK(call.make(way) == expected.code);
  CHECK(call.refused_id == expected.id);
  if (way != route::from_c) CHECK(call.submitted == (expected.rule == none ? 1 : 0));
  if (expected.rule == none) return;

  any_call waiving{command};
  waiving.queue.waived_ids = expected.id;
  tried.apply(waiving);
  CHECK(waiving.make(way) == (expected.waiver == cltx::waiver::allowed ? CL_SUCCESS : expected.code));
}

TEST_CASE("every rule applies to the commands that the manual lists for it, and to no others") {
  std::map<cltx::rule, commands> listed, seen;
  for (const topic& each : topics)
    for (const condition& row : each.conditions) listed[row.rule] = listed[row.rule] | row.commands;

  const auto try_all = [&](std::span<const fault> list, commands on, route way) {
    for (const fault& tried : list) {
      for (std::size_t bit = 0; bit < std::size(command_names); ++bit) {
        const commands command{1ULL << bit};
        if (!includes(on, command)) continue;
        INFO(command_names[bit] << " by route " << static_cast<int>(way) << ", fault " << &tried - list.data()
                                << ": " << cltx::info_of(tried.rule).id);
        try_fault(tried, command, way);
        if (includes(tried.breaks, command)) seen[tried.rule] = seen[tried.rule] | command;
      }
    }
  };
  try_all(faults, all, route::enqueued);
  try_all(faults, recordable, route::recorded);
  try_all(faults, all, route::from_c);
  try_all(enqueueing_faults, all, route::enqueued);
  try_all(recording_faults, recordable, route::recorded);

  for (const cltx::rule_info& row : std::span{cltx::rule_table}.subspan(1)) {
    INFO(row.id);
    CHECK(seen[row.rule] == listed[row.rule]);
  }
}

}  // namespace every_command
