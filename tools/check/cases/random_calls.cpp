#include "random_calls.hpp"

namespace checker {

namespace {

std::size_t round_up(std::size_t value, std::size_t unit) { return (value + unit - 1) / unit * unit; }

std::vector<object_id> usable_since(object_id first, const program& whole, const device_facts& device) {
  std::vector<object_id> found;
  for (object_id id = first; id < whole.objects.size(); ++id)
    if (device.lacks(whole.objects[id]).empty()) found.push_back(id);
  return found;
}

void add_images(program& whole, const device_facts& device, object_id buffer) {
  whole.add(make_image(CL_MEM_OBJECT_IMAGE1D, {9}));
  whole.add(make_image(CL_MEM_OBJECT_IMAGE1D_ARRAY, {5, 3}));
  whole.add(make_image(CL_MEM_OBJECT_IMAGE2D, {13, 6}));
  whole.add(make_image(CL_MEM_OBJECT_IMAGE2D, {7, 4}, pixel_format::r_uint8));
  whole.add(make_image(CL_MEM_OBJECT_IMAGE2D, {5, 4}, pixel_format::rgba_uint32));
  whole.add(make_image(CL_MEM_OBJECT_IMAGE2D, {6, 5}, pixel_format::bgra_unorm8));
  whole.add(make_image(CL_MEM_OBJECT_IMAGE2D, {9, 8}, pixel_format::rgba_uint8, 3));
  whole.add(make_image(CL_MEM_OBJECT_IMAGE2D_ARRAY, {4, 3, 3}));
  whole.add(make_image(CL_MEM_OBJECT_IMAGE3D, {4, 4, 3}));
  whole.objects[whole.add(make_image(CL_MEM_OBJECT_IMAGE2D, {16, 4}))].flags = CL_MEM_USE_HOST_PTR;
  whole.objects[whole.add(make_image(CL_MEM_OBJECT_IMAGE1D_BUFFER, {60}))].parent = buffer;

  object view = make_image(CL_MEM_OBJECT_IMAGE2D, {6, 4});
  const std::size_t pitch_in_pixels = round_up(8, std::max<std::size_t>(1, device.image_pitch_alignment));
  view.row_pitch = pitch_in_pixels * layout_of(view.format).pixel_size();
  view.parent = buffer;
  if (view.row_pitch * view.extent[1] <= whole.objects[buffer].size) whole.add(view);
}

}  // namespace

std::vector<object_id> furnish(program& whole, const device_facts& device, scale size) {
  const object_id first = whole.objects.size();
  const std::size_t unit = round_up(size == scale::bytes ? 256 : 1400 << 10, device.sub_buffer_alignment);
  const auto add_buffer = [&](std::size_t bytes, cl_mem_flags flags) {
    return whole.add(object{storage::buffer, bytes, flags});
  };
  const object_id shared = add_buffer(4 * unit, 0);
  whole.add_sub_buffer(shared, 0, 2 * unit);
  whole.add_sub_buffer(shared, unit, 2 * unit);
  whole.add_sub_buffer(shared, 2 * unit, 2 * unit, CL_MEM_HOST_READ_ONLY);
  whole.add_sub_buffer(shared, 3 * unit, unit, CL_MEM_HOST_NO_ACCESS);
  for (const cl_mem_flags flags : std::array<cl_mem_flags, 2>{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY})
    whole.add_sub_buffer(add_buffer(3 * unit + 44, flags), unit, 2 * unit + 7);
  add_buffer(3 * unit + 1, 0);
  add_buffer(2 * unit, CL_MEM_USE_HOST_PTR);
  add_buffer(2 * unit, CL_MEM_ALLOC_HOST_PTR);
  for (int i = 0; i < 2; ++i) whole.add(object{storage::svm, 3 * unit});
  for (int i = 0; i < 4; ++i) whole.add(object{storage::host, 4 * unit + 64});
  if (size == scale::bytes) {
    add_images(whole, device, shared);
  } else {
    whole.add(make_image(CL_MEM_OBJECT_IMAGE2D, {1100, 900}));
    whole.add(make_image(CL_MEM_OBJECT_IMAGE2D_ARRAY, {300, 500, 6}));
    whole.add(make_image(CL_MEM_OBJECT_IMAGE3D, {130, 100, 70}));
  }
  return usable_since(first, whole, device);
}

std::vector<object_id> furnish_oddities(program& whole, const device_facts& device) {
  const object_id first = whole.objects.size();
  whole.add(object{.size = 200, .foreign = true});
  whole.add(object{storage::buffer, 200, immutable_flag});
  whole.add(object{storage::buffer, 200, CL_MEM_HOST_WRITE_ONLY});
  whole.add(object{storage::null_handle});
  whole.add(object{storage::queue_handle});
  return usable_since(first, whole, device);
}

std::optional<object_id> call_maker::pick(operand kind, const std::vector<object_id>& pool,
                                          std::optional<object_id> recent) {
  std::vector<object_id> suitable, related;
  for (const object_id id : pool) {
    const storage is = whole_.objects[id].kind;
    const bool suits = (kind == operand::buffer && is == storage::buffer) ||
                       (kind == operand::image && is == storage::image) ||
                       (kind == operand::any_memory && whole_.objects[id].is_memory()) ||
                       (kind == operand::host && is == storage::host) ||
                       (kind == operand::svm && is == storage::svm);
    if (suits) suitable.push_back(id);
    if (suits && recent && whole_.root_of(id) == whole_.root_of(*recent)) related.push_back(id);
  }
  if (suitable.empty()) return {};
  return in_.among(related.empty() || in_.one_in(3) ? suitable : related);
}

std::optional<step> call_maker::make(command function, const std::vector<object_id>& pool,
                                     std::optional<object_id> recent) {
  step call{.function = function};
  const signature& form = call.form();
  std::optional<end> in_host_memory;
  if (function == command::svm_copy && !in_.one_in(3))
    in_host_memory = in_.one_in(2) ? end::source : end::target;
  for (const end which : {end::source, end::target}) {
    if (form.takes(which) == operand::none) continue;
    const operand kind = which == in_host_memory ? operand::host : form.takes(which);
    const bool follows = kind != operand::host && (which == end::source || in_.one_in(2));
    const std::optional<object_id> picked = pick(kind, pool, follows ? recent : std::nullopt);
    if (!picked) return {};
    call.at(which).object = *picked;
  }
  if (form.takes(operand::image))
    shape_image(call);
  else if (form.is_rect())
    shape_rect(call);
  else if (form.has(role::size) || form.has(role::size_list))
    shape_linear(call);
  constexpr cl_map_flags map_flags[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE,
                                        CL_MAP_WRITE_INVALIDATE_REGION};
  if (form.does == effect::map) call.flags = in_.among(map_flags);
  if (form.does == effect::migrate && in_.one_in(2)) call.flags = CL_MIGRATE_MEM_OBJECT_HOST;
  return call;
}

std::size_t call_maker::size_up_to(std::size_t most) {
  most = std::max<std::size_t>(1, most);
  const bool is_large = scale_ == scale::megabytes ? !in_.one_in(4) : in_.one_in(3);
  return is_large ? most - in_.below(most / 2 + 1) % most : in_.scaled(most);
}

// Often at either end, where the faults are.
std::size_t call_maker::offset_up_to(std::size_t most, std::size_t unit) {
  const std::size_t offsets[] = {0, most, in_.up_to(most), in_.up_to(most)};
  return in_.among(offsets) / unit * unit;
}

void call_maker::shape_linear(step& call) {
  std::size_t room = SIZE_MAX;
  for (const object_id id : call.objects()) room = std::min(room, whole_.objects[id].size);
  if (call.form().does == effect::copy && call.source.object == call.target.object) room /= 2;
  if (call.form().has(role::pattern)) call.pattern_size = std::size_t{1} << in_.below(8);
  const std::size_t unit = call.pattern_size;
  call.region[0] = size_up_to(room / unit) * unit;
  for (const end which : {end::source, end::target}) {
    if (call.form().takes(which) == operand::none) continue;
    side& where = call.at(which);
    const object& within = whole_.objects[where.object];
    const std::size_t slack = within.size - std::min(within.size, call.region[0]);
    (within.is_memory() ? where.origin[0] : where.shift) = offset_up_to(slack, unit);
  }
}

void call_maker::shape_rect(step& call) {
  constexpr std::size_t most_rows = 3000, most_slices = 4;
  const std::size_t room =
      std::min(whole_.objects[call.source.object].size, whole_.objects[call.target.object].size);
  const std::size_t depth = in_.scaled(most_slices);
  const std::size_t volume = std::max<std::size_t>(1, room / 2 / depth);
  const std::size_t width = in_.scaled(volume);
  call.region = {width, size_up_to(std::min(most_rows, volume / width)), depth};
  place_rect(call.source, call.region);
  if (call.source.object == call.target.object) {
    call.target = call.source;
    const std::size_t axis = in_.below(3);
    call.target.origin[axis] =
        call.source.origin[axis] >= call.region[axis] ? 0 : call.source.origin[axis] + call.region[axis];
  } else {
    place_rect(call.target, call.region);
  }
}

void call_maker::place_rect(side& where, const triple& region) {
  const std::size_t size = whole_.objects[where.object].size;
  const std::size_t rows = region[1] + (in_.one_in(3) ? 1 : 0);
  const std::size_t widest = std::max(region[0], size / (rows * region[2]));
  const std::size_t row = in_.one_in(4) ? region[0] : region[0] + in_.scaled(widest - region[0] + 1) - 1;
  const std::size_t slice = row * rows;
  const std::size_t span = region[0] + (region[1] - 1) * row + (region[2] - 1) * slice;
  const std::size_t start = offset_up_to(size - std::min(size, span), 1);
  where.origin = {start % slice % row, start % slice / row, start / slice};
  where.row_pitch = row == region[0] && in_.one_in(2) ? 0 : row;
  where.slice_pitch = rows == region[1] && in_.one_in(2) ? 0 : slice;
}

void call_maker::shape_image(step& call) {
  std::array<triple, 2> extents{};  // by end
  triple room{SIZE_MAX, SIZE_MAX, SIZE_MAX};
  std::vector<end> image_ends;
  for (const end which : {end::source, end::target}) {
    if (call.form().takes(which) != operand::image) continue;
    image_ends.push_back(which);
    const object& image = whole_.objects[call.at(which).object];
    const std::size_t level = in_.below(image.levels);
    call.at(which).origin[image.axes()] = level;
    const triple extent = extents[std::to_underlying(which)] = image.extent_at(level);
    for (std::size_t axis = 0; axis < 3; ++axis) room[axis] = std::min(room[axis], extent[axis]);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) call.region[axis] = size_up_to(room[axis]);
  for (const end which : image_ends)
    for (std::size_t axis = 0; axis < whole_.objects[call.at(which).object].axes(); ++axis)
      call.at(which).origin[axis] =
          offset_up_to(extents[std::to_underlying(which)][axis] - call.region[axis], 1);

  const object& image = whole_.objects[call.at(image_ends.front()).object];
  if (call.form().does == effect::copy && image_ends.size() == 1)
    place_beside_image(call, image_ends.front() == end::source ? end::target : end::source, image);
  if (call.form().does != effect::fill) return;
  std::array<std::uint8_t, 4> values{};
  for (std::uint8_t& value : values) value = static_cast<std::uint8_t>(in_.below(256));
  call.color = exact_color(values, image.format);
}

void call_maker::place_beside_image(step& call, end which, const object& image) {
  side& where = call.at(which);
  const object& within = whole_.objects[where.object];
  const std::size_t pixel = layout_of(image.format).pixel_size();
  const triple& region = call.region;
  std::size_t row = region[0] * pixel;
  if (within.kind == storage::buffer) {
    where.origin[0] = offset_up_to(within.size - std::min(within.size, row * region[1] * region[2]), 1);
    return;
  }
  if (in_.one_in(2)) where.row_pitch = row += pixel * in_.below(5);
  if (image.has_slices() && in_.one_in(2)) where.slice_pitch = row * region[1] + pixel * in_.below(9);
  where.shift = pixel * in_.below(5);
}

std::size_t call_maker::near(std::size_t value) {
  constexpr std::size_t top_bit = SIZE_MAX / 2 + 1;
  const std::size_t values[] = {0,
                                value - 1,
                                value + 1,
                                value + 1 + in_.below(16),
                                SIZE_MAX - in_.below(256),
                                value * 2,
                                (top_bit >> in_.below(32)) + in_.below(2)};
  return in_.among(values);
}

void call_maker::spoil(step& call, const std::vector<object_id>& pool) {
  const std::vector<parameter>& parameters = call.form().parameters;
  const std::size_t index = in_.below(parameters.size());
  const parameter& spoilt = parameters[index];
  if (is_required_pointer(spoilt.is) && in_.one_in(6)) {
    call.null_argument = index;
    return;
  }
  side& where = call.at(spoilt.of);
  const std::size_t axis = in_.below(3);
  switch (spoilt.is) {
    case role::memory:
    case role::memory_list: where.object = in_.among(pool); break;
    case role::offset: where.origin[0] = near(where.origin[0]); break;
    case role::size:
    case role::size_list: call.region[0] = near(call.region[0]); break;
    case role::origin: where.origin[axis] = near(where.origin[axis]); break;
    case role::region: call.region[axis] = near(call.region[axis]); break;
    case role::row_pitch: where.row_pitch = near(where.row_pitch); break;
    case role::slice_pitch: where.slice_pitch = near(where.slice_pitch); break;
    case role::pointer: where.shift = in_.below(whole_.objects[where.object].size); break;
    case role::pattern_size: call.pattern_size = in_.below(300); break;
    case role::color: call.color[axis] = static_cast<std::uint32_t>(in_.below(UINT32_MAX)); break;
    case role::flags: call.flags = in_.below(9); break;
    case role::count: call.count = 0; break;
    default:
      call.mistake =
          in_.among(std::array{flaw::count_without_list, flaw::list_without_count, flaw::invalid_list_entry});
  }
}

}  // namespace checker
