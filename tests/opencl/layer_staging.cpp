// The order, events and memory of transfers that the layer stages.
#include "opencl/fixture.hpp"

#include <unistd.h>

#include <fstream>
#include <functional>
#include <future>
#include <thread>

namespace layer_staging {

using namespace std::chrono_literals;
using test::byte_vector, test::fixture, test::triple;
using event = client::owned<cl_event>;

constexpr cl_command_queue_properties in_order = 0, out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
constexpr std::size_t side = 1100, size = 4 * side * side;  // more than one piece
constexpr triple zero{}, square{side, side, 1};
constexpr cl_image_format rgba8{CL_RGBA, CL_UNSIGNED_INT8};

struct wait_and_event {
  cl_event awaited = nullptr;
  cl_event* made = nullptr;
};

// `size` bytes on the device, as one of the kinds of memory that are staged.
class device_bytes {
 public:
  enum kind { buffer, image, svm };

  device_bytes(const fixture& f, kind which) : q_{f.q}, kind_{which} {
    if (which == buffer) object = f.buffer(size);
    if (which == image) object = f.image(rgba8, client::image_description(CL_MEM_OBJECT_IMAGE2D, square));
    if (which == svm) shared_ = f.svm(size);
  }

  cl_int write(const byte_vector& bytes, cl_bool blocking, wait_and_event with = {}) const {
    return call(clEnqueueWriteBuffer, clEnqueueWriteImage, shared_.get(), bytes.data(), bytes.data(),
                blocking, with);
  }
  cl_int read(byte_vector& bytes, cl_bool blocking, wait_and_event with = {}) const {
    return call(clEnqueueReadBuffer, clEnqueueReadImage, bytes.data(), shared_.get(), bytes.data(), blocking,
                with);
  }
  [[nodiscard]] cl_command_type read_type() const {
    return std::array<cl_command_type, 3>{CL_COMMAND_READ_BUFFER, CL_COMMAND_READ_IMAGE,
                                          CL_COMMAND_SVM_MEMCPY}[kind_];
  }

  client::owned<cl_mem> object;

 private:
  cl_int call(auto* of_buffer, auto* of_image, void* to, const void* from, auto* host, cl_bool blocking,
              wait_and_event with) const {
    const cl_uint count = with.awaited != nullptr ? 1 : 0;
    const cl_event* const list = count > 0 ? &with.awaited : nullptr;
    if (kind_ == buffer) return of_buffer(q_, object.get(), blocking, 0, size, host, count, list, with.made);
    if (kind_ == image)
      return of_image(q_, object.get(), blocking, zero.data(), square.data(), 0, 0, host, count, list,
                      with.made);
    return clEnqueueSVMMemcpy(q_, blocking, to, from, size, count, list, with.made);
  }

  cl_command_queue q_;
  kind kind_;
  std::shared_ptr<void> shared_;
};

TEST_CASE("a non-blocking transfer returns before its dependency ends, and has an event like any other",
          "[layer]") {
  const fixture f{GENERATE(in_order, out_of_order) | CL_QUEUE_PROFILING_ENABLE};
  const device_bytes video{f, GENERATE(device_bytes::buffer, device_bytes::image, device_bytes::svm)};
  byte_vector sent(size), received(size);
  const event gate = f.user_event();
  event written, read;
  REQUIRE(video.write(sent, CL_FALSE, {gate.get(), std::out_ptr(written)}) == CL_SUCCESS);
  REQUIRE(video.read(received, CL_FALSE, {written.get(), std::out_ptr(read)}) == CL_SUCCESS);
  std::promise<bool> arrived;
  std::function<void()> check = [&] { arrived.set_value(received == sent); };
  clSetEventCallback(
      read.get(), CL_COMPLETE,
      [](cl_event, cl_int, void* stored) { (*static_cast<decltype(check)*>(stored))(); }, &check);
  clFlush(f.q);
  std::this_thread::sleep_for(2ms);
  CHECK(test::status_of(written.get()) > CL_RUNNING);
  test::dice{30}.scramble(sent);
  clSetUserEventStatus(gate.get(), CL_COMPLETE);
  CHECK(arrived.get_future().get());

  clFinish(f.q);
  const auto time = [](const event& of, cl_profiling_info name) {
    return client::info<cl_ulong>(clGetEventProfilingInfo, of.get(), name);
  };
  CHECK(client::info<cl_command_type>(clGetEventInfo, read.get(), CL_EVENT_COMMAND_TYPE) ==
        video.read_type());
  CHECK(client::info<cl_command_queue>(clGetEventInfo, read.get(), CL_EVENT_COMMAND_QUEUE) == f.q);
  CHECK(time(written, CL_PROFILING_COMMAND_START) < time(written, CL_PROFILING_COMMAND_END));
  CHECK(time(written, CL_PROFILING_COMMAND_END) <= time(read, CL_PROFILING_COMMAND_START));
}

TEST_CASE("whatever follows a transfer without an event waits for it", "[layer]") {
  const fixture f{GENERATE(in_order, out_of_order)};
  device_bytes video{f, GENERATE(device_bytes::buffer, device_bytes::image, device_bytes::svm)};
  const byte_vector sent = test::dice{31}.bytes(size);
  REQUIRE(video.write(sent, CL_FALSE) == CL_SUCCESS);
  REQUIRE(clEnqueueBarrierWithWaitList(f.q, 0, nullptr, nullptr) == CL_SUCCESS);
  for (const bool by_marker : {true, false}) {
    byte_vector received(size);
    const event gate = f.user_event();
    REQUIRE(video.read(received, CL_FALSE, {gate.get()}) == CL_SUCCESS);
    if (!by_marker) video.object.reset();  // in flight
    const std::jthread opener{[&] {
      std::this_thread::sleep_for(3ms);
      clSetUserEventStatus(gate.get(), CL_COMPLETE);
    }};
    event marker;
    if (by_marker) clEnqueueMarkerWithWaitList(f.q, 0, nullptr, std::out_ptr(marker));
    cl_event awaited = marker.get();
    REQUIRE((by_marker ? clWaitForEvents(1, &awaited) : clFinish(f.q)) == CL_SUCCESS);
    CHECK(test::first_difference(received, sent) == -1);
  }
}

TEST_CASE("a transfer outlives the release of its queue and its context", "[layer]") {
  auto f = std::make_unique<fixture>();
  auto video = std::make_unique<device_bytes>(*f, device_bytes::buffer);
  const byte_vector sent = test::dice{32}.bytes(size);
  byte_vector received(size);
  event read;
  REQUIRE(video->write(sent, CL_FALSE) == CL_SUCCESS);
  REQUIRE(video->read(received, CL_FALSE, {.made = std::out_ptr(read)}) == CL_SUCCESS);
  video.reset();
  f.reset();
  cl_event awaited = read.get();
  CHECK(clWaitForEvents(1, &awaited) == CL_SUCCESS);
  CHECK(test::first_difference(received, sent) == -1);
}

TEST_CASE_METHOD(fixture, "a later fill does not overtake a blocking read that waits for a user event",
                 "[layer]") {
  const device_bytes video{*this, device_bytes::buffer};
  REQUIRE(video.write(byte_vector(size, 1), CL_TRUE) == CL_SUCCESS);
  const event gate = user_event();
  const std::jthread other{[&] {
    std::this_thread::sleep_for(300ms);
    clEnqueueFillBuffer(q, video.object.get(), "\2", 1, 0, size, 0, nullptr, nullptr);
    clFlush(q);
    std::this_thread::sleep_for(20ms);
    clSetUserEventStatus(gate.get(), CL_COMPLETE);
  }};
  byte_vector received(size);
  CHECK(video.read(received, CL_TRUE, {gate.get()}) == CL_SUCCESS);
  CHECK(test::first_difference(received, byte_vector(size, 1)) == -1);
  CHECK(contents(video.object.get()).back() == 2);
}

TEST_CASE_METHOD(fixture, "a read whose user event fails moves nothing, and says so", "[layer]") {
  constexpr std::size_t taken = 2 * size;  // by the layer on a CPU too
  const auto video = buffer_of(byte_vector(taken, 1));
  const event gate = user_event();
  cl_event awaited = gate.get();
  byte_vector received(taken);
  const std::jthread failer{[&] {
    std::this_thread::sleep_for(50ms);
    clSetUserEventStatus(awaited, CL_OUT_OF_RESOURCES);
  }};
  CHECK(clEnqueueReadBuffer(q, video.get(), CL_TRUE, 0, taken, received.data(), 1, &awaited, nullptr) ==
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  clFinish(q);
  CHECK(test::first_difference(received, byte_vector(taken)) == -1);
}

TEST_CASE_METHOD(fixture, "ten thousand queued transfers hold no staging memory", "[layer]") {
  const bool is_gpu = client::info<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU;
  const std::size_t count = 10'000, each = is_gpu ? 2 << 20 : 64 << 10;
  const auto resident = [] {
    std::size_t mapped_pages = 0, resident_pages = 0;
    std::ifstream{"/proc/self/statm"} >> mapped_pages >> resident_pages;
    return resident_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  };
  const byte_vector sent = test::dice{33}.bytes(each + count);
  const auto video = buffer(each);
  const event gate = user_event();
  cl_event awaited = gate.get();
  clEnqueueMarkerWithWaitList(q, 1, &awaited, nullptr);
  const std::size_t before = resident();
  for (std::size_t i = 0; i < count; ++i)
    client::check(clEnqueueWriteBuffer(q, video.get(), CL_FALSE, 0, each, &sent[i], 0, nullptr, nullptr));
  CHECK(resident() < before + (std::size_t{256} << 20));
  clSetUserEventStatus(awaited, CL_COMPLETE);
  CHECK(test::first_difference(contents(video.get()), {&sent[count - 1], each}) == -1);
}

TEST_CASE_METHOD(fixture, "rows pass between a buffer and pinned memory", "[layer]") {
  constexpr std::size_t rows = 20'000;
  const test::shape unpack{{3, rows, 1}, {0, 3, 0}, {5, 8, 0}};
  byte_vector expected = test::dice{34}.bytes(8 * rows);
  const auto video = buffer_of(expected, CL_MEM_READ_ONLY), pinned = buffer(6 * rows, CL_MEM_ALLOC_HOST_PTR);
  auto* const host = static_cast<std::uint8_t*>(clEnqueueMapBuffer(
      q, pinned.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 6 * rows, 0, nullptr, nullptr, nullptr));
  const auto transfer = [&](auto* enqueue, std::uint8_t* at) {
    return enqueue(q, video.get(), CL_FALSE, triple{5}.data(), zero.data(), unpack.region.data(), 8, 0, 0, 0,
                   at, 0, nullptr, nullptr);
  };
  test::dice{35}.scramble({host, 3 * rows});
  REQUIRE(transfer(clEnqueueWriteBufferRect, host) == CL_SUCCESS);
  REQUIRE(transfer(clEnqueueReadBufferRect, host + 3 * rows) == CL_SUCCESS);
  test::oracle_copy(unpack, host, expected.data());
  CHECK(test::first_difference(contents(video.get()), expected) == -1);
  CHECK(test::first_difference({host, 3 * rows}, {host + 3 * rows, 3 * rows}) == -1);
  clEnqueueUnmapMemObject(q, pinned.get(), host, 0, nullptr, nullptr);
  clFinish(q);
}

TEST_CASE_METHOD(fixture, "an object has the flags and the contents that it was created with", "[layer]") {
  constexpr cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
  const auto flags_of = [](const auto& memory) {
    return client::info<cl_mem_flags>(clGetMemObjectInfo, memory.get(), CL_MEM_FLAGS);
  };
  byte_vector given = test::dice{36}.bytes(2 * size);
  const auto whole = buffer(given.size(), flags, given.data());
  CHECK(flags_of(whole) == flags);
  CHECK(flags_of(buffer(given.size(), CL_MEM_COPY_HOST_PTR, given.data())) == CL_MEM_COPY_HOST_PTR);
  CHECK(flags_of(sub_buffer(whole.get(), 0, 64)) == flags);
  CHECK(test::first_difference(contents(whole.get()), given) == -1);
  cl_int code = CL_SUCCESS;
  const cl_buffer_region part{0, 64};
  CHECK(clCreateSubBuffer(whole.get(), CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &part, &code) ==
        nullptr);
  CHECK(code == CL_INVALID_VALUE);

  cl_image_desc description = client::image_description(CL_MEM_OBJECT_IMAGE2D, square);
  description.image_row_pitch = 8 * side;
  device_bytes picture{*this, device_bytes::image};
  picture.object = image(rgba8, description, flags, given.data());
  byte_vector received(size), expected(size);
  test::oracle_copy({{4 * side, side, 1}, {0, 8 * side, 0}, {0, 4 * side, 0}}, given.data(), expected.data());
  CHECK(flags_of(picture.object) == flags);
  CHECK(picture.read(received, CL_TRUE) == CL_SUCCESS);
  CHECK(test::first_difference(received, expected) == -1);
}

}  // namespace layer_staging
