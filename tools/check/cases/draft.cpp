#include "draft.hpp"

namespace checker {

namespace {

constexpr triple image_extent{8, 5, 4};

object_id add_operand(program& whole, operand kind, cl_mem_object_type image_type) {
  if (kind == operand::host) return whole.add(object{storage::host, draft::host_size});
  if (kind == operand::svm) return whole.add(object{storage::svm, draft::buffer_size});
  if (kind != operand::image) return whole.add(object{storage::buffer, draft::buffer_size});
  object image = make_image(image_type, image_extent);
  if (image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    image.parent = whole.add(object{storage::buffer, draft::buffer_size});
  return whole.add(image);
}

}  // namespace

draft::draft(command function, route via, cl_mem_object_type image_type)
    : call{.function = function, .via = via, .region = {16, 1, 1}, .blocking = true, .wants_event = true} {
  const signature& form = call.form();
  if (form.source != operand::none) call.source.object = add_operand(whole, form.source, image_type);
  call.target.object = add_operand(whole, form.target, image_type);
  if (form.is_rect()) call.region = {4, 3, 2};
  if (form.takes(operand::image))
    for (std::size_t axis = 0; axis < image().axes(); ++axis) call.region[axis] = 4 - axis;
  if (form.has(role::pattern)) call.pattern_size = 4;
  if (form.has(role::color)) call.color = {1, 2, 3, 4};
  if (form.does == effect::map) call.flags = CL_MAP_READ;
  if (form.does == effect::unmap) map_first(CL_MAP_READ);
}

std::vector<end> draft::ends_taking(std::initializer_list<operand> kinds) const {
  std::vector<end> found;
  for (const end which : {end::source, end::target})
    for (const operand kind : kinds)
      if (call.form().takes(which) == kind) found.push_back(which);
  return found;
}

void draft::pass_null(role is) {
  const std::vector<parameter>& parameters = call.form().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (parameters[i].is == is) call.null_argument = i;
}

std::size_t draft::packed_size() {
  const std::size_t unit = call.form().takes(operand::image) ? layout_of(image().format).pixel_size() : 1;
  return unit * call.region[0] * call.region[1] * call.region[2];
}

void draft::start_at(end which, std::size_t offset) {
  (object_at(which).is_memory() ? call.at(which).origin[0] : call.at(which).shift) = offset;
}

step_id draft::map_first(cl_map_flags flags) {
  step map{.function = call.function,
           .target = call.target,
           .region = call.region,
           .blocking = true,
           .flags = flags};
  if (call.function == command::unmap) map.function = command::map_buffer;
  if (call.function == command::svm_unmap) map.function = command::svm_map;
  call.subject = whole.add(map);
  return call.subject;
}

step_id draft::add_user_event(queue_id of, cl_int status) {
  call.waits[0] = whole.add(step{.what = action::create_user_event, .queue = of, .status = status});
  return *call.waits[0];
}

program draft::finished() const {
  program made = whole;
  const step_id label = made.add(call);
  for (step later : afterwards) {
    later.subject = label;
    made.add(later);
  }
  return made;
}

}  // namespace checker
