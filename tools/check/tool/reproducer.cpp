#include "reproducer.hpp"

#include "check/run/describe.hpp"
#include "check/run/objects.hpp"
#include "check/run/runner.hpp"
#include "report.hpp"

#include <utility>

namespace checker {

namespace {

constexpr const char* preamble = R"(#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int failed;
cl_int code;
cl_platform_id platform;
cl_device_id device;

#define EXPECT(value, condition)                                                   \
  do {                                                                             \
    long got = (long)(value);                                                      \
    if (condition) break;                                                          \
    printf("line %d: expected %s, but got is %ld\n", __LINE__, #condition, got);   \
    failed = 1;                                                                    \
  } while (0)
#define OK(call) EXPECT(call, got == CL_SUCCESS)

unsigned char noise_at(size_t index, size_t seed) {
  cl_uint i = (cl_uint)((index + (seed + 1) * 7919) % 65521);
  return (unsigned char)(i * i * 2654435761U >> 24);
}

unsigned char* noise(size_t size, size_t seed) {
  unsigned char* bytes = aligned_alloc(4096, (size / 4096 + 1) * 4096);
  for (size_t i = 0; i < size; ++i) bytes[i] = noise_at(i, seed);
  return bytes;
}

void choose_device(int platform_index, int device_index) {
  cl_platform_id platforms[64] = {0};
  cl_device_id devices[64] = {0};
  char name[256] = "";
  setbuf(stdout, NULL);
  clGetPlatformIDs(64, platforms, NULL);
  clGetDeviceIDs(platform = platforms[platform_index], CL_DEVICE_TYPE_ALL, 64, devices, NULL);
  clGetDeviceInfo(device = devices[device_index], CL_DEVICE_NAME, sizeof name, name, NULL);
  printf("device: %s\n", device ? name : "none");
  if (!device) exit(2);
}
)";

constexpr const char* event_helpers = R"(
cl_int event_info(cl_event event, cl_event_info name) {
  cl_int value = CL_QUEUED;
  clGetEventInfo(event, name, sizeof value, &value, NULL);
  return value;
}
)";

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

class writer {
 public:
  writer(const occurrence& example, const device_facts& device)
      : script_{example.prepared}, whole_{script_.whole}, found_{example.found}, device_{device} {}

  std::string write(device_position position) {
    program shown{whole_.objects, {}};
    for (std::size_t i = 0; i < whole_.steps.size(); ++i)
      if (is_shown(i)) shown.steps.push_back(whole_.steps[i]);
    line("choose_device(argc > 1 ? atoi(argv[1]) : {}, argc > 2 ? atoi(argv[2]) : {});", position.platform,
         position.device);
    create_queues(shown);
    for (const object_id id : shown.used_objects()) create_object(id);
    body_ += '\n';
    for (std::size_t next = 0; next < whole_.steps.size();) {
      if (whole_.steps[next].thread == 0)
        write_step(next++);
      else
        next = write_threads(next);
    }
    if (found_.step == whole_.steps.size() || found_.what == symptom::crash) release_objects(shown);
    line("puts(failed ? \"FAILED\" : \"passed\");");
    line("_exit(failed); /* commands may still be in flight */");
    const bool queries_events = (functions_ + body_).find("event_info") != std::string::npos;
    return std::string{preamble} + (queries_events ? event_helpers : "") + '\n' + globals_ + functions_ +
           "\nint main(int argc, char** argv) {\n" + body_ + "}\n";
  }

 private:
  template <class... Values>
  void line(fmt::format_string<Values...> form, Values&&... values) {
    body_ += "  " + fmt::format(form, std::forward<Values>(values)...) + '\n';
  }
  void declare(const char* type, const std::string& name) { globals_ += fmt::format("{} {};\n", type, name); }

  // All that leads to the failure, without reading back the objects that are right.
  [[nodiscard]] bool is_shown(std::size_t index) const {
    const step& each = whole_.steps[index];
    if (each.what == action::verify) return index == found_.step;
    if (found_.what == symptom::crash || found_.what == symptom::hang || each.thread != 0) return true;
    if (index >= found_.step) return index == found_.step;
    const bool reads_back = index >= script_.last && each.what == action::call &&
                            whole_.objects[each.target.object].kind == storage::host;
    return !reads_back || each.target.object == whole_.steps[found_.step].target.object;
  }

  static const char* context_of(bool foreign) { return foreign ? "foreign_context" : "context"; }

  void create_queues(const program& shown) {
    std::set<queue_id> used{queue_id::first};
    for (const step& each : shown.steps)
      used.insert(each.mistake == flaw::other_queue ? queue_id::second : each.queue);
    for (const object_id id : shown.used_objects())
      if (whole_.objects[id].foreign) used.insert(queue_id::foreign);
    used.erase(queue_id::null);
    for (const queue_id queue : used) {
      const char* const context = context_of(queue == queue_id::foreign);
      if (queue == queue_id::first || queue == queue_id::foreign) {
        declare("cl_context", context);
        line("{} = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);", context);
      }
      declare("cl_command_queue", queue_name(queue));
      if (queue == queue_id::on_device)
        line(
            "device_queue = clCreateCommandQueueWithProperties(context, device, "
            "(cl_queue_properties[]){{CL_QUEUE_PROPERTIES, {:#x}, 0}}, &code);",
            device_queue_flags);
      else
        line("{} = clCreateCommandQueue({}, device, {}, &code);", queue_name(queue), context,
             queue == queue_id::out_of_order ? "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE" : "0");
      line("OK(code);");
    }
  }

  void create_object(object_id id) {
    const object& made = whole_.objects[id];
    if (made.size == 0) return;
    const std::string name = name_of(id, whole_);
    std::string contents = fmt::format("noise({}, {})", made.size, id);
    declare(made.is_memory() ? "cl_mem" : "unsigned char*", name);
    if (made.kind == storage::host) return line("{} = {};", name, contents);
    if (made.kind == storage::svm)
      return line("{} = clSVMAlloc(context, CL_MEM_READ_WRITE, {}, 0);", name, made.size);

    if (!is_created_full(made)) contents = "NULL";
    if ((made.flags & CL_MEM_USE_HOST_PTR) != 0) {
      declare("unsigned char*", name + "_host");
      contents = name + "_host = " + contents;
    }
    const std::string flags = memory_flag_names(creation_flags(made));
    const std::string parent = made.parent ? name_of(*made.parent, whole_) : "NULL";
    if (made.kind == storage::image) {
      const cl_image_desc d = made.description();
      line("{} = clCreateImage({}, {}, &(cl_image_format){{{}}},", name, context_of(made.foreign), flags,
           layout_of(made.format).spelling);
      line("    &(cl_image_desc){{{}, {}, {}, {}, {}, {}, 0, {}, 0, {{{}}}}}, {}, &code);",
           image_type_name(made.type), d.image_width, d.image_height, d.image_depth, d.image_array_size,
           d.image_row_pitch, d.num_mip_levels, parent, contents);
    } else if (made.parent) {
      line(
          "{} = clCreateSubBuffer({}, {}, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){{{}, {}}}, "
          "&code);",
          name, parent, flags, made.offset, made.size);
    } else {
      line("{} = clCreateBuffer({}, {}, {}, {}, &code);", name, context_of(made.foreign), flags, made.size,
           contents);
    }
    line("OK(code);");
  }

  void release_objects(const program& shown) {
    std::set<object_id> released;
    for (const step& each : shown.steps)
      if (each.what == action::release) released.insert(each.target.object);
    line("clFinish(first_queue);");
    for (const object_id id : shown.used_objects())
      if (whole_.objects[id].is_memory() && !released.contains(id))
        line("clReleaseMemObject({});", name_of(id, whole_));
  }

  // Starts a function with the lines that `write_body` writes, in a thread called `name`.
  void start_thread(const std::string& name, const std::function<void()>& write_body) {
    std::string outer = std::exchange(body_, {});
    write_body();
    functions_ += fmt::format("\nvoid* run_{}(void* unused) {{\n{}  return unused;\n}}\n", name, body_);
    body_ = std::move(outer);
    declare("pthread_t", name);
    line("pthread_create(&{0}, NULL, run_{0}, NULL);", name);
  }

  std::size_t write_threads(std::size_t first) {
    std::size_t last = first;
    std::set<std::size_t> threads;
    for (; last < whole_.steps.size() && whole_.steps[last].thread != 0; ++last)
      threads.insert(whole_.steps[last].thread);
    for (const std::size_t thread : threads)
      start_thread(fmt::format("thread{}_{}", first, thread), [&] {
        for (std::size_t i = first; i < last; ++i)
          if (whole_.steps[i].thread == thread) write_step(i);
      });
    for (const std::size_t thread : threads) line("pthread_join(thread{}_{}, NULL);", first, thread);
    return last;
  }

  void write_step(std::size_t index) {
    if (!is_shown(index)) return;
    const step& next = whole_.steps[index];
    const char* const queue = queue_name(next.queue);
    const std::string target = next.objects().empty() ? "" : name_of(next.target.object, whole_);
    switch (next.what) {
      case action::call:
      case action::marker: return write_command(index);
      case action::flush: return line("OK(clFlush({}));", queue);
      case action::finish: return line("OK(clFinish({}));", queue);
      case action::create_user_event:
        declare("cl_event", fmt::format("event{}", next.label));
        return line("event{} = clCreateUserEvent({}, NULL);", next.label,
                    context_of(next.queue == queue_id::foreign));
      case action::set_user_event: return write_setting(next);
      case action::wait: return write_wait(index);
      case action::expect_pending:
        line("usleep({});", delay_in_microseconds);
        return line("EXPECT(event_info(event{}, CL_EVENT_COMMAND_EXECUTION_STATUS), got > CL_COMPLETE);",
                    next.subject);
      case action::use_mapping: return write_mapping_use(index);
      case action::verify:
        return line("EXPECT({}[{}], got == {});", target, found_.offset, found_.expected_byte);
      case action::overwrite:
        return line("memcpy({0}, noise({1}, {2}), {1});", target, whole_.objects[next.target.object].size,
                    seed_of(next));
      case action::release: return line("OK(clReleaseMemObject({}));", target);
      case action::release_queue: return line("OK(clReleaseCommandQueue({}));", queue);
    }
  }

  void write_setting(const step& next) {
    const auto set = [&] {
      line("OK(clSetUserEventStatus(event{}, {}));", next.subject, whole_.find(next.subject)->status);
    };
    if (!next.delayed) return set();
    start_thread(fmt::format("setter{}", next.label), [&] {
      line("usleep({});", delay_in_microseconds);
      set();
    });
  }

  void write_wait(std::size_t index) {
    const step_id subject = whole_.steps[index].subject;
    line("clWaitForEvents(1, &event{});", subject);
    if (index != found_.step) return;
    line("EXPECT(event_info(event{}, CL_EVENT_COMMAND_EXECUTION_STATUS), got {} CL_COMPLETE);", subject,
         script_.verdicts[index].terminated ? "<" : "==");
    if (const std::optional<cl_command_type> type = event_type(*whole_.find(subject), device_))
      line("EXPECT(event_info(event{}, CL_EVENT_COMMAND_TYPE), got == {:#x});", subject, *type);
  }

  void write_mapping_use(std::size_t index) {
    const step& use = whole_.steps[index];
    const step& map = *whole_.find(use.subject);
    const triple shape = script_.verdicts[script_.index_of(use.subject)].target->shape;
    const bool has_layers = whole_.objects[map.target.object].type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const auto byte = [&](const std::string& i) {
      if (map.function != command::map_image) return fmt::format("mapped{}[{}]", map.label, i);
      return fmt::format(
          "mapped{0}[{1} % {2} + {1} / {2} % {3} * {4}_pitch{0} + {1} / {2} / {3} * slice_pitch{0}]",
          map.label, i, shape[0], shape[1], has_layers ? "slice" : "row");
    };
    if (index == found_.step && found_.what == symptom::wrong_bytes)
      line("EXPECT({}, got == {});", byte(std::to_string(found_.offset)), found_.expected_byte);
    else if (maps_for_writing(map, whole_))
      line("for (size_t i = 0; i < {}; ++i) {} = noise_at(i, {});", shape[0] * shape[1] * shape[2], byte("i"),
           seed_of(use));
  }

  static std::string list_of(flaw mistake, const std::string& sound, const char* invalid) {
    if (mistake == flaw::count_without_list) return "1, NULL";
    if (mistake == flaw::list_without_count) return std::string{"0, "} + invalid;
    if (mistake == flaw::invalid_list_entry) return std::string{"1, "} + invalid;
    return sound;
  }

  static std::string wait_list_of(const step& call) {
    std::string events;
    int count = 0;
    for (const std::optional<step_id>& label : call.waits)
      if (label) events += fmt::format("{}event{}", count++ == 0 ? "" : ", ", *label);
    return count == 0 ? "0, NULL" : fmt::format("{}, (cl_event[]){{{}}}", count, events);
  }

  // The headers may declare another version of an extension, or none.
  std::string extension(const char* result, const std::string& name, const std::string& parameters) {
    if (declared_.insert(name).second)
      globals_ += fmt::format(
          "#define {0}_ (({1} (*)({2}))clGetExtensionFunctionAddressForPlatform(platform, \"{0}\"))\n", name,
          result, parameters);
    return name + '_';
  }

  void expect_code(const std::string& value, const verdict& foreseen) {
    if (!foreseen.is_refusal()) return line("OK({});", value);
    std::string condition;
    for (const cl_int code : foreseen.codes()) {
      const bool in_headers = code != invalid_command_buffer && code != invalid_sync_points;
      condition += (condition.empty() ? "got == " : " || got == ") +
                   (in_headers ? code_name(code) : std::to_string(code));
    }
    line("EXPECT({},\n         {});", value, condition);
  }

  void write_recording(const step& call, const std::string& arguments, const std::string& ending,
                       const verdict& foreseen) {
    const std::string recording = fmt::format("recording{}", call.label);
    const std::string finalize =
        extension("cl_int", "clFinalizeCommandBufferKHR", "void*") + '(' + recording + ')';
    declare("void*", recording);
    line("{} = {}(1, &{}, NULL, NULL);", recording,
         extension("void*", "clCreateCommandBufferKHR",
                   "cl_uint, cl_command_queue*, const cl_ulong*, cl_int*"),
         queue_name(call.queue));
    if (call.mistake == flaw::finalized) line("OK({});", finalize);
    std::string types = "void*, cl_command_queue, const cl_ulong*, ";
    for (const parameter& each : call.form().parameters)
      if (each.is != role::blocking) types += std::string{c_type(each)} + ", ";
    expect_code(fmt::format("{}({}, {}, {}, {}{}, NULL, {})",
                            extension("cl_int", call.function_name(),
                                      types + "cl_uint, const cl_uint*, cl_uint*, void**"),
                            call.mistake == flaw::null_command_buffer ? "NULL" : recording,
                            call.mistake == flaw::other_queue ? "second_queue" : "NULL",
                            call.mistake == flaw::unknown_property ? "(cl_ulong[]){0xBAD, 0, 0}" : "NULL",
                            arguments, list_of(call.mistake, "0, NULL", "(cl_uint[]){0xBAD}"),
                            call.mistake == flaw::mutable_handle ? "(void*[]){NULL}" : "NULL"),
                foreseen);
    if (foreseen.is_refusal()) return;
    line("OK({});", finalize);
    line("OK({}(0, NULL, {}, {}));",
         extension("cl_int", "clEnqueueCommandBufferKHR",
                   "cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*"),
         recording, ending);
  }

  void write_command(std::size_t index) {
    const step& call = whole_.steps[index];
    const verdict& foreseen = script_.verdicts[index];
    const bool about_event = index == found_.step &&
                             (found_.what == symptom::missing_event || found_.what == symptom::stray_event);
    const std::string event = fmt::format("event{}", call.label);
    if (call.wants_event) declare("cl_event", event);
    const std::string ending = list_of(call.mistake, wait_list_of(call), "(cl_event[]){NULL}") +
                               (call.wants_event ? ", &" + event : ", NULL");
    if (call.what == action::marker)
      line("OK(clEnqueueMarkerWithWaitList({}, {}));", queue_name(call.queue), ending);
    else
      write_call(index, ending);
    if (about_event) line("EXPECT({} != NULL, got == {});", event, foreseen.is_refusal() ? 0 : 1);
  }

  void write_call(std::size_t index, const std::string& ending) {
    const step& call = whole_.steps[index];
    const verdict& foreseen = script_.verdicts[index];
    const signature& form = call.form();
    std::string arguments;
    for (const auto& [name, value] : arguments_of(call, whole_)) arguments += value + ", ";
    if (form.has(role::pattern))
      line("unsigned char* pattern{} = noise({}, {});", call.label, pattern_room, seed_of(call));
    if (form.does == effect::map) declare("unsigned char*", fmt::format("mapped{}", call.label));
    if (form.id == command::map_image)
      declare("size_t", fmt::format("row_pitch{0}, slice_pitch{0}", call.label));

    const std::string start =
        fmt::format("{}({}, {}{}", call.function_name(), queue_name(call.queue), arguments, ending);
    if (call.via == route::recorded) {
      write_recording(call, arguments, ending, foreseen);
    } else if (form.returns_pointer()) {
      line("cl_int code{};", call.label);
      line("mapped{0} = {1}, &code{0});", call.label, start);
      expect_code(fmt::format("code{}", call.label), foreseen);
    } else {
      expect_code(start + ')', foreseen);
    }

    if (form.has(role::pattern)) line("memset(pattern{}, 0, {});", call.label, pattern_room);
    if (form.id == command::svm_map)
      line("mapped{} = {} + {};", call.label, name_of(call.target.object, whole_), call.target.shift);
    if (index != found_.step || found_.what != symptom::wrong_pointer) return;
    if ((whole_.flags_of(call.target.object) & CL_MEM_USE_HOST_PTR) == 0)
      return line("EXPECT(mapped{} != NULL, got == 1);", call.label);
    line("EXPECT(mapped{} - {}_host, got == {});", call.label, name_of(foreseen.target->root, whole_),
         foreseen.target->start);
  }

  const script& script_;
  const program& whole_;
  const failure& found_;
  const device_facts& device_;
  std::string globals_, functions_, body_;
  std::set<std::string> declared_;
};

}  // namespace

std::string reproducer(const group& cause, const survey& from) {
  std::string comment = fmt::format("// {}\n//\n", from.device.name.data());
  for (const std::string& each : account_of(cause)) comment += "// " + each + '\n';
  comment += "//\n// cc this_file.c -lOpenCL -pthread && ./a.out [PLATFORM_INDEX [DEVICE_INDEX]]\n";
  return comment + writer{cause.occurrences.front(), from.device}.write(from.position);
}

}  // namespace checker
