#include "runner.hpp"

#include "invoke.hpp"
#include "objects.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <thread>

namespace checker {

namespace {

void pause_briefly() { std::this_thread::sleep_for(std::chrono::microseconds{delay_in_microseconds}); }

// What a step leaves behind, and what its arguments point to.
struct step_state {
  client::owned<cl_event> event;
  bool is_set = false;  // of a user event
  std::thread setter;
  void* command_buffer = nullptr;
  std::uint8_t* mapped = nullptr;
  std::size_t row_pitch = 0, slice_pitch = 0;
  cl_mem listed_memory = nullptr;
  void* listed_pointer = nullptr;
  alignas(128) std::uint8_t pattern[pattern_room] = {};
};

class execution {
 public:
  execution(const script& prepared, const device_facts& device, session& on,
            std::atomic<std::size_t>& progress)
      : script_{prepared},
        whole_{prepared.whole},
        device_{device},
        session_{on},
        progress_{progress},
        expected_{expected_bytes(prepared)},
        states_(whole_.steps.size()) {}

  std::optional<failure> run() {
    progress_ = 0;
    for (const step& each : whole_.steps) {
      queues_[static_cast<std::size_t>(each.queue)] = session_.queue(each.queue);
      if (each.mistake == flaw::other_queue) other_queue_ = session_.queue(queue_id::second);
    }
    if (const cl_int code = objects_.create(whole_, session_); code != CL_SUCCESS)
      return failure{symptom::unavailable, 0, code};
    for (std::size_t next = 0; next < whole_.steps.size() && !failed_;) {
      if (whole_.steps[next].thread == 0)
        take(next++);
      else
        next = take_in_threads(next);
    }
    if (!failed_) progress_ = whole_.steps.size();
    wind_down();
    return first_failure_;
  }

 private:
  // Returns the index of the main thread's next step.
  std::size_t take_in_threads(std::size_t first) {
    std::size_t last = first, thread_count = 0;
    for (; last < whole_.steps.size() && whole_.steps[last].thread != 0; ++last)
      thread_count = std::max(thread_count, whole_.steps[last].thread);
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (std::size_t thread = 1; thread <= thread_count; ++thread)
      threads.emplace_back([=, this] {
        for (std::size_t i = first; i < last; ++i) {
          // Even after a failure: another thread may be waiting behind that user event.
          const bool sets_event = whole_.steps[i].what == action::set_user_event;
          if (whole_.steps[i].thread == thread && (!failed_ || sets_event)) take(i);
        }
      });
    for (std::thread& each : threads) each.join();
    return last;
  }

  void wind_down() {
    for (std::size_t i = 0; i < states_.size(); ++i) {
      if (states_[i].setter.joinable()) states_[i].setter.join();
      if (whole_.steps[i].what == action::create_user_event && states_[i].event && !states_[i].is_set)
        clSetUserEventStatus(states_[i].event.get(), CL_COMPLETE);
    }
    // After a termination even clFinish need not return, so the script has ended all other commands itself.
    const bool may_finish = failed_ || whole_.outlives_failure || !script_.terminates_a_command();
    for (std::size_t id = 0; id < queue_count && may_finish; ++id)
      if (queues_[id] != nullptr && id != static_cast<std::size_t>(queue_id::on_device))
        clFinish(queues_[id]);
    for (const step_state& each : states_)
      if (each.command_buffer != nullptr)
        extension<cl_int(void*)>("clReleaseCommandBufferKHR")(each.command_buffer);
  }

  void fail(const failure& found) {
    const std::lock_guard lock{failure_mutex_};
    if (!first_failure_) first_failure_ = found;
    failed_ = true;
  }

  bool succeeds(std::size_t index, cl_int code) {
    if (code != CL_SUCCESS) fail({symptom::refused, index, code});
    return code == CL_SUCCESS;
  }

  template <class Signature>
  Signature* extension(const char* name) const {
    return reinterpret_cast<Signature*>(session_.extension(name));
  }

  [[nodiscard]] cl_command_queue queue_of(const step& next) const {
    return queues_[static_cast<std::size_t>(next.queue)];
  }
  step_state& state_of(step_id label) { return states_[script_.index_of(label)]; }

  void take(std::size_t index) {
    const step& next = whole_.steps[index];
    if (!failed_) progress_ = index;
    const object_id target = next.target.object;
    switch (next.what) {
      case action::call:
      case action::marker: return enqueue(index);
      case action::flush: succeeds(index, clFlush(queue_of(next))); return;
      case action::finish: succeeds(index, clFinish(queue_of(next))); return;
      case action::create_user_event: return create_user_event(index);
      case action::set_user_event: return set_user_event(next);
      case action::wait: return wait(index);
      case action::expect_pending: return expect_pending(index);
      case action::use_mapping: return use_mapping(index);
      case action::verify: return compare(index, objects_.address(target), 0, expected_[index].size());
      case action::overwrite:
        return noise(objects_.address(target), whole_.objects[target].size, seed_of(next));
      case action::release: return objects_.release(target);
      case action::release_queue:
        queues_[static_cast<std::size_t>(next.queue)] = nullptr;
        return session_.release_queue(next.queue);
    }
  }

  void create_user_event(std::size_t index) {
    cl_int code = CL_SUCCESS;
    cl_context context = session_.context(whole_.steps[index].queue == queue_id::foreign);
    states_[index].event.reset(clCreateUserEvent(context, &code));
    succeeds(index, code);
  }

  void set_user_event(const step& next) {
    step_state& made = state_of(next.subject);
    if (!made.event) return;
    made.is_set = true;
    const auto set = [event = made.event.get(), status = whole_.find(next.subject)->status] {
      clSetUserEventStatus(event, status);
    };
    if (!next.delayed) return set();
    made.setter = std::thread{[set] {
      pause_briefly();
      set();
    }};
  }

  cl_int status_of(step_id label) {
    cl_int status = CL_QUEUED;
    clGetEventInfo(state_of(label).event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                   nullptr);
    return status;
  }

  void wait(std::size_t index) {
    const step_id subject = whole_.steps[index].subject;
    cl_event event = state_of(subject).event.get();
    clWaitForEvents(1, &event);
    const cl_int status = status_of(subject);
    if (script_.verdicts[index].terminated ? status >= 0 : status != CL_COMPLETE)
      return fail({symptom::wrong_status, index, status});
    cl_command_type type = 0;
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
    if (type != event_type(*whole_.find(subject), device_).value_or(type))
      fail({symptom::wrong_event_type, index, type});
  }

  void expect_pending(std::size_t index) {
    pause_briefly();
    const cl_int status = status_of(whole_.steps[index].subject);
    if (status <= CL_COMPLETE) fail({symptom::wrong_status, index, status});
  }

  void compare(std::size_t index, const std::uint8_t* actual, std::size_t start, std::size_t size) {
    const std::uint8_t* const expected = expected_[index].data() + start;
    if (std::memcmp(actual, expected, size) == 0) return;
    for (std::size_t at = 0; at < size; ++at) {
      const std::uint8_t seen = actual[at];  // once, since a faulty driver may still be writing
      if (seen != expected[at]) return fail({symptom::wrong_bytes, index, seen, start + at, expected[at]});
    }
  }

  void use_mapping(std::size_t index) {
    const step& use = whole_.steps[index];
    const std::size_t made_by = script_.index_of(use.subject);
    const step& map = whole_.steps[made_by];
    const step_state& mapping = states_[made_by];
    const bool has_layers = whole_.objects[map.target.object].type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    const footprint rows{.shape = script_.verdicts[made_by].target->shape,
                         .row_pitch = has_layers ? mapping.slice_pitch : mapping.row_pitch,
                         .slice_pitch = mapping.slice_pitch};
    const std::size_t width = rows.shape[0];
    if (maps_for_reading(map, whole_))
      for (std::size_t i = 0; i < rows.rows(); ++i)
        compare(index, mapping.mapped + rows.row(i), i * width, width);
    if (!maps_for_writing(map, whole_) || failed_) return;
    byte_vector fresh(expected_[index].size());
    noise(fresh.data(), fresh.size(), seed_of(use));
    for (std::size_t i = 0; i < rows.rows(); ++i)
      std::memcpy(mapping.mapped + rows.row(i), &fresh[i * width], width);
  }

  word argument(const step& call, const parameter& wanted, step_state& state) {
    const side& where = call.at(wanted.of);
    switch (wanted.is) {
      case role::blocking: return std::uint64_t{call.blocking};
      case role::memory: return objects_.handle(where.object);
      case role::offset: return where.origin[0];
      case role::size: return call.region[0];
      case role::origin: return where.origin.data();
      case role::region:
      case role::size_list: return call.region.data();
      case role::row_pitch: return where.row_pitch;
      case role::slice_pitch: return where.slice_pitch;
      case role::pointer: return objects_.address(where.object) + where.shift;
      case role::pattern: noise(state.pattern, pattern_room, seed_of(call)); return state.pattern;
      case role::pattern_size: return call.pattern_size;
      case role::color:
        std::memcpy(state.pattern, call.color.data(), sizeof call.color);
        return state.pattern;
      case role::flags: return call.flags;
      case role::row_pitch_out: return &state.row_pitch;
      case role::slice_pitch_out: return &state.slice_pitch;
      case role::mapped_pointer:
        return state_of(call.subject).mapped + (call.mistake == flaw::stray_mapped_pointer ? 1 : 0);
      case role::count: return std::uint64_t{call.count};
      case role::memory_list:
        state.listed_memory = objects_.handle(where.object);
        return &state.listed_memory;
      case role::pointer_list:
        state.listed_pointer = objects_.address(where.object) + where.shift;
        return &state.listed_pointer;
      case role::unused_pointer: break;
    }
    return nullptr;
  }

  void add_own_arguments(words& arguments, const step& call, step_state& state) {
    const std::vector<parameter>& parameters = call.form().parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i].is == role::blocking && call.via == route::recorded) continue;
      arguments.push_back(call.null_argument == i ? word{nullptr} : argument(call, parameters[i], state));
    }
  }

  // A count and a list; `invalid` points to an entry that is not valid.
  static void add_list(words& arguments, flaw mistake, std::size_t count, const void* list,
                       const void* invalid) {
    if (mistake == flaw::count_without_list || mistake == flaw::invalid_list_entry) count = 1;
    if (mistake == flaw::list_without_count || mistake == flaw::invalid_list_entry) list = invalid;
    arguments.emplace_back(count);
    arguments.emplace_back(list);
  }

  cl_int record(const step& call, step_state& state) {
    cl_command_queue queue = queue_of(call);
    cl_int code = CL_SUCCESS;
    state.command_buffer = extension<void*(cl_uint, cl_command_queue*, const cl_ulong*, cl_int*)>(
        "clCreateCommandBufferKHR")(1, &queue, nullptr, &code);
    if (code != CL_SUCCESS) return code;
    auto* const finalize = extension<cl_int(void*)>("clFinalizeCommandBufferKHR");
    if (call.mistake == flaw::finalized) finalize(state.command_buffer);

    const cl_ulong unknown_property[] = {0xBAD, 0, 0};
    const cl_uint unknown_sync_point = 0xBAD;
    void* handle = nullptr;
    words arguments{call.mistake == flaw::null_command_buffer ? nullptr : state.command_buffer,
                    call.mistake == flaw::other_queue ? other_queue_ : nullptr,
                    call.mistake == flaw::unknown_property ? unknown_property : nullptr};
    add_own_arguments(arguments, call, state);
    add_list(arguments, call.mistake, 0, nullptr, &unknown_sync_point);
    arguments.emplace_back(nullptr);
    arguments.emplace_back(call.mistake == flaw::mutable_handle ? &handle : nullptr);
    void* const function = session_.extension(call.function_name());
    if (function == nullptr) return CL_INVALID_OPERATION;
    code = invoke_recording(call.function, function, arguments);
    return code != CL_SUCCESS || call.mistake != flaw::none ? code : finalize(state.command_buffer);
  }

  cl_int make_call(const step& call, step_state& state, cl_event* event) {
    std::vector<cl_event> waits;
    for (const std::optional<step_id>& label : call.waits)
      if (label) waits.push_back(state_of(*label).event.get());
    const auto count = static_cast<cl_uint>(waits.size());
    const cl_event* const list = waits.empty() ? nullptr : waits.data();
    if (call.what == action::marker) return clEnqueueMarkerWithWaitList(queue_of(call), count, list, event);
    if (call.via == route::recorded) {
      if (const cl_int code = record(call, state); code != CL_SUCCESS || call.mistake != flaw::none)
        return code;
      return extension<cl_int(cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*)>(
          "clEnqueueCommandBufferKHR")(0, nullptr, state.command_buffer, count, list, event);
    }

    cl_event null_event = nullptr;
    words arguments{queue_of(call)};
    add_own_arguments(arguments, call, state);
    add_list(arguments, call.mistake, count, list, &null_event);
    arguments.emplace_back(event);
    if (call.via == route::peer_to_peer)
      return invoke_peer_to_peer(session_.extension(call.function_name()), arguments);
    if (!call.form().returns_pointer()) return invoke(call.function, arguments).as<cl_int>();
    cl_int code = CL_SUCCESS;
    arguments.emplace_back(&code);
    state.mapped = invoke(call.function, arguments).as<std::uint8_t*>();
    return code;
  }

  void enqueue(std::size_t index) {
    const step& call = whole_.steps[index];
    const verdict& foreseen = script_.verdicts[index];
    step_state& state = states_[index];
    cl_event event = nullptr;
    const cl_int code = make_call(call, state, call.wants_event ? &event : nullptr);
    if (code == CL_SUCCESS) state.event.reset(event);
    if (code == CL_SUCCESS && call.what == action::call) follow_call(index);

    if (!foreseen.is_refusal() && !succeeds(index, code)) return;
    if (!foreseen.allows(code))
      return fail({code == CL_SUCCESS ? symptom::accepted : symptom::wrong_code, index, code});
    if (code == CL_SUCCESS && call.wants_event && event == nullptr) fail({symptom::missing_event, index});
    // A command that was enqueued and then terminated may keep its event.
    if (code != CL_SUCCESS && event != nullptr && !foreseen.terminated) fail({symptom::stray_event, index});
  }

  void follow_call(std::size_t index) {
    const step& call = whole_.steps[index];
    step_state& state = states_[index];
    const object_id target = call.target.object;
    if (call.form().has(role::pattern))
      std::memset(state.pattern, 0, pattern_room);  // it must have been copied
    if (call.function == command::svm_free && call.count != 0) objects_.forget_svm(target);
    if (call.function == command::svm_map) state.mapped = objects_.address(target) + call.target.shift;
    if (!call.form().returns_pointer() || script_.verdicts[index].is_refusal()) return;
    const footprint& bytes = *script_.verdicts[index].target;
    const bool is_derived = (whole_.flags_of(target) & CL_MEM_USE_HOST_PTR) != 0;
    if (is_derived ? state.mapped != objects_.address(bytes.root) + bytes.start : state.mapped == nullptr)
      fail({symptom::wrong_pointer, index});
  }

  const script& script_;
  const program& whole_;
  const device_facts& device_;
  session& session_;
  std::atomic<std::size_t>& progress_;
  std::vector<byte_vector> expected_;
  std::array<cl_command_queue, queue_count> queues_{};
  cl_command_queue other_queue_ = nullptr;
  live_objects objects_;
  std::vector<step_state> states_;
  std::mutex failure_mutex_;
  std::optional<failure> first_failure_;
  std::atomic<bool> failed_ = false;
};

}  // namespace

std::optional<failure> run(const script& prepared, const device_facts& device, session& on,
                           std::atomic<std::size_t>* progress) {
  std::atomic<std::size_t> unobserved;
  const auto found = execution{prepared, device, on, progress != nullptr ? *progress : unobserved}.run();
  if (prepared.terminates_a_command()) on.renew();  // the context need not work any more
  return found;
}

std::optional<cl_command_type> event_type(const step& maker, const device_facts& device) {
  if (maker.what == action::marker) return CL_COMMAND_MARKER;
  if (maker.via != route::enqueued) return {};
  if (maker.function == command::svm_migrate && device.is_before(3, 0)) return {};
  return maker.form().type;
}

}  // namespace checker
