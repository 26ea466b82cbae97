// The example runtime lends the application's threads neither to callbacks nor to commands that had to wait.
#include "opencl/fixture.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <future>
#include <mutex>
#include <thread>

namespace callbacks {

using test::byte_vector, test::fixture;
using event = client::owned<cl_event>;

// Each link is a fill, whose callback enqueues the next.
struct chain {
  cl_command_queue queue;
  cl_mem memory;
  cl_uint links_left;
  std::promise<void> ended{};

  static void CL_CALLBACK extend(cl_event, cl_int, void* user_data) {
    auto& self = *static_cast<chain*>(user_data);
    if (self.links_left == 0) return self.ended.set_value();
    --self.links_left;
    event filled;
    client::check(clEnqueueFillBuffer(self.queue, self.memory, &self.links_left, 4, 0, 4, 0, nullptr,
                                      std::out_ptr(filled)));
    client::check(clSetEventCallback(filled.get(), CL_COMPLETE, extend, user_data));
  }
};

TEST_CASE_METHOD(fixture, "a long chain of callbacks fits on the stack", "[example][threads]") {
  const auto memory = buffer_of(byte_vector(4, 0xFF), CL_MEM_ALLOC_HOST_PTR);
  chain links{q, memory.get(), 80'000};
  std::future<void> ended = links.ended.get_future();
  chain::extend(nullptr, CL_COMPLETE, &links);
  ended.wait();
  CHECK(contents(memory.get()) == byte_vector(4));
}

// Takes a mutex of the application's, and notes the thread.
struct locking_callback {
  std::mutex& mutex;
  std::promise<std::thread::id> thread{};
  std::future<std::thread::id> ran_on = thread.get_future();

  static void CL_CALLBACK call(cl_event, cl_int, void* user_data) {
    auto& self = *static_cast<locking_callback*>(user_data);
    const std::lock_guard lock{self.mutex};
    self.thread.set_value(std::this_thread::get_id());
  }
};

TEST_CASE_METHOD(fixture, "a callback that waits for the application holds up no call and no command",
                 "[example][threads]") {
  const cl_int trigger = GENERATE(CL_SUBMITTED, CL_RUNNING, CL_COMPLETE);
  const auto memory = buffer(2);
  const event gate = user_event();
  cl_event awaited = gate.get();
  event filled;
  REQUIRE(clEnqueueFillBuffer(q, memory.get(), "a", 1, 0, 2, 1, &awaited, std::out_ptr(filled)) ==
          CL_SUCCESS);
  REQUIRE(clEnqueueFillBuffer(q, memory.get(), "b", 1, 1, 1, 0, nullptr, nullptr) == CL_SUCCESS);

  std::mutex mutex;
  locking_callback on_gate{mutex}, on_fill{mutex}, late{mutex};
  {
    const std::lock_guard lock{mutex};
    CHECK(clSetEventCallback(gate.get(), trigger, locking_callback::call, &on_gate) == CL_SUCCESS);
    CHECK(clSetEventCallback(filled.get(), trigger, locking_callback::call, &on_fill) == CL_SUCCESS);
    CHECK(clSetUserEventStatus(gate.get(), CL_COMPLETE) == CL_SUCCESS);
    CHECK(contents(memory.get()) == byte_vector{'a', 'b'});
    CHECK(clSetEventCallback(filled.get(), trigger, locking_callback::call, &late) == CL_SUCCESS);
    CHECK(clFinish(q) == CL_SUCCESS);
  }
  for (locking_callback* each : {&on_gate, &on_fill, &late})
    CHECK(each->ran_on.get() != std::this_thread::get_id());
  const std::lock_guard the_last_has_unlocked{mutex};
}

TEST_CASE_METHOD(fixture, "setting a user event does not run the commands behind it", "[example]") {
  // A thread that copies into fresh pages takes a fault for each.
  constexpr std::size_t page = 4096, pages = 500, size = page * pages;
  auto* const fresh = static_cast<std::uint8_t*>(
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  madvise(fresh, size, MADV_NOHUGEPAGE);
  const auto own_page_faults = [] {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return static_cast<std::size_t>(usage.ru_minflt);
  };
  const auto memory = buffer_of(byte_vector(page, 'a'));
  const event gate = user_event();
  cl_event awaited = gate.get();
  for (std::size_t at = 0; at < size; at += page)
    client::check(clEnqueueReadBuffer(q, memory.get(), CL_FALSE, 0, page, fresh + at, 1, &awaited, nullptr));
  const std::size_t before = own_page_faults();
  clSetUserEventStatus(awaited, CL_COMPLETE);
  CHECK(own_page_faults() - before < pages / 2);
  clFinish(q);
  CHECK(test::first_difference({fresh, size}, byte_vector(size, 'a')) == -1);
  munmap(fresh, size);
}

}  // namespace callbacks
