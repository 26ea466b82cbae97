// Runs of small transfers, which the layer may hold back, give the bytes of running each at once.
#include "opencl/fixture.hpp"

#include <CL/cl_icd.h>

#include <atomic>
#include <functional>
#include <thread>

namespace layer_holding {

using test::byte_vector, test::fixture;

constexpr std::size_t size = 60'000;

struct three_buffers : fixture {
  three_buffers() {
    for (std::size_t i = 0; i < 3; ++i) {
      expected[i] = dice.bytes(size);
      buffers[i] = buffer_of(expected[i]);
    }
  }

  // They often depend on each other.
  void enqueue_run(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t to = dice.below(3), from = (to + dice.between(1, 2)) % 3;
      test::shape s = dice.shape_for({4 * dice.scaled(30), dice.scaled(3), 1});
      s.from.offset = dice.below(size - s.from.end(s.region));
      s.to.offset = dice.below(size - s.to.end(s.region)) / 4 * 4;
      if (dice.one_in(4)) {
        const byte_vector pattern = dice.bytes(4);
        client::check(clEnqueueFillBuffer(q, buffers[to].get(), pattern.data(), 4, s.to.offset, s.region[0],
                                          0, nullptr, nullptr));
        test::oracle_fill({{s.region[0], 1, 1}, {}, s.to}, pattern, expected[to].data());
      } else {
        client::check(copy_rect(buffers[from].get(), buffers[to].get(), s));
        test::oracle_copy(s, expected[from].data(), expected[to].data());
      }
    }
  }

  // Through another queue, which does not end this one's run.
  [[nodiscard]] bool has_arrived(std::size_t index) const {
    byte_vector actual(size);
    client::check(clEnqueueReadBuffer(other.get(), buffers[index].get(), CL_TRUE, 0, size, actual.data(), 0,
                                      nullptr, nullptr));
    return actual == expected[index];
  }

  // Bypasses the layer, as an extension's function does.
  void finish_in_driver() const { (*reinterpret_cast<const cl_icd_dispatch* const*>(q))->clFinish(q); }

  test::dice dice{40};
  byte_vector expected[3];
  client::owned<cl_mem> buffers[3];
  client::owned<cl_command_queue> other = another_queue();
};

TEST_CASE_METHOD(three_buffers, "whatever could observe a queue submits its held run first", "[layer]") {
  enqueue_run(50);  // starts the build of the kernels
  const std::function<void()> observers[] = {
      [&] { clFinish(q); },
      [&] { clFlush(q); },
      [&] { clEnqueueMarkerWithWaitList(q, 0, nullptr, nullptr); },
      [&] { static_cast<void>(contents(buffers[0].get())); },
      [&] { static_cast<void>(buffer(1)); },  // its release
      [&] {
        clRetainCommandQueue(q);
        clReleaseCommandQueue(q);
      },
  };
  for (std::size_t round = 0; round < 60; ++round) {
    INFO("round " << round);
    enqueue_run(dice.scaled(400));
    observers[round % std::size(observers)]();
    finish_in_driver();
    REQUIRE((has_arrived(0) && has_arrived(1) && has_arrived(2)));
  }
}

TEST_CASE_METHOD(three_buffers, "a lone transfer is not held back", "[layer]") {
  for (int round = 0; round < 5; ++round) {
    enqueue_run(1);
    finish_in_driver();
    REQUIRE((has_arrived(0) && has_arrived(1) && has_arrived(2)));
    clFinish(q);
  }
}

TEST_CASE_METHOD(three_buffers, "a transfer in a run still waits for its wait list", "[layer]") {
  const auto gate = user_event();
  cl_event awaited = gate.get();
  const auto copy = [&](cl_uint count, const cl_event* wait_list) {
    client::check(
        clEnqueueCopyBuffer(q, buffers[0].get(), buffers[1].get(), 0, 0, 4, count, wait_list, nullptr));
  };
  copy(0, nullptr);  // builds the kernel
  clFinish(q);
  copy(0, nullptr);
  copy(1, &awaited);
  std::atomic<bool> is_open = false;
  const std::jthread opener{[&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
    is_open = true;
    clSetUserEventStatus(awaited, CL_COMPLETE);
  }};
  clFinish(q);
  CHECK(is_open);
}

TEST_CASE_METHOD(three_buffers, "a run sees that a sub-buffer is part of its parent", "[layer]") {
  constexpr std::size_t count = 16, each = 64;
  const auto alias = sub_buffer(buffers[1].get(), 0, size);
  const auto copy = [&](cl_mem from, cl_mem to, std::size_t at) {
    client::check(clEnqueueCopyBuffer(q, from, to, at, at, each, 0, nullptr, nullptr));
  };
  // Taken for another buffer, the alias would be read in the first step, and the parent written in the
  // second.
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t at = 2 * each * i;
    client::check(clEnqueueFillBuffer(q, buffers[0].get(), "a", 1, at, each, 0, nullptr, nullptr));
    copy(buffers[0].get(), buffers[1].get(), at);
    copy(alias.get(), buffers[2].get(), at);
    std::memset(&expected[2][at], 'a', each);
  }
  clFinish(q);
  CHECK(has_arrived(2));
}

// These two leave the process changed, so each is a test of its own.

TEST_CASE_METHOD(three_buffers, "nothing is held once an extension could enqueue", "[.][bypass]") {
  enqueue_run(20);
  if (clGetExtensionFunctionAddressForPlatform(platform(), "clEnqueueCommandBufferKHR") == nullptr)
    test::skip("the driver has no command buffers");
  enqueue_run(20);
  finish_in_driver();
  CHECK((has_arrived(0) && has_arrived(1) && has_arrived(2)));
}

TEST_CASE_METHOD(three_buffers, "held work that the driver refuses is reported", "[.][refused_launch]") {
  // The loader finds a driver's function through the handle, so one queue can be given a table that refuses.
  auto*& table = *reinterpret_cast<const cl_icd_dispatch**>(q);
  const cl_icd_dispatch* const original = table;
  cl_icd_dispatch refusing{};
  std::memcpy(&refusing, original, offsetof(cl_icd_dispatch, clEnqueueSVMMigrateMem));
  refusing.clEnqueueNDRangeKernel = [](auto...) -> cl_int { return CL_OUT_OF_RESOURCES; };
  enqueue_run(20);
  table = &refusing;
  static_cast<void>(buffer(1));  // a release cannot return the error
  table = original;
  char byte = 0;
  CHECK(clEnqueueReadBuffer(q, buffers[0].get(), CL_TRUE, 0, 1, &byte, 0, nullptr, nullptr) ==
        CL_OUT_OF_RESOURCES);
  CHECK(sentences.size() == 1);
  CHECK(clFinish(q) == CL_SUCCESS);
}

}  // namespace layer_holding
