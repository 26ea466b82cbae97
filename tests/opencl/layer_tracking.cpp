// A program that works without the layer works with it, however it came by its objects. Tests tagged
// [lenient] need CLTX_LAYER_STRICT to be off, and those tagged [layer] need it on.
#include "opencl/fixture.hpp"

#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <functional>
#include <future>

namespace layer_tracking {

using test::byte_vector, test::fixture, test::triple;

void* map_for_writing(cl_command_queue queue, cl_mem memory, std::size_t offset = 0) {
  return clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_WRITE, offset, 64, 0, nullptr, nullptr, nullptr);
}

cl_int unmap(cl_command_queue queue, cl_mem memory, void* pointer) {
  const cl_int code = clEnqueueUnmapMemObject(queue, memory, pointer, 0, nullptr, nullptr);
  clFinish(queue);
  return code;
}

// Calls through this bypass the layer, as an extension's do.
const cl_icd_dispatch& driver_of(const fixture& f) {
  return **reinterpret_cast<const cl_icd_dispatch* const*>(f.id);
}

TEST_CASE_METHOD(fixture, "a call that breaks a waivable rule is reported once, and passed on",
                 "[.][lenient]") {
  const auto memory = buffer(256);
  std::vector<void*> mapped;
  for (const std::size_t offset : {0U, 16U, 32U}) mapped.push_back(map_for_writing(q, memory.get(), offset));
  for (void* pointer : mapped) CHECK(unmap(q, memory.get(), pointer) == CL_SUCCESS);

  const auto plane =
      image({CL_RGBA, CL_UNORM_INT8}, client::image_description(CL_MEM_OBJECT_IMAGE2D, {2, 2, 1}));
  byte_vector host(64);
  const auto read = [&](auto* enqueue, triple region) {
    return enqueue(q, plane.get(), CL_TRUE, triple{}.data(), region.data(), 0, 64, host.data(), 0, nullptr,
                   nullptr);
  };
  CHECK(read(clEnqueueReadImage, {2, 2, 1}) == read(driver_of(*this).clEnqueueReadImage, {2, 2, 1}));
  CHECK(read(clEnqueueReadImage, {2, 3, 1}) == CL_INVALID_VALUE);
  REQUIRE(sentences.size() == 3);
  CHECK(sentences[0].ends_with("[map.overlapping_write]"));
  CHECK(sentences[1].ends_with("[image.unused_slice_pitch]"));
  CHECK(sentences[2].ends_with("[image.out_of_bounds]"));
}

TEST_CASE_METHOD(fixture, "a queue or a buffer from an extension is adopted", "[layer]") {
  const client::owned<cl_command_queue> unseen{
      driver_of(*this).clCreateCommandQueue(context.get(), id, 0, nullptr)};
  const client::owned<cl_mem> memory{driver_of(*this).clCreateBuffer(context.get(), 0, 64, nullptr, nullptr)};
  for (const auto& [mapper, unmapper] : {std::pair{unseen.get(), q}, {q, unseen.get()}, {q, q}}) {
    void* const mapped = map_for_writing(mapper, memory.get());
    REQUIRE(mapped != nullptr);
    CHECK(map_for_writing(unmapper, memory.get()) == nullptr);
    CHECK(unmap(unmapper, memory.get(), mapped) == CL_SUCCESS);
  }
  void* const behind_its_back = driver_of(*this).clEnqueueMapBuffer(q, memory.get(), CL_TRUE, CL_MAP_READ, 0,
                                                                    64, 0, nullptr, nullptr, nullptr);
  CHECK(unmap(q, memory.get(), behind_its_back) == CL_SUCCESS);
}

TEST_CASE_METHOD(fixture, "a parent or a context that is released and fetched back still works", "[layer]") {
  auto parent = buffer(4096, CL_MEM_READ_ONLY);
  const auto child = sub_buffer(parent.get(), 0, 64);
  void* const mapped = map_for_writing(q, parent.get(), 1024);
  parent.reset();
  context.reset();
  parent.reset(client::info<cl_mem>(clGetMemObjectInfo, child.get(), CL_MEM_ASSOCIATED_MEMOBJECT));
  context.reset(client::info<cl_context>(clGetCommandQueueInfo, q, CL_QUEUE_CONTEXT));
  clRetainMemObject(parent.get());
  clRetainContext(context.get());
  CHECK(client::info<cl_mem_flags>(clGetMemObjectInfo, parent.get(), CL_MEM_FLAGS) == CL_MEM_READ_ONLY);
  CHECK(unmap(another_queue().get(), parent.get(), mapped) == CL_SUCCESS);
  CHECK(unmap(q, parent.get(), map_for_writing(q, parent.get(), 1024)) == CL_SUCCESS);
}

TEST_CASE_METHOD(fixture, "a buffer that is released while mapped leaves nothing for its successors",
                 "[layer]") {
  for (int i = 0; i < 50; ++i) REQUIRE(map_for_writing(q, buffer(64).get()) != nullptr);
}

TEST_CASE_METHOD(fixture, "an image of a buffer leaves nothing for its successors", "[layer]") {
  const auto pixels = buffer(64);
  cl_image_desc description = client::image_description(CL_MEM_OBJECT_IMAGE1D_BUFFER, {16, 1, 1});
  description.buffer = pixels.get();
  for (int i = 0; i < 50; ++i) {
    static_cast<void>(image({CL_RGBA, CL_UNORM_INT8}, description));
    REQUIRE(contents(buffer_of(test::counting(256)).get()) == test::counting(256));
  }
}

// As NVIDIA's driver does. The loader finds a driver's function through the handle.
TEST_CASE_METHOD(fixture, "an end that is announced late or never harms no successor", "[.][forced]") {
  using callback = void(CL_CALLBACK*)(cl_mem, void*);
  static std::vector<std::function<void()>> overdue;
  static cl_icd_dispatch tardy;
  static const cl_icd_dispatch& original = driver_of(*this);
  std::memcpy(&tardy, &original, offsetof(cl_icd_dispatch, clEnqueueSVMMigrateMem));
  tardy.clSetMemObjectDestructorCallback = [](cl_mem memory, callback announce, void* data) {
    overdue.emplace_back([=] { announce(memory, data); });
    return CL_SUCCESS;
  };
  tardy.clCreateBuffer = [](auto... arguments) {
    cl_mem made = original.clCreateBuffer(arguments...);
    *reinterpret_cast<const cl_icd_dispatch**>(made) = &tardy;
    return made;
  };
  auto*& table = *reinterpret_cast<const cl_icd_dispatch**>(context.get());
  const auto leave_a_predecessor = [&] {
    table = &tardy;
    const std::size_t awaited = overdue.size();
    static_cast<void>(buffer(8, CL_MEM_WRITE_ONLY));
    REQUIRE(overdue.size() == awaited);  // a callback would make PoCL slow to free it
    static_cast<void>(sub_buffer(buffer(8, CL_MEM_WRITE_ONLY).get(), 0, 4));
    REQUIRE(overdue.size() > awaited);
    table = &original;
  };
  for (int i = 0; i < 50; ++i) {
    leave_a_predecessor();
    const client::owned<cl_mem> unseen{original.clCreateBuffer(context.get(), 0, 64, nullptr, nullptr)};
    REQUIRE(clEnqueueFillBuffer(q, unseen.get(), "a", 1, 0, 64, 0, nullptr, nullptr) == CL_SUCCESS);
    clFinish(q);
    leave_a_predecessor();
    const auto seen = buffer(64, CL_MEM_READ_ONLY);
    for (const auto& announce : std::exchange(overdue, {})) announce();
    REQUIRE(client::info<cl_mem_flags>(clGetMemObjectInfo, seen.get(), CL_MEM_FLAGS) == CL_MEM_READ_ONLY);
  }
}

TEST_CASE_METHOD(fixture, "a queue that is used after its last release leaves nothing for its successors",
                 "[layer]") {
  fixture other;
  const auto memory = other.buffer(8);
  for (int i = 0; i < 50; ++i) {
    cl_command_queue released = another_queue().release();
    driver_of(*this).clRetainCommandQueue(released);  // as an event or a command buffer would
    clReleaseCommandQueue(released);
    clEnqueueMarkerWithWaitList(released, 0, nullptr, nullptr);
    clFinish(released);
    driver_of(*this).clReleaseCommandQueue(released);
    const auto successor = other.another_queue();
    REQUIRE(clEnqueueWriteBuffer(successor.get(), memory.get(), CL_TRUE, 0, 1, "a", 0, nullptr, nullptr) ==
            CL_SUCCESS);
  }
}

TEST_CASE_METHOD(fixture, "a sub-buffer that is made after a transfer's call sees its bytes", "[layer]") {
  const byte_vector sent = test::dice{50}.bytes(1 << 20);
  const auto parent = buffer(sent.size());
  const auto gate = user_event();
  cl_event awaited = gate.get();
  REQUIRE(clEnqueueWriteBuffer(q, parent.get(), CL_FALSE, 0, sent.size(), sent.data(), 1, &awaited,
                               nullptr) == CL_SUCCESS);
  const auto child = sub_buffer(parent.get(), 4096, 64);
  clSetUserEventStatus(awaited, CL_COMPLETE);
  CHECK(test::first_difference(contents(child.get()), {&sent[4096], 64}) == -1);
}

bool dies_when_released(client::owned<cl_mem> memory) {
  auto* const destroyed = new std::promise<void>;  // the callback's, whenever that comes
  const std::future<void> seen = destroyed->get_future();
  const auto announce = [](cl_mem, void* promise) {
    std::unique_ptr<std::promise<void>>{static_cast<std::promise<void>*>(promise)}->set_value();
  };
  client::check(clSetMemObjectDestructorCallback(memory.get(), announce, destroyed));
  memory.reset();
  return seen.wait_for(std::chrono::seconds{10}) == std::future_status::ready;
}

TEST_CASE_METHOD(fixture, "the layer keeps no buffer alive after its last copy", "[layer]") {
  constexpr std::size_t rows = 1 << 18;
  auto from = buffer_of(byte_vector(4 * rows)), to = buffer(3 * rows);
  REQUIRE(copy_rect(from.get(), to.get(), {{3, rows, 1}, {0, 4, 0}, {}}) == CL_SUCCESS);
  clFinish(q);
  CHECK(dies_when_released(std::move(from)));
  CHECK(dies_when_released(std::move(to)));
}

TEST_CASE_METHOD(fixture, "the layer keeps no image alive after its last copy", "[layer]") {
  const triple extent{64, 64, 1};
  const cl_image_desc description = client::image_description(CL_MEM_OBJECT_IMAGE2D, extent);
  auto from = image({CL_RGBA, CL_UNORM_INT8}, description), to = image({CL_RGBA, CL_UNORM_INT8}, description);
  REQUIRE(clEnqueueCopyImage(q, from.get(), to.get(), triple{}.data(), triple{}.data(), extent.data(), 0,
                             nullptr, nullptr) == CL_SUCCESS);
  clFinish(q);
  CHECK(dies_when_released(std::move(from)));
  CHECK(dies_when_released(std::move(to)));
}

TEST_CASE_METHOD(fixture, "failed events and SVM bounds are seen", "[layer]") {
  const auto failed = user_event();
  cl_event awaited = failed.get();
  clSetUserEventStatus(awaited, CL_OUT_OF_RESOURCES);
  char host[8];
  CHECK(clEnqueueReadBuffer(q, buffer(8).get(), CL_TRUE, 0, 8, host, 1, &awaited, nullptr) ==
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  void* block = clSVMAlloc(context.get(), CL_MEM_READ_WRITE, 64, 0);
  CHECK(clEnqueueSVMMemFill(q, block, "a", 1, 65, 0, nullptr, nullptr) == CL_INVALID_VALUE);
  CHECK(clEnqueueSVMMemFill(q, block, "a", 1, 64, 0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(clEnqueueSVMFree(q, 1, &block, nullptr, nullptr, 0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(clFinish(q) == CL_SUCCESS);
  REQUIRE(sentences.size() == 2);
  CHECK(sentences[0].ends_with("[wait_list.failed_event]"));
  CHECK(sentences[1].ends_with("[svm.out_of_bounds]"));
}

TEST_CASE_METHOD(fixture, "a freed SVM allocation has no bounds any more", "[layer]") {
  const void* const freed = svm(64).get();
  const std::size_t size = 65;
  const void* pointers[] = {freed};
  clEnqueueSVMMigrateMem(q, 1, pointers, &size, 0, 0, nullptr, nullptr);
  clFinish(q);
  CHECK(std::ranges::none_of(sentences,
                             [](const auto& each) { return each.ends_with("[svm.out_of_bounds]"); }));
}

TEST_CASE_METHOD(fixture, "an image inherits the access that its buffer was created with", "[layer]") {
  const auto pixels = buffer(64, CL_MEM_READ_ONLY);
  cl_image_desc description = client::image_description(CL_MEM_OBJECT_IMAGE1D_BUFFER, {16, 1, 1});
  description.buffer = pixels.get();
  const auto view = image({CL_RGBA, CL_UNORM_INT8}, description);
  CHECK((client::info<cl_mem_flags>(clGetMemObjectInfo, view.get(), CL_MEM_FLAGS) & CL_MEM_READ_ONLY) != 0);
}

TEST_CASE_METHOD(fixture, "a copy from a buffer with a content size moves only the content",
                 "[.][content_size]") {
  if (!client::text_info(clGetDeviceInfo, id, CL_DEVICE_VERSION).contains("PoCL")) test::skip("needs PoCL");
  constexpr std::size_t size = 1 << 20;
  cl_ulong content = 100;
  const auto from = buffer_of(byte_vector(size, 1)), to = buffer_of(byte_vector(size));
  const auto count = buffer(sizeof content, CL_MEM_COPY_HOST_PTR, &content);
  REQUIRE(function<cl_int(cl_mem, cl_mem)>("clSetContentSizeBufferPoCL")(from.get(), count.get()) ==
          CL_SUCCESS);
  REQUIRE(clEnqueueCopyBuffer(q, from.get(), to.get(), 0, 0, size, 0, nullptr, nullptr) == CL_SUCCESS);
  const byte_vector copied = contents(to.get());
  CHECK((copied[content - 1] == 1 && copied[content] == 0));
}

// Keeps each of a CPU device's threads in a native kernel, until it is told to stop or has lost patience.
struct occupation {
  explicit occupation(const fixture& f) {
    const auto units = client::info<cl_uint>(clGetDeviceInfo, f.id, CL_DEVICE_MAX_COMPUTE_UNITS);
    occupation* self = this;
    for (cl_uint unit = 0; unit < units; ++unit) {
      cl_command_queue queue = queues.emplace_back(f.another_queue()).get();
      client::check(clEnqueueNativeKernel(queue, occupy, static_cast<void*>(&self), sizeof self, 0, nullptr,
                                          nullptr, 0, nullptr, nullptr));
      client::check(clFlush(queue));
    }
    has_started.wait(false);  // not for all: Intel's runtime has a thread fewer than units
  }

  ~occupation() {
    stop.set_value();
    for (const auto& queue : queues) clFinish(queue.get());
  }

  static void CL_CALLBACK occupy(void* argument) {
    occupation& self = **static_cast<occupation**>(argument);
    self.has_started = true;
    self.has_started.notify_one();
    if (self.stopped.wait_for(std::chrono::seconds{20}) == std::future_status::timeout)
      self.has_lost_patience = true;
  }

  std::promise<void> stop;
  const std::shared_future<void> stopped = stop.get_future();
  std::atomic<bool> has_started = false, has_lost_patience = false;
  std::vector<client::owned<cl_command_queue>> queues;
};

TEST_CASE_METHOD(fixture, "a new context does not wait for a busy device", "[.][busy_device]") {
  if (!test::runs_native_kernels(id)) test::skip("needs native kernels");
  constexpr std::size_t rows = 8192;
  const byte_vector packed(rows, 7);
  byte_vector expected(2 * rows);
  for (std::size_t row = 0; row < rows; ++row) expected[2 * row] = 7;

  std::optional<occupation> busy{std::in_place, *this};
  const fixture other;
  const auto memory = other.buffer_of(byte_vector(2 * rows));
  REQUIRE(clEnqueueWriteBufferRect(other.q, memory.get(), CL_FALSE, triple{}.data(), triple{}.data(),
                                   triple{1, rows, 1}.data(), 2, 0, 0, 0, packed.data(), 0, nullptr,
                                   nullptr) == CL_SUCCESS);
  CHECK(!busy->has_lost_patience);
  busy.reset();
  CHECK(test::first_difference(other.contents(memory.get()), expected) == -1);
}

TEST_CASE("the layer has the entry points of old and new loaders", "[layer]") {
  test::devices_under_test();
  void* const library = dlopen(std::getenv("OPENCL_LAYERS"), RTLD_NOW);
  using initialise = cl_int(cl_uint, const void*, cl_uint*, const void**, const cl_ulong*);
  auto* const with_properties = reinterpret_cast<initialise*>(dlsym(library, "clInitLayerWithProperties"));
  REQUIRE(with_properties != nullptr);
  const cl_icd_dispatch target{};
  cl_uint entries = 0;
  const void* table = nullptr;
  CHECK(with_properties(sizeof target / sizeof(void*), &target, &entries, &table, nullptr) ==
        CL_INVALID_OPERATION);  // a second time
}

}  // namespace layer_tracking
