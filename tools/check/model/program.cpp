#include "program.hpp"

#include <algorithm>
#include <cstring>

namespace checker {

std::size_t object::axes() const {
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
    case CL_MEM_OBJECT_IMAGE2D: return 2;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    case CL_MEM_OBJECT_IMAGE3D: return 3;
    default: return 1;
  }
}

triple object::extent_at(std::size_t level) const {
  const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const std::size_t shrinking_axes = is_array ? axes() - 1 : axes();
  triple found = extent;
  for (std::size_t i = 0; i < shrinking_axes; ++i) found[i] = std::max<std::size_t>(1, extent[i] >> level);
  return found;
}

std::size_t object::start_of(std::size_t level) const {
  std::size_t start = 0;
  for (std::size_t before = 0; before < level; ++before) {
    const triple pixels = extent_at(before);
    start += pixels[0] * pixels[1] * pixels[2] * layout_of(format).pixel_size();
  }
  return start;
}

cl_image_desc object::description() const {
  cl_image_desc made{};
  made.image_type = type;
  made.image_width = extent[0];
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    made.image_array_size = extent[1];
  else if (axes() > 1)
    made.image_height = extent[1];
  if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) made.image_array_size = extent[2];
  if (type == CL_MEM_OBJECT_IMAGE3D) made.image_depth = extent[2];
  made.image_row_pitch = row_pitch;
  if (levels > 1) made.num_mip_levels = static_cast<cl_uint>(levels);
  return made;
}

object make_image(cl_mem_object_type type, triple extent, pixel_format format, std::size_t levels) {
  object image{.kind = storage::image, .type = type, .format = format, .extent = extent, .levels = levels};
  for (std::size_t axis = image.axes(); axis < 3; ++axis) image.extent[axis] = 1;
  image.size = image.start_of(levels);
  return image;
}

bool step::blocks() const {
  return what == action::call && blocking && via == route::enqueued && form().has(role::blocking);
}

bool step::passes_null(role is) const { return null_argument && form().parameters[*null_argument].is == is; }

std::vector<object_id> step::objects() const {
  if (what == action::call && form().source != operand::none) return {source.object, target.object};
  if (what == action::call || what == action::verify || what == action::overwrite || what == action::release)
    return {target.object};
  return {};
}

std::string step::function_name() const {
  const std::string name = form().name;
  if (via == route::recorded) return "clCommand" + name + "KHR";
  if (via == route::peer_to_peer) return "clEnqueue" + name + "P2PAMD";
  return "clEnqueue" + name;
}

object_id program::add(const object& made) {
  objects.push_back(made);
  return objects.size() - 1;
}

object_id program::add_sub_buffer(object_id parent, std::size_t offset, std::size_t size,
                                  cl_mem_flags flags) {
  return add(object{.size = size, .flags = flags, .parent = parent, .offset = offset});
}

step_id program::add(step next) {
  next.label = 0;
  for (const step& earlier : steps) next.label = std::max(next.label, earlier.label + 1);
  steps.push_back(next);
  return next.label;
}

object_id program::root_of(object_id id) const {
  while (objects[id].parent) id = *objects[id].parent;
  return id;
}

std::size_t program::offset_in_root(object_id id) const {
  const object& found = objects[id];
  return found.parent ? found.offset + offset_in_root(*found.parent) : 0;
}

cl_mem_flags program::flags_of(object_id id) const {
  constexpr cl_mem_flags host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
  const object& found = objects[id];
  if (!found.parent) return found.flags;
  const cl_mem_flags overridden = (found.flags & host_access) != 0 ? host_access : 0;
  return found.flags | (flags_of(*found.parent) & ~overridden);
}

std::vector<object_id> program::used_objects() const {
  std::vector<bool> used(objects.size());
  for (const step& each : steps)
    for (const object_id named : each.objects())
      for (std::optional<object_id> id = named; id; id = objects[*id].parent) used[*id] = true;
  std::vector<object_id> found;
  for (object_id id = 0; id < objects.size(); ++id)
    if (used[id]) found.push_back(id);
  return found;
}

const step* program::find(step_id label) const {
  for (const step& each : steps)
    if (each.label == label) return &each;
  return nullptr;
}

// The reproducers have the same function in C.
void noise(std::uint8_t* bytes, std::size_t size, std::size_t seed) {
  constexpr std::size_t period = 65521, seed_distance = 7919;
  static const std::vector<std::uint8_t> table = [] {
    std::vector<std::uint8_t> made(period);
    for (std::uint32_t i = 0; i < period; ++i) made[i] = static_cast<std::uint8_t>(i * i * 2654435761U >> 24);
    return made;
  }();
  std::size_t start = (seed + 1) * seed_distance % period;
  while (size > 0) {
    const std::size_t piece = std::min(size, period - start);
    std::memcpy(bytes, &table[start], piece);
    bytes += piece;
    size -= piece;
    start = 0;
  }
}

}  // namespace checker
