// Ordering, events and callbacks. The transfers are of every kind that the layer takes over.
#include "opencl/fixture.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace events {

using test::byte_vector, test::fixture, test::status_of, test::triple;
using event = client::owned<cl_event>;

constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

void CL_CALLBACK fulfil(cl_event, cl_int status, void* promise) {
  static_cast<std::promise<cl_int>*>(promise)->set_value(status);
}

TEST_CASE("a chain of commands waits, then runs in order, each with its own type and times") {
  const cl_command_queue_properties order = GENERATE(cl_command_queue_properties{0}, out_of_order);
  const std::size_t rows = GENERATE(std::size_t{64}, std::size_t{4} << 20);
  const fixture f{order | CL_QUEUE_PROFILING_ENABLE};
  const auto wide = f.buffer(4 * rows), narrow = f.buffer(3 * rows);
  const triple zero{}, channel{1, rows, 1};
  byte_vector green(rows), result(3 * rows);
  const event gate = f.user_event();
  event done[4];
  cl_event previous = gate.get();
  // An in-order queue needs only the first wait list.
  const auto waits = [&](std::size_t i) {
    return i == 0 || order != 0 ? (previous = i == 0 ? gate.get() : done[i - 1].get(), 1U) : 0U;
  };
  const auto list = [&](std::size_t i) { return i == 0 || order != 0 ? &previous : nullptr; };
  REQUIRE(clEnqueueFillBuffer(f.q, wide.get(), "r.ba", 4, 0, 4 * rows, waits(0), list(0),
                              std::out_ptr(done[0])) == CL_SUCCESS);
  REQUIRE(clEnqueueWriteBufferRect(f.q, wide.get(), CL_FALSE, triple{1}.data(), zero.data(), channel.data(),
                                   4, 0, 0, 0, green.data(), waits(1), list(1),
                                   std::out_ptr(done[1])) == CL_SUCCESS);
  REQUIRE(f.copy_rect(wide.get(), narrow.get(), {{3, rows, 1}, {0, 4, 0}, {}}, waits(2), list(2),
                      std::out_ptr(done[2])) == CL_SUCCESS);
  REQUIRE(clEnqueueReadBuffer(f.q, narrow.get(), CL_FALSE, 0, result.size(), result.data(), waits(3), list(3),
                              std::out_ptr(done[3])) == CL_SUCCESS);
  std::promise<cl_int> called;
  REQUIRE(clSetEventCallback(done[3].get(), CL_COMPLETE, fulfil, &called) == CL_SUCCESS);
  clFlush(f.q);
  for (const event& each : done) CHECK(status_of(each.get()) > CL_RUNNING);

  std::ranges::fill(green, 'g');
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  CHECK(called.get_future().get() == CL_COMPLETE);
  byte_vector expected(3 * rows);
  test::oracle_fill({{3 * rows, 1, 1}, {}, {}}, byte_vector{'r', 'g', 'b'}, expected.data());
  CHECK(test::first_difference(result, expected) == -1);

  clFinish(f.q);
  const cl_command_type types[] = {CL_COMMAND_FILL_BUFFER, CL_COMMAND_WRITE_BUFFER_RECT,
                                   CL_COMMAND_COPY_BUFFER_RECT, CL_COMMAND_READ_BUFFER};
  cl_ulong previous_end = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    const auto time = [&](cl_profiling_info name) {
      return client::info<cl_ulong>(clGetEventProfilingInfo, done[i].get(), name);
    };
    INFO("command " << i);
    CHECK(client::info<cl_command_type>(clGetEventInfo, done[i].get(), CL_EVENT_COMMAND_TYPE) == types[i]);
    CHECK(client::info<cl_command_queue>(clGetEventInfo, done[i].get(), CL_EVENT_COMMAND_QUEUE) == f.q);
    CHECK(time(CL_PROFILING_COMMAND_QUEUED) <= time(CL_PROFILING_COMMAND_SUBMIT));
    CHECK(time(CL_PROFILING_COMMAND_SUBMIT) <= time(CL_PROFILING_COMMAND_START));
    CHECK(time(CL_PROFILING_COMMAND_START) < time(CL_PROFILING_COMMAND_END));
    CHECK(previous_end <= time(CL_PROFILING_COMMAND_START));
    previous_end = time(CL_PROFILING_COMMAND_END);
  }
}

TEST_CASE("on an out-of-order queue a command overtakes a waiting one, but not a barrier") {
  const fixture f{out_of_order};
  const auto memory = f.buffer_of(byte_vector(3));
  const event gate = f.user_event();
  cl_event awaited = gate.get();
  event free, held;
  REQUIRE(clEnqueueFillBuffer(f.q, memory.get(), "a", 1, 0, 2, 1, &awaited, nullptr) == CL_SUCCESS);
  REQUIRE(clEnqueueFillBuffer(f.q, memory.get(), "c", 1, 2, 1, 0, nullptr, std::out_ptr(free)) == CL_SUCCESS);
  REQUIRE(clEnqueueBarrierWithWaitList(f.q, 0, nullptr, nullptr) == CL_SUCCESS);
  REQUIRE(clEnqueueFillBuffer(f.q, memory.get(), "b", 1, 1, 1, 0, nullptr, std::out_ptr(held)) == CL_SUCCESS);
  if (client::text_info(clGetDeviceInfo, f.id, CL_DEVICE_VENDOR) == "cltx")
    CHECK(clWaitForEvents(1, std::array{free.get()}.data()) == CL_SUCCESS);
  CHECK(status_of(held.get()) > CL_RUNNING);
  clSetUserEventStatus(awaited, CL_COMPLETE);
  clFinish(f.q);
  CHECK(f.contents(memory.get()) == byte_vector{'a', 'b', 'c'});
}

TEST_CASE_METHOD(fixture, "a dependency that fails stops its commands, and their callbacks still run",
                 "[example]") {
  const auto memory = buffer_of(byte_vector(4));
  const event gate = user_event();
  cl_event awaited = gate.get(), unset = nullptr;
  event filled;
  std::promise<cl_int> called;
  REQUIRE(clEnqueueFillBuffer(q, memory.get(), "a", 1, 0, 4, 1, &awaited, std::out_ptr(filled)) ==
          CL_SUCCESS);
  REQUIRE(clSetEventCallback(filled.get(), CL_COMPLETE, fulfil, &called) == CL_SUCCESS);
  const std::jthread failer{[&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    clSetUserEventStatus(awaited, -5);
  }};
  cl_int code = CL_SUCCESS;
  CHECK(clEnqueueMapBuffer(q, memory.get(), CL_TRUE, CL_MAP_WRITE, 0, 4, 1, &awaited, &unset, &code) ==
        nullptr);
  CHECK(code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  CHECK(unset == nullptr);
  CHECK(client::info<cl_uint>(clGetMemObjectInfo, memory.get(), CL_MEM_MAP_COUNT) == 0);
  CHECK(called.get_future().get() < 0);
  CHECK(contents(memory.get()) == byte_vector(4));
}

TEST_CASE_METHOD(fixture, "a map that fails late leaves the other mapping of its pointer alone",
                 "[example]") {
  const auto memory = buffer_of(byte_vector(4));
  const auto map = [&](cl_map_flags flags, cl_uint count, const cl_event* wait_list) {
    return clEnqueueMapBuffer(q, memory.get(), CL_TRUE, flags, 0, 4, count, wait_list, nullptr, nullptr);
  };
  void* const written = map(CL_MAP_WRITE, 0, nullptr);
  REQUIRE(written != nullptr);
  const event gate = user_event();
  cl_event awaited = gate.get();
  const std::jthread failer{[&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    clSetUserEventStatus(awaited, -5);
  }};
  CHECK(map(0, 1, &awaited) == nullptr);
  CHECK(map(CL_MAP_WRITE, 0, nullptr) == nullptr);  // the first still keeps other writers out
  std::memset(written, 'a', 4);
  REQUIRE(clEnqueueUnmapMemObject(q, memory.get(), written, 0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(contents(memory.get()) == byte_vector(4, 'a'));
}

TEST_CASE("on an out-of-order queue a marker follows all before it, and holds up nothing", "[example]") {
  const fixture f{out_of_order};
  const auto memory = f.buffer_of(byte_vector(3));
  const event early_gate = f.user_event(), late_gate = f.user_event();
  cl_event early = early_gate.get(), late = late_gate.get();
  event first, second, listed, between, after;
  client::check(clEnqueueFillBuffer(f.q, memory.get(), "a", 1, 0, 1, 1, &early, nullptr));
  client::check(clEnqueueMarkerWithWaitList(f.q, 0, nullptr, std::out_ptr(first)));
  client::check(clEnqueueFillBuffer(f.q, memory.get(), "b", 1, 1, 1, 1, &late, std::out_ptr(between)));
  client::check(clEnqueueMarkerWithWaitList(f.q, 0, nullptr, std::out_ptr(second)));
  client::check(clEnqueueMarkerWithWaitList(f.q, 1, &late, std::out_ptr(listed)));
  client::check(clEnqueueFillBuffer(f.q, memory.get(), "c", 1, 2, 1, 0, nullptr, std::out_ptr(after)));
  clSetUserEventStatus(late, CL_COMPLETE);
  CHECK(clWaitForEvents(3, std::array{between.get(), listed.get(), after.get()}.data()) == CL_SUCCESS);
  CHECK(status_of(first.get()) > CL_RUNNING);
  CHECK(status_of(second.get()) > CL_RUNNING);
  clSetUserEventStatus(early, CL_COMPLETE);
  CHECK(clWaitForEvents(1, std::array{second.get()}.data()) == CL_SUCCESS);
  CHECK(f.contents(memory.get()) == byte_vector{'a', 'b', 'c'});
}

TEST_CASE_METHOD(fixture, "a command that fails keeps its place in an in-order queue", "[example]") {
  const auto memory = buffer_of(byte_vector(3));
  const event slow_gate = user_event(), bad_gate = user_event();
  cl_event slow = slow_gate.get(), bad = bad_gate.get();
  event failed, last;
  client::check(clEnqueueFillBuffer(q, memory.get(), "a", 1, 0, 2, 1, &slow, nullptr));
  client::check(clEnqueueFillBuffer(q, memory.get(), "x", 1, 0, 3, 1, &bad, std::out_ptr(failed)));
  clSetUserEventStatus(bad, -7);
  client::check(clEnqueueFillBuffer(q, memory.get(), "b", 1, 1, 1, 0, nullptr, std::out_ptr(last)));
  CHECK(status_of(bad) == -7);
  CHECK(status_of(last.get()) > CL_RUNNING);
  clSetUserEventStatus(slow, CL_COMPLETE);
  CHECK(contents(memory.get()) == byte_vector{'a', 'b', 0});
  CHECK(status_of(failed.get()) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  CHECK(status_of(last.get()) == CL_COMPLETE);
}

TEST_CASE_METHOD(fixture, "a pending command keeps its buffer alive, however long the chain", "[example]") {
  auto memory = buffer(4);
  bool destroyed = false;
  clSetMemObjectDestructorCallback(
      memory.get(), [](cl_mem, void* flag) { *static_cast<bool*>(flag) = true; }, &destroyed);
  const event gate = user_event();
  cl_event awaited = gate.get();
  clEnqueueMarkerWithWaitList(q, 1, &awaited, nullptr);
  for (int i = 0; i < 50'000; ++i)
    client::check(clEnqueueMigrateMemObjects(q, 1, std::array{memory.get()}.data(), 0, 0, nullptr, nullptr));
  memory.reset();
  CHECK(!destroyed);
  clSetUserEventStatus(awaited, CL_COMPLETE);
  clFinish(q);
  CHECK(destroyed);
}

TEST_CASE("nothing outlives the context") {
  auto f = std::make_unique<fixture>();
  std::promise<void> destroyed;
  const cl_int code = clSetContextDestructorCallback(
      f->context.get(),
      [](cl_context, void* promise) { static_cast<std::promise<void>*>(promise)->set_value(); }, &destroyed);
  REQUIRE(code == CL_SUCCESS);
  {
    constexpr std::size_t rows = std::size_t{4} << 20;
    const auto wide = f->buffer_of(byte_vector(4 * rows)), narrow = f->buffer(3 * rows);
    event copied;
    REQUIRE(f->copy_rect(wide.get(), narrow.get(), {{3, rows, 1}, {0, 4, 0}, {}}, 0, nullptr,
                         std::out_ptr(copied)) == CL_SUCCESS);
    CHECK(f->contents(narrow.get()).back() == 0);
  }
  f.reset();
  CHECK(destroyed.get_future().wait_for(std::chrono::seconds{20}) == std::future_status::ready);
}

// Each thread owns one stripe of a shared buffer, and orders its commands by events alone.
void exercise(const fixture& f, cl_command_queue shared, cl_mem memory, std::size_t stripe, std::size_t size,
              std::atomic<int>& right) {
  const auto own = f.another_queue();
  const auto scratch = f.buffer(size);
  byte_vector read(size);
  for (std::uint8_t round = 1; round <= 30; ++round) {
    const event gate = f.user_event();
    event filled, copied, unmapped;
    cl_event awaited = gate.get();
    client::check(
        clEnqueueFillBuffer(shared, scratch.get(), &round, 1, 0, size, 1, &awaited, std::out_ptr(filled)));
    clFlush(shared);
    awaited = filled.get();
    client::check(clEnqueueCopyBufferRect(own.get(), scratch.get(), memory, triple{}.data(),
                                          triple{stripe}.data(), triple{4, size / 4, 1}.data(), 0, 0, 4, 0, 1,
                                          &awaited, std::out_ptr(copied)));
    clFlush(own.get());
    clSetUserEventStatus(gate.get(), CL_COMPLETE);
    awaited = copied.get();
    auto* const mapped = static_cast<std::uint8_t*>(clEnqueueMapBuffer(
        own.get(), memory, CL_TRUE, CL_MAP_WRITE, stripe, size, 1, &awaited, nullptr, nullptr));
    if (mapped == nullptr) return;
    ++mapped[size - 1];
    client::check(clEnqueueUnmapMemObject(own.get(), memory, mapped, 0, nullptr, std::out_ptr(unmapped)));
    client::check(
        clEnqueueReadBuffer(own.get(), memory, CL_TRUE, stripe, size, read.data(), 0, nullptr, nullptr));
    right += read.front() == round && read.back() == round + 1 ? 1 : 0;
  }
}

TEST_CASE("many threads share queues, events and mappings", "[threads]") {
  const fixture f{GENERATE(cl_command_queue_properties{0}, out_of_order)};
  const auto [threads, size] = GENERATE(std::pair<std::size_t, std::size_t>{12, 4096},
                                        std::pair<std::size_t, std::size_t>{2, 9 << 20});
  const auto memory = f.buffer_of(byte_vector(threads * size));
  std::atomic<int> right = 0;
  std::vector<std::jthread> running(threads);
  for (std::size_t i = 0; i < threads; ++i)
    running[i] = std::jthread{exercise, std::cref(f), f.q, memory.get(), i * size, size, std::ref(right)};
  running.clear();
  CHECK(right == 30 * static_cast<int>(threads));
}

}  // namespace events
