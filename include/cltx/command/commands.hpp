// One value type for each kind of command. `type` is what CL_EVENT_COMMAND_TYPE must report.
// Copies and fills own all their data, so they can be stored and replayed.
#pragma once

#include <cltx/access.hpp>
#include <cltx/color.hpp>
#include <cltx/command/sides.hpp>
#include <cltx/storage.hpp>

#include <cstddef>
#include <span>
#include <type_traits>

CLTX_BEGIN_NAMESPACE

// Every read, write and copy. The region's axes are in the API's order.
template <class Source, class Destination>
struct copy_command {
  cl_command_type type;
  Source source;
  Destination destination;
  byte_region region;
};

template <class Source, class Destination>
copy_command(cl_command_type, Source, Destination, byte_region) -> copy_command<Source, Destination>;

// Whether the application called one of the three rect functions.
template <class Source, class Destination>
constexpr bool is_rect(const copy_command<Source, Destination>& copy) {
  return copy.type == CL_COMMAND_READ_BUFFER_RECT || copy.type == CL_COMMAND_WRITE_BUFFER_RECT ||
         copy.type == CL_COMMAND_COPY_BUFFER_RECT;
}

// A pattern, or for an image the colour as the application gave it.
template <class Side>
using fill_value = std::conditional_t<detail::side_of_image<Side>, fill_color, fill_pattern>;

template <class Destination, class Value = fill_value<Destination>>
struct fill_command {
  cl_command_type type;
  Destination destination;
  byte_region region;
  Value value;
};

template <class Side>
struct map_command {
  cl_command_type type;
  Side side;
  byte_region region;
  // The access to give. If the application passed 0, that is all that the object allows, which may be none.
  cl_map_flags flags;
  // What the map claims in a map table. Empty for SVM, and if the application passed 0, which never
  // conflicts.
  storage_range range = {};
};

// The arguments must have passed validation.
template <class Side>
constexpr map_command<Side> make_map_command(cl_command_type type, const Side& side, byte_region region,
                                             cl_map_flags given, cl_mem_flags object_flags,
                                             storage_range range) {
  if (given == 0) range.bytes.region = {};
  return {type, side, region, effective_map_flags(given, object_flags), range};
}

template <class Memory = cl_mem>
struct unmap_command {
  static constexpr cl_command_type type = CL_COMMAND_UNMAP_MEM_OBJECT;
  Memory memory;
  void* pointer;
};

struct svm_unmap_command {
  host_side side;
  cl_command_type type = CLTX_COMMAND_SVM_UNMAP;
};

// These two are hints about `size` bytes. A runtime may widen the range or ignore them.

struct usm_migrate_command {
  static constexpr cl_command_type type = CLTX_COMMAND_USM_MIGRATE;
  host_side side;
  std::size_t size;
  cl_mem_migration_flags flags;
};

struct usm_advise_command {
  static constexpr cl_command_type type = CLTX_COMMAND_USM_ADVISE;
  host_side side;
  std::size_t size;
  cl_uint advice;
};

// The spans of the last three are the application's arrays: copy what must outlive submit.

template <class Memory = cl_mem>
struct migrate_command {
  std::span<const Memory> objects;
  cl_mem_migration_flags flags;
  cl_command_type type = CL_COMMAND_MIGRATE_MEM_OBJECTS;
};

struct svm_migrate_command {
  static constexpr cl_command_type type = CLTX_COMMAND_SVM_MIGRATE_MEM;
  std::span<const void* const> pointers;
  std::span<const std::size_t> sizes;  // empty, or 0, for whole allocations
  cl_mem_migration_flags flags;
};

template <class Queue = cl_command_queue>
struct svm_free_command {
  using callback_type = void(CL_CALLBACK*)(Queue, cl_uint, void**, void*);

  std::span<void* const> pointers;
  callback_type callback;  // replaces the free if it is not null
  void* user_data;
  cl_command_type type = CLTX_COMMAND_SVM_FREE;
};

CLTX_END_NAMESPACE
