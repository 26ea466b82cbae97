#include "trait.hpp"

namespace checker {

namespace {

// Null for an ordinary side.
const char* trait_of_side(end which, const step& call, const program& whole, const verdict& located) {
  const signature& form = call.form();
  const side& where = call.at(which);
  const object& given = whole.objects[where.object];
  if (given.levels > 1) return "mip_level";
  if (given.kind == storage::host && form.takes(operand::image)) {
    const object& image = whole.objects[call.at(which == end::source ? end::target : end::source).object];
    if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && where.slice_pitch != 0) return "layer_pitch";
    if (where.row_pitch != 0 || where.slice_pitch != 0) return "host_pitch";
  }
  if (given.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && !form.takes(operand::host)) return "1d_array";
  const std::optional<footprint>& bytes = which == end::source ? located.source : located.target;
  if (form.is_rect() && given.kind == storage::buffer && bytes &&
      plus(bytes->start, times(bytes->slice_pitch, bytes->shape[2])) > given.size)
    return "unpadded_rect";
  return nullptr;
}

}  // namespace

const char* trait_of(const step& call, const program& whole, const verdict& located) {
  const signature& form = call.form();
  if (form.has(role::size) && call.region[0] == 0) return "empty_transfer";
  if (call.count == 0) return "empty_list";
  for (const object_id id : call.objects())
    if (whole.objects[id].parent && whole.objects[id].kind == storage::image) return "image_from_buffer";
  if (call.via == route::recorded) return "recorded";
  if (form.does == effect::copy && call.source.object == call.target.object) return "same_object";
  for (const object_id id : call.objects())
    if (whole.objects[id].parent) return "sub_buffer";
  for (const end which : {end::source, end::target}) {
    if (form.takes(which) == operand::none) continue;
    if (const char* const found = trait_of_side(which, call, whole, located)) return found;
  }
  return "";
}

}  // namespace checker
