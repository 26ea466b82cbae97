// The shims of cl_intel_unified_shared_memory. Copies and fills become the same command types as those of
// SVM.
#pragma once

#include <cltx/entry/svm.hpp>
#include <cltx/validate/usm.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

namespace kind {

struct usm_memcpy {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, cl_bool blocking, void* dst_ptr, const void* src_ptr,
                                   std::size_t size) {
    const svm_argument destination = call.usm(dst_ptr), source = call.usm(src_ptr);
    if (auto found = validate_usm_memcpy(call.queue, destination, source, size)) return found;
    return call.submit(copy_command{CLTX_COMMAND_USM_MEMCPY, side_of(source), side_of(destination), {size}},
                       blocking);
  }
};

struct usm_fill {
  template <class Call>
  CLTX_INLINE static violation run(Call& call, void* dst_ptr, const void* pattern, std::size_t pattern_size,
                                   std::size_t size) {
    const svm_argument start = call.usm(dst_ptr);
    if (auto found = validate_usm_fill(call.queue, start, pattern, pattern_size, size)) return found;
    return call.submit(
        fill_command<host_side>{CLTX_COMMAND_USM_MEMFILL, side_of(start), {size}, {pattern, pattern_size}});
  }
};

// As memset, it takes an int and uses its low byte.
struct usm_memset {
  template <class Call>
  static violation run(Call& call, void* dst_ptr, cl_int value, std::size_t size) {
    const auto byte = static_cast<unsigned char>(value);
    return usm_fill::run(call, dst_ptr, &byte, sizeof byte, size);
  }
};

struct usm_migrate {
  template <class Call>
  static violation run(Call& call, const void* ptr, std::size_t size, cl_mem_migration_flags flags) {
    const svm_argument start = call.usm(ptr);
    if (auto found = validate_usm_migrate(call.queue, start, size, flags)) return found;
    return call.submit(usm_migrate_command{side_of(start), size, flags});
  }
};

struct usm_advise {
  template <class Call>
  static violation run(Call& call, const void* ptr, std::size_t size, cl_uint advice) {
    const svm_argument start = call.usm(ptr);
    if (auto found = validate_usm_advise(call.queue, start, size)) return found;
    return call.submit(usm_advise_command{side_of(start), size, advice});
  }
};

}  // namespace kind

template <class A>
inline constexpr enqueue_shim<A, "clEnqueueMemcpyINTEL", kind::usm_memcpy> enqueue_usm_memcpy{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueMemFillINTEL", kind::usm_fill> enqueue_usm_mem_fill{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueMemsetINTEL", kind::usm_memset> enqueue_usm_memset{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueMigrateMemINTEL", kind::usm_migrate> enqueue_usm_migrate_mem{};
template <class A>
inline constexpr enqueue_shim<A, "clEnqueueMemAdviseINTEL", kind::usm_advise> enqueue_usm_mem_advise{};

template <class Adapter>
void* find_usm_shim(std::string_view name) {
  return find_shim(name, enqueue_usm_memcpy<Adapter>, enqueue_usm_mem_fill<Adapter>,
                   enqueue_usm_memset<Adapter>, enqueue_usm_migrate_mem<Adapter>,
                   enqueue_usm_mem_advise<Adapter>);
}

CLTX_END_NAMESPACE
