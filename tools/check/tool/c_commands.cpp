#include "c_commands.hpp"

#include "check/run/describe.hpp"
#include "check/run/runner.hpp"

namespace checker {

namespace {

const char* c_type(const parameter& of) {
  switch (of.is) {
    case role::memory: return "cl_mem";
    case role::origin:
    case role::region: return "const size_t*";
    case role::pointer:
    case role::pattern:
    case role::color: return "const void*";
    default: return "size_t";
  }
}

std::string list_of(flaw mistake, const std::string& sound, const char* invalid) {
  if (mistake == flaw::count_without_list) return "1, NULL";
  if (mistake == flaw::list_without_count) return std::string{"0, "} + invalid;
  if (mistake == flaw::invalid_list_entry) return std::string{"1, "} + invalid;
  return sound;
}

std::string wait_list_of(const step& call) {
  std::string events;
  int count = 0;
  for (const std::optional<step_id>& label : call.waits)
    if (label) events += fmt::format("{}event{}", count++ == 0 ? "" : ", ", *label);
  return count == 0 ? "0, NULL" : fmt::format("{}, (cl_event[]){{{}}}", count, events);
}

void expect_code(c_program& out, const std::string& value, const verdict& foreseen) {
  if (!foreseen.is_refusal()) return out.line("OK({});", value);
  std::string condition;
  for (const cl_int code : foreseen.codes()) {
    const bool in_headers = code != invalid_command_buffer && code != invalid_sync_points;
    condition += (condition.empty() ? "got == " : " || got == ") +
                 (in_headers ? code_name(code) : std::to_string(code));
  }
  out.line("EXPECT({},\n         {});", value, condition);
}

void write_recording(c_program& out, const step& call, const std::string& arguments,
                     const std::string& ending, const verdict& foreseen) {
  const std::string recording = fmt::format("recording{}", call.label);
  const std::string finalize =
      out.extension("cl_int", "clFinalizeCommandBufferKHR", "void*") + '(' + recording + ')';
  out.declare("void*", recording);
  out.line("{} = {}(1, &{}, NULL, NULL);", recording,
           out.extension("void*", "clCreateCommandBufferKHR",
                         "cl_uint, cl_command_queue*, const cl_ulong*, cl_int*"),
           queue_name(call.queue));
  if (call.mistake == flaw::finalized) out.line("OK({});", finalize);
  std::string types = "void*, cl_command_queue, const cl_ulong*, ";
  for (const parameter& each : call.form().parameters)
    if (each.is != role::blocking) types += std::string{c_type(each)} + ", ";
  expect_code(out,
              fmt::format("{}({}, {}, {}, {}{}, NULL, {})",
                          out.extension("cl_int", call.function_name(),
                                        types + "cl_uint, const cl_uint*, cl_uint*, void**"),
                          call.mistake == flaw::null_command_buffer ? "NULL" : recording,
                          call.mistake == flaw::other_queue ? "second_queue" : "NULL",
                          call.mistake == flaw::unknown_property ? "(cl_ulong[]){0xBAD, 0, 0}" : "NULL",
                          arguments, list_of(call.mistake, "0, NULL", "(cl_uint[]){0xBAD}"),
                          call.mistake == flaw::mutable_handle ? "(void*[]){NULL}" : "NULL"),
              foreseen);
  if (foreseen.is_refusal()) return;
  out.line("OK({});", finalize);
  out.line("OK({}(0, NULL, {}, {}));",
           out.extension("cl_int", "clEnqueueCommandBufferKHR",
                         "cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*"),
           recording, ending);
}

void write_call(c_program& out, const occurrence& example, std::size_t index, const std::string& ending) {
  const program& whole = example.prepared.whole;
  const step& call = whole.steps[index];
  const verdict& foreseen = example.prepared.verdicts[index];
  const signature& form = call.form();
  std::string arguments;
  for (const auto& [name, value] : arguments_of(call, whole)) arguments += value + ", ";
  if (form.has(role::pattern))
    out.line("unsigned char* pattern{} = noise({}, {});", call.label, pattern_room, seed_of(call));
  if (form.does == effect::map) out.declare("unsigned char*", fmt::format("mapped{}", call.label));
  if (form.id == command::map_image)
    out.declare("size_t", fmt::format("row_pitch{0}, slice_pitch{0}", call.label));

  const std::string start =
      fmt::format("{}({}, {}{}", call.function_name(), queue_name(call.queue), arguments, ending);
  if (call.via == route::recorded) {
    write_recording(out, call, arguments, ending, foreseen);
  } else if (form.returns_pointer()) {
    out.line("cl_int code{};", call.label);
    out.line("mapped{0} = {1}, &code{0});", call.label, start);
    expect_code(out, fmt::format("code{}", call.label), foreseen);
  } else {
    expect_code(out, start + ')', foreseen);
  }

  if (form.has(role::pattern)) out.line("memset(pattern{}, 0, {});", call.label, pattern_room);
  if (form.id == command::svm_map)
    out.line("mapped{} = {} + {};", call.label, name_of(call.target.object, whole), call.target.shift);
  if (index != example.found.step || example.found.what != symptom::wrong_pointer) return;
  if ((whole.flags_of(call.target.object) & CL_MEM_USE_HOST_PTR) == 0)
    return out.line("EXPECT(mapped{} != NULL, got == 1);", call.label);
  out.line("EXPECT(mapped{} - {}_host, got == {});", call.label, name_of(foreseen.target->root, whole),
           foreseen.target->start);
}

}  // namespace

void write_command(c_program& out, const occurrence& example, std::size_t index) {
  const step& call = example.prepared.whole.steps[index];
  const verdict& foreseen = example.prepared.verdicts[index];
  const bool about_event = index == example.found.step && (example.found.what == symptom::missing_event ||
                                                           example.found.what == symptom::stray_event);
  const std::string event = fmt::format("event{}", call.label);
  if (call.wants_event) out.declare("cl_event", event);
  const std::string ending = list_of(call.mistake, wait_list_of(call), "(cl_event[]){NULL}") +
                             (call.wants_event ? ", &" + event : ", NULL");
  if (call.what == action::marker)
    out.line("OK(clEnqueueMarkerWithWaitList({}, {}));", queue_name(call.queue), ending);
  else
    write_call(out, example, index, ending);
  if (about_event) out.line("EXPECT({} != NULL, got == {});", event, foreseen.is_refusal() ? 0 : 1);
}

}  // namespace checker
