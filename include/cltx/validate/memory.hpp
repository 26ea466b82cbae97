// The validators of the commands that take buffers and images alike.
#pragma once

#include <cltx/validate/groups.hpp>

#include <concepts>

#include <cltx/validate/check_begin.hpp>

CLTX_BEGIN_NAMESPACE

// Whether the pointer is a live mapping is the map table's to say.
constexpr violation validate_unmap(const queue_like auto& queue, const memory_like auto& memory,
                                   const void* mapped_ptr) {
  CLTX_CHECK(check::is_valid(memory, "memobj"));
  CLTX_CHECK(check::is_no_pipe(memory, "memobj"));
  CLTX_CHECK_GROUP(check::reachable(queue, memory, "memobj"));
  return check::not_null(mapped_ptr, "mapped_ptr");
}

// `describe` turns one element of the list into memory facts.
template <class Memory, std::invocable<const Memory&> Describe>
constexpr violation validate_migrate(const queue_like auto& queue, cl_uint count, const Memory* objects,
                                     cl_mem_migration_flags flags, Describe describe) {
  CLTX_CHECK(require<rule::argument_empty_list>(count != 0, "num_mem_objects"));
  CLTX_CHECK(check::not_null(objects, "mem_objects"));
  for (cl_uint i = 0; i < count; ++i) {
    const auto& memory = describe(objects[i]);
    CLTX_CHECK(check::is_valid(memory, "an element of mem_objects"));
    CLTX_CHECK_GROUP(check::reachable(queue, memory, "an element of mem_objects"));
  }
  CLTX_CHECK(check::known_migration_flags(flags));
  return {};
}

CLTX_END_NAMESPACE

#include <cltx/validate/check_end.hpp>
