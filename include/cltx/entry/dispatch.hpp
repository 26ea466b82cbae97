// Puts the shims into an ICD dispatch table, and finds those of the extensions by name.
#pragma once

#include <cltx/entry/buffer.hpp>
#include <cltx/entry/image.hpp>
#include <cltx/entry/svm.hpp>

#include <CL/cl_icd.h>

#include <initializer_list>
#include <string_view>

CLTX_BEGIN_NAMESPACE

// Each calls visit(slot, shim) for one family of commands; by default that assigns the shim to its slot.
struct assign_shim {
  constexpr void operator()(auto& slot, auto shim) const { slot = shim; }
};

template <class Adapter, class Visit = assign_shim>
constexpr void install_buffer_shims(cl_icd_dispatch& table, Visit visit = {}) {
  visit(table.clEnqueueReadBuffer, enqueue_read_buffer<Adapter>);
  visit(table.clEnqueueWriteBuffer, enqueue_write_buffer<Adapter>);
  visit(table.clEnqueueReadBufferRect, enqueue_read_buffer_rect<Adapter>);
  visit(table.clEnqueueWriteBufferRect, enqueue_write_buffer_rect<Adapter>);
  visit(table.clEnqueueCopyBuffer, enqueue_copy_buffer<Adapter>);
  visit(table.clEnqueueCopyBufferRect, enqueue_copy_buffer_rect<Adapter>);
  visit(table.clEnqueueFillBuffer, enqueue_fill_buffer<Adapter>);
  visit(table.clEnqueueMapBuffer, enqueue_map_buffer<Adapter>);
  visit(table.clEnqueueUnmapMemObject, enqueue_unmap_mem_object<Adapter>);
  visit(table.clEnqueueMigrateMemObjects, enqueue_migrate_mem_objects<Adapter>);
}

template <class Adapter, class Visit = assign_shim>
constexpr void install_image_shims(cl_icd_dispatch& table, Visit visit = {}) {
  visit(table.clEnqueueReadImage, enqueue_read_image<Adapter>);
  visit(table.clEnqueueWriteImage, enqueue_write_image<Adapter>);
  visit(table.clEnqueueCopyImage, enqueue_copy_image<Adapter>);
  visit(table.clEnqueueCopyImageToBuffer, enqueue_copy_image_to_buffer<Adapter>);
  visit(table.clEnqueueCopyBufferToImage, enqueue_copy_buffer_to_image<Adapter>);
  visit(table.clEnqueueFillImage, enqueue_fill_image<Adapter>);
  visit(table.clEnqueueMapImage, enqueue_map_image<Adapter>);
}

#ifdef CL_VERSION_2_0
template <class Adapter, class Visit = assign_shim>
constexpr void install_svm_shims(cl_icd_dispatch& table, Visit visit = {}) {
  visit(table.clEnqueueSVMMemcpy, enqueue_svm_memcpy<Adapter>);
  visit(table.clEnqueueSVMMemFill, enqueue_svm_mem_fill<Adapter>);
  visit(table.clEnqueueSVMMap, enqueue_svm_map<Adapter>);
  visit(table.clEnqueueSVMUnmap, enqueue_svm_unmap<Adapter>);
  visit(table.clEnqueueSVMFree, enqueue_svm_free<Adapter>);
#ifdef CL_VERSION_2_1
  visit(table.clEnqueueSVMMigrateMem, enqueue_svm_migrate_mem<Adapter>);
#endif
}
#endif

// For clGetExtensionFunctionAddressForPlatform: the first of `shims` whose OpenCL name is `name`, or null.
// Recording shims give the signature of cl_khr_command_buffer 0.9.5 and later.
void* find_shim(std::string_view name, auto... shims) {
  struct entry {
    const char* name;
    void* function;
  };
  for (const entry& each : {entry{shims.name, reinterpret_cast<void*>(shims.function)}...})
    if (name == each.name) return each.function;
  return nullptr;
}

template <class Adapter>
void* find_recording_shim(std::string_view name) {
  return find_shim(name, command_copy_buffer<Adapter>, command_copy_buffer_rect<Adapter>,
                   command_fill_buffer<Adapter>, command_copy_image<Adapter>,
                   command_copy_image_to_buffer<Adapter>, command_copy_buffer_to_image<Adapter>,
                   command_fill_image<Adapter>, command_svm_memcpy<Adapter>, command_svm_mem_fill<Adapter>);
}

CLTX_END_NAMESPACE
