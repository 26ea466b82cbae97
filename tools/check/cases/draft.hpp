// A plain valid call with the objects that it needs, for a rule's cases to start from.
#pragma once

#include "check/model/program.hpp"

namespace checker {

struct draft {
  static constexpr std::size_t buffer_size = 1024, host_size = 2048;

  // An image command gets images of this type.
  draft(command function, route via, cl_mem_object_type image_type);

  object& object_at(end which) { return whole.objects[call.at(which).object]; }
  object& image() { return object_at(call.form().source == operand::image ? end::source : end::target); }
  [[nodiscard]] std::vector<end> ends_taking(std::initializer_list<operand> kinds) const;
  void pass_null(role is);

  // The bytes from a side's offset or pointer to the end of its region, if it is packed.
  std::size_t packed_size();
  // Moves a side that is no image.
  void start_at(end which, std::size_t offset);

  // A blocking map of the call's own region; an unmap is then about it.
  step_id map_first(cl_map_flags flags);
  step_id add_user_event(queue_id of, cl_int status);

  [[nodiscard]] program finished() const;

  program whole;  // with the steps before the call
  step call;
  std::vector<step> afterwards;  // each is about the call
};

}  // namespace checker
