// The 23 transfer commands and their parameters. Making a call and printing it both go by this table.
#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <utility>
#include <vector>

namespace checker {

enum class command : unsigned {
  read_buffer,
  write_buffer,
  copy_buffer,
  fill_buffer,
  map_buffer,
  read_rect,
  write_rect,
  copy_rect,
  read_image,
  write_image,
  copy_image,
  fill_image,
  map_image,
  image_to_buffer,
  buffer_to_image,
  unmap,
  migrate,
  svm_copy,
  svm_fill,
  svm_map,
  svm_unmap,
  svm_migrate,
  svm_free,
};

// What a command takes on one of its sides.
enum class operand { none, buffer, image, any_memory, host, svm };

enum class effect { copy, fill, map, unmap, migrate, free };

enum class role {
  blocking,
  memory,
  offset,
  size,
  origin,
  region,
  row_pitch,
  slice_pitch,
  pointer,
  pattern,
  pattern_size,
  color,
  flags,
  row_pitch_out,
  slice_pitch_out,
  mapped_pointer,
  count,
  memory_list,
  pointer_list,
  size_list,
  unused_pointer,
};

// A command with one operand has only a target, even if it reads it.
enum class end : unsigned { source, target };

struct parameter {
  const char* name;
  role is;
  end of = end::target;
};

struct signature {
  command id;
  const char* name;     // without clEnqueue
  const char* section;  // of the specification
  cl_command_type type;
  effect does;
  operand source, target;
  std::vector<parameter> parameters;  // those between the queue and the wait list

  [[nodiscard]] operand takes(end which) const { return which == end::source ? source : target; }
  [[nodiscard]] bool takes(operand kind) const { return source == kind || target == kind; }
  [[nodiscard]] bool has(role wanted) const;
  [[nodiscard]] bool is_rect() const { return has(role::region) && !takes(operand::image); }
  // Whether cl_khr_command_buffer has a counterpart.
  [[nodiscard]] bool is_recordable() const {
    return (does == effect::copy || does == effect::fill) && !takes(operand::host);
  }
  [[nodiscard]] bool returns_pointer() const { return does == effect::map && target != operand::svm; }
};

const std::vector<signature>& signatures();
inline const signature& signature_of(command id) { return signatures()[std::to_underlying(id)]; }

// Whether NULL is an error in this place.
bool is_required_pointer(role is);

}  // namespace checker
