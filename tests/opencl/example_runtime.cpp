// What only the example runtime promises.
#include "opencl/fixture.hpp"

#include <CL/cl_icd.h>
#include <sys/resource.h>
#include <unistd.h>

namespace example_runtime {

using test::byte_vector, test::fixture, test::triple;

TEST_CASE_METHOD(fixture, "the dispatch table lacks only the functions of Windows", "[example]") {
  const cl_icd_dispatch& table = **reinterpret_cast<const cl_icd_dispatch* const*>(id);
  std::array<void*, offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void*) + 1> slots{};
  std::memcpy(slots.data(), &table, sizeof slots);
  CHECK(std::ranges::count(slots, nullptr) == 16);  // Direct3D 10 and 11, and DirectX 9
  cl_int code = CL_SUCCESS;
  CHECK(clCreateSampler(context.get(), CL_TRUE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &code) == nullptr);
  CHECK(code == CL_INVALID_OPERATION);
}

TEST_CASE_METHOD(fixture, "handles of the wrong kind are refused", "[example]") {
  const auto memory = buffer(8);
  auto* const not_a_queue = reinterpret_cast<cl_command_queue>(memory.get());
  auto* const not_an_event = reinterpret_cast<cl_event>(q);
  CHECK(clEnqueueFillBuffer(not_a_queue, memory.get(), "a", 1, 0, 8, 0, nullptr, nullptr) ==
        CL_INVALID_COMMAND_QUEUE);
  CHECK(clEnqueueFillBuffer(q, memory.get(), "a", 1, 0, 8, 1, &not_an_event, nullptr) ==
        CL_INVALID_EVENT_WAIT_LIST);
  CHECK(clFinish(not_a_queue) == CL_INVALID_COMMAND_QUEUE);
  CHECK(clReleaseEvent(not_an_event) == CL_INVALID_EVENT);
}

TEST_CASE_METHOD(fixture, "a small command on the CPU is complete when its call returns", "[example]") {
  const auto memory = buffer(4096, CL_MEM_ALLOC_HOST_PTR);
  client::owned<cl_event> event;
  REQUIRE(clEnqueueFillBuffer(q, memory.get(), "a", 1, 0, 4096, 0, nullptr, std::out_ptr(event)) ==
          CL_SUCCESS);
  CHECK(test::status_of(event.get()) == CL_COMPLETE);
}

// What `action` writes to the standard error.
std::string printed_by(const auto& action) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const int original = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  action();
  dup2(original, STDERR_FILENO);
  close(original);
  close(ends[1]);
  std::array<char, 1024> text{};
  CHECK(read(ends[0], text.data(), text.size() - 1) >= 0);
  close(ends[0]);
  return text.data();
}

TEST_CASE_METHOD(fixture, "a refusal is printed only if the context has no callback for it", "[example]") {
  const auto overrun = [](const client::device& on) {
    clEnqueueFillBuffer(on.queue.get(), on.buffer(8).get(), "a", 1, 0, 9, 0, nullptr, nullptr);
  };
  const client::device without_callback{id};
  CHECK(printed_by([&] { overrun(*this); }).empty());
  REQUIRE(sentences.size() == 1);
  CHECK(printed_by([&] { overrun(without_callback); }) == "cltx: " + sentences[0] + "\n");
}

TEST_CASE_METHOD(fixture, "large buffers that are created in a loop take no fresh pages", "[example]") {
  const auto page_faults = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
  };
  byte_vector bytes = test::counting(std::size_t{4} << 20);
  const auto create = [&] {
    return buffer(bytes.size(), CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, bytes.data());
  };
  // The first rounds also start threads and warm the heap, so the best one counts.
  long fewest = LONG_MAX;
  for (int round = 0; round < 20; ++round) {
    const long before = page_faults();
    create().reset();
    fewest = std::min(fewest, page_faults() - before);
  }
  // AddressSanitizer moves stack frames to fresh pages of its own.
  if (!__has_feature(address_sanitizer)) CHECK(fewest == 0);

  // More at once than are kept, twice over: no two live buffers share a block.
  for (int round = 0; round < 2; ++round) {
    std::vector<client::owned<cl_mem>> live;
    for (bytes.back() = 0; bytes.back() < 20; ++bytes.back()) live.push_back(create());
    for (std::size_t i = 0; i < live.size(); ++i) CHECK(contents(live[i].get()).back() == i);
  }
}

TEST_CASE_METHOD(fixture, "mip levels have storage of their own", "[example]") {
  cl_image_desc description = client::image_description(CL_MEM_OBJECT_IMAGE3D, {4, 4, 2});
  description.num_mip_levels = 3;
  const auto volume = image({CL_R, CL_UNSIGNED_INT8}, description);
  const auto origin = [](std::size_t level) { return std::array<std::size_t, 4>{0, 0, 0, level}; };
  const triple extents[] = {{4, 4, 2}, {2, 2, 1}, {1, 1, 1}};
  for (cl_uint level = 0; level < 3; ++level)
    REQUIRE(clEnqueueFillImage(q, volume.get(), std::array{level + 1, 0U, 0U, 0U}.data(),
                               origin(level).data(), extents[level].data(), 0, nullptr,
                               nullptr) == CL_SUCCESS);
  for (std::uint8_t level = 0; level < 3; ++level) {
    byte_vector read(extents[level][0] * extents[level][1] * extents[level][2]);
    REQUIRE(clEnqueueReadImage(q, volume.get(), CL_TRUE, origin(level).data(), extents[level].data(), 0, 0,
                               read.data(), 0, nullptr, nullptr) == CL_SUCCESS);
    CHECK(read == byte_vector(read.size(), static_cast<std::uint8_t>(level + 1)));
    std::size_t row = 0, slice = 0;
    const void* const mapped =
        clEnqueueMapImage(q, volume.get(), CL_TRUE, CL_MAP_READ, origin(level).data(), extents[level].data(),
                          &row, &slice, 0, nullptr, nullptr, nullptr);
    CHECK((*static_cast<const std::uint8_t*>(mapped) == level + 1 && row == extents[level][0]));
  }
}

TEST_CASE_METHOD(fixture, "SVM maps, migrates, and frees with a copy of the pointer list", "[example]") {
  void* const block = clSVMAlloc(context.get(), CL_MEM_READ_WRITE, 64, 0);
  const void* pointers[] = {block};
  const auto migrate = [&](std::size_t size) {
    return clEnqueueSVMMigrateMem(q, 1, pointers, &size, 0, 0, nullptr, nullptr);
  };
  CHECK(clEnqueueSVMMap(q, CL_TRUE, CL_MAP_WRITE, block, 64, 0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(clEnqueueSVMUnmap(q, block, 0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(migrate(65) == CL_INVALID_VALUE);

  const auto gate = user_event();
  cl_event awaited = gate.get();
  void *list[] = {block}, *seen = nullptr;
  const auto instead = [](cl_command_queue, cl_uint, void** freed, void* out) {
    *static_cast<void**>(out) = freed[0];
  };
  REQUIRE(clEnqueueSVMFree(q, 1, list, instead, &seen, 1, &awaited, nullptr) == CL_SUCCESS);
  list[0] = nullptr;
  clSetUserEventStatus(awaited, CL_COMPLETE);
  clFinish(q);
  CHECK(seen == block);
  CHECK(migrate(64) == CL_SUCCESS);
  REQUIRE(clEnqueueSVMFree(q, 1, &seen, nullptr, nullptr, 0, nullptr, nullptr) == CL_SUCCESS);
  clFinish(q);
  CHECK(migrate(64) == CL_INVALID_VALUE);
}

}  // namespace example_runtime
