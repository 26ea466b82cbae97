// The shims of the SVM commands. Copies and fills become the same command types as those of buffers.
#pragma once

#include <cltx/entry/kinds.hpp>
#include <cltx/validate/svm.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

// `Type` is the command's event type, which a renamed command such as clEnqueueSVMMemcpyARM changes.
namespace kind {

constexpr host_side side_of(const svm_argument& start) {
  return make_host_side(start.pointer, {}, start.allocation);
}

template <cl_command_type Type = CLTX_COMMAND_SVM_MEMCPY>
struct svm_memcpy {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, cl_bool blocking, void* dst_ptr, const void* src_ptr,
                                   std::size_t size) {
    const svm_argument destination = call.svm(dst_ptr), source = call.svm(src_ptr);
    if (auto found = validate_svm_memcpy(call.queue, destination, source, size, Call::recorded)) return found;
    return call.submit(copy_command{Type, side_of(source), side_of(destination), {size}}, blocking);
  }
};

// The recorded form has no blocking flag.
struct recorded_svm_memcpy {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, void* dst_ptr, const void* src_ptr, std::size_t size) {
    return svm_memcpy<>::run(call, CL_FALSE, dst_ptr, src_ptr, size);
  }
};

template <cl_command_type Type = CLTX_COMMAND_SVM_MEMFILL>
struct svm_fill {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, void* svm_ptr, const void* pattern, std::size_t pattern_size,
                                   std::size_t size) {
    const svm_argument start = call.svm(svm_ptr);
    if (auto found = validate_svm_fill(call.queue, start, pattern, pattern_size, size)) return found;
    return call.submit(fill_command<host_side>{Type, side_of(start), {size}, {pattern, pattern_size}});
  }
};

template <cl_command_type Type = CLTX_COMMAND_SVM_MAP>
struct svm_map {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, cl_bool blocking, cl_map_flags flags, void* svm_ptr,
                                   std::size_t size) {
    const svm_argument start = call.svm(svm_ptr);
    if (auto found = validate_svm_map(call.queue, flags, start, size)) return found;
    return call.submit(map_command<host_side>{Type, side_of(start), {size}, effective_map_flags(flags)},
                       blocking);
  }
};

template <cl_command_type Type = CLTX_COMMAND_SVM_UNMAP>
struct svm_unmap {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, void* svm_ptr) {
    if (auto found = validate_svm_unmap(call.queue, svm_ptr)) return found;
    return call.submit(svm_unmap_command{side_of(call.svm(svm_ptr)), Type});
  }
};

struct svm_migrate {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, cl_uint count, const void** pointers, const std::size_t* sizes,
                                   cl_mem_migration_flags flags) {
    const auto find = [&](const void* pointer) { return call.svm(pointer).allocation; };
    if (auto found = validate_svm_migrate(call.queue, count, pointers, sizes, flags, find)) return found;
    return call.submit(svm_migrate_command{{pointers, count}, {sizes, sizes != nullptr ? count : 0}, flags});
  }
};

template <class Queue, cl_command_type Type = CLTX_COMMAND_SVM_FREE>
struct svm_free {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, cl_uint count, void** pointers,
                                   typename svm_free_command<Queue>::callback_type callback,
                                   void* user_data) {
    if (auto found = validate_svm_free(call.queue, count, pointers)) return found;
    return call.submit(svm_free_command<Queue>{{pointers, count}, callback, user_data, Type});
  }
};

}  // namespace kind

template <class A>
inline constexpr enqueue_shim<A, "clEnqueueSVMMemcpy", kind::svm_memcpy<>> enqueue_svm_memcpy{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueSVMMemFill", kind::svm_fill<>> enqueue_svm_mem_fill{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueSVMMap", kind::svm_map<>> enqueue_svm_map{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueSVMUnmap", kind::svm_unmap<>> enqueue_svm_unmap{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueSVMMigrateMem", kind::svm_migrate> enqueue_svm_migrate_mem{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueSVMFree", kind::svm_free<queue_handle<A>>> enqueue_svm_free{};

template <class A>
inline constexpr record_shim<A, "clCommandSVMMemcpyKHR", kind::recorded_svm_memcpy> command_svm_memcpy{};
template <class A>
inline constexpr record_shim<A, "clCommandSVMMemFillKHR", kind::svm_fill<>> command_svm_mem_fill{};

// `table` is a cl_icd_dispatch.
#ifdef CL_VERSION_2_0
template <class Adapter, class Visit = assign_shim>
constexpr void install_svm_shims(auto& table, Visit visit = {}) {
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

// The same commands, as functions with their OpenCL names. It needs the headers of OpenCL 2.1.
#define CLTX_EXPORT_SVM_SHIMS(Adapter)                                       \
  CLTX_EXPORT(clEnqueueSVMMemcpy, 8, ::cltx::enqueue_svm_memcpy<Adapter>)    \
  CLTX_EXPORT(clEnqueueSVMMemFill, 8, ::cltx::enqueue_svm_mem_fill<Adapter>) \
  CLTX_EXPORT(clEnqueueSVMMap, 8, ::cltx::enqueue_svm_map<Adapter>)          \
  CLTX_EXPORT(clEnqueueSVMUnmap, 5, ::cltx::enqueue_svm_unmap<Adapter>)      \
  CLTX_EXPORT(clEnqueueSVMFree, 8, ::cltx::enqueue_svm_free<Adapter>)        \
  CLTX_EXPORT(clEnqueueSVMMigrateMem, 8, ::cltx::enqueue_svm_migrate_mem<Adapter>)

template <class Adapter>
using svm_recording_shims =
    boost::mp11::mp_list<decltype(command_svm_memcpy<Adapter>), decltype(command_svm_mem_fill<Adapter>)>;

CLTX_END_NAMESPACE
