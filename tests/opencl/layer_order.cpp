// What the layer asks of the driver, where a driver's own habits would hide a mistake. Tests tagged [forced]
// need CLTX_LAYER_BACKEND=blit.
#include "opencl/fixture.hpp"

#include <cltx/backend/blit/opencl/command.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <thread>

namespace layer_order {

using cltx::blit::dispatch_of, test::byte_vector, test::fixture;
using event = client::owned<cl_event>;

cl_command_type type_of(auto* query, const event& made) {
  return client::info<cl_command_type>(query, made.get(), CL_EVENT_COMMAND_TYPE);
}

cl_command_type type_in_driver(const event& made) {
  return type_of(dispatch_of(made.get()).clGetEventInfo, made);
}

// NVIDIA's in-order queues go on after a failure.
TEST_CASE_METHOD(fixture, "a failed dependency would reach every step of a command", "[layer]") {
  const event gate = user_event();
  const auto dependency = cltx::blit::opencl_completion::of(gate.get());
  cltx::blit::opencl_command current{.queue = q, .dependencies = {&dependency, 1}};
  current.queue.needs_done = GENERATE(true, false);
  for (int step = 0; step < 3; ++step) {
    cl_event expected = current.done.empty() ? gate.get() : current.done.last.get();
    enqueue_step(current, [&](cl_uint count, const cl_event* awaited, cl_event* made) {
      CHECK(std::vector(awaited, awaited + count) == std::vector{expected});
      return dispatch_of(q).clEnqueueMarkerWithWaitList(q, count, awaited, made);
    });
  }
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  clFinish(q);
}

TEST_CASE("the steps of a command follow each other on an out-of-order queue", "[layer]") {
  const fixture f{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
  cltx::blit::opencl_command current{.queue = f.q};
  for (const cl_uint expected : {0U, 1U}) {
    enqueue_step(current, [&](cl_uint count, const cl_event* awaited, cl_event* made) {
      CHECK(count == expected);
      return dispatch_of(f.q).clEnqueueMarkerWithWaitList(f.q, count, awaited, made);
    });
  }
  clFinish(f.q);
}

TEST_CASE_METHOD(fixture, "no turn is taken while a call passes, and a late failure is told once",
                 "[layer]") {
  cltx::blit::queue_order order{dispatch_of(q), q};
  cltx::blit::opencl_command current{.queue = q};
  current.queue.order = &order;
  current.queue.needs_done = false;
  order.pass([&] {
    CHECK(!take_turn(current));
    return CL_SUCCESS;
  });
  take_turn(current).value().held.finish(CL_OUT_OF_RESOURCES);
  CHECK(order.finish() == CL_OUT_OF_RESOURCES);
  CHECK(order.finish() == CL_SUCCESS);
}

// Not for NVIDIA's driver, on which a user event holds up all later commands of any queue that awaits it.
TEST_CASE("a staged transfer on an out-of-order queue waits for no unrelated command", "[.][unordered]") {
  const fixture f{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
  const auto video = f.buffer(1), unrelated = f.buffer(1);
  const event gate = f.user_event();
  cl_event awaited = gate.get();
  clEnqueueFillBuffer(f.q, unrelated.get(), "a", 1, 0, 1, 1, &awaited, nullptr);
  const auto written = std::async(std::launch::async, [&] {
    return clEnqueueWriteBuffer(f.q, video.get(), CL_TRUE, 0, 1, "b", 0, nullptr, nullptr);
  });
  CHECK(written.wait_for(std::chrono::seconds{10}) == std::future_status::ready);
  clSetUserEventStatus(awaited, CL_COMPLETE);
  clFinish(f.q);
}

TEST_CASE("a staged transfer's event starts with its first step, however often it is retained",
          "[.][forced]") {
  const fixture f{CL_QUEUE_PROFILING_ENABLE};
  event written;
  REQUIRE(clEnqueueWriteBuffer(f.q, f.buffer(1).get(), CL_TRUE, 0, 1, "a", 0, nullptr,
                               std::out_ptr(written)) == CL_SUCCESS);
  clRetainEvent(written.get());
  clReleaseEvent(written.get());
  const auto start = [&](auto* query) {
    return client::info<cl_ulong>(query, written.get(), CL_PROFILING_COMMAND_START);
  };
  CHECK(start(clGetEventProfilingInfo) < start(dispatch_of(f.q).clGetEventProfilingInfo));
  CHECK(type_of(clGetEventInfo, written) == CL_COMMAND_WRITE_BUFFER);
}

TEST_CASE("an empty transfer that is profiled is no marker, which on NVIDIA has no times", "[layer]") {
  const fixture f{CL_QUEUE_PROFILING_ENABLE};
  event written;
  REQUIRE(clEnqueueWriteBuffer(f.q, f.buffer(8).get(), CL_TRUE, 0, 0, "", 0, nullptr,
                               std::out_ptr(written)) == CL_SUCCESS);
  CHECK(type_of(clGetEventInfo, written) == CL_COMMAND_WRITE_BUFFER);
  CHECK(type_in_driver(written) != CL_COMMAND_MARKER);
  CHECK(client::info<cl_ulong>(clGetEventProfilingInfo, written.get(), CL_PROFILING_COMMAND_END) != 0);
}

TEST_CASE_METHOD(fixture, "a migration that could overtake a staged transfer does not reach the driver",
                 "[.][forced]") {
  const auto video = buffer(64);
  const auto migrate = [&] {
    cl_mem object = video.get();
    event made;
    client::check(clEnqueueMigrateMemObjects(q, 1, &object, 0, 0, nullptr, std::out_ptr(made)));
    CHECK(type_of(clGetEventInfo, made) == CL_COMMAND_MIGRATE_MEM_OBJECTS);
    return made;
  };
  const event gate = user_event();
  cl_event awaited = gate.get();
  REQUIRE(clEnqueueWriteBuffer(q, video.get(), CL_FALSE, 0, 1, "a", 1, &awaited, nullptr) == CL_SUCCESS);
  for (int i = 0; i < 2; ++i) CHECK(type_in_driver(migrate()) == CL_COMMAND_MARKER);
  clSetUserEventStatus(awaited, CL_COMPLETE);
  clFinish(q);
  CHECK(type_in_driver(migrate()) == CL_COMMAND_MIGRATE_MEM_OBJECTS);
  clFinish(q);
}

TEST_CASE_METHOD(fixture, "initial contents in SVM, which the CPU may not reach, are left to the driver",
                 "[.][forced]") {
  const auto driver_copies = [&](void* contents) {
    const auto made = buffer(64, CL_MEM_COPY_HOST_PTR, contents);
    return (client::info<cl_mem_flags>(dispatch_of(q).clGetMemObjectInfo, made.get(), CL_MEM_FLAGS) &
            CL_MEM_COPY_HOST_PTR) != 0;
  };
  CHECK(driver_copies(svm(64).get()));
  CHECK(!driver_copies(byte_vector(64).data()));
}

TEST_CASE_METHOD(fixture, "any release of a queue gives the driver a staged transfer's place",
                 "[.][forced]") {
  const auto video = buffer_of(byte_vector(1));
  const event gate = user_event();
  cl_event awaited = gate.get();
  REQUIRE(clEnqueueWriteBuffer(q, video.get(), CL_FALSE, 0, 1, "a", 1, &awaited, nullptr) == CL_SUCCESS);
  clRetainCommandQueue(q);
  clReleaseCommandQueue(q);
  const std::jthread opener{[&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    clSetUserEventStatus(awaited, CL_COMPLETE);
  }};
  char seen = 0;
  dispatch_of(q).clEnqueueReadBuffer(q, video.get(), CL_TRUE, 0, 1, &seen, 0, nullptr, nullptr);
  CHECK(seen == 'a');
}

// It leaves a thread running, so it is a test of its own. It fails by not ending.
TEST_CASE("a process and its children exit while a thread keeps staging", "[.][busy_exit]") {
  constexpr std::size_t size = 1 << 20;
  constexpr unsigned patience_seconds = 20;
  static const char sent[size]{};
  static const fixture* const f = new fixture;
  static const cl_mem video = f->buffer(size).release();
  std::promise<void> started;
  std::thread{[&started] {
    const auto write = [] {
      for (int i = 0; i < 100; ++i)
        clEnqueueWriteBuffer(f->q, video, CL_FALSE, 0, size, sent, 0, nullptr, nullptr);
    };
    write();
    for (started.set_value();; write()) clFinish(f->q);
  }}.detach();
  started.get_future().wait();
  std::fflush(stdout);
  const pid_t child = fork();
  alarm(patience_seconds);
  if (child == 0) std::exit(EXIT_SUCCESS);
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

}  // namespace layer_order
