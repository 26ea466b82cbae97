// libcltx_icd_hsa.so on the simulated driver, whose counts show which engine did the work.
#include "hsa/simulator/simulator.hpp"
#include "opencl/fixture.hpp"

#include <dlfcn.h>

#include <future>

namespace simulated_gpus {

using test::byte_vector, test::event_out, test::fixture, test::triple;
using event = client::owned<cl_event>;

simulator::controls& simulated() {
  void* const found = dlsym(RTLD_DEFAULT, "cltx_simulator_controls");
  if (found == nullptr) test::skip("the simulated driver is not preloaded");
  return *reinterpret_cast<decltype(&cltx_simulator_controls)>(found)();
}

// Commands that take turns between two out-of-order queues, so that only their wait lists order them.
class chain {
 public:
  explicit chain(const fixture& f)
      : queues_{f.another_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                f.another_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)} {
    links_.push_back(f.user_event());
  }

  void add(auto* enqueue, auto... own) {
    cl_event previous = links_.back().get();
    cl_command_queue queue = queues_[links_.size() % 2].get();
    client::check(enqueue(queue, own..., 1, &previous, event_out{links_.emplace_back()}));
  }

  void start(cl_int status) { client::check(clSetUserEventStatus(links_.front().get(), status)); }

  // Commands count from 1.
  [[nodiscard]] bool has_ended(std::size_t command) const {
    return test::status_of(links_[command].get()) <= CL_COMPLETE;
  }

  [[nodiscard]] bool succeeds(std::size_t command) const {
    cl_event awaited = links_[command].get();
    return clWaitForEvents(1, &awaited) == CL_SUCCESS;
  }

  [[nodiscard]] std::size_t last() const { return links_.size() - 1; }

 private:
  std::array<client::owned<cl_command_queue>, 2> queues_;
  std::vector<event> links_;
};

TEST_CASE_METHOD(fixture, "a chain crosses from the host to SDMA to kernels, and back", "[.][simulated]") {
  constexpr std::size_t size = std::size_t{1} << 20, half = size / 2, zero = 0;
  const cl_int first_status = GENERATE(CL_COMPLETE, CL_OUT_OF_RESOURCES);
  const auto on_host = [&] { return buffer_of(byte_vector(size), CL_MEM_ALLOC_HOST_PTR); };
  const auto start = on_host(), returned = on_host();
  const auto first = buffer_of(byte_vector(size)), second = buffer_of(byte_vector(size));
  byte_vector end(size), expected(size);

  chain links{*this};
  for (const char* const letter : {"a", "b", "c"}) {
    links.add(clEnqueueFillBuffer, start.get(), letter, std::size_t{1}, zero, half);            // host
    links.add(clEnqueueCopyBuffer, start.get(), first.get(), zero, zero, size);                 // SDMA
    links.add(clEnqueueFillBuffer, first.get(), "k", std::size_t{1}, half, half);               // kernel
    links.add(clEnqueueCopyBuffer, first.get(), second.get(), zero, zero, size);                // kernel
    links.add(clEnqueueCopyBuffer, second.get(), returned.get(), zero, zero, size);             // SDMA
    links.add(clEnqueueReadBuffer, returned.get(), cl_bool{CL_FALSE}, zero, size, end.data());  // host
  }
  simulator::controls& counts = simulated();
  counts.sdma_bytes = counts.kernel_bytes = counts.runtime_shader_bytes = 0;
  const std::size_t rounds = first_status == CL_COMPLETE ? 3 : 0;

  // While no engine can move a byte, the host does the first link, and only that.
  simulator::holds& held = counts.held[0];
  held.sdma = held.compute = true;
  links.start(first_status);
  CHECK(links.succeeds(1) == (rounds > 0));
  const byte_vector by_host = contents(start.get());
  CHECK(static_cast<std::size_t>(std::ranges::count(by_host, 'a')) == (rounds > 0 ? half : 0));
  // With SDMA back, the chain gets as far as the first kernel.
  held.sdma = false;
  CHECK(links.succeeds(2) == (rounds > 0));
  if (rounds > 0) CHECK(!links.has_ended(3));
  held.compute = false;
  CHECK(links.succeeds(links.last()) == (rounds > 0));

  if (rounds > 0) {
    std::fill_n(expected.begin(), half, 'c');
    std::fill_n(expected.rbegin(), half, 'k');
  }
  CHECK(test::first_difference(end, expected) == -1);
  // The counts are rounded, since starting an engine takes a few bytes too.
  CHECK(counts.sdma_bytes / half == rounds * 4);
  CHECK(counts.kernel_bytes / half == rounds * 3);
  CHECK(counts.runtime_shader_bytes < half);
}

TEST_CASE("a GPU that is stuck in a staged read holds up no other", "[.][simulated]") {
  constexpr std::size_t rows = 100'000;
  const cl_bool blocking = GENERATE(cl_bool{CL_FALSE}, cl_bool{CL_TRUE});
  const std::vector<cl_device_id> gpus = test::devices_under_test();
  const fixture stuck{0, gpus[0]}, other{0, gpus[1]};
  const byte_vector bytes = test::dice{3}.bytes(rows);
  const auto first = stuck.buffer_of(bytes), second = other.buffer_of(bytes);
  // Into every third byte of the host's memory, which no engine is fit for.
  const auto read = [&](const fixture& f, cl_mem memory) {
    byte_vector spread(3 * rows), expected = spread;
    const test::shape s{{1, rows, 1}, {0, 1, rows}, {0, 3, 3 * rows}};
    test::oracle_copy(s, bytes.data(), expected.data());
    client::check(clEnqueueReadBufferRect(f.q, memory, blocking, triple{}.data(), triple{}.data(),
                                          s.region.data(), 0, 0, s.to.row, 0, spread.data(), 0, nullptr,
                                          nullptr));
    client::check(clFinish(f.q));
    return spread == expected;
  };

  simulator::holds& held = simulated().held[0];
  held.sdma = held.compute = true;
  std::future<bool> late = std::async(std::launch::async, read, std::cref(stuck), first.get());
  CHECK(late.wait_for(std::chrono::milliseconds{50}) == std::future_status::timeout);
  CHECK(read(other, second.get()));
  held.sdma = held.compute = false;
  CHECK(late.get());
}

}  // namespace simulated_gpus
