// Origins, regions, levels, host pitches, formats and colours.
#include "case_book.hpp"

#include <bit>

namespace checker {

namespace {

bool is_2d(case_book& book) { return book.plain.image().type == CL_MEM_OBJECT_IMAGE2D; }

void set_format(object& image, pixel_format format) {
  const std::optional<object_id> parent = image.parent;
  image = make_image(image.type, image.extent, format);
  image.parent = parent;
}

void add_origins(case_book& book, end which) {
  const object image = book.plain.object_at(which);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto move = [=](draft& d, std::size_t origin) { d.call.at(which).origin[axis] = origin; };
    const std::size_t last = image.extent[axis] - book.plain.call.region[axis];
    book.limit(axis < image.axes() ? rules::image_out_of_bounds : rules::image_unused_origin, last, last + 1,
               move);
    if (axis + 1 == image.axes()) book.limit(rules::image_out_of_bounds, last, SIZE_MAX, move);
  }
  if (image.parent) return;
  book.limit(rules::image_mip_level, 1, 2, [=](draft& d, std::size_t level) {
    d.object_at(which) = make_image(image.type, {8, 8, 4}, image.format, 2);
    d.call.at(which).origin[image.axes()] = level;
  });
}

void add_regions(case_book& book) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto resize = [=](draft& d, std::size_t size) { d.call.region[axis] = size; };
    book.limit(rules::region_empty, 1, 0, resize);
    if (axis >= book.plain.image().axes()) book.limit(rules::image_unused_region, 1, 2, resize);
  }
}

// A plain row has 16 bytes, and there are 3 rows or layers.
void add_host_pitches(case_book& book, end host) {
  const auto set_row = [=](draft& d, std::size_t pitch) { d.call.at(host).row_pitch = pitch; };
  const auto set_slice = [=](draft& d, std::size_t pitch) { d.call.at(host).slice_pitch = pitch; };
  book.limit(rules::rect_row_pitch_too_small, 16, 12, set_row);
  book.limit(rules::image_unaligned_host, 20, 17, set_row);
  if (!book.plain.image().has_slices()) return book.limit(rules::image_unused_slice_pitch, 0, 48, set_slice);
  const bool has_layers = book.plain.image().type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  book.limit(rules::rect_slice_pitch_too_small, 48, has_layers ? 12 : 44, set_slice);
  // Unlike a buffer's, it need not be a multiple of the row pitch.
  book.passes(rules::rect_slice_pitch_not_multiple, [=](draft& d) { set_slice(d, 52); });
  if (has_layers) book.limit(rules::image_short_layer_pitch, 48, 32, set_slice);
}

void add_copies(case_book& book) {
  book.passes(rules::image_format_mismatch);
  book.breaks(rules::image_format_mismatch,
              [](draft& d) { set_format(d.object_at(end::target), pixel_format::rgba_int8); });
  book.limit(rules::copy_overlap, 4, 3,
             [](draft& d, std::size_t x) { d.call.target = {d.call.source.object, {x}}; });
  // One row, to each other type of image.
  for (const cl_mem_object_type type : image_types)
    book.passes(rules::image_unused_region, [=](draft& d) {
      const draft other{d.call.function, d.call.via, type};
      object target = other.whole.objects[other.call.target.object];
      if (target.parent) target.parent = d.whole.add(object{storage::buffer, draft::buffer_size});
      d.call.target.object = d.whole.add(target);
      d.call.region = {4, 1, 1};
      for (const end which : {end::source, end::target})
        for (std::size_t axis = 0; axis < d.object_at(which).axes(); ++axis)
          d.call.at(which).origin[axis] = axis + 1;
    });
}

void add_colors(case_book& book) {
  const auto fill = [](pixel_format format, const fill_color& color) {
    return [=](draft& d) {
      set_format(d.image(), format);
      d.call.region = d.image().extent;  // so that no NaN is left of the noise, which a runtime might change
      d.call.color = color;
    };
  };
  for (std::size_t i = 0; i < format_count; ++i) {
    const auto format = static_cast<pixel_format>(i);
    book.passes(rules::fill_color_conversion, fill(format, exact_color({0, 77, 200, 255}, format)));
  }
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  book.breaks(rules::fill_color_conversion, fill(pixel_format::rgba_uint8, {256, 300, 0, 1}));
  book.breaks(rules::fill_color_conversion, fill(pixel_format::rgba_int8, {128, ~200U, 0, 1}));
  book.breaks(rules::fill_color_conversion, fill(pixel_format::rgba_unorm8, {bits(2), bits(-1), 0, 0}));
  book.breaks(rules::fill_color_conversion, fill(pixel_format::rgba_unorm8, {bits(0.25F), 0, 0, 0}));
}

void add_own_buffer(case_book& book, end buffer) {
  book.passes(rules::image_own_buffer);
  book.breaks(rules::image_own_buffer,
              [=](draft& d) { d.call.at(buffer) = {*d.image().parent, {draft::buffer_size / 2}}; });
}

}  // namespace

void add_image_cases(case_book& book) {
  if (!book.device.images && is_2d(book))
    book.breaks(rules::image_no_device_support, [](draft& d) {
      for (const end which : d.ends_taking({operand::image})) d.object_at(which) = {storage::null_handle};
    });
  else
    book.passes(rules::image_no_device_support);
  add_regions(book);
  for (const end which : book.plain.ends_taking({operand::image})) add_origins(book, which);
  for (const end which : book.plain.ends_taking({operand::host})) add_host_pitches(book, which);
  if (book.plain.image().parent)
    for (const end which : book.plain.ends_taking({operand::buffer})) add_own_buffer(book, which);
  if (book.form.id == command::copy_image) add_copies(book);
  if (book.form.id == command::fill_image && is_2d(book)) add_colors(book);
  if (book.form.id != command::map_image) return;
  const auto omit_slice_pitch = [](draft& d) { d.pass_null(role::slice_pitch_out); };
  if (book.plain.image().has_slices())
    book.breaks(rules::argument_null, omit_slice_pitch);
  else
    book.passes(rules::argument_null, omit_slice_pitch);
}

}  // namespace checker
