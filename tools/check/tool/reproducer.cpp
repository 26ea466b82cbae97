#include "reproducer.hpp"

#include "c_commands.hpp"
#include "c_objects.hpp"
#include "check/run/describe.hpp"
#include "check/run/runner.hpp"
#include "report.hpp"

namespace checker {

namespace {

class writer {
 public:
  writer(const occurrence& example, const device_facts& device)
      : example_{example},
        script_{example.prepared},
        whole_{script_.whole},
        found_{example.found},
        device_{device} {}

  std::string write(device_position position) {
    program shown{whole_.objects, {}};
    for (std::size_t i = 0; i < whole_.steps.size(); ++i)
      if (is_shown(i)) shown.steps.push_back(whole_.steps[i]);
    out_.line("choose_device(argc > 1 ? atoi(argv[1]) : {}, argc > 2 ? atoi(argv[2]) : {});",
              position.platform, position.device);
    write_queues(out_, shown);
    for (const object_id id : shown.used_objects()) write_object(out_, id, whole_);
    out_.blank_line();
    for (std::size_t next = 0; next < whole_.steps.size();) {
      if (whole_.steps[next].thread == 0)
        write_step(next++);
      else
        next = write_threads(next);
    }
    if (found_.step == whole_.steps.size() || found_.what == symptom::crash) write_releases(out_, shown);
    out_.line("puts(failed ? \"FAILED\" : \"passed\");");
    out_.line("_exit(failed); /* commands may still be in flight */");
    return out_.text();
  }

 private:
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

  std::size_t write_threads(std::size_t first) {
    std::size_t last = first;
    std::set<std::size_t> threads;
    for (; last < whole_.steps.size() && whole_.steps[last].thread != 0; ++last)
      threads.insert(whole_.steps[last].thread);
    for (const std::size_t thread : threads)
      out_.start_thread(fmt::format("thread{}_{}", first, thread), [&] {
        for (std::size_t i = first; i < last; ++i)
          if (whole_.steps[i].thread == thread) write_step(i);
      });
    for (const std::size_t thread : threads) out_.line("pthread_join(thread{}_{}, NULL);", first, thread);
    return last;
  }

  // The read is left out, but not its wait, in which a late command may do its harm.
  void stand_in_for_read_back(const step& read) {
    if (has_drained_queue_ || read.queue != queue_id::first) return;
    out_.line("clFinish(first_queue); /* in place of reading back other objects */");
    has_drained_queue_ = true;
  }

  void write_step(std::size_t index) {
    const step& next = whole_.steps[index];
    if (!is_shown(index)) {
      if (index < found_.step && next.what == action::call) stand_in_for_read_back(next);
      return;
    }
    const char* const queue = queue_name(next.queue);
    const std::string target = next.objects().empty() ? "" : name_of(next.target.object, whole_);
    switch (next.what) {
      case action::call:
      case action::marker: return write_command(out_, example_, index);
      case action::flush: return out_.line("OK(clFlush({}));", queue);
      case action::finish: return out_.line("OK(clFinish({}));", queue);
      case action::create_user_event:
        out_.declare("cl_event", fmt::format("event{}", next.label));
        return out_.line("event{} = clCreateUserEvent({}, NULL);", next.label,
                         context_of(next.queue == queue_id::foreign));
      case action::set_user_event: return write_setting(next);
      case action::wait: return write_wait(index);
      case action::expect_pending:
        out_.line("usleep({});", delay_in_microseconds);
        return out_.line("EXPECT(event_info(event{}, CL_EVENT_COMMAND_EXECUTION_STATUS), got > CL_COMPLETE);",
                         next.subject);
      case action::use_mapping: return write_mapping_use(index);
      case action::verify:
        return out_.line("EXPECT({}[{}], got == {});", target, found_.offset, found_.expected_byte);
      case action::overwrite:
        return out_.line("memcpy({0}, noise({1}, {2}), {1});", target,
                         whole_.objects[next.target.object].size, seed_of(next));
      case action::release: return out_.line("OK(clReleaseMemObject({}));", target);
      case action::release_queue: return out_.line("OK(clReleaseCommandQueue({}));", queue);
    }
  }

  void write_setting(const step& next) {
    const auto set = [&] {
      out_.line("OK(clSetUserEventStatus(event{}, {}));", next.subject, whole_.find(next.subject)->status);
    };
    if (!next.delayed) return set();
    out_.start_thread(fmt::format("setter{}", next.label), [&] {
      out_.line("usleep({});", delay_in_microseconds);
      set();
    });
  }

  void write_wait(std::size_t index) {
    const step_id subject = whole_.steps[index].subject;
    out_.line("clWaitForEvents(1, &event{});", subject);
    if (index != found_.step) return;
    out_.line("EXPECT(event_info(event{}, CL_EVENT_COMMAND_EXECUTION_STATUS), got {} CL_COMPLETE);", subject,
              script_.verdicts[index].terminated ? "<" : "==");
    if (const std::optional<cl_command_type> type = event_type(*whole_.find(subject), device_))
      out_.line("EXPECT(event_info(event{}, CL_EVENT_COMMAND_TYPE), got == {:#x});", subject, *type);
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
      out_.line("EXPECT({}, got == {});", byte(std::to_string(found_.offset)), found_.expected_byte);
    else if (maps_for_writing(map, whole_))
      out_.line("for (size_t i = 0; i < {}; ++i) {} = noise_at(i, {});", shape[0] * shape[1] * shape[2],
                byte("i"), seed_of(use));
  }

  const occurrence& example_;
  const script& script_;
  const program& whole_;
  const failure& found_;
  const device_facts& device_;
  c_program out_;
  bool has_drained_queue_ = false;
};

}  // namespace

std::string reproducer(const group& cause, const survey& from) {
  std::string comment = fmt::format("// {}\n//\n", from.device.name.data());
  for (const std::string& each : account_of(cause)) comment += "// " + each + '\n';
  comment += "//\n// cc this_file.c -lOpenCL -pthread && ./a.out [PLATFORM_INDEX [DEVICE_INDEX]]\n";
  return comment + writer{cause.occurrences.front(), from.device}.write(from.position);
}

}  // namespace checker
