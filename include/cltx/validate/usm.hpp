// The validators of cl_intel_unified_shared_memory. They are SVM's, for a device that need not have SVM.
#pragma once

#include <cltx/validate/svm.hpp>

#include <cstddef>

#include <cltx/validate/check_begin.hpp>

CLTX_BEGIN_NAMESPACE

CLTX_INLINE constexpr violation validate_usm_memcpy(const queue_like auto& queue,
                                                    const svm_argument& destination,
                                                    const svm_argument& source, std::size_t size) {
  return check::pointer_copy(queue, destination, source, size);
}

// clEnqueueMemFillINTEL, and clEnqueueMemsetINTEL with a pattern of one byte.
CLTX_INLINE constexpr violation validate_usm_fill(const queue_like auto& queue, const svm_argument& start,
                                                  const void* pattern, std::size_t pattern_size,
                                                  std::size_t size) {
  return check::pointer_fill(queue, start, pattern, pattern_size, size, "dst_ptr");
}

// Flags of 0 are valid, as they are from version 1.2.0 of the extension.
constexpr violation validate_usm_migrate(const queue_like auto& queue, const svm_argument& start,
                                         std::size_t size, cl_mem_migration_flags flags) {
  CLTX_CHECK_GROUP(check::pointer_range(queue, start, size, "ptr"));
  CLTX_CHECK(check::known_migration_flags(flags));
  return {};
}

// Which advice a device knows is the runtime's to say.
constexpr violation validate_usm_advise(const queue_like auto& queue, const svm_argument& start,
                                        std::size_t size) {
  return check::pointer_range(queue, start, size, "ptr");
}

CLTX_END_NAMESPACE

#include <cltx/validate/check_end.hpp>
