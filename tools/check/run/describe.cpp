#include "describe.hpp"

#include <fmt/format.h>

#include <cstring>

namespace checker {

namespace {

// Values near the top of the range read better from there.
std::string number(std::size_t value) {
  constexpr std::size_t near = 1 << 16;
  if (value == SIZE_MAX) return "SIZE_MAX";
  if (value > SIZE_MAX - near) return fmt::format("SIZE_MAX - {}", SIZE_MAX - value);
  return value > UINT32_MAX ? fmt::format("{:#x}", value) : std::to_string(value);
}

std::string sizes(const std::size_t* values, std::size_t count) {
  std::string text = number(values[0]);
  for (std::size_t i = 1; i < count; ++i) text += ", " + number(values[i]);
  return "(size_t[]){" + text + "}";
}

std::string map_flags(cl_map_flags flags) {
  switch (flags) {
    case CL_MAP_READ: return "CL_MAP_READ";
    case CL_MAP_WRITE: return "CL_MAP_WRITE";
    case CL_MAP_READ | CL_MAP_WRITE: return "CL_MAP_READ | CL_MAP_WRITE";
    case CL_MAP_WRITE_INVALIDATE_REGION: return "CL_MAP_WRITE_INVALIDATE_REGION";
    default: return fmt::format("{:#x}", flags);
  }
}

std::string expression(const step& call, const parameter& wanted, const program& whole) {
  const side& where = call.at(wanted.of);
  std::string name = name_of(where.object, whole);
  std::string pointer = where.shift == 0 ? name : name + " + " + number(where.shift);
  const fill_color& color = call.color;
  switch (wanted.is) {
    case role::blocking: return call.blocking ? "CL_TRUE" : "CL_FALSE";
    case role::memory: return name;
    case role::offset: return number(where.origin[0]);
    case role::size: return number(call.region[0]);
    case role::origin: return sizes(where.origin.data(), whole.objects[where.object].levels > 1 ? 4 : 3);
    case role::region: return sizes(call.region.data(), 3);
    case role::size_list: return sizes(call.region.data(), 1);
    case role::row_pitch: return number(where.row_pitch);
    case role::slice_pitch: return number(where.slice_pitch);
    case role::pointer: return pointer;
    case role::pattern: return fmt::format("pattern{}", call.label);
    case role::pattern_size: return number(call.pattern_size);
    case role::color:
      return fmt::format("&(cl_uint4){{{{{:#x}, {:#x}, {:#x}, {:#x}}}}}", color[0], color[1], color[2],
                         color[3]);
    case role::flags:
      return call.form().does == effect::map ? map_flags(call.flags) : fmt::format("{:#x}", call.flags);
    case role::row_pitch_out: return fmt::format("&row_pitch{}", call.label);
    case role::slice_pitch_out: return fmt::format("&slice_pitch{}", call.label);
    case role::mapped_pointer:
      return fmt::format("mapped{}{}", call.subject,
                         call.mistake == flaw::stray_mapped_pointer ? " + 1" : "");
    case role::count: return number(call.count);
    case role::memory_list: return "(cl_mem[]){" + name + "}";
    case role::pointer_list:
      return (call.function == command::svm_free ? "(void*[]){" : "(const void*[]){") + pointer + "}";
    case role::unused_pointer: break;
  }
  return "NULL";
}

const char* flaw_text(flaw mistake) {
  switch (mistake) {
    case flaw::count_without_list: return " with a count of 1 and no list";
    case flaw::list_without_count: return " with a list and a count of 0";
    case flaw::invalid_list_entry: return " with an invalid entry in its list";
    case flaw::null_command_buffer: return " with a NULL command-buffer";
    case flaw::finalized: return " with a finalized command-buffer";
    case flaw::other_queue: return " with another queue";
    case flaw::unknown_property: return " with an unknown property";
    case flaw::mutable_handle: return " with a mutable handle";
    default: return "";
  }
}

std::string action_text(const step& taken, const program& whole) {
  const std::string target = taken.objects().empty() ? "" : name_of(taken.target.object, whole);
  switch (taken.what) {
    case action::call: break;
    case action::marker: return "clEnqueueMarkerWithWaitList";
    case action::flush: return "clFlush";
    case action::finish: return "clFinish";
    case action::create_user_event:
      return fmt::format("event{} = clCreateUserEvent{}", taken.label,
                         taken.status == CL_COMPLETE ? "" : ", which will fail");
    case action::set_user_event:
      return fmt::format("clSetUserEventStatus(event{}, {}){}", taken.subject,
                         whole.find(taken.subject)->status, taken.delayed ? " a little later" : "");
    case action::wait: return fmt::format("clWaitForEvents(event{})", taken.subject);
    case action::expect_pending: return fmt::format("look at event{}", taken.subject);
    case action::use_mapping: return fmt::format("use mapped{}", taken.subject);
    case action::verify: return "look at " + target;
    case action::overwrite: return "overwrite " + target;
    case action::release: return "clReleaseMemObject(" + target + ")";
    case action::release_queue: return "clReleaseCommandQueue";
  }
  std::string list;
  for (auto [name, value] : arguments_of(taken, whole)) {
    const bool is_compound_literal = value.starts_with('(') && value.contains('{');
    if (is_compound_literal) value.erase(0, value.find('{'));
    list += fmt::format("{}{}={}", list.empty() ? "" : ", ", name, value);
  }
  const std::string result = taken.form().returns_pointer() ? fmt::format("mapped{} = ", taken.label) : "";
  return result + taken.function_name() + "(" + list + ")" + flaw_text(taken.mistake);
}

}  // namespace

std::string code_name(std::int64_t code) {
  switch (code) {
    case CL_SUCCESS: return "CL_SUCCESS";
    case CL_DEVICE_NOT_AVAILABLE: return "CL_DEVICE_NOT_AVAILABLE";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "CL_MEM_OBJECT_ALLOCATION_FAILURE";
    case CL_OUT_OF_RESOURCES: return "CL_OUT_OF_RESOURCES";
    case CL_OUT_OF_HOST_MEMORY: return "CL_OUT_OF_HOST_MEMORY";
    case CL_MEM_COPY_OVERLAP: return "CL_MEM_COPY_OVERLAP";
    case CL_IMAGE_FORMAT_MISMATCH: return "CL_IMAGE_FORMAT_MISMATCH";
    case CL_IMAGE_FORMAT_NOT_SUPPORTED: return "CL_IMAGE_FORMAT_NOT_SUPPORTED";
    case CL_MAP_FAILURE: return "CL_MAP_FAILURE";
    case CL_MISALIGNED_SUB_BUFFER_OFFSET: return "CL_MISALIGNED_SUB_BUFFER_OFFSET";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST";
    case CL_INVALID_VALUE: return "CL_INVALID_VALUE";
    case CL_INVALID_DEVICE: return "CL_INVALID_DEVICE";
    case CL_INVALID_CONTEXT: return "CL_INVALID_CONTEXT";
    case CL_INVALID_COMMAND_QUEUE: return "CL_INVALID_COMMAND_QUEUE";
    case CL_INVALID_HOST_PTR: return "CL_INVALID_HOST_PTR";
    case CL_INVALID_MEM_OBJECT: return "CL_INVALID_MEM_OBJECT";
    case CL_INVALID_IMAGE_SIZE: return "CL_INVALID_IMAGE_SIZE";
    case CL_INVALID_EVENT_WAIT_LIST: return "CL_INVALID_EVENT_WAIT_LIST";
    case CL_INVALID_EVENT: return "CL_INVALID_EVENT";
    case CL_INVALID_OPERATION: return "CL_INVALID_OPERATION";
    case CL_INVALID_BUFFER_SIZE: return "CL_INVALID_BUFFER_SIZE";
    case CL_INVALID_MIP_LEVEL: return "CL_INVALID_MIP_LEVEL";
    case CL_INVALID_IMAGE_DESCRIPTOR: return "CL_INVALID_IMAGE_DESCRIPTOR";
    case invalid_command_buffer: return "CL_INVALID_COMMAND_BUFFER_KHR";
    case invalid_sync_points: return "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR";
    default: return std::to_string(code);
  }
}

const char* symptom_name(symptom what) {
  switch (what) {
    case symptom::accepted: return "accepted";
    case symptom::wrong_code: return "wrong_code";
    case symptom::refused: return "refused";
    case symptom::wrong_bytes: return "wrong_bytes";
    case symptom::wrong_pointer: return "wrong_pointer";
    case symptom::missing_event: return "missing_event";
    case symptom::stray_event: return "stray_event";
    case symptom::wrong_status: return "wrong_status";
    case symptom::wrong_event_type: return "wrong_event_type";
    case symptom::crash: return "crash";
    case symptom::hang: return "hang";
    case symptom::unavailable: break;
  }
  return "unavailable";
}

std::string name_of(object_id id, const program& whole) {
  switch (whole.objects[id].kind) {
    case storage::buffer: return fmt::format("buffer{}", id);
    case storage::image: return fmt::format("image{}", id);
    case storage::host: return fmt::format("host{}", id);
    case storage::svm: return fmt::format("svm{}", id);
    case storage::null_handle: return "NULL";
    case storage::queue_handle: break;
  }
  return "(cl_mem)first_queue";
}

const char* image_type_name(cl_mem_object_type type) {
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D: return "CL_MEM_OBJECT_IMAGE1D";
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return "CL_MEM_OBJECT_IMAGE1D_ARRAY";
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: return "CL_MEM_OBJECT_IMAGE1D_BUFFER";
    case CL_MEM_OBJECT_IMAGE2D: return "CL_MEM_OBJECT_IMAGE2D";
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return "CL_MEM_OBJECT_IMAGE2D_ARRAY";
    default: return "CL_MEM_OBJECT_IMAGE3D";
  }
}

std::string memory_flag_names(cl_mem_flags flags) {
  constexpr std::pair<cl_mem_flags, const char*> names[] = {
      {CL_MEM_READ_ONLY, "CL_MEM_READ_ONLY"},
      {CL_MEM_WRITE_ONLY, "CL_MEM_WRITE_ONLY"},
      {CL_MEM_USE_HOST_PTR, "CL_MEM_USE_HOST_PTR"},
      {CL_MEM_ALLOC_HOST_PTR, "CL_MEM_ALLOC_HOST_PTR"},
      {CL_MEM_COPY_HOST_PTR, "CL_MEM_COPY_HOST_PTR"},
      {CL_MEM_HOST_WRITE_ONLY, "CL_MEM_HOST_WRITE_ONLY"},
      {CL_MEM_HOST_READ_ONLY, "CL_MEM_HOST_READ_ONLY"},
      {CL_MEM_HOST_NO_ACCESS, "CL_MEM_HOST_NO_ACCESS"},
      {immutable_flag, "1 << 6 /* CL_MEM_IMMUTABLE_EXT */"}};
  std::string text;
  for (const auto& [flag, name] : names)
    if ((flags & flag) != 0) text += fmt::format("{}{}", text.empty() ? "" : " | ", name);
  return text.empty() ? "0" : text;
}

std::string describe(object_id id, const program& whole) {
  const object& made = whole.objects[id];
  std::string text = fmt::format("{}: {} bytes", name_of(id, whole), made.size);
  if (made.kind == storage::image)
    text = fmt::format("{}: {}, {}x{}x{} of {}", name_of(id, whole), image_type_name(made.type),
                       made.extent[0], made.extent[1], made.extent[2], layout_of(made.format).spelling);
  if (made.levels > 1) text += fmt::format(", {} levels", made.levels);
  if (made.parent) text += fmt::format(", from byte {} of {}", made.offset, name_of(*made.parent, whole));
  if (made.flags != 0) text += ", " + memory_flag_names(made.flags);
  if (made.foreign) text += ", in another context";
  return text;
}

const char* queue_name(queue_id queue) {
  constexpr const char* names[queue_count] = {"first_queue",   "second_queue", "out_of_order_queue",
                                              "foreign_queue", "device_queue", "NULL"};
  return names[static_cast<std::size_t>(queue)];
}

std::string describe(const step& taken, const program& whole) {
  std::string text = action_text(taken, whole);
  if (taken.thread != 0) text = fmt::format("thread {}: {}", taken.thread, text);
  if (taken.queue != queue_id::first) text += fmt::format(" on {}", queue_name(taken.queue));
  for (const std::optional<step_id>& label : taken.waits)
    if (label) text += fmt::format(" after event{}", *label);
  if (taken.wants_event) text += fmt::format(" -> event{}", taken.label);
  return text;
}

std::vector<std::pair<const char*, std::string>> arguments_of(const step& call, const program& whole) {
  std::vector<std::pair<const char*, std::string>> found;
  const std::vector<parameter>& parameters = call.form().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].is == role::blocking && call.via == route::recorded) continue;
    found.emplace_back(parameters[i].name,
                       call.null_argument == i ? "NULL" : expression(call, parameters[i], whole));
  }
  return found;
}

std::string expected_text(const script& prepared, const failure& found) {
  if (found.step == prepared.verdicts.size()) return "that everything is released";
  const step& at = prepared.whole.steps[found.step];
  const verdict& foreseen = prepared.verdicts[found.step];
  switch (found.what) {
    case symptom::wrong_bytes: {
      if (at.what == action::use_mapping)
        return fmt::format("{:#04x} in byte {} of mapped{}", found.expected_byte, found.offset, at.subject);
      // The script reads an object back in the step before it looks.
      const bool is_read_back = found.step > prepared.last &&
                                prepared.whole.steps[found.step - 1].what == action::call &&
                                prepared.whole.steps[found.step - 1].target.object == at.target.object;
      const object_id seen =
          is_read_back ? prepared.whole.steps[found.step - 1].source.object : at.target.object;
      return fmt::format("{:#04x} in byte {} of {}", found.expected_byte, found.offset,
                         name_of(seen, prepared.whole));
    }
    case symptom::wrong_pointer: return "a pointer; with CL_MEM_USE_HOST_PTR, the region's own";
    case symptom::missing_event: return "an event";
    case symptom::stray_event: return "no event from a call that fails";
    case symptom::wrong_event_type: return fmt::format("the command's own type for event{}", at.subject);
    case symptom::wrong_status:
      if (at.what == action::expect_pending) return fmt::format("that event{} is still waiting", at.subject);
      return fmt::format("{} for event{}", foreseen.terminated ? "a negative status" : "CL_COMPLETE",
                         at.subject);
    default: break;
  }
  std::string text;
  for (const cl_int code : foreseen.codes()) text += (text.empty() ? "" : " or ") + code_name(code);
  return text;
}

std::string got_text(const failure& found) {
  switch (found.what) {
    case symptom::wrong_bytes: return fmt::format("{:#04x}", found.got);
    case symptom::wrong_pointer: return "another pointer";
    case symptom::missing_event: return "no event";
    case symptom::stray_event: return "an event";
    case symptom::wrong_status: return fmt::format("the status {}", found.got);
    case symptom::wrong_event_type: return fmt::format("the type {:#x}", found.got);
    case symptom::crash:
      return fmt::format("a crash ({})", found.got == 0 ? "exit" : strsignal(static_cast<int>(found.got)));
    case symptom::hang: return "a hang";
    default: return code_name(found.got);
  }
}

}  // namespace checker
