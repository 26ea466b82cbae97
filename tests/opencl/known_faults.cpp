// Inputs that real runtimes have got wrong.
#include "opencl/fixture.hpp"

#include <cmath>

namespace known_faults {

using test::byte_vector, test::counting, test::fixture, test::triple;

constexpr triple zero{};
constexpr cl_image_format rgba8{CL_RGBA, CL_UNORM_INT8};

TEST_CASE_METHOD(fixture, "rect reads") {
  byte_vector host(64);
  const auto read = [&](std::size_t size, triple origin, triple region, std::size_t row, std::size_t slice) {
    return clEnqueueReadBufferRect(q, buffer_of(counting(size)).get(), CL_TRUE, origin.data(), zero.data(),
                                   region.data(), row, slice, 0, 0, host.data(), 0, nullptr, nullptr);
  };
  CHECK(read(15, zero, {4, 4, 1}, 0, 0) == CL_INVALID_VALUE);
  CHECK(read(16, zero, {4, 4, 1}, 0, 0) == CL_SUCCESS);
  CHECK(read(64, {1, 1, 1}, {2, 1, 1}, 4, 16) == CL_SUCCESS);
  CHECK(host[0] == 21);
  CHECK(read(16, zero, {4, 1, 1}, SIZE_MAX, 0) == CL_SUCCESS);
  CHECK(read(64, zero, {4, 2, 2}, 8, 20) == CL_INVALID_VALUE);
  CHECK(read(64, zero, {4, 0, 1}, 0, 0) == CL_INVALID_VALUE);
  CHECK(read(64, {0, std::size_t{1} << 62, 0}, {4, 1, 1}, 4, 0) == CL_INVALID_VALUE);
  CHECK(sentences.size() == 4);
  INFO(sentences.at(0));
  CHECK(sentences[0].starts_with("clEnqueueReadBufferRect: "));
  CHECK(sentences[0].contains("byte 16 of buffer, which has 15"));
  CHECK(sentences[0].ends_with("[buffer.out_of_bounds]"));
}

TEST_CASE_METHOD(fixture, "rect copies") {
  const auto one = buffer_of(counting(64)), other = buffer_of(byte_vector(16));
  CHECK(copy_rect(one.get(), other.get(), {{4, 2, 2}, {}, {}}) == CL_SUCCESS);
  CHECK(contents(other.get()) == counting(16));
  CHECK(copy_rect(one.get(), one.get(), {{4, 1, 1}, {}, {4, 0, 0}}) == CL_SUCCESS);
  CHECK(contents(one.get())[7] == 3);
  CHECK(clEnqueueCopyBufferRect(q, one.get(), one.get(), zero.data(), triple{0, 2, 0}.data(),
                                triple{4, 2, 2}.data(), 8, 0, 8, 0, 0, nullptr,
                                nullptr) == CL_MEM_COPY_OVERLAP);
  CHECK(copy_rect(one.get(), one.get(), {{4, 2, 1}, {0, 8, 0}, {32, 16, 0}}) == CL_INVALID_VALUE);
}

TEST_CASE_METHOD(fixture, "linear copies, and sizes of 0") {
  const auto parent = buffer(4096), a = sub_buffer(parent.get(), 0, 2048),
             b = sub_buffer(parent.get(), 1024, 2048);
  CHECK(clEnqueueCopyBuffer(q, a.get(), b.get(), 1024, 8, 16, 0, nullptr, nullptr) == CL_MEM_COPY_OVERLAP);
  CHECK(clEnqueueCopyBuffer(q, a.get(), b.get(), SIZE_MAX - 3, 0, 8, 0, nullptr, nullptr) ==
        CL_INVALID_VALUE);
  char byte = 0;
  client::owned<cl_event> event;
  CHECK(clEnqueueReadBuffer(q, a.get(), CL_TRUE, 0, 0, &byte, 0, nullptr, std::out_ptr(event)) == CL_SUCCESS);
  CHECK(client::info<cl_command_type>(clGetEventInfo, event.get(), CL_EVENT_COMMAND_TYPE) ==
        CL_COMMAND_READ_BUFFER);
  cl_int code = CL_SUCCESS;
  CHECK(clEnqueueMapBuffer(q, a.get(), CL_TRUE, CL_MAP_READ, 0, 0, 0, nullptr, nullptr, &code) == nullptr);
  CHECK(code == CL_INVALID_VALUE);
}

TEST_CASE_METHOD(fixture, "fills change exactly their bytes") {
  const auto [period, offset, size] = GENERATE(triple{4, 8, 16}, triple{2, 2, 6});
  const auto memory = buffer_of(byte_vector(32), CL_MEM_READ_ONLY);
  CHECK(clEnqueueFillBuffer(q, memory.get(), "abcd", period, offset, size, 0, nullptr, nullptr) ==
        CL_SUCCESS);
  byte_vector expected(32);
  for (std::size_t i = 0; i < size; ++i) expected[offset + i] = static_cast<std::uint8_t>('a' + i % period);
  CHECK(contents(memory.get()) == expected);
}

TEST_CASE_METHOD(fixture, "pending commands keep their pattern, and read host data when they run") {
  const auto memory = buffer_of(byte_vector(6));
  const auto gate = user_event();
  cl_event awaited = gate.get();
  std::uint8_t pattern = 0, data[2] = {};
  for (const std::size_t offset : {0U, 2U}) {
    ++pattern;
    REQUIRE(clEnqueueFillBuffer(q, memory.get(), &pattern, 1, offset, 2, 1, &awaited, nullptr) == CL_SUCCESS);
  }
  pattern = 9;
  REQUIRE(clEnqueueWriteBuffer(q, memory.get(), CL_FALSE, 4, 2, data, 1, &awaited, nullptr) == CL_SUCCESS);
  data[0] = data[1] = 3;
  clSetUserEventStatus(awaited, CL_COMPLETE);
  CHECK(contents(memory.get()) == byte_vector{1, 1, 2, 2, 3, 3});
}

TEST_CASE_METHOD(fixture, "image fills, writes and reads") {
  const auto plane = image(rgba8, client::image_description(CL_MEM_OBJECT_IMAGE2D, {4, 4, 1}));
  const triple corner{2, 2, 0}, square{2, 2, 1};
  byte_vector host(16);
  const auto read = [&](std::size_t slice) {
    return clEnqueueReadImage(q, plane.get(), CL_TRUE, corner.data(), square.data(), 0, slice, host.data(), 0,
                              nullptr, nullptr);
  };
  const float color[] = {2, -1, NAN, 0.25};
  CHECK(clEnqueueFillImage(q, plane.get(), color, corner.data(), square.data(), 0, nullptr, nullptr) ==
        CL_SUCCESS);
  CHECK(read(0) == CL_SUCCESS);
  CHECK(byte_vector(host.begin() + 12, host.end()) == byte_vector{255, 0, 0, 64});
  CHECK(clEnqueueWriteImage(q, plane.get(), CL_TRUE, corner.data(), square.data(), 0, 0, counting(16).data(),
                            0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(read(0) == CL_SUCCESS);
  CHECK(host == counting(16));
  CHECK(read(64) == CL_INVALID_VALUE);
}

TEST_CASE_METHOD(fixture, "a packed 1D array maps with its row as the slice pitch", "[example]") {
  const auto layers = image(rgba8, client::image_description(CL_MEM_OBJECT_IMAGE1D_ARRAY, {8, 4, 1}));
  std::size_t row = 0, slice = 0;
  CHECK(clEnqueueMapImage(q, layers.get(), CL_TRUE, CL_MAP_READ, zero.data(), triple{8, 4, 1}.data(), &row,
                          &slice, 0, nullptr, nullptr, nullptr) != nullptr);
  CHECK(slice == 32);
}

TEST_CASE_METHOD(fixture, "mappings of the application's memory derive from its pointer") {
  alignas(4096) static char host[4096];
  const auto plain = buffer(128, CL_MEM_USE_HOST_PTR, host + 1024);
  cl_image_desc description = client::image_description(CL_MEM_OBJECT_IMAGE2D, {4, 4, 1});
  description.image_row_pitch = 32;
  const auto plane = image(rgba8, description, CL_MEM_USE_HOST_PTR, host);
  std::size_t row = 0;
  CHECK(clEnqueueMapBuffer(q, plain.get(), CL_TRUE, CL_MAP_READ, 16, 8, 0, nullptr, nullptr, nullptr) ==
        host + 1040);
  CHECK(clEnqueueMapImage(q, plane.get(), CL_TRUE, CL_MAP_READ, triple{1, 2, 0}.data(),
                          triple{1, 1, 1}.data(), &row, nullptr, 0, nullptr, nullptr, nullptr) == host + 68);
  CHECK(clEnqueueUnmapMemObject(q, plain.get(), host + 1040, 0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(clEnqueueUnmapMemObject(q, plane.get(), host + 68, 0, nullptr, nullptr) == CL_SUCCESS);
  clFinish(q);
}

TEST_CASE_METHOD(fixture, "write mappings must not overlap, and each mapping needs its own unmap") {
  const auto memory = buffer(128);
  cl_int code = CL_SUCCESS;
  const auto map = [&](cl_map_flags flags, std::size_t offset) {
    return clEnqueueMapBuffer(q, memory.get(), CL_TRUE, flags, offset, 64, 0, nullptr, nullptr, &code);
  };
  const auto unmap = [&](void* pointer) {
    return clEnqueueUnmapMemObject(q, memory.get(), pointer, 0, nullptr, nullptr);
  };
  void* const written = map(CL_MAP_WRITE, 0);
  CHECK(map(CL_MAP_WRITE, 32) == nullptr);
  CHECK(code == CL_INVALID_OPERATION);
  CHECK(unmap(written) == CL_SUCCESS);
  CHECK(unmap(written) == CL_INVALID_VALUE);

  void *const first = map(CL_MAP_READ, 0), *const second = map(CL_MAP_READ, 0);
  CHECK(unmap(first) == CL_SUCCESS);
  CHECK(unmap(second) == CL_SUCCESS);
  CHECK(unmap(second) == CL_INVALID_VALUE);
}

TEST_CASE_METHOD(fixture, "map flags of 0 suit a buffer that the host only reads, and may be repeated") {
  const cl_mem_flags flags = GENERATE(cl_mem_flags{0}, cl_mem_flags{CL_MEM_HOST_READ_ONLY});
  const auto memory = buffer_of(counting(64), flags);
  std::array<void*, 2> mapped{};
  for (void*& each : mapped) {
    each = clEnqueueMapBuffer(q, memory.get(), CL_TRUE, 0, 8, 8, 0, nullptr, nullptr, nullptr);
    REQUIRE(each != nullptr);
    CHECK(*static_cast<const std::uint8_t*>(each) == 8);
  }
  for (void* each : mapped)
    CHECK(clEnqueueUnmapMemObject(q, memory.get(), each, 0, nullptr, nullptr) == CL_SUCCESS);
  clFinish(q);
}

TEST_CASE_METHOD(fixture, "an unmap loses no write, whichever mapping of an offset it ends", "[example]") {
  const cl_map_flags short_flags = GENERATE(cl_map_flags{0}, cl_map_flags{CL_MAP_READ});
  const bool long_first = GENERATE(false, true);
  const auto memory = buffer_of(byte_vector(64));
  const auto map = [&](cl_map_flags flags, std::size_t size) {
    return clEnqueueMapBuffer(q, memory.get(), CL_TRUE, flags, 0, size, 0, nullptr, nullptr, nullptr);
  };
  void* whole = long_first ? map(CL_MAP_WRITE, 64) : nullptr;
  void* const start = map(short_flags, 8);
  if (!long_first) whole = map(CL_MAP_WRITE, 64);
  REQUIRE(clEnqueueUnmapMemObject(q, memory.get(), start, 0, nullptr, nullptr) == CL_SUCCESS);
  clFinish(q);
  std::memset(whole, 'a', 64);
  REQUIRE(clEnqueueUnmapMemObject(q, memory.get(), whole, 0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(contents(memory.get()) == byte_vector(64, 'a'));
}

// The specification lets the count be stale, and PoCL's is.
TEST_CASE_METHOD(fixture, "the map count follows each map and unmap", "[example]") {
  const auto memory = buffer(128);
  const auto count = [&] {
    return client::info<cl_uint>(clGetMemObjectInfo, memory.get(), CL_MEM_MAP_COUNT);
  };
  void* mapped = nullptr;
  for (const cl_uint expected : {1U, 2U}) {
    mapped = clEnqueueMapBuffer(q, memory.get(), CL_TRUE, CL_MAP_READ, 0, 64, 0, nullptr, nullptr, nullptr);
    CHECK(count() == expected);
  }
  for (const cl_uint expected : {1U, 0U}) {
    CHECK(clEnqueueUnmapMemObject(q, memory.get(), mapped, 0, nullptr, nullptr) == CL_SUCCESS);
    CHECK(count() == expected);
  }
}

TEST_CASE_METHOD(fixture, "a recorded SVM fill runs at every replay", "[example]") {
  const auto memory = svm(8);
  client::command_buffer recording{*this};
  REQUIRE(recording.record("clCommandSVMMemFillKHR", memory.get(), "ab", std::size_t{2}, std::size_t{8}) ==
          CL_SUCCESS);
  REQUIRE(recording.finalize() == CL_SUCCESS);
  for (int replay = 0; replay < 2; ++replay) {
    std::memset(memory.get(), 0, 8);
    REQUIRE(recording.enqueue() == CL_SUCCESS);
    clFinish(q);
    CHECK(std::memcmp(memory.get(), "abababab", 8) == 0);
  }
}

TEST_CASE_METHOD(fixture, "a peer-to-peer copy, direct or staged, sees the fill before it", "[example]") {
  constexpr std::size_t size = (std::size_t{9} << 20) + 6;
  const auto copy = function<decltype(clEnqueueCopyBuffer)>("clEnqueueCopyBufferP2PAMD");
  for (cl_device_id other : test::devices_under_test()) {
    const fixture peer{0, other};
    const auto near = buffer(size), far = peer.buffer_of(byte_vector(size + 2));
    const auto gate = user_event();
    cl_event awaited = gate.get();
    REQUIRE(clEnqueueFillBuffer(q, near.get(), "ab", 2, 0, size, 1, &awaited, nullptr) == CL_SUCCESS);
    REQUIRE(copy(q, near.get(), far.get(), 0, 1, size, 0, nullptr, nullptr) == CL_SUCCESS);
    clSetUserEventStatus(awaited, CL_COMPLETE);
    clFinish(q);
    byte_vector expected(size + 2);
    for (std::size_t i = 0; i < size; ++i) expected[1 + i] = i % 2 == 0 ? 'a' : 'b';
    CHECK(test::first_difference(peer.contents(far.get()), expected) == -1);
  }
}

}  // namespace known_faults
