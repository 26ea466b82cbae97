// One validator for each SVM command. Looking a pointer up is optional; the bounds rules need it.
#pragma once

#include <cltx/validate/groups.hpp>
#include <cltx/validate/rect.hpp>

#include <concepts>
#include <cstddef>

#include <cltx/validate/check_begin.hpp>

CLTX_BEGIN_NAMESPACE

struct svm_argument {
  const void* pointer = nullptr;
  allocation_facts allocation = {};
};

namespace check {

// That `size` bytes from `start` lie in its allocation, if it is known to have one.
CLTX_INLINE constexpr violation pointer_range(const queue_like auto& queue, const svm_argument& start,
                                              std::size_t size, const char* name) {
  CLTX_CHECK(not_null(start.pointer, name));
  CLTX_CHECK(addressable(start.pointer, size, name));
  if (start.allocation.kind == CLTX_POINTER_UNKNOWN || start.allocation.kind == CLTX_POINTER_HOST) return {};
  CLTX_CHECK(has_fact(start.allocation.size != 0, "allocation_facts::size"));
  const std::size_t offset = address_of(start.pointer) - start.allocation.base;
  CLTX_CHECK(require<rule::svm_out_of_bounds>((checked_size{offset} + size).at_most(start.allocation.size),
                                              name, offset, size, start.allocation.size));
  return {};
}

CLTX_INLINE constexpr violation supports_svm(const queue_like auto& queue) {
  return require<rule::svm_no_device_support>(queue.svm, "command_queue");
}

CLTX_OUTLINE constexpr violation svm_range(const queue_like auto& queue, const svm_argument& start,
                                           std::size_t size, const char* name) {
  CLTX_CHECK(supports_svm(queue));
  return pointer_range(queue, start, size, name);
}

constexpr violation device_reaches(const queue_like auto& queue, const svm_argument& start,
                                   const char* name) {
  return require<rule::svm_host_memory>(queue.system_svm || start.allocation.kind != CLTX_POINTER_HOST, name);
}

constexpr violation addresses_apart(const void* source, const void* destination, std::size_t size) {
  if (size == 0) return {};
  if (source == destination) return broken<wording::onto_itself>("dst_ptr", size);
  if (std::is_constant_evaluated()) return {};  // which can tell only whether two pointers are equal
  const std::uintptr_t from = identity(source), to = identity(destination);
  const std::uintptr_t distance = from < to ? to - from : from - to;
  if (distance >= size) return {};
  return broken<wording::addresses_overlap>("dst_ptr", from, to, size);
}

CLTX_INLINE constexpr violation pointer_copy(const queue_like auto& queue, const svm_argument& destination,
                                             const svm_argument& source, std::size_t size) {
  CLTX_CHECK_GROUP(pointer_range(queue, destination, size, "dst_ptr"));
  CLTX_CHECK_GROUP(pointer_range(queue, source, size, "src_ptr"));
  CLTX_CHECK(addresses_apart(source.pointer, destination.pointer, size));
  return {};
}

CLTX_INLINE constexpr violation pointer_fill(const queue_like auto& queue, const svm_argument& start,
                                             const void* pattern, std::size_t period, std::size_t size,
                                             const char* name) {
  CLTX_CHECK_GROUP(pointer_range(queue, start, size, name));
  CLTX_CHECK_GROUP(fill_arguments(queue, pattern, period, size));
  const std::uintptr_t address = address_of(start.pointer);
  if (!starts_pattern(address, period)) [[unlikely]]
    CLTX_CHECK(broken<wording::address_misaligned>(name, address, period));
  return {};
}

// For a rect command of the runtime's own. The region must not be empty.
constexpr violation rect_in_svm(const queue_like auto& queue, const svm_argument& start,
                                const rect_arguments& side, byte_region region, const rect_names& names) {
  return rect_side(queue, side, region, names,
                   [&](std::size_t end, byte_pitch) { return svm_range(queue, start, end, names.memory); });
}

}  // namespace check

// An enqueued copy takes plain host memory on either side; a recorded one only with system SVM.
CLTX_INLINE constexpr violation validate_svm_memcpy(const queue_like auto& queue,
                                                    const svm_argument& destination,
                                                    const svm_argument& source, std::size_t size,
                                                    bool recorded = false) {
  CLTX_CHECK(check::supports_svm(queue));
  if (recorded) {
    CLTX_CHECK(check::device_reaches(queue, destination, "dst_ptr"));
    CLTX_CHECK(check::device_reaches(queue, source, "src_ptr"));
  }
  return check::pointer_copy(queue, destination, source, size);
}

CLTX_INLINE constexpr violation validate_svm_fill(const queue_like auto& queue, const svm_argument& start,
                                                  const void* pattern, std::size_t pattern_size,
                                                  std::size_t size) {
  CLTX_CHECK(check::supports_svm(queue));
  return check::pointer_fill(queue, start, pattern, pattern_size, size, "svm_ptr");
}

constexpr violation validate_svm_map(const queue_like auto& queue, cl_map_flags flags,
                                     const svm_argument& start, std::size_t size) {
  CLTX_CHECK_GROUP(check::svm_range(queue, start, size, "svm_ptr"));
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
  CLTX_CHECK(check::supports_svm(queue));
  CLTX_CHECK(require<rule::argument_empty_list>(count != 0, "num_svm_pointers"));
  CLTX_CHECK(check::not_null(pointers, "svm_pointers"));
  for (cl_uint i = 0; i < count; ++i) {
    if (sizes == nullptr || sizes[i] == 0) continue;
    const svm_argument start{pointers[i], find(pointers[i])};
    CLTX_CHECK_GROUP(check::svm_range(queue, start, sizes[i], name));
    CLTX_CHECK(check::device_reaches(queue, start, name));
  }
  CLTX_CHECK(check::known_migration_flags(flags));
  return {};
}

constexpr violation validate_svm_free(const queue_like auto& queue, cl_uint count, void* const* pointers) {
  CLTX_CHECK(check::supports_svm(queue));
  return require<rule::svm_count_mismatch>((count == 0) == (pointers == nullptr), "svm_pointers", count);
}

CLTX_END_NAMESPACE

#include <cltx/validate/check_end.hpp>
