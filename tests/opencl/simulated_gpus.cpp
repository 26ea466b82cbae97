// libcltx_icd_hsa.so on the simulated driver, whose counts show which engine did the work.
#include "hsa/simulator/simulator.hpp"
#include "opencl/fixture.hpp"

#include <dlfcn.h>

#include <future>

namespace simulated_gpus {

using test::byte_vector, test::fixture, test::triple;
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
    client::check(enqueue(queue, own..., 1, &previous, std::out_ptr(links_.emplace_back())));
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

// A square of bytes, as a buffer or an image, and what it must contain. Of a buffer, whole rows are mapped.
class canvas {
 public:
  static constexpr std::size_t side = 16;
  enum class kind { buffer, image };
  struct box {
    std::size_t x, y, width, height;
  };
  struct mapping {
    box at;
    std::uint8_t* pointer = nullptr;
    std::size_t pitch = side;
  };

  canvas(const fixture& f, kind made) : f_{f}, kind_{made} {
    const cl_image_format format{CL_R, CL_UNSIGNED_INT8};
    cl_image_desc desc{};
    desc.image_type = CL_MEM_OBJECT_IMAGE2D;
    desc.image_width = desc.image_height = side;
    if (made == kind::buffer)
      memory_ = f.buffer_of(expected_);
    else
      memory_ = client::create(clCreateImage, f.context.get(), cl_mem_flags{CL_MEM_COPY_HOST_PTR}, &format,
                               &desc, static_cast<void*>(expected_.data()));
  }

  // Blocks, unless there is a gate to wait for.
  mapping map(cl_command_queue queue, box at, cl_map_flags flags, const cl_event* gate = nullptr) {
    const cl_uint gates = gate != nullptr ? 1 : 0;
    const cl_bool blocking = gate != nullptr ? CL_FALSE : CL_TRUE;
    mapping made{at};
    cl_int code = CL_SUCCESS;
    void* pointer = nullptr;
    if (kind_ == kind::buffer) {
      made.at = {0, at.y, side, at.height};
      pointer = clEnqueueMapBuffer(queue, memory_.get(), blocking, flags, at.y * side, at.height * side,
                                   gates, gate, nullptr, &code);
    } else {
      pointer = clEnqueueMapImage(queue, memory_.get(), blocking, flags, triple{at.x, at.y, 0}.data(),
                                  triple{at.width, at.height, 1}.data(), &made.pitch, nullptr, gates, gate,
                                  nullptr, &code);
    }
    client::check(code);
    made.pointer = static_cast<std::uint8_t*>(pointer);
    return made;
  }

  // Adds to every byte, so that a stale one shows as well as a lost one.
  void add(const mapping& through, std::uint8_t amount) {
    for (std::size_t y = 0; y < through.at.height; ++y) {
      for (std::size_t x = 0; x < through.at.width; ++x) {
        through.pointer[y * through.pitch + x] += amount;
        expected_[(through.at.y + y) * side + through.at.x + x] += amount;
      }
    }
  }

  void unmap(const mapping& ended) {
    client::check(clEnqueueUnmapMemObject(f_.q, memory_.get(), ended.pointer, 0, nullptr, nullptr));
  }

  // Then changes every byte on the device, which the next maps must see.
  void check_and_renew() {
    byte_vector actual(side * side);
    const byte_vector wanted = std::exchange(expected_, dice_.bytes(side * side));
    if (kind_ == kind::buffer) {
      actual = f_.contents(memory_.get());
      client::check(clEnqueueWriteBuffer(f_.q, memory_.get(), CL_TRUE, 0, side * side, expected_.data(), 0,
                                         nullptr, nullptr));
    } else {
      const triple origin{}, all{side, side, 1};
      client::check(clEnqueueReadImage(f_.q, memory_.get(), CL_TRUE, origin.data(), all.data(), 0, 0,
                                       actual.data(), 0, nullptr, nullptr));
      client::check(clEnqueueWriteImage(f_.q, memory_.get(), CL_TRUE, origin.data(), all.data(), 0, 0,
                                        expected_.data(), 0, nullptr, nullptr));
    }
    CHECK(test::first_difference(actual, wanted) == -1);
  }

 private:
  const fixture& f_;
  kind kind_;
  test::dice dice_{5};
  byte_vector expected_ = test::counting(side * side);
  client::owned<cl_mem> memory_;
};

TEST_CASE_METHOD(fixture, "writes through overlapping maps all survive", "[.][simulated]") {
  using flag_pair = std::pair<cl_map_flags, cl_map_flags>;
  const canvas::kind kind = GENERATE(canvas::kind::buffer, canvas::kind::image);
  const flag_pair flags = GENERATE(flag_pair{0, 0}, flag_pair{0, CL_MAP_WRITE}, flag_pair{CL_MAP_WRITE, 0});
  const canvas::box middle{4, 4, 6, 6};
  // The same, a part with the same pointer, inside, around, and over each end.
  const std::array<canvas::box, 6> others{
      {middle, {4, 4, 2, 3}, {5, 6, 2, 2}, {1, 1, 14, 14}, {7, 7, 6, 6}, {0, 2, 16, 4}}};
  const auto side_queue = another_queue(0);
  canvas bytes{*this, kind};

  for (const canvas::box& other : others) {
    CAPTURE(kind, flags.first, flags.second, other.x, other.y, other.width);
    // One after the other.
    canvas::mapping first = bytes.map(q, middle, flags.first);
    bytes.add(first, 1);
    canvas::mapping second = bytes.map(q, other, flags.second);
    bytes.add(second, 2);
    bytes.unmap(first);
    client::check(clFinish(q));
    bytes.add(second, 4);
    bytes.unmap(second);
    bytes.check_and_renew();

    // The map that was enqueued first runs last.
    event gate = user_event();
    cl_event awaited = gate.get();
    first = bytes.map(side_queue.get(), middle, flags.first, &awaited);
    second = bytes.map(q, other, flags.second);
    bytes.add(second, 1);
    client::check(clSetUserEventStatus(awaited, CL_COMPLETE));
    client::check(clFinish(side_queue.get()));
    bytes.add(first, 2);
    bytes.unmap(first);
    bytes.unmap(second);
    bytes.check_and_renew();

    // The second map runs when the first's unmap is enqueued, but has not run.
    gate = user_event();
    awaited = gate.get();
    first = bytes.map(q, middle, flags.first);
    bytes.add(first, 1);
    second = bytes.map(q, other, flags.second, &awaited);
    bytes.unmap(first);
    client::check(clSetUserEventStatus(awaited, CL_COMPLETE));
    client::check(clFinish(q));
    bytes.add(second, 2);
    bytes.unmap(second);
    bytes.check_and_renew();
  }
}

}  // namespace simulated_gpus
