// One validator for each SVM command. Looking a pointer up is optional; the bounds rules need it.
#pragma once

#include <cltx/validate/groups.hpp>

#include <concepts>
#include <cstddef>

CLTX_BEGIN_NAMESPACE

struct svm_argument {
  const void* pointer = nullptr;
  allocation_facts allocation = {};
};

namespace check {

constexpr violation svm_range(const queue_like auto& queue, const svm_argument& start, std::size_t size,
                              const char* name) {
  CLTX_CHECK(require<rule::svm_no_device_support>(queue.svm, "command_queue"));
  CLTX_CHECK(not_null(start.pointer, name));
  CLTX_CHECK(addressable(start.pointer, size, name));
  if (start.allocation.kind != CLTX_POINTER_SVM) return {};
  const std::size_t offset = address_of(start.pointer) - start.allocation.base;
  CLTX_CHECK(require<rule::svm_out_of_bounds>((checked_size{offset} + size).at_most(start.allocation.size),
                                              name, offset, size, start.allocation.size));
  return {};
}

constexpr violation device_reaches(const queue_like auto& queue, const svm_argument& start,
                                   const char* name) {
  return require<rule::svm_host_memory>(queue.system_svm || start.allocation.kind != CLTX_POINTER_HOST, name);
}

}  // namespace check

// An enqueued copy takes plain host memory on either side; a recorded one only with system SVM.
constexpr violation validate_svm_memcpy(const queue_like auto& queue, const svm_argument& destination,
                                        const svm_argument& source, std::size_t size, bool recorded = false) {
  CLTX_CHECK(check::svm_range(queue, destination, size, "dst_ptr"));
  CLTX_CHECK(check::svm_range(queue, source, size, "src_ptr"));
  if (recorded) {
    CLTX_CHECK(check::device_reaches(queue, destination, "dst_ptr"));
    CLTX_CHECK(check::device_reaches(queue, source, "src_ptr"));
  }
  // A constant expression can tell only whether two pointers are equal.
  if (std::is_constant_evaluated() && source.pointer != destination.pointer) return {};
  const auto range = [size](const svm_argument& start) {
    return storage_range{.bytes = {{check::address_of(start.pointer)}, {size}}};
  };
  CLTX_CHECK(check::disjoint(range(source), range(destination), "dst_ptr"));
  return {};
}

constexpr violation validate_svm_fill(const queue_like auto& queue, const svm_argument& start,
                                      const void* pattern, std::size_t pattern_size, std::size_t size) {
  CLTX_CHECK(check::svm_range(queue, start, size, "svm_ptr"));
  return check::fill_arguments(queue, pattern, pattern_size, check::address_of(start.pointer), "svm_ptr",
                               size);
}

constexpr violation validate_svm_map(const queue_like auto& queue, cl_map_flags flags,
                                     const svm_argument& start, std::size_t size) {
  CLTX_CHECK(check::svm_range(queue, start, size, "svm_ptr"));
  CLTX_CHECK(require<rule::map_empty>(size != 0, "size"));
  return check::map_flags(queue, flags);
}

constexpr violation validate_svm_unmap(const queue_like auto& queue, const void* svm_ptr) {
  return check::svm_range(queue, {svm_ptr}, 0, "svm_ptr");
}

// `find` turns a pointer into allocation_facts. A size of 0, or no sizes, means the whole allocation.
constexpr violation validate_svm_migrate(const queue_like auto& queue, cl_uint count,
                                         const void* const* pointers, const std::size_t* sizes,
                                         cl_mem_migration_flags flags,
                                         std::invocable<const void*> auto find) {
  constexpr const char* name = "an element of svm_pointers";
  CLTX_CHECK(require<rule::svm_no_device_support>(queue.svm, "command_queue"));
  CLTX_CHECK(require<rule::argument_empty_list>(count != 0, "num_svm_pointers"));
  CLTX_CHECK(check::not_null(pointers, "svm_pointers"));
  for (cl_uint i = 0; i < count; ++i) {
    if (sizes == nullptr || sizes[i] == 0) continue;
    const svm_argument start{pointers[i], find(pointers[i])};
    CLTX_CHECK(check::svm_range(queue, start, sizes[i], name));
    CLTX_CHECK(check::device_reaches(queue, start, name));
  }
  CLTX_CHECK(check::known_migration_flags(flags));
  return {};
}

constexpr violation validate_svm_free(const queue_like auto& queue, cl_uint count, void* const* pointers) {
  CLTX_CHECK(require<rule::svm_no_device_support>(queue.svm, "command_queue"));
  return require<rule::svm_count_mismatch>((count == 0) == (pointers == nullptr), "svm_pointers", count);
}

CLTX_END_NAMESPACE
