// Every error condition that OpenCL 3.1 lists for the transfer commands, and what answers it.
#pragma once

#include <cltx/validate/rules.hpp>

namespace catalogue {

struct condition {
  const char* commands;
  cl_int code;
  const char* code_name;
  const char* when;
  cltx::rule rule;
  const char* why_not = "";  // with rule::none
};

constexpr cl_int CL_INVALID_COMMAND_BUFFER_KHR = CLTX_INVALID_COMMAND_BUFFER;
constexpr cl_int CL_INVALID_SYNC_POINT_WAIT_LIST_KHR = CLTX_INVALID_SYNC_POINT_WAIT_LIST;

using enum cltx::rule;
#define CODE(name) name, #name

constexpr condition envelope[] = {
    {"all", CODE(CL_INVALID_COMMAND_QUEUE), "the queue is not valid", queue_invalid},
    {"all", CODE(CL_INVALID_COMMAND_QUEUE), "the queue is not a host queue", queue_on_device},
    {"all", CODE(CL_INVALID_EVENT_WAIT_LIST), "the list is NULL with a count, or not NULL without one",
     wait_list_count_mismatch},
    {"all", CODE(CL_INVALID_EVENT_WAIT_LIST), "an event is not valid", wait_list_invalid_event},
    {"all (SVMFree omits it)", CODE(CL_INVALID_CONTEXT), "an event is from another context",
     wait_list_foreign_event},
    {"blocking reads, writes and maps; SVMMemcpy, SVMMap", CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
     "an awaited event has failed", wait_list_failed_event},
    {"the same", CODE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), "an awaited event fails during the wait",
     none, "Only the runtime waits; `submit` returns it."},
    {"all", CODE(CL_OUT_OF_RESOURCES), "the device lacks resources", none,
     "Validation allocates nothing; `submit` returns it."},
    {"all", CODE(CL_OUT_OF_HOST_MEMORY), "the host lacks resources", none,
     "Validation allocates nothing; `submit` returns it."},
};

constexpr condition memory[] = {
    {"all but SVM", CODE(CL_INVALID_MEM_OBJECT), "a memory object is not valid", memory_invalid},
    {"all but SVM and Migrate", CODE(CL_INVALID_MEM_OBJECT),
     "it is not a buffer, or not an image; for Unmap, it is a pipe", memory_wrong_type},
    {"all but SVM", CODE(CL_INVALID_CONTEXT), "a memory object is from another context",
     memory_foreign_context},
    {"all but SVM and Unmap", CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE),
     "the object's storage cannot be allocated", none,
     "Storage may be allocated lazily, in `submit`. `memory.too_large` covers a known ceiling."},
    {"ReadBuffer, ReadBufferRect, ReadImage, maps for reading", CODE(CL_INVALID_OPERATION),
     "the host may not read the object", memory_host_cannot_read},
    {"WriteBuffer, WriteBufferRect, WriteImage, maps for writing", CODE(CL_INVALID_OPERATION),
     "the host may not write the object", memory_host_cannot_write},
    {"writes, fills, copies, maps for writing", CODE(CL_INVALID_OPERATION), "the destination is immutable",
     memory_immutable},
    {"all that take a buffer, but Unmap and Migrate", CODE(CL_MISALIGNED_SUB_BUFFER_OFFSET),
     "a sub-buffer is misaligned for the queue's device", buffer_misaligned},
};

constexpr condition buffers[] = {
    {"ReadBuffer, WriteBuffer, their Rect forms", CODE(CL_INVALID_VALUE), "`ptr` is NULL", argument_null},
    {"ReadBuffer, WriteBuffer, CopyBuffer, FillBuffer, MapBuffer, the three Rect commands",
     CODE(CL_INVALID_VALUE), "the range is out of bounds", buffer_out_of_bounds},
    {"the same", CODE(CL_INVALID_VALUE), "it is so far out of bounds that its end overflows",
     argument_overflow},
    {"the three Rect commands", CODE(CL_INVALID_VALUE), "an origin or the region is NULL", argument_null},
    {"the three Rect commands", CODE(CL_INVALID_VALUE), "an element of the region is 0", region_empty},
    {"the three Rect commands", CODE(CL_INVALID_VALUE), "a row pitch, on either side, is below the width",
     rect_row_pitch_too_small},
    {"the three Rect commands", CODE(CL_INVALID_VALUE),
     "a slice pitch, on either side, is below height times row pitch", rect_slice_pitch_too_small},
    {"the three Rect commands", CODE(CL_INVALID_VALUE),
     "a slice pitch, on either side, is no multiple of the row pitch", rect_slice_pitch_not_multiple},
    {"CopyBufferRect", CODE(CL_INVALID_VALUE),
     "within one buffer, the row pitches or the slice pitches differ", rect_pitches_differ},
    {"CopyBuffer, CopyBufferRect", CODE(CL_MEM_COPY_OVERLAP),
     "the regions overlap, in one buffer or in sub-buffers of one parent", copy_overlap},
    {"FillBuffer, SVMMemFill", CODE(CL_INVALID_VALUE), "`pattern` is NULL", argument_null},
    {"FillBuffer, SVMMemFill", CODE(CL_INVALID_VALUE), "the pattern size is 0, no power of two, or above 128",
     fill_pattern_size},
    {"FillBuffer, SVMMemFill", CODE(CL_INVALID_VALUE),
     "the offset or pointer is no multiple of the pattern size", fill_misaligned},
    {"FillBuffer, SVMMemFill", CODE(CL_INVALID_VALUE), "the size is no multiple of the pattern size",
     fill_partial_pattern},
};

constexpr condition images[] = {
    {"the seven image commands", CODE(CL_INVALID_OPERATION), "the device has no image support",
     image_no_device_support},
    {"the seven image commands", CODE(CL_INVALID_IMAGE_SIZE), "the device does not support the image's size",
     image_size_unsupported},
    {"the seven image commands", CODE(CL_IMAGE_FORMAT_NOT_SUPPORTED),
     "the device does not support the image's format", image_format_unsupported},
    {"the seven image commands", CODE(CL_INVALID_OPERATION), "the image is depth-stencil or multi-sample",
     image_kernel_only},
    {"the seven image commands", CODE(CL_INVALID_VALUE),
     "an origin, the region, `ptr` or `fill_color` is NULL", argument_null},
    {"the seven image commands", CODE(CL_INVALID_VALUE), "the region is out of bounds", image_out_of_bounds},
    {"the seven image commands", CODE(CL_INVALID_VALUE), "an element of the region is 0", region_empty},
    {"the seven image commands", CODE(CL_INVALID_VALUE), "an unused element of the origin is not 0",
     image_unused_origin},
    {"the seven image commands", CODE(CL_INVALID_VALUE), "an unused element of the region is not 1",
     image_unused_region},
    {"the seven image commands", CODE(CL_INVALID_MIP_LEVEL), "the image has no such level", image_mip_level},
    {"ReadImage, WriteImage", CODE(CL_INVALID_VALUE), "a 1D or 2D image is given a slice pitch",
     image_unused_slice_pitch},
    {"CopyImage", CODE(CL_IMAGE_FORMAT_MISMATCH), "the formats differ", image_format_mismatch},
    {"CopyImage", CODE(CL_MEM_COPY_OVERLAP), "the regions overlap in one image", copy_overlap},
    {"CopyImageToBuffer, CopyBufferToImage", CODE(CL_INVALID_MEM_OBJECT),
     "the image is a 1D image made from that buffer", image_own_buffer},
    {"CopyImageToBuffer, CopyBufferToImage", CODE(CL_INVALID_VALUE), "the buffer's range is out of bounds",
     buffer_out_of_bounds},
};

constexpr condition mapping[] = {
    {"MapBuffer, MapImage, SVMMap", CODE(CL_INVALID_VALUE), "the flags have unknown bits", map_unknown_flags},
    {"MapBuffer, MapImage, SVMMap", CODE(CL_INVALID_VALUE),
     "invalidation is combined with reading or writing", map_conflicting_flags},
    {"MapBuffer, SVMMap", CODE(CL_INVALID_VALUE), "the size is 0", map_empty},
    {"MapImage", CODE(CL_INVALID_VALUE),
     "the row pitch pointer is NULL; or the slice pitch pointer, for an array or a 3D image", argument_null},
    {"MapBuffer, MapImage", CODE(CL_INVALID_OPERATION), "overlapping regions would be mapped for writing",
     map_overlapping_write},
    {"MapBuffer, MapImage", CODE(CL_MAP_FAILURE), "the region cannot be mapped", none,
     "The runtime makes the mapping; `map` returns it."},
    {"UnmapMemObject", CODE(CL_INVALID_VALUE), "the pointer is no mapping of the object", map_not_mapped},
    {"MigrateMemObjects, SVMMigrateMem", CODE(CL_INVALID_VALUE), "the count is 0", argument_empty_list},
    {"MigrateMemObjects, SVMMigrateMem", CODE(CL_INVALID_VALUE), "the list is NULL", argument_null},
    {"MigrateMemObjects, SVMMigrateMem", CODE(CL_INVALID_VALUE), "the flags have unknown bits",
     migrate_unknown_flags},
};

constexpr condition svm[] = {
    {"the six SVM commands", CODE(CL_INVALID_OPERATION), "the device has no SVM", svm_no_device_support},
    {"SVMMemcpy, SVMMemFill, SVMMap, SVMUnmap", CODE(CL_INVALID_VALUE), "a pointer is NULL", argument_null},
    {"SVMMemcpy", CODE(CL_MEM_COPY_OVERLAP), "the ranges overlap", copy_overlap},
    {"SVMMigrateMem", CODE(CL_INVALID_VALUE), "a range runs past its allocation", svm_out_of_bounds},
    {"SVMMigrateMem", CODE(CL_INVALID_VALUE), "a range is in no allocation", svm_host_memory},
    {"SVMFree", CODE(CL_INVALID_VALUE), "the list is NULL with a count, or not NULL without one",
     svm_count_mismatch},
};

constexpr condition recording[] = {
    {"the nine clCommand functions", CODE(CL_INVALID_COMMAND_BUFFER_KHR), "the command-buffer is not valid",
     record_invalid_command_buffer},
    {"the same", CODE(CL_INVALID_OPERATION), "it has been finalized", record_finalized},
    {"the same", CODE(CL_INVALID_COMMAND_QUEUE),
     "a queue is given without the multi-device extension; with it, the queue is missing or not one of the "
     "command-buffer's",
     record_wrong_queue},
    {"the same", CODE(CL_INVALID_CONTEXT), "the queue is from another context than the command-buffer", none,
     "Such a queue is not one of the command-buffer's, so `record.wrong_queue` refuses it with its own code, "
     "which also applies."},
    {"the same", CODE(CL_INVALID_CONTEXT), "a memory object is from another context than the command-buffer",
     memory_foreign_context},
    {"the same", CODE(CL_INVALID_VALUE), "the properties are not valid", record_unknown_property},
    {"the same", CODE(CL_INVALID_VALUE), "`mutable_handle` is not NULL", record_mutable_handle},
    {"the same", CODE(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR),
     "the list is NULL with a count, or not NULL without one", sync_point_count_mismatch},
    {"the same", CODE(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR), "a sync point is not valid", sync_point_invalid},
};

constexpr condition unlisted[] = {
    {"all", CODE(CL_DEVICE_NOT_AVAILABLE), "the runtime says that the device is unavailable",
     queue_device_unavailable},
    {"all but SVM", CODE(CL_MEM_OBJECT_ALLOCATION_FAILURE),
     "the object is above the runtime's ceiling for the device", memory_too_large},
    {"ReadBuffer, WriteBuffer, CopyBuffer", CODE(CL_INVALID_VALUE),
     "the size is 0, on a device before OpenCL 2.1", buffer_empty_transfer},
    {"ReadImage, WriteImage", CODE(CL_INVALID_VALUE), "the host's row pitch is too small",
     rect_row_pitch_too_small},
    {"ReadImage, WriteImage", CODE(CL_INVALID_VALUE), "the host's slice pitch is too small",
     rect_slice_pitch_too_small},
    {"Rect reads and writes, ReadImage, WriteImage, SVM", CODE(CL_INVALID_VALUE),
     "the host range would wrap around, or fill half the address space", argument_overflow},
    {"all copies between memory objects", CODE(CL_MEM_COPY_OVERLAP),
     "the regions overlap through any other alias: a parent and its sub-buffer, an image and its buffer, two "
     "views",
     copy_overlap},
    {"FillImage", CODE(CL_IMAGE_FORMAT_NOT_SUPPORTED), "the format is a vendor's, which cltx cannot pack",
     fill_unknown_format},
    {"SVMMemcpy, SVMMemFill, SVMMap", CODE(CL_INVALID_VALUE),
     "the range runs past an allocation that the adapter found", svm_out_of_bounds},
    {"clCommandSVMMemcpyKHR", CODE(CL_INVALID_VALUE), "an operand is plain host memory, without system SVM",
     svm_host_memory},
};

#undef CODE

}  // namespace catalogue
