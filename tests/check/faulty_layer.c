// A loader layer with one fault of each kind that cltx_check must find. CLTX_FAULT names the one to have.
#include <CL/cl_layer.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cl_icd_dispatch* next;
static cl_icd_dispatch table;

void throw_as_a_driver_might(void);

static int has_fault(const char* name) {
  const char* const chosen = getenv("CLTX_FAULT");
  return chosen != NULL && strcmp(chosen, name) == 0;
}

static cl_int CL_API_CALL copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t src, size_t dst,
                               size_t size, cl_uint count, const cl_event* list, cl_event* event) {
  if (has_fault("refuses_empty") && size == 0) return CL_INVALID_VALUE;
  if (has_fault("takes_queue") && from == (cl_mem)queue) return CL_INVALID_VALUE;
  if (has_fault("drops_a_byte") && size > 40 && size % 16 == 3) --size;
  if (has_fault("crashes") && from == NULL) raise(SIGKILL);
  if (has_fault("throws") && from == NULL) throw_as_a_driver_might();
  while (has_fault("hangs") && to == NULL) pause();
  if (has_fault("ignores_waits") && count != 0 && list != NULL && list[0] != NULL) {
    cl_int status = CL_COMPLETE;
    next->clGetEventInfo(list[0], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
      return next->clEnqueueCopyBuffer(queue, from, to, src, dst, size, 0, NULL, event);
  }

  const cl_int code = next->clEnqueueCopyBuffer(queue, from, to, src, dst, size, count, list,
                                                has_fault("loses_event") ? NULL : event);
  if (code == CL_MEM_COPY_OVERLAP && has_fault("accepts")) return CL_SUCCESS;
  if (code == CL_MEM_COPY_OVERLAP && has_fault("wrong_code")) return CL_INVALID_VALUE;
  if (code == CL_MEM_COPY_OVERLAP && has_fault("stray_event")) next->clEnqueueMarker(queue, event);
  if (code == CL_SUCCESS && event != NULL && has_fault("marker_event")) next->clEnqueueMarker(queue, event);
  return code;
}

static _Thread_local cl_mem last_filled;

// Takes a fill to be redundant if the one before it had the same buffer, so no single call shows the fault.
static cl_int CL_API_CALL fill(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t period,
                               size_t offset, size_t size, cl_uint count, const cl_event* list,
                               cl_event* event) {
  if (has_fault("merges_fills") && buffer == last_filled && count == 0 && event == NULL) return CL_SUCCESS;
  last_filled = buffer;
  return next->clEnqueueFillBuffer(queue, buffer, pattern, period, offset, size, count, list, event);
}

static _Thread_local cl_command_queue last_marked;

static cl_int CL_API_CALL mark(cl_command_queue queue, cl_uint count, const cl_event* list, cl_event* event) {
  last_marked = queue;
  return next->clEnqueueMarkerWithWaitList(queue, count, list, event);
}

static cl_int CL_API_CALL finish(cl_command_queue queue) {
  last_filled = NULL;
  last_marked = NULL;
  return next->clFinish(queue);
}

// No transfer has a part in this fault.
static cl_int CL_API_CALL release_queue(cl_command_queue queue) {
  if (has_fault("crashes_in_flight") && queue == last_marked) raise(SIGKILL);
  return next->clReleaseCommandQueue(queue);
}

static void* CL_API_CALL map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                             size_t offset, size_t size, cl_uint count, const cl_event* list, cl_event* event,
                             cl_int* code) {
  if (has_fault("maps_from_start")) offset = 0;
  if (has_fault("refuses_no_flags") && flags == 0) flags = ~flags;
  return next->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, count, list, event, code);
}

static cl_int CL_API_CALL unmap(cl_command_queue queue, cl_mem memory, void* mapped, cl_uint count,
                                const cl_event* list, cl_event* event) {
  const cl_int code = next->clEnqueueUnmapMemObject(queue, memory, mapped, count, list, event);
  if (code == CL_INVALID_CONTEXT && has_fault("unmaps_anyway"))
    next->clEnqueueUnmapMemObject(queue, memory, mapped, 0, NULL, NULL);
  return code;
}

// With every fault, the driver's version is text that would break a C comment, JSON and XML.
static cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info name, size_t capacity, void* value,
                                      size_t* size) {
  static const char version[] = "1\nbeta\a\xe9";
  if (name != CL_DRIVER_VERSION) return next->clGetDeviceInfo(device, name, capacity, value, size);
  if (value != NULL && capacity < sizeof version) return CL_INVALID_VALUE;
  for (size_t i = 0; value != NULL && i < sizeof version; ++i) ((char*)value)[i] = version[i];
  if (size != NULL) *size = sizeof version;
  return CL_SUCCESS;
}

__attribute__((visibility("default"))) cl_int CL_API_CALL clGetLayerInfo(cl_layer_info name, size_t capacity,
                                                                         void* value, size_t* size) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value != NULL && capacity < sizeof version)) return CL_INVALID_VALUE;
  if (value != NULL) *(cl_layer_api_version*)value = version;
  if (size != NULL) *size = sizeof version;
  return CL_SUCCESS;
}

__attribute__((visibility("default"))) cl_int CL_API_CALL clInitLayer(cl_uint entries,
                                                                      const cl_icd_dispatch* target,
                                                                      cl_uint* own_entries,
                                                                      const cl_icd_dispatch** own_table) {
  (void)entries;
  next = target;
  table.clEnqueueCopyBuffer = copy;
  table.clEnqueueFillBuffer = fill;
  table.clEnqueueMapBuffer = map;
  table.clEnqueueUnmapMemObject = unmap;
  table.clEnqueueMarkerWithWaitList = mark;
  table.clReleaseCommandQueue = release_queue;
  table.clFinish = finish;
  table.clGetDeviceInfo = device_info;
  *own_entries = sizeof table / sizeof(void*);
  *own_table = &table;
  return CL_SUCCESS;
}
