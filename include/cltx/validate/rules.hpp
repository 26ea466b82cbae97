// The table of rules. IDs are stable; docs/rules.md is generated from here.
#pragma once

#include <cltx/opencl.h>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE

enum class rule : std::uint8_t {
  none,
  queue_invalid,
  queue_on_device,
  queue_device_unavailable,
  wait_list_count_mismatch,
  wait_list_invalid_event,
  wait_list_foreign_event,
  wait_list_failed_event,
  argument_null,
  argument_overflow,
  argument_empty_list,
  memory_invalid,
  memory_wrong_type,
  memory_foreign_context,
  memory_too_large,
  memory_host_cannot_read,
  memory_host_cannot_write,
  memory_immutable,
  buffer_misaligned,
  buffer_out_of_bounds,
  buffer_empty_transfer,
  region_empty,
  rect_row_pitch_too_small,
  rect_slice_pitch_too_small,
  rect_slice_pitch_not_multiple,
  rect_pitches_differ,
  copy_overlap,
  fill_pattern_size,
  fill_misaligned,
  fill_partial_pattern,
  fill_unknown_format,
  map_unknown_flags,
  map_conflicting_flags,
  map_empty,
  map_overlapping_write,
  map_not_mapped,
  image_no_device_support,
  image_size_unsupported,
  image_format_unsupported,
  image_kernel_only,
  image_mip_level,
  image_unused_origin,
  image_unused_region,
  image_out_of_bounds,
  image_partial_block,
  image_unused_slice_pitch,
  image_format_mismatch,
  image_own_buffer,
  migrate_unknown_flags,
  svm_no_device_support,
  svm_out_of_bounds,
  svm_host_memory,
  svm_count_mismatch,
  record_invalid_command_buffer,
  record_finalized,
  record_wrong_queue,
  record_unknown_property,
  record_mutable_handle,
  sync_point_count_mismatch,
  sync_point_invalid,
  facts_missing,
  runtime,  // the adopter's own
};

// Refused where later arithmetic or memory safety needs the rule.
enum class waiver : bool { refused, allowed };

struct rule_info {
  cltx::rule rule;
  const char* id;
  cl_int code;
  cltx::waiver waiver;
  const char* section;  // of the OpenCL API specification
  const char* message;  // {arg} is the argument's name; {0} to {6} are the violation's numbers
};

namespace section {
inline constexpr const char* buffers = "Reading, Writing and Copying Buffer Objects";
inline constexpr const char* images = "Reading, Writing and Copying Image Objects";
}  // namespace section

inline constexpr rule_info rule_table[] = {
    {rule::none, "", CL_SUCCESS, waiver::refused, "", "no rule is broken"},
    {rule::queue_invalid, "queue.invalid", CL_INVALID_COMMAND_QUEUE, waiver::refused, "Command-Queues",
     "{arg} is not a valid command-queue; pass one that was created and not yet released"},
    {rule::queue_on_device, "queue.on_device", CL_INVALID_COMMAND_QUEUE, waiver::allowed, "Command-Queues",
     "{arg} is a device-side queue; enqueue transfers on a host queue"},
    {rule::queue_device_unavailable, "queue.device_unavailable", CL_DEVICE_NOT_AVAILABLE, waiver::allowed,
     "none: a limit of the runtime", "the device of {arg} is not available; use a queue of another device"},
    {rule::wait_list_count_mismatch, "wait_list.count_mismatch", CL_INVALID_EVENT_WAIT_LIST, waiver::refused,
     "Event Objects", "{arg} disagrees with its count of {0}; pass NULL exactly when the count is 0"},
    {rule::wait_list_invalid_event, "wait_list.invalid_event", CL_INVALID_EVENT_WAIT_LIST, waiver::refused,
     "Event Objects", "{arg}[{0}] is not a valid event; pass events that have not been released"},
    {rule::wait_list_foreign_event, "wait_list.foreign_event", CL_INVALID_CONTEXT, waiver::allowed,
     "Event Objects",
     "{arg}[{0}] belongs to another context than the queue; wait for it on the host instead"},
    {rule::wait_list_failed_event, "wait_list.failed_event", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
     waiver::allowed, "Event Objects",
     "{arg}[{0}] has failed, so this blocking command could never run; drop that event or redo its command"},
    {rule::argument_null, "argument.null", CL_INVALID_VALUE, waiver::refused, "each command's error list",
     "{arg} is NULL; pass a valid pointer"},
    {rule::argument_overflow, "argument.overflow", CL_INVALID_VALUE, waiver::refused,
     "each command's error list",
     "the range given for {arg} reaches beyond the address space; check the offset, origin, size and "
     "pitches for a negative value"},
    {rule::argument_empty_list, "argument.empty_list", CL_INVALID_VALUE, waiver::allowed,
     "Migrating Memory Objects", "{arg} is 0; name at least one object"},
    {rule::memory_invalid, "memory.invalid", CL_INVALID_MEM_OBJECT, waiver::refused, "Memory Objects",
     "{arg} is not a valid memory object; pass one that was created and not yet released"},
    {rule::memory_wrong_type, "memory.wrong_type", CL_INVALID_MEM_OBJECT, waiver::refused, "Memory Objects",
     "{arg} has type {0:#x}, which this command does not take; use the buffer commands for buffers and the "
     "image commands for images"},
    {rule::memory_foreign_context, "memory.foreign_context", CL_INVALID_CONTEXT, waiver::allowed,
     "Memory Objects", "{arg} belongs to another context than the queue; use a queue of its own context"},
    {rule::memory_too_large, "memory.too_large", CL_MEM_OBJECT_ALLOCATION_FAILURE, waiver::allowed,
     "none: a limit of the runtime",
     "{arg} has {0} bytes, but the queue's device holds at most {1} in one object; split it or use another "
     "device"},
    {rule::memory_host_cannot_read, "memory.host_cannot_read", CL_INVALID_OPERATION, waiver::allowed,
     "Creating Buffer Objects",
     "{arg} has CL_MEM_HOST_WRITE_ONLY or CL_MEM_HOST_NO_ACCESS (flags {0:#x}); copy it to an object that "
     "the host may read"},
    {rule::memory_host_cannot_write, "memory.host_cannot_write", CL_INVALID_OPERATION, waiver::allowed,
     "Creating Buffer Objects",
     "{arg} has CL_MEM_HOST_READ_ONLY or CL_MEM_HOST_NO_ACCESS (flags {0:#x}); write another object and copy "
     "from that"},
    {rule::memory_immutable, "memory.immutable", CL_INVALID_OPERATION, waiver::allowed,
     "cl_ext_immutable_memory_objects",
     "{arg} has CL_MEM_IMMUTABLE_EXT; create it without that flag to change it"},
    {rule::buffer_misaligned, "buffer.misaligned", CL_MISALIGNED_SUB_BUFFER_OFFSET, waiver::allowed,
     "Creating Buffer Objects",
     "{arg} starts at byte {0} of its parent; create it at a multiple of {1} for the queue's device"},
    {rule::buffer_out_of_bounds, "buffer.out_of_bounds", CL_INVALID_VALUE, waiver::refused, section::buffers,
     "the command spans bytes {0} up to {1} of {arg}, which has {2}; move or shrink the range"},
    {rule::buffer_empty_transfer, "buffer.empty_transfer", CL_INVALID_VALUE, waiver::allowed,
     "Reading, Writing and Copying Buffer Objects (1.2, 2.0)",
     "{arg} is 0, which a device before OpenCL 2.1 does not accept; skip the call"},
    {rule::region_empty, "region.empty", CL_INVALID_VALUE, waiver::refused, section::buffers,
     "{arg} is ({0}, {1}, {2}); every element must be at least 1"},
    {rule::rect_row_pitch_too_small, "rect.row_pitch_too_small", CL_INVALID_VALUE, waiver::refused,
     section::buffers, "{arg} is {0}, but a row has {1} bytes; pass at least {1}, or 0 for packed rows"},
    {rule::rect_slice_pitch_too_small, "rect.slice_pitch_too_small", CL_INVALID_VALUE, waiver::refused,
     section::buffers,
     "{arg} is {0}, but a slice of {1} rows at pitch {2} needs {3}; pass at least {3}, or 0 for packed "
     "slices"},
    {rule::rect_slice_pitch_not_multiple, "rect.slice_pitch_not_multiple", CL_INVALID_VALUE, waiver::allowed,
     section::buffers, "{arg} is {0}; make it a multiple of the row pitch, {1}"},
    {rule::rect_pitches_differ, "rect.pitches_differ", CL_INVALID_VALUE, waiver::allowed, section::buffers,
     "{arg} is also the source, but the row pitches are {0} and {1} and the slice pitches {2} and {3}; use "
     "the same on both sides"},
    {rule::copy_overlap, "copy.overlap", CL_MEM_COPY_OVERLAP, waiver::allowed,
     "Checking for Memory Copy Overlap",
     "the {2} bytes of the source, from byte {0} of their common storage, overlap those of {arg}, from byte "
     "{1}; move them apart or copy through a temporary"},
    {rule::fill_pattern_size, "fill.pattern_size", CL_INVALID_VALUE, waiver::refused,
     "Filling Buffer Objects", "{arg} is {0}; pass 1, 2, 4, 8, 16, 32, 64 or 128"},
    {rule::fill_misaligned, "fill.misaligned", CL_INVALID_VALUE, waiver::allowed, "Filling Buffer Objects",
     "{arg} is {0} bytes; make it a multiple of the pattern size, {1} bytes"},
    {rule::fill_partial_pattern, "fill.partial_pattern", CL_INVALID_VALUE, waiver::refused,
     "Filling Buffer Objects", "{arg} is {0} bytes; fill a whole number of patterns of {1} bytes"},
    {rule::fill_unknown_format, "fill.unknown_format", CL_IMAGE_FORMAT_NOT_SUPPORTED, waiver::allowed,
     "Filling Image Objects",
     "no colour can be packed for the format of {arg} (order {0:#x}, type {1:#x}); write its pixels instead"},
    {rule::map_unknown_flags, "map.unknown_flags", CL_INVALID_VALUE, waiver::allowed,
     "Mapping Buffer Objects",
     "{arg} has the unknown bits {0:#x}; use CL_MAP_READ, CL_MAP_WRITE or CL_MAP_WRITE_INVALIDATE_REGION"},
    {rule::map_conflicting_flags, "map.conflicting_flags", CL_INVALID_VALUE, waiver::allowed,
     "Mapping Buffer Objects", "{arg} is {0:#x}; pass CL_MAP_WRITE_INVALIDATE_REGION alone"},
    {rule::map_empty, "map.empty", CL_INVALID_VALUE, waiver::allowed, "Mapping Buffer Objects",
     "{arg} is 0; map at least one byte"},
    {rule::map_overlapping_write, "map.overlapping_write", CL_INVALID_OPERATION, waiver::allowed,
     "Accessing Mapped Regions of a Memory Object",
     "the region of {arg}, from byte {0} of its storage, overlaps one mapped for writing from byte {1}; "
     "unmap that first"},
    {rule::map_not_mapped, "map.not_mapped", CL_INVALID_VALUE, waiver::refused,
     "Unmapping Mapped Memory Objects",
     "{arg} is {0:#x}, which is no live mapping of this object; pass what the map call returned, once"},
    {rule::image_no_device_support, "image.no_device_support", CL_INVALID_OPERATION, waiver::allowed,
     section::images, "the device of {arg} does not support images; check CL_DEVICE_IMAGE_SUPPORT"},
    {rule::image_size_unsupported, "image.size_unsupported", CL_INVALID_IMAGE_SIZE, waiver::allowed,
     section::images,
     "{arg}, of ({0}, {1}, {2}) pixels, is too large for the queue's device; use a smaller image or another "
     "device"},
    {rule::image_format_unsupported, "image.format_unsupported", CL_IMAGE_FORMAT_NOT_SUPPORTED,
     waiver::allowed, section::images,
     "the queue's device does not support the format of {arg} (order {0:#x}, type {1:#x}); pick one from "
     "clGetSupportedImageFormats"},
    {rule::image_kernel_only, "image.kernel_only", CL_INVALID_OPERATION, waiver::allowed,
     "Restrictions on Depth/Stencil Images, and on Multi-Sample Images",
     "{arg} is a depth-stencil or multi-sample image; read it from a kernel"},
    {rule::image_mip_level, "image.mip_level", CL_INVALID_MIP_LEVEL, waiver::refused, "cl_khr_mipmap_image",
     "{arg} selects mip level {0}; the image has levels 0 to {1}"},
    {rule::image_unused_origin, "image.unused_origin", CL_INVALID_VALUE, waiver::allowed, section::images,
     "{arg}[{0}] is {1}, but the image has no such axis; pass 0"},
    {rule::image_unused_region, "image.unused_region", CL_INVALID_VALUE, waiver::refused, section::images,
     "{arg}[{0}] is {1}, but the image has no such axis; pass 1"},
    {rule::image_out_of_bounds, "image.out_of_bounds", CL_INVALID_VALUE, waiver::refused, section::images,
     "{arg}[{0}] is {1} and region[{0}] is {2}, but that axis has {3} elements; move or shrink the region"},
    {rule::image_partial_block, "image.partial_block", CL_INVALID_VALUE, waiver::allowed,
     "cl_intel_packed_yuv",
     "{arg}[0] is {0} and region[0] is {1}, but in this format {2} pixels share their bytes; make both "
     "multiples of {2}"},
    {rule::image_unused_slice_pitch, "image.unused_slice_pitch", CL_INVALID_VALUE, waiver::allowed,
     section::images, "{arg} is {0}, but a 1D or 2D image has no slices; pass 0"},
    {rule::image_format_mismatch, "image.format_mismatch", CL_IMAGE_FORMAT_MISMATCH, waiver::refused,
     section::images,
     "the source has order {0:#x} and type {1:#x}, but {arg} has {2:#x} and {3:#x}; copy through a buffer, "
     "or convert in a kernel"},
    {rule::image_own_buffer, "image.own_buffer", CL_INVALID_MEM_OBJECT, waiver::allowed,
     "Copying Between Image and Buffer Objects",
     "{arg} is the buffer that the 1D image was made from; copy within it with clEnqueueCopyBuffer"},
    {rule::migrate_unknown_flags, "migrate.unknown_flags", CL_INVALID_VALUE, waiver::allowed,
     "Migrating Memory Objects",
     "{arg} has the unknown bits {0:#x}; use CL_MIGRATE_MEM_OBJECT_HOST and "
     "CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED"},
    {rule::svm_no_device_support, "svm.no_device_support", CL_INVALID_OPERATION, waiver::allowed,
     "Shared Virtual Memory", "the device of {arg} does not support SVM; check CL_DEVICE_SVM_CAPABILITIES"},
    {rule::svm_out_of_bounds, "svm.out_of_bounds", CL_INVALID_VALUE, waiver::allowed, "Shared Virtual Memory",
     "{arg} is at byte {0} of an allocation of {2}, so {1} bytes do not fit; shrink the size"},
    {rule::svm_host_memory, "svm.host_memory", CL_INVALID_VALUE, waiver::allowed, "Shared Virtual Memory",
     "{arg} is plain host memory, which needs system SVM here; allocate it with clSVMAlloc"},
    {rule::svm_count_mismatch, "svm.count_mismatch", CL_INVALID_VALUE, waiver::refused,
     "Shared Virtual Memory", "{arg} disagrees with its count of {0}; pass NULL exactly when the count is 0"},
    {rule::record_invalid_command_buffer, "record.invalid_command_buffer", CLTX_INVALID_COMMAND_BUFFER,
     waiver::refused, "Command-Buffers",
     "{arg} is not a valid command-buffer; pass one that was created and not yet released"},
    {rule::record_finalized, "record.finalized", CL_INVALID_OPERATION, waiver::refused, "Command-Buffers",
     "{arg} has been finalized; record into a new one"},
    {rule::record_wrong_queue, "record.wrong_queue", CL_INVALID_COMMAND_QUEUE, waiver::allowed,
     "Command-Buffers",
     "{arg} does not select a queue of the command-buffer; pass NULL unless it was created with several"},
    {rule::record_unknown_property, "record.unknown_property", CL_INVALID_VALUE, waiver::allowed,
     "Command-Buffers", "{arg} names the property {0:#x}, but transfers have none; pass NULL"},
    {rule::record_mutable_handle, "record.mutable_handle", CL_INVALID_VALUE, waiver::allowed,
     "Command-Buffers", "{arg} is not NULL, but transfers cannot be mutated; pass NULL"},
    {rule::sync_point_count_mismatch, "sync_point.count_mismatch", CLTX_INVALID_SYNC_POINT_WAIT_LIST,
     waiver::refused, "Command-Buffers",
     "{arg} disagrees with its count of {0}; pass NULL exactly when the count is 0"},
    {rule::sync_point_invalid, "sync_point.invalid", CLTX_INVALID_SYNC_POINT_WAIT_LIST, waiver::refused,
     "Command-Buffers", "{arg}[{0}] is {1}; pass a sync point that this command-buffer returned"},
    {rule::facts_missing, "facts.missing", CL_INVALID_OPERATION, waiver::refused,
     "none: a mistake of the runtime",
     "this call cannot be judged without {arg}, which the runtime left out or gave in another form; set that "
     "fact"},
    {rule::runtime, "runtime", CL_INVALID_OPERATION, waiver::refused, "", ""},
};

constexpr const rule_info& info_of(rule which) { return rule_table[static_cast<std::size_t>(which)]; }

static_assert(
    [] {
      for (const rule_info& row : rule_table)
        if (&info_of(row.rule) != &row) return false;
      return true;
    }(),
    "the table follows the enumeration");

CLTX_END_NAMESPACE
