// Every error condition that OpenCL 3.1 lists for the transfer commands, and what answers it.
#pragma once

#include "command_sets.hpp"

#include <cltx/validate/rules.hpp>

#include <span>

namespace catalogue {

struct condition {
  catalogue::commands commands;
  cl_int code;
  const char* code_name;
  const char* when;
  cltx::rule rule;
  const char* why_not = "";  // with rule::none
};

using enum cltx::rule;
#define CODE(name) name, #name
#define KHR_CODE(name) CLTX_##name, "CL_" #name "_KHR"

constexpr condition envelope[] = {
    {all, CODE(CL_INVALID_COMMAND_QUEUE), "the queue is not valid", queue_invalid},
    {all, CODE(CL_INVALID_COMMAND_QUEUE), "the queue is not a host queue", queue_on_device},
    {all, CODE(CL_INVALID_EVENT_WAIT_LIST), "the list is NULL with a count, or not NULL without one",
     wait_list_count_mismatch},
    {all, CODE(CL_INVALID_EVENT_WAIT_LIST), "an event is not valid", wait_list_invalid_event},
    {all, CODE(CL_INVALID_CONTEXT), "an event is from another context (SVMFree omits it)",
     wait_list_foreign_event},
    {can_block, CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
     "the call blocks, and an awaited event has failed", wait_list_failed_event},
    {can_block, CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), "an awaited event fails during the wait",
     none, "Only the runtime waits; `submit` returns it."},
    {all, CODE(CL_OUT_OF_RESOURCES), "the device lacks resources", none,
     "Validation allocates nothing; `submit` returns it."},
    {all, CODE(CL_OUT_OF_HOST_MEMORY), "the host lacks resources", none,
     "Validation allocates nothing; `submit` returns it."},
    {all, -1121, "CL_CONTEXT_TERMINATED_KHR", "the context has been terminated (cl_khr_terminate_context)",
     none, "Only the runtime knows; `on_entry` returns it."},
};

constexpr condition memory[] = {
    {on_objects, CODE(CL_INVALID_MEM_OBJECT), "a memory object is not valid", memory_invalid},
    {on_objects - MigrateMemObjects, CODE(CL_INVALID_MEM_OBJECT),
     "it is not a buffer, or not an image; for Unmap, it is a pipe", memory_wrong_type},
    {on_objects, CODE(CL_INVALID_CONTEXT), "a memory object is from another context", memory_foreign_context},
    {on_objects - UnmapMemObject, CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE),
     "the object's storage cannot be allocated", none,
     "Storage may be allocated lazily, in `submit`. `memory.too_large` covers a known ceiling."},
    {reads | object_maps, CODE(CL_INVALID_OPERATION), "the host would read an object that it may not",
     memory_host_cannot_read},
    {writes | object_maps, CODE(CL_INVALID_OPERATION), "the host would write an object that it may not",
     memory_host_cannot_write},
    {writes | object_fills | object_copies | object_maps, CODE(CL_INVALID_OPERATION),
     "an immutable object would be written", memory_immutable},
    {on_buffers, CODE(CL_MISALIGNED_SUB_BUFFER_OFFSET), "a sub-buffer is misaligned for the queue's device",
     buffer_misaligned},
    {on_images | UnmapMemObject | MigrateMemObjects, -1013, "CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR",
     "a DX9 surface has not been acquired (cl_khr_dx9_media_sharing)", none,
     "Only the runtime knows; `check` returns it."},
};

constexpr condition buffers[] = {
    {ReadBuffer | WriteBuffer | host_rects, CODE(CL_INVALID_VALUE), "`ptr` is NULL", argument_null},
    {on_buffers_only, CODE(CL_INVALID_VALUE), "the range is out of bounds", buffer_out_of_bounds},
    {on_buffers_only, CODE(CL_INVALID_VALUE), "it is so far out of bounds that its end overflows",
     argument_overflow},
    {rects, CODE(CL_INVALID_VALUE), "an origin or the region is NULL", argument_null},
    {rects, CODE(CL_INVALID_VALUE), "an element of the region is 0", region_empty},
    {rects, CODE(CL_INVALID_VALUE), "a row pitch, on either side, is below the width",
     rect_row_pitch_too_small},
    {rects, CODE(CL_INVALID_VALUE), "a slice pitch, on either side, is below height times row pitch",
     rect_slice_pitch_too_small},
    {rects, CODE(CL_INVALID_VALUE), "a slice pitch, on either side, is no multiple of the row pitch",
     rect_slice_pitch_not_multiple},
    {CopyBufferRect, CODE(CL_INVALID_VALUE), "within one buffer, the row pitches or the slice pitches differ",
     rect_pitches_differ},
    {CopyBuffer | CopyBufferRect, CODE(CL_MEM_COPY_OVERLAP),
     "the regions overlap, in one buffer or in sub-buffers of one parent", copy_overlap},
    {pattern_fills, CODE(CL_INVALID_VALUE), "`pattern` is NULL", argument_null},
    {pattern_fills, CODE(CL_INVALID_VALUE), "the pattern size is 0, no power of two, or above 128",
     fill_pattern_size},
    {pattern_fills, CODE(CL_INVALID_VALUE), "the offset or pointer is no multiple of the pattern size",
     fill_misaligned},
    {pattern_fills, CODE(CL_INVALID_VALUE), "the size is no multiple of the pattern size",
     fill_partial_pattern},
};

constexpr condition images[] = {
    {on_images, CODE(CL_INVALID_OPERATION), "the device has no image support", image_no_device_support},
    {on_images, CODE(CL_INVALID_IMAGE_SIZE), "the device does not support the image's size",
     image_size_unsupported},
    {on_images, CODE(CL_IMAGE_FORMAT_NOT_SUPPORTED), "the device does not support the image's format",
     image_format_unsupported},
    {on_images, CODE(CL_INVALID_OPERATION), "the image is depth-stencil or multi-sample", image_kernel_only},
    {on_images, CODE(CL_INVALID_VALUE), "an origin, the region, `ptr` or `fill_color` is NULL",
     argument_null},
    {on_images, CODE(CL_INVALID_VALUE), "the region is out of bounds", image_out_of_bounds},
    {on_images, CODE(CL_INVALID_VALUE),
     "the origin or the width splits pixels that share bytes, in packed YUV, RAW10 or RAW12",
     image_partial_block},
    {on_images, CODE(CL_INVALID_VALUE), "an element of the region is 0", region_empty},
    {on_images, CODE(CL_INVALID_VALUE), "an unused element of the origin is not 0", image_unused_origin},
    {on_images, CODE(CL_INVALID_VALUE), "an unused element of the region is not 1", image_unused_region},
    {on_images, CODE(CL_INVALID_MIP_LEVEL), "the image has no such level", image_mip_level},
    {ReadImage | WriteImage, CODE(CL_INVALID_VALUE), "a 1D or 2D image is given a slice pitch",
     image_unused_slice_pitch},
    {CopyImage, CODE(CL_IMAGE_FORMAT_MISMATCH), "the formats differ", image_format_mismatch},
    {CopyImage, CODE(CL_MEM_COPY_OVERLAP), "the regions overlap in one image", copy_overlap},
    {CopyImageToBuffer | CopyBufferToImage, CODE(CL_INVALID_MEM_OBJECT),
     "the image is a 1D image made from that buffer", image_own_buffer},
    {CopyImageToBuffer | CopyBufferToImage, CODE(CL_INVALID_VALUE), "the buffer's range is out of bounds",
     buffer_out_of_bounds},
    {image_buffer_copies, CODE(CL_INVALID_VALUE), "it is so far out of bounds that its end overflows",
     argument_overflow},
};

constexpr condition mapping[] = {
    {MapBuffer | MapImage | SVMMap, CODE(CL_INVALID_VALUE), "the flags have unknown bits", map_unknown_flags},
    {MapBuffer | MapImage | SVMMap, CODE(CL_INVALID_VALUE),
     "invalidation is combined with reading or writing", map_conflicting_flags},
    {MapBuffer | SVMMap, CODE(CL_INVALID_VALUE), "the size is 0", map_empty},
    {MapImage, CODE(CL_INVALID_VALUE),
     "the row pitch pointer is NULL; or the slice pitch pointer, for an array or a 3D image", argument_null},
    {MapBuffer | MapImage, CODE(CL_INVALID_OPERATION), "overlapping regions would be mapped for writing",
     map_overlapping_write},
    {MapBuffer | MapImage, CODE(CL_MAP_FAILURE), "the region cannot be mapped", none,
     "The runtime makes the mapping; `map` returns it."},
    {UnmapMemObject, CODE(CL_INVALID_VALUE), "the pointer is no mapping of the object", map_not_mapped},
    {MigrateMemObjects | SVMMigrateMem, CODE(CL_INVALID_VALUE), "the count is 0", argument_empty_list},
    {MigrateMemObjects | SVMMigrateMem, CODE(CL_INVALID_VALUE), "the list is NULL", argument_null},
    {migrations | MigrateMemINTEL, CODE(CL_INVALID_VALUE), "the flags have unknown bits",
     migrate_unknown_flags},
};

constexpr condition svm[] = {
    {on_svm, CODE(CL_INVALID_OPERATION), "the device has no SVM", svm_no_device_support},
    {SVMMemcpy | SVMMemFill | SVMMap | SVMUnmap | on_usm, CODE(CL_INVALID_VALUE), "a pointer is NULL",
     argument_null},
    {pointer_copies, CODE(CL_MEM_COPY_OVERLAP), "the ranges overlap", copy_overlap},
    {SVMMigrateMem, CODE(CL_INVALID_VALUE), "a range runs past its allocation", svm_out_of_bounds},
    {SVMMigrateMem, CODE(CL_INVALID_VALUE), "a range is in no allocation, without system SVM",
     svm_host_memory},
    {SVMFree, CODE(CL_INVALID_VALUE), "the list is NULL with a count, or not NULL without one",
     svm_count_mismatch},
    {MemAdviseINTEL, CODE(CL_INVALID_VALUE), "the device does not know the advice", none,
     "Only the runtime knows; `check` returns it."},
    {MemFillINTEL, CODE(CL_INVALID_VALUE),
     "the pattern is wider than the device's widest vector, which is below 128 bytes", none,
     "Only the runtime knows; `check` returns it."},
};

constexpr condition recording[] = {
    {recordable, KHR_CODE(INVALID_COMMAND_BUFFER), "the command-buffer is not valid",
     record_invalid_command_buffer},
    {recordable, CODE(CL_INVALID_OPERATION), "it has been finalized", record_finalized},
    {recordable, CODE(CL_INVALID_COMMAND_QUEUE),
     "a queue is given without the multi-device extension; with it, the queue is missing or not one of the "
     "command-buffer's",
     record_wrong_queue},
    {recordable, CODE(CL_INVALID_CONTEXT), "the queue is from another context than the command-buffer", none,
     "Such a queue is not one of the command-buffer's, so `record.wrong_queue` refuses it with its own code, "
     "which also applies."},
    {recordable - on_svm, CODE(CL_INVALID_CONTEXT),
     "a memory object is from another context than the command-buffer", memory_foreign_context},
    {recordable, CODE(CL_INVALID_VALUE), "the properties are not valid", record_unknown_property},
    {recordable, CODE(CL_INVALID_VALUE), "`mutable_handle` is not NULL", record_mutable_handle},
    {recordable, KHR_CODE(INVALID_SYNC_POINT_WAIT_LIST),
     "the list is NULL with a count, or not NULL without one", sync_point_count_mismatch},
    {recordable, KHR_CODE(INVALID_SYNC_POINT_WAIT_LIST), "a sync point is not valid", sync_point_invalid},
};

constexpr condition unlisted[] = {
    {runs | object_copies | on_images | MapBuffer | on_pointer_ranges, CODE(CL_INVALID_OPERATION),
     "the verdict depends on a fact that the runtime left out", facts_missing},
    {UnmapMemObject, CODE(CL_INVALID_VALUE), "the pointer is NULL", argument_null},
    {all, CODE(CL_DEVICE_NOT_AVAILABLE), "the runtime says that the device is unavailable",
     queue_device_unavailable},
    {on_objects, CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE),
     "the object is above the runtime's ceiling for the device", memory_too_large},
    {ReadBuffer | WriteBuffer | CopyBuffer, CODE(CL_INVALID_VALUE),
     "the size is 0, on a device before OpenCL 2.1", buffer_empty_transfer},
    {ReadImage | WriteImage, CODE(CL_INVALID_VALUE), "the host's row pitch is too small",
     rect_row_pitch_too_small},
    {ReadImage | WriteImage, CODE(CL_INVALID_VALUE), "the host's slice pitch is too small",
     rect_slice_pitch_too_small},
    {host_rects | host_images | on_pointer_ranges, CODE(CL_INVALID_VALUE),
     "the host range would wrap around, or fill half the address space", argument_overflow},
    {object_copies, CODE(CL_MEM_COPY_OVERLAP),
     "the regions overlap through any other alias: a parent and its sub-buffer, an image and its buffer, two "
     "views",
     copy_overlap},
    {FillImage, CODE(CL_IMAGE_FORMAT_NOT_SUPPORTED), "cltx cannot pack the format: YUV, RAW or a vendor's",
     fill_unknown_format},
    {on_svm_ranges | on_usm, CODE(CL_INVALID_VALUE),
     "the range runs past an allocation that the adapter found", svm_out_of_bounds},
    {SVMMemcpy, CODE(CL_INVALID_VALUE),
     "it is recorded, and an operand is plain host memory, without system SVM", svm_host_memory},
};

#undef CODE
#undef KHR_CODE

struct topic {
  const char* title;
  std::span<const condition> conditions;
};

constexpr topic topics[] = {
    {"The queue and the wait list", envelope},
    {"Memory objects", memory},
    {"Buffers", buffers},
    {"Images", images},
    {"Mapping and migration", mapping},
    {"Shared virtual memory and USM", svm},
    {"Recording", recording},
    {"Not listed by OpenCL 3.1", unlisted},
};

}  // namespace catalogue
