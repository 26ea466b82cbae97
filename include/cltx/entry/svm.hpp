// The shims of the SVM commands. Copies and fills become the same command types as those of buffers.
#pragma once

#include <cltx/entry/kinds.hpp>
#include <cltx/validate/svm.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

namespace detail {

constexpr host_side side_of(const svm_argument& start) {
  return make_host_side(start.pointer, {}, start.allocation);
}

struct svm_memcpy {
  template <class Call>
  static violation run(Call& call, cl_bool blocking, void* dst_ptr, const void* src_ptr, std::size_t size) {
    const svm_argument destination = call.svm(dst_ptr), source = call.svm(src_ptr);
    if (auto found = validate_svm_memcpy(call.queue, destination, source, size, Call::recorded)) return found;
    return call.submit(copy_command{CLTX_COMMAND_SVM_MEMCPY, side_of(source), side_of(destination), {size}},
                       blocking);
  }
};

// The recorded form has no blocking flag.
struct recorded_svm_memcpy {
  template <class Call>
  static violation run(Call& call, void* dst_ptr, const void* src_ptr, std::size_t size) {
    return svm_memcpy::run(call, CL_FALSE, dst_ptr, src_ptr, size);
  }
};

struct svm_fill {
  template <class Call>
  static violation run(Call& call, void* svm_ptr, const void* pattern, std::size_t pattern_size,
                       std::size_t size) {
    const svm_argument start = call.svm(svm_ptr);
    if (auto found = validate_svm_fill(call.queue, start, pattern, pattern_size, size)) return found;
    return call.submit(
        fill_command<host_side>{CLTX_COMMAND_SVM_MEMFILL, side_of(start), {size}, {pattern, pattern_size}});
  }
};

struct svm_map {
  template <class Call>
  static violation run(Call& call, cl_bool blocking, cl_map_flags flags, void* svm_ptr, std::size_t size) {
    const svm_argument start = call.svm(svm_ptr);
    if (auto found = validate_svm_map(call.queue, flags, start, size)) return found;
    return call.submit(
        map_command<host_side>{CLTX_COMMAND_SVM_MAP, side_of(start), {size}, effective_map_flags(flags)},
        blocking);
  }
};

struct svm_unmap {
  template <class Call>
  static violation run(Call& call, void* svm_ptr) {
    if (auto found = validate_svm_unmap(call.queue, svm_ptr)) return found;
    return call.submit(svm_unmap_command{side_of(call.svm(svm_ptr))});
  }
};

struct svm_migrate {
  template <class Call>
  static violation run(Call& call, cl_uint count, const void** pointers, const std::size_t* sizes,
                       cl_mem_migration_flags flags) {
    const auto find = [&](const void* pointer) { return call.svm(pointer).allocation; };
    if (auto found = validate_svm_migrate(call.queue, count, pointers, sizes, flags, find)) return found;
    return call.submit(svm_migrate_command{{pointers, count}, {sizes, sizes != nullptr ? count : 0}, flags});
  }
};

template <class Queue>
struct svm_free {
  template <class Call>
  static violation run(Call& call, cl_uint count, void** pointers,
                       typename svm_free_command<Queue>::callback_type callback, void* user_data) {
    if (auto found = validate_svm_free(call.queue, count, pointers)) return found;
    return call.submit(svm_free_command<Queue>{{pointers, count}, callback, user_data});
  }
};

}  // namespace detail

template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueSVMMemcpy", detail::svm_memcpy> enqueue_svm_memcpy{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueSVMMemFill", detail::svm_fill> enqueue_svm_mem_fill{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueSVMMap", detail::svm_map> enqueue_svm_map{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueSVMUnmap", detail::svm_unmap> enqueue_svm_unmap{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueSVMMigrateMem", detail::svm_migrate>
    enqueue_svm_migrate_mem{};
template <class A>
inline constexpr detail::enqueue_shim<A, "clEnqueueSVMFree", detail::svm_free<queue_handle<A>>>
    enqueue_svm_free{};

template <class A>
inline constexpr detail::record_shim<A, "clCommandSVMMemcpyKHR", detail::recorded_svm_memcpy>
    command_svm_memcpy{};
template <class A>
inline constexpr detail::record_shim<A, "clCommandSVMMemFillKHR", detail::svm_fill> command_svm_mem_fill{};

CLTX_END_NAMESPACE
