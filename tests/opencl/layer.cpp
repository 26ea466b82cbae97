// What only the layer promises.
#include "opencl/fixture.hpp"

#include <future>
#include <thread>

namespace layer_tests {

using test::byte_vector, test::fixture, test::triple;

TEST_CASE_METHOD(fixture, "a callback sees the transfer's type after its event is released", "[layer]") {
  constexpr std::size_t rows = 1 << 20;
  const auto from = buffer_of(byte_vector(2 * rows)), to = buffer(rows);
  const auto gate = user_event();
  cl_event awaited = gate.get(), event = nullptr;
  std::promise<cl_command_type> seen;
  REQUIRE(copy_rect(from.get(), to.get(), {{1, rows, 1}, {0, 2, 0}, {}}, 1, &awaited, &event) == CL_SUCCESS);
  const auto report = [](cl_event fired, cl_int, void* promise) {
    static_cast<std::promise<cl_command_type>*>(promise)->set_value(
        client::info<cl_command_type>(clGetEventInfo, fired, CL_EVENT_COMMAND_TYPE));
  };
  REQUIRE(clSetEventCallback(event, CL_COMPLETE, report, &seen) == CL_SUCCESS);
  clReleaseEvent(event);
  clSetUserEventStatus(awaited, CL_COMPLETE);
  clFinish(q);
  CHECK(seen.get_future().get() == CL_COMMAND_COPY_BUFFER_RECT);
}

TEST_CASE("a large blocking write follows earlier commands, and has one event for all its pieces",
          "[layer]") {
  const cl_command_queue_properties order = GENERATE(
      cl_command_queue_properties{0}, cl_command_queue_properties{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE});
  const fixture f{order | CL_QUEUE_PROFILING_ENABLE};
  constexpr std::size_t size = 40 << 20;
  const auto first = f.buffer_of(byte_vector(size, 7)), second = f.buffer(size);
  byte_vector host(size);
  client::owned<cl_event> event;
  REQUIRE(clEnqueueReadBuffer(f.q, first.get(), CL_FALSE, 0, size, host.data(), 0, nullptr, nullptr) ==
          CL_SUCCESS);
  if (order != 0) clEnqueueBarrierWithWaitList(f.q, 0, nullptr, nullptr);
  REQUIRE(clEnqueueWriteBuffer(f.q, second.get(), CL_TRUE, 0, size, host.data(), 0, nullptr,
                               std::out_ptr(event)) == CL_SUCCESS);
  CHECK(test::status_of(event.get()) == CL_COMPLETE);
  CHECK(client::info<cl_command_type>(clGetEventInfo, event.get(), CL_EVENT_COMMAND_TYPE) ==
        CL_COMMAND_WRITE_BUFFER);
  const auto time = [&](cl_profiling_info name) {
    return client::info<cl_ulong>(clGetEventProfilingInfo, event.get(), name);
  };
  CHECK(time(CL_PROFILING_COMMAND_START) < time(CL_PROFILING_COMMAND_END));
  CHECK(test::first_difference(f.contents(second.get()), byte_vector(size, 7)) == -1);
}

TEST_CASE_METHOD(fixture, "another thread's command never lands inside a transfer", "[layer]") {
  constexpr std::size_t size = 12 << 20;
  const auto memory = buffer_of(byte_vector(size));
  const std::jthread filler{[&](const std::stop_token& stop) {
    for (std::uint8_t value = 0; !stop.stop_requested(); ++value) {
      clEnqueueFillBuffer(q, memory.get(), &value, 1, 0, size, 0, nullptr, nullptr);
      clFinish(q);
      std::this_thread::sleep_for(std::chrono::microseconds{100 * (value % 40)});
    }
  }};
  for (int round = 0; round < 40; ++round) {
    const byte_vector read = contents(memory.get());
    REQUIRE(read.front() == read.back());
  }
}

}  // namespace layer_tests
