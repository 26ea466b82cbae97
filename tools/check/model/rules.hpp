// The specification's error conditions, written down apart from cltx's validators. They share only their IDs.
#pragma once

#include <CL/cl.h>

namespace checker {

// Not in every release of the headers.
inline constexpr cl_int invalid_command_buffer = -1138, invalid_sync_points = -1139;

struct rule {
  const char* id;
  cl_int code;
  const char* condition;
};

namespace rules {

inline constexpr rule queue_invalid{"queue.invalid", CL_INVALID_COMMAND_QUEUE, "the queue is not valid"};
inline constexpr rule queue_on_device{"queue.on_device", CL_INVALID_COMMAND_QUEUE,
                                      "the queue is not a host queue"};
inline constexpr rule wait_list_count_mismatch{"wait_list.count_mismatch", CL_INVALID_EVENT_WAIT_LIST,
                                               "the wait list is NULL with a count, or not NULL without one"};
inline constexpr rule wait_list_invalid_event{"wait_list.invalid_event", CL_INVALID_EVENT_WAIT_LIST,
                                              "an awaited event is not valid"};
inline constexpr rule wait_list_foreign_event{"wait_list.foreign_event", CL_INVALID_CONTEXT,
                                              "an awaited event is from another context"};
inline constexpr rule wait_list_failed_event{"wait_list.failed_event",
                                             CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                                             "the call blocks, and an awaited event fails"};
inline constexpr rule argument_null{"argument.null", CL_INVALID_VALUE, "a required pointer is NULL"};
inline constexpr rule argument_overflow{"argument.overflow", CL_INVALID_VALUE,
                                        "the range is so far out of bounds that its end overflows"};
inline constexpr rule argument_empty_list{"argument.empty_list", CL_INVALID_VALUE,
                                          "the list to migrate is empty"};
inline constexpr rule memory_invalid{"memory.invalid", CL_INVALID_MEM_OBJECT, "a memory object is not valid"};
inline constexpr rule memory_wrong_type{"memory.wrong_type", CL_INVALID_MEM_OBJECT,
                                        "an image is given for a buffer, or a buffer for an image"};
inline constexpr rule memory_foreign_context{"memory.foreign_context", CL_INVALID_CONTEXT,
                                             "a memory object is from another context"};
inline constexpr rule memory_host_cannot_read{"memory.host_cannot_read", CL_INVALID_OPERATION,
                                              "the host would read an object that it may not"};
inline constexpr rule memory_host_cannot_write{"memory.host_cannot_write", CL_INVALID_OPERATION,
                                               "the host would write an object that it may not"};
inline constexpr rule memory_immutable{"memory.immutable", CL_INVALID_OPERATION,
                                       "an immutable object would be written"};
inline constexpr rule buffer_out_of_bounds{"buffer.out_of_bounds", CL_INVALID_VALUE,
                                           "the range is out of bounds of the buffer"};
inline constexpr rule buffer_empty_transfer{"buffer.empty_transfer", CL_INVALID_VALUE,
                                            "the size is 0, on a device before OpenCL 2.1"};
inline constexpr rule region_empty{"region.empty", CL_INVALID_VALUE, "an element of the region is 0"};
inline constexpr rule rect_row_pitch_too_small{"rect.row_pitch_too_small", CL_INVALID_VALUE,
                                               "a row pitch is below the width"};
inline constexpr rule rect_slice_pitch_too_small{"rect.slice_pitch_too_small", CL_INVALID_VALUE,
                                                 "a slice pitch is below the height times the row pitch"};
inline constexpr rule rect_slice_pitch_not_multiple{"rect.slice_pitch_not_multiple", CL_INVALID_VALUE,
                                                    "a slice pitch is no multiple of the row pitch"};
inline constexpr rule rect_pitches_differ{"rect.pitches_differ", CL_INVALID_VALUE,
                                          "within one buffer, the pitches of the two sides differ"};
inline constexpr rule copy_overlap{"copy.overlap", CL_MEM_COPY_OVERLAP,
                                   "the source and the destination overlap"};
inline constexpr rule fill_pattern_size{"fill.pattern_size", CL_INVALID_VALUE,
                                        "the pattern size is 0, no power of two, or above 128"};
inline constexpr rule fill_misaligned{"fill.misaligned", CL_INVALID_VALUE,
                                      "the offset or pointer is no multiple of the pattern size"};
inline constexpr rule fill_partial_pattern{"fill.partial_pattern", CL_INVALID_VALUE,
                                           "the size is no multiple of the pattern size"};
inline constexpr rule map_unknown_flags{"map.unknown_flags", CL_INVALID_VALUE,
                                        "the map flags have unknown bits"};
inline constexpr rule map_conflicting_flags{"map.conflicting_flags", CL_INVALID_VALUE,
                                            "invalidation is combined with reading or writing"};
inline constexpr rule map_empty{"map.empty", CL_INVALID_VALUE, "the size to map is 0"};
inline constexpr rule map_overlapping_write{"map.overlapping_write", CL_INVALID_OPERATION,
                                            "overlapping regions would be mapped for writing"};
inline constexpr rule map_not_mapped{"map.not_mapped", CL_INVALID_VALUE,
                                     "the pointer is no mapping of the object"};
inline constexpr rule image_no_device_support{"image.no_device_support", CL_INVALID_OPERATION,
                                              "the device does not support images"};
inline constexpr rule image_mip_level{"image.mip_level", CL_INVALID_MIP_LEVEL, "the image has no such level"};
inline constexpr rule image_unused_origin{"image.unused_origin", CL_INVALID_VALUE,
                                          "an unused element of the origin is not 0"};
inline constexpr rule image_unused_region{"image.unused_region", CL_INVALID_VALUE,
                                          "an unused element of the region is not 1"};
inline constexpr rule image_out_of_bounds{"image.out_of_bounds", CL_INVALID_VALUE,
                                          "the region is out of bounds of the image"};
inline constexpr rule image_unused_slice_pitch{"image.unused_slice_pitch", CL_INVALID_VALUE,
                                               "a 1D or 2D image is given a slice pitch"};
inline constexpr rule image_format_mismatch{"image.format_mismatch", CL_IMAGE_FORMAT_MISMATCH,
                                            "the formats differ"};
inline constexpr rule image_own_buffer{"image.own_buffer", CL_INVALID_MEM_OBJECT,
                                       "the image is a 1D image made from that buffer"};
inline constexpr rule migrate_unknown_flags{"migrate.unknown_flags", CL_INVALID_VALUE,
                                            "the migration flags have unknown bits"};
inline constexpr rule svm_no_device_support{"svm.no_device_support", CL_INVALID_OPERATION,
                                            "the device does not support SVM"};
inline constexpr rule svm_out_of_bounds{"svm.out_of_bounds", CL_INVALID_VALUE,
                                        "the range runs past its SVM allocation"};
inline constexpr rule svm_host_memory{"svm.host_memory", CL_INVALID_VALUE,
                                      "the range is in no SVM allocation"};
inline constexpr rule svm_count_mismatch{"svm.count_mismatch", CL_INVALID_VALUE,
                                         "the list to free is NULL with a count, or not NULL without one"};
inline constexpr rule record_invalid_command_buffer{"record.invalid_command_buffer", invalid_command_buffer,
                                                    "the command-buffer is not valid"};
inline constexpr rule record_finalized{"record.finalized", CL_INVALID_OPERATION,
                                       "the command-buffer has been finalized"};
inline constexpr rule record_wrong_queue{"record.wrong_queue", CL_INVALID_COMMAND_QUEUE,
                                         "the queue is not one of the command-buffer's"};
inline constexpr rule record_unknown_property{"record.unknown_property", CL_INVALID_VALUE,
                                              "the properties are not valid"};
inline constexpr rule record_mutable_handle{"record.mutable_handle", CL_INVALID_VALUE,
                                            "mutable_handle is not NULL"};
inline constexpr rule sync_point_count_mismatch{
    "sync_point.count_mismatch", invalid_sync_points,
    "the sync points are NULL with a count, or not NULL without one"};
inline constexpr rule sync_point_invalid{"sync_point.invalid", invalid_sync_points,
                                         "a sync point is not valid"};

// Calls that the specification neither permits nor refuses, and that cltx carries out.
inline constexpr rule copy_between_aliases{
    "copy.between_aliases", CL_SUCCESS, "disjoint bytes are copied between two objects that share storage"};
inline constexpr rule copy_peer_to_peer{"copy.peer_to_peer", CL_SUCCESS,
                                        "cl_amd_copy_buffer_p2p has no specification"};
inline constexpr rule rect_default_pitch{
    "rect.default_pitch", CL_SUCCESS,
    "within one buffer, a pitch is 0 on one side and spelt out on the other"};
inline constexpr rule fill_empty{"fill.empty", CL_SUCCESS, "a fill or an SVM copy has the size 0"};
inline constexpr rule fill_color_conversion{"fill.color_conversion", CL_SUCCESS,
                                            "the colour must be rounded or saturated"};
inline constexpr rule map_no_flags{"map.no_flags", CL_SUCCESS, "the map flags are 0"};
inline constexpr rule map_read_and_write{"map.read_and_write", CL_SUCCESS,
                                         "a region is mapped for reading and for writing at once"};
inline constexpr rule image_short_layer_pitch{
    "image.short_layer_pitch", CL_SUCCESS,
    "the slice pitch for a 1D array is below the row pitch times the layers"};
inline constexpr rule image_unaligned_host{"image.unaligned_host", CL_SUCCESS,
                                           "rows in host memory are not aligned to a pixel"};
inline constexpr rule svm_empty_list{"svm.empty_list", CL_SUCCESS,
                                     "there is nothing to free, on a device before OpenCL 3.0"};
inline constexpr rule host_pending_memory{
    "host.pending_memory", CL_SUCCESS,
    "host memory is passed to a command while an earlier one has yet to fill or read it"};
inline constexpr rule event_already_failed{
    "event.already_failed", CL_SUCCESS,
    "a call that does not block waits for an event that may have failed already"};
inline constexpr rule event_written_on_failure{"event.written_on_failure", CL_SUCCESS,
                                               "a call that fails changes its event argument"};
inline constexpr rule event_after_failure{"event.after_failure", CL_SUCCESS,
                                          "the context is used after a command was terminated"};

}  // namespace rules

}  // namespace checker
