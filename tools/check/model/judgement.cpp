// Holds one call against every rule that applies to it.
#include "trait.hpp"
#include "verdict.hpp"

#include <bit>
#include <utility>

namespace checker {

namespace {

constexpr cl_mem_flags unreadable = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags unwritable = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_map_flags write_flags = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

standing open_if(bool condition) { return condition ? standing::open : standing::required; }

class judgement {
 public:
  judgement(const step& call, const program& whole, const device_facts& device)
      : call_{call}, form_{call.form()}, whole_{whole}, device_{device} {}

  verdict reach() {
    judge_envelope();
    judge_null_argument();
    if (form_.takes(operand::svm) && !found_.require(device_.svm, rules::svm_no_device_support))
      return found_;
    if (form_.takes(operand::image)) found_.require(device_.images, rules::image_no_device_support);
    const bool has_source = form_.source != operand::none && judge_object(end::source);
    const bool has_target = judge_object(end::target);
    if (judge_size()) {
      if (has_source) found_.source = locate(end::source);
      if (has_target) found_.target = locate(end::target);
    }
    switch (form_.does) {
      case effect::copy:
        if (has_source && has_target) judge_copy();
        break;
      case effect::fill: judge_fill(); break;
      case effect::map: judge_map_flags(); break;
      case effect::migrate: judge_migration(); break;
      case effect::free: judge_free(); break;
      case effect::unmap: break;
    }
    if (!found_.is_refusal()) found_.trait = trait_of(call_, whole_, found_);
    return found_;
  }

 private:
  [[nodiscard]] const object& object_at(end which) const { return whole_.objects[call_.at(which).object]; }
  // Of a command that takes one.
  [[nodiscard]] const object& image() const {
    return object_at(form_.source == operand::image ? end::source : end::target);
  }
  [[nodiscard]] bool is_recorded() const { return call_.via == route::recorded; }

  void judge_envelope() {
    const flaw mistake = call_.mistake;
    found_.require(call_.queue != queue_id::null, rules::queue_invalid);
    found_.require(call_.queue != queue_id::on_device, rules::queue_on_device);
    found_.require(mistake != flaw::count_without_list && mistake != flaw::list_without_count,
                   is_recorded() ? rules::sync_point_count_mismatch : rules::wait_list_count_mismatch);
    found_.require(mistake != flaw::invalid_list_entry,
                   is_recorded() ? rules::sync_point_invalid : rules::wait_list_invalid_event);
    found_.require(mistake != flaw::null_command_buffer, rules::record_invalid_command_buffer);
    found_.require(mistake != flaw::finalized, rules::record_finalized);
    found_.require(mistake != flaw::other_queue, rules::record_wrong_queue);
    found_.require(mistake != flaw::unknown_property, rules::record_unknown_property);
    found_.require(mistake != flaw::mutable_handle, rules::record_mutable_handle);
    found_.note(call_.via == route::peer_to_peer, rules::copy_peer_to_peer);
  }

  void judge_null_argument() {
    if (!call_.null_argument || form_.does == effect::free) return;
    const role is = form_.parameters[*call_.null_argument].is;
    if (!is_required_pointer(is) || (is == role::slice_pitch_out && !image().has_slices())) return;
    // The lists name these only since OpenCL 3.0.
    const bool is_new = is == role::origin || is == role::region;
    found_.require(false, rules::argument_null, open_if(is_new && device_.is_before(3, 0)));
  }

  // False if it is not the kind of object that the command takes.
  bool judge_object(end which) {
    const operand wanted = form_.takes(which);
    const object& given = object_at(which);
    if (wanted == operand::host || wanted == operand::svm) {
      const bool fits = given.kind == storage::host || (wanted == operand::svm && given.kind == storage::svm);
      found_.undefined |= !fits;
      return fits;
    }
    found_.undefined |= given.kind == storage::host || given.kind == storage::svm;
    // No runtime is bound to recognise a handle of another type.
    if (!found_.require(given.is_memory(), rules::memory_invalid,
                        open_if(given.kind == storage::queue_handle)))
      return false;
    const bool same_context = given.foreign == (call_.queue == queue_id::foreign);
    const bool one_is_local = !object_at(end::source).foreign || !object_at(end::target).foreign;
    found_.require(call_.via == route::peer_to_peer ? one_is_local : same_context,
                   rules::memory_foreign_context);
    judge_access(which);
    const bool right_type =
        wanted == operand::any_memory || (wanted == operand::image) == (given.kind == storage::image);
    return found_.require(right_type, rules::memory_wrong_type);
  }

  void judge_access(end which) {
    const cl_mem_flags flags = whole_.flags_of(call_.at(which).object);
    const bool is_map = form_.does == effect::map;
    const bool moves_bytes = form_.does == effect::copy || form_.does == effect::fill;
    const bool reads = is_map ? (call_.flags & CL_MAP_READ) != 0 : which == end::source;
    const bool writes = is_map ? (call_.flags & write_flags) != 0 : moves_bytes && which == end::target;
    if (is_map || form_.takes(operand::host)) {
      found_.require(!reads || (flags & unreadable) == 0, rules::memory_host_cannot_read);
      found_.require(!writes || (flags & unwritable) == 0, rules::memory_host_cannot_write);
    }
    found_.require(!writes || (flags & immutable_flag) == 0, rules::memory_immutable);
  }

  // False if the command names no bytes that could be located.
  bool judge_size() {
    const triple& region = call_.region;
    if (form_.has(role::region))
      return found_.require(region[0] != 0 && region[1] != 0 && region[2] != 0, rules::region_empty);
    if (!form_.has(role::size)) return form_.has(role::size_list);
    if (region[0] != 0) return true;
    if (form_.does == effect::map)
      found_.require(false, rules::map_empty);
    else if (form_.does == effect::copy && !form_.takes(operand::svm))
      found_.require(!device_.is_before(2, 1), rules::buffer_empty_transfer);
    else
      found_.note(true, rules::fill_empty);
    return true;
  }

  std::optional<footprint> locate(end which) {
    const side& where = call_.at(which);
    const operand kind = form_.takes(which);
    std::optional<footprint> bytes;
    if (kind == operand::image)
      bytes = locate_pixels(where, object_at(which));
    else if (form_.takes(operand::image))
      bytes = locate_beside_image(where, kind);
    else if (form_.is_rect())
      bytes = locate_rect(where);
    else
      bytes =
          footprint{.start = kind == operand::buffer ? where.origin[0] : 0, .shape = {call_.region[0], 1, 1}};
    if (!bytes) return {};
    if (!object_at(which).is_memory()) bytes->start = plus(bytes->start, where.shift);
    if (kind != operand::image && !judge_bounds(*bytes, object_at(which))) return {};
    bytes->root = whole_.root_of(where.object);
    bytes->start += whole_.offset_in_root(where.object);
    return bytes;
  }

  bool judge_bounds(const footprint& bytes, const object& within) {
    const bool inside = bytes.end() <= within.size;
    if (within.kind == storage::buffer)
      return found_.require(inside,
                            bytes.end() == SIZE_MAX ? rules::argument_overflow : rules::buffer_out_of_bounds);
    if (within.kind == storage::svm) {
      found_.undefined |= bytes.start >= within.size;
      return found_.require(inside, rules::svm_out_of_bounds, open_if(form_.does != effect::migrate));
    }
    if (form_.takes(operand::svm) && !device_.system_svm) judge_host_memory_as_svm();
    // No runtime can see the end of host memory, unless the range is absurd.
    if (bytes.end() > PTRDIFF_MAX) return found_.require(false, rules::argument_overflow, standing::open);
    found_.undefined |= !inside;
    return inside;
  }

  void judge_host_memory_as_svm() {
    if (form_.does == effect::copy)
      found_.require(!is_recorded(), rules::svm_host_memory, standing::open);
    else if (form_.does == effect::migrate && call_.region[0] != 0 && !call_.passes_null(role::size_list))
      found_.require(false, rules::svm_host_memory);
    else
      found_.undefined = true;
  }

  [[nodiscard]] footprint with_default_pitches(const side& where, triple shape) const {
    const std::size_t row = where.row_pitch != 0 ? where.row_pitch : shape[0];
    const std::size_t slice = where.slice_pitch != 0 ? where.slice_pitch : times(row, shape[1]);
    return {.shape = shape, .row_pitch = row, .slice_pitch = slice};
  }

  std::optional<footprint> locate_rect(const side& where) {
    footprint bytes = with_default_pitches(where, call_.region);
    const bool wide = found_.require(bytes.row_pitch >= call_.region[0], rules::rect_row_pitch_too_small);
    const bool tall = bytes.slice_pitch >= times(bytes.row_pitch, call_.region[1]);
    const bool whole_rows = where.slice_pitch % bytes.row_pitch == 0;
    // Before OpenCL 3.1, reads and writes listed an error only if both were false.
    const standing is =
        open_if(form_.takes(operand::host) && device_.is_before(3, 1) && (tall || whole_rows));
    found_.require(tall, rules::rect_slice_pitch_too_small, is);
    found_.require(whole_rows, rules::rect_slice_pitch_not_multiple, is);
    if (!wide || !tall || !whole_rows) return {};
    bytes.start = plus(where.origin[0], plus(times(where.origin[1], bytes.row_pitch),
                                             times(where.origin[2], bytes.slice_pitch)));
    return bytes;
  }

  std::optional<footprint> locate_pixels(const side& where, const object& pixels) {
    auto origin = where.origin;
    const std::size_t axes = pixels.axes();
    std::size_t level = 0;
    if (pixels.levels > 1) level = std::exchange(origin[axes], 0);
    if (!found_.require(level < pixels.levels, rules::image_mip_level)) return {};

    const triple extent = pixels.extent_at(level);
    const triple& region = call_.region;
    bool inside = true;
    for (std::size_t i = 0; i < axes; ++i)
      inside &= found_.require(plus(origin[i], region[i]) <= extent[i], rules::image_out_of_bounds);
    for (std::size_t i = axes; i < 3; ++i) {
      inside &= found_.require(origin[i] == 0, rules::image_unused_origin);
      inside &= found_.require(region[i] == 1, rules::image_unused_region);
    }
    // With the extension, that element may be taken for a level of any image.
    if (device_.mipmaps && axes < 3) found_.require(origin[axes] == 0, rules::image_mip_level);
    if (!inside) return {};

    const std::size_t pixel = layout_of(pixels.format).pixel_size();
    const std::size_t row = pixels.row_pitch != 0 ? pixels.row_pitch : pixel * extent[0];
    const std::size_t slice = row * extent[1];
    return footprint{
        .start = pixels.start_of(level) + origin[0] * pixel + origin[1] * row + origin[2] * slice,
        .shape = {region[0] * pixel, region[1], region[2]},
        .row_pitch = row,
        .slice_pitch = slice};
  }

  // The buffer or host memory of an image command.
  std::optional<footprint> locate_beside_image(const side& where, operand kind) {
    if (image().kind != storage::image) return {};
    const triple shape{times(call_.region[0], layout_of(image().format).pixel_size()), call_.region[1],
                       call_.region[2]};
    if (kind == operand::buffer) {
      footprint packed = with_default_pitches({}, shape);
      packed.start = where.origin[0];
      return packed;
    }
    footprint bytes = with_default_pitches(where, shape);
    // The prose forbids small pitches, but no list gives them a code.
    bool fits = found_.require(bytes.row_pitch >= shape[0], rules::rect_row_pitch_too_small, standing::open);
    std::size_t least_slice = times(bytes.row_pitch, shape[1]);
    if (image().type == CL_MEM_OBJECT_IMAGE1D_ARRAY && where.slice_pitch != 0) {
      found_.note(where.slice_pitch < least_slice, rules::image_short_layer_pitch);
      least_slice = std::exchange(bytes.row_pitch, where.slice_pitch);
    }
    if (image().has_slices())
      fits &=
          found_.require(bytes.slice_pitch >= least_slice, rules::rect_slice_pitch_too_small, standing::open);
    else
      fits &= found_.require(where.slice_pitch == 0, rules::image_unused_slice_pitch,
                             open_if(device_.is_before(3, 0)));
    if (!fits) return {};
    const std::size_t pixel = layout_of(image().format).pixel_size();
    found_.note((where.shift | where.row_pitch | where.slice_pitch) % pixel != 0,
                rules::image_unaligned_host);
    return bytes;
  }

  void judge_copy() {
    const object &from = object_at(end::source), &to = object_at(end::target);
    const bool same = call_.source.object == call_.target.object;
    if (call_.function == command::copy_image)
      found_.require(from.format == to.format, rules::image_format_mismatch);
    if (call_.function == command::copy_rect && same) judge_pitches_in_one_buffer();
    if (form_.takes(operand::image) && form_.takes(operand::buffer)) {
      const object_id buffer = call_.at(form_.source == operand::buffer ? end::source : end::target).object;
      found_.require(image().type != CL_MEM_OBJECT_IMAGE1D_BUFFER || image().parent != buffer,
                     rules::image_own_buffer);
    }
    if (!found_.source || !found_.target || found_.source->root != found_.target->root) return;

    const bool siblings =
        call_.function != command::copy_image && from.kind == to.kind && from.parent && to.parent;
    const bool apart =
        siblings && (from.offset + from.size <= to.offset || to.offset + to.size <= from.offset);
    if (found_.require(!share_a_byte(*found_.source, *found_.target), rules::copy_overlap,
                       open_if(!same && !siblings)))
      found_.note(!same && !apart, rules::copy_between_aliases);
  }

  void judge_pitches_in_one_buffer() {
    const side &source = call_.source, &target = call_.target;
    const footprint from = with_default_pitches(source, call_.region);
    const footprint to = with_default_pitches(target, call_.region);
    // Before OpenCL 3.1 an error was listed only if both differed.
    const bool both_differ = from.row_pitch != to.row_pitch && source.slice_pitch != target.slice_pitch &&
                             from.slice_pitch != to.slice_pitch;
    if (found_.require(from.row_pitch == to.row_pitch && from.slice_pitch == to.slice_pitch,
                       rules::rect_pitches_differ, open_if(!both_differ && device_.is_before(3, 1))))
      found_.note(source.row_pitch != target.row_pitch || source.slice_pitch != target.slice_pitch,
                  rules::rect_default_pitch);
  }

  void judge_fill() {
    if (form_.takes(operand::image))
      return found_.note(!pack(call_.color, image().format).is_exact, rules::fill_color_conversion);
    const std::size_t period = call_.pattern_size;
    if (!found_.require(std::has_single_bit(period) && period <= 128, rules::fill_pattern_size)) return;
    const std::size_t start = form_.takes(operand::svm) ? call_.target.shift : call_.target.origin[0];
    found_.require(start % period == 0, rules::fill_misaligned);
    found_.require(call_.region[0] % period == 0, rules::fill_partial_pattern);
  }

  void judge_map_flags() {
    const cl_map_flags flags = call_.flags;
    found_.require((flags & ~(CL_MAP_READ | write_flags)) == 0, rules::map_unknown_flags);
    found_.require(
        (flags & CL_MAP_WRITE_INVALIDATE_REGION) == 0 || (flags & (CL_MAP_READ | CL_MAP_WRITE)) == 0,
        rules::map_conflicting_flags);
    found_.note(flags == 0, rules::map_no_flags);
  }

  void judge_migration() {
    constexpr cl_bitfield known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    found_.require(call_.count != 0, rules::argument_empty_list);
    found_.require((call_.flags & ~known) == 0, rules::migrate_unknown_flags);
  }

  void judge_free() {
    const bool has_list = !call_.passes_null(role::pointer_list);
    if (found_.require(has_list == (call_.count != 0), rules::svm_count_mismatch))
      found_.note(!has_list && device_.is_before(3, 0), rules::svm_empty_list);
    found_.undefined |= object_at(end::target).kind != storage::svm || call_.target.shift != 0;
  }

  const step& call_;
  const signature& form_;
  const program& whole_;
  const device_facts& device_;
  verdict found_;
};

}  // namespace

verdict judge(const step& call, const program& whole, const device_facts& device) {
  return judgement{call, whole, device}.reach();
}

bool maps_for_reading(const step& map, const program& whole) {
  // A map for writing alone also presents the contents, but the host may be forbidden to look.
  return map.flags != CL_MAP_WRITE_INVALIDATE_REGION && (whole.flags_of(map.target.object) & unreadable) == 0;
}

bool maps_for_writing(const step& map, const program& whole) {
  if (map.flags == 0) return (whole.flags_of(map.target.object) & (unwritable | immutable_flag)) == 0;
  return (map.flags & write_flags) != 0;
}

}  // namespace checker
