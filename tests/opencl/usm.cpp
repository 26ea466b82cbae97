// cl_intel_unified_shared_memory. These also run on other runtimes that have it.
#include "fixture.hpp"

#include <CL/cl_ext.h>

#include <thread>

namespace unified {

// The extension's function of this name.
#define USM(name) f.function<decltype(name)>(#name)

template <class T>
T usm_info(const test::fixture& f, const void* pointer, cl_mem_info_intel name) {
  T value{};
  CHECK(USM(clGetMemAllocInfoINTEL)(f.context.get(), pointer, name, sizeof value, &value, nullptr) ==
        CL_SUCCESS);
  return value;
}

TEST_CASE("USM: bytes pass through all three kinds of allocation", "[example][usm]") {
  const test::fixture f;
  cl_context context = f.context.get();
  auto* const host = static_cast<char*>(USM(clHostMemAllocINTEL)(context, nullptr, 256, 0, nullptr));
  auto* const device =
      static_cast<char*>(USM(clDeviceMemAllocINTEL)(context, f.id, nullptr, 256, 128, nullptr));
  auto* const shared =
      static_cast<char*>(USM(clSharedMemAllocINTEL)(context, f.id, nullptr, 256, 0, nullptr));
  REQUIRE((host != nullptr && device != nullptr && shared != nullptr));

  test::byte_vector expected = test::counting(256), got(256);
  const auto copy = [&](void* to, const void* from) {
    CHECK(USM(clEnqueueMemcpyINTEL)(f.q, CL_TRUE, to, from, 256, 0, nullptr, nullptr) == CL_SUCCESS);
  };
  copy(device, expected.data());
  CHECK(USM(clEnqueueMemFillINTEL)(f.q, device + 8, "abab", 2, 6, 0, nullptr, nullptr) == CL_SUCCESS);
  copy(shared, device);
  CHECK(USM(clEnqueueMigrateMemINTEL)(f.q, shared, 256, CL_MIGRATE_MEM_OBJECT_HOST, 0, nullptr, nullptr) ==
        CL_SUCCESS);
  copy(host, shared);
  CHECK(USM(clEnqueueMemsetINTEL)(f.q, host + 101, 'z', 3, 0, nullptr, nullptr) == CL_SUCCESS);
  copy(got.data(), host);
  std::memcpy(&expected[8], "ababab", 6);
  std::memset(&expected[101], 'z', 3);
  CHECK(test::first_difference(got, expected) == -1);

  CHECK(usm_info<cl_uint>(f, host, CL_MEM_ALLOC_TYPE_INTEL) == CL_MEM_TYPE_HOST_INTEL);
  CHECK(usm_info<cl_uint>(f, device + 255, CL_MEM_ALLOC_TYPE_INTEL) == CL_MEM_TYPE_DEVICE_INTEL);
  CHECK(usm_info<cl_uint>(f, shared, CL_MEM_ALLOC_TYPE_INTEL) == CL_MEM_TYPE_SHARED_INTEL);
  CHECK(usm_info<cl_uint>(f, got.data(), CL_MEM_ALLOC_TYPE_INTEL) == CL_MEM_TYPE_UNKNOWN_INTEL);
  CHECK(usm_info<void*>(f, device + 9, CL_MEM_ALLOC_BASE_PTR_INTEL) == static_cast<void*>(device));
  CHECK(usm_info<std::size_t>(f, device + 9, CL_MEM_ALLOC_SIZE_INTEL) == 256);
  CHECK(usm_info<cl_device_id>(f, device, CL_MEM_ALLOC_DEVICE_INTEL) == f.id);
  CHECK(usm_info<cl_device_id>(f, host, CL_MEM_ALLOC_DEVICE_INTEL) == nullptr);
  for (char* block : {host, device, shared}) CHECK(USM(clMemFreeINTEL)(context, block) == CL_SUCCESS);
}

TEST_CASE("USM: calls at the edge of the rules", "[example][usm]") {
  const test::fixture f;
  cl_context context = f.context.get();
  const auto allocation_code = [&](std::size_t size, cl_uint alignment, cl_mem_alloc_flags_intel flags) {
    const cl_mem_properties_intel properties[] = {CL_MEM_ALLOC_FLAGS_INTEL, flags, 0};
    cl_int code = 1;
    USM(clMemFreeINTEL)(context, USM(clHostMemAllocINTEL)(context, properties, size, alignment, &code));
    return code;
  };
  CHECK(allocation_code(8, 0, CL_MEM_ALLOC_WRITE_COMBINED_INTEL) == CL_SUCCESS);
  CHECK(allocation_code(0, 0, 0) == CL_INVALID_BUFFER_SIZE);
  CHECK(allocation_code(8, 3, 0) == CL_INVALID_VALUE);
  CHECK(allocation_code(8, 0, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL) == CL_INVALID_PROPERTY);

  auto* const block = static_cast<char*>(USM(clSharedMemAllocINTEL)(context, f.id, nullptr, 256, 0, nullptr));
  const auto copy = [&](void* to, const void* from, std::size_t size) {
    return USM(clEnqueueMemcpyINTEL)(f.q, CL_TRUE, to, from, size, 0, nullptr, nullptr);
  };
  const auto fill = [&](void* to, std::size_t pattern_size, std::size_t size) {
    return USM(clEnqueueMemFillINTEL)(f.q, to, "abcd", pattern_size, size, 0, nullptr, nullptr);
  };
  const auto migrate = [&](cl_mem_migration_flags flags) {
    return USM(clEnqueueMigrateMemINTEL)(f.q, block, 8, flags, 0, nullptr, nullptr);
  };
  CHECK(copy(block + 4, block, 8) == CL_MEM_COPY_OVERLAP);
  CHECK(copy(block + 8, block, 0) == CL_SUCCESS);
  CHECK(copy(nullptr, block, 8) == CL_INVALID_VALUE);
  CHECK(copy(block + 250, block, 7) == CL_INVALID_VALUE);
  CHECK(fill(block + 2, 4, 8) == CL_INVALID_VALUE);
  CHECK(fill(block, 3, 6) == CL_INVALID_VALUE);
  CHECK(fill(block, 4, 6) == CL_INVALID_VALUE);
  CHECK(migrate(0) == CL_SUCCESS);
  CHECK(migrate(8) == CL_INVALID_VALUE);
  CHECK(USM(clEnqueueMemAdviseINTEL)(f.q, block, 8, 0, 0, nullptr, nullptr) == CL_SUCCESS);
  CHECK(USM(clMemFreeINTEL)(context, nullptr) == CL_SUCCESS);
  CHECK(USM(clMemFreeINTEL)(context, block + 1) == CL_INVALID_VALUE);
  CHECK(USM(clMemBlockingFreeINTEL)(context, block) == CL_SUCCESS);
}

TEST_CASE("USM: a blocking free waits for the commands of a released queue", "[example][usm]") {
  const test::fixture f;
  void* const block = USM(clHostMemAllocINTEL)(f.context.get(), nullptr, 8, 0, nullptr);
  std::memcpy(block, "arrived", 8);
  char got[8] = {};
  const auto gate = client::create(clCreateUserEvent, f.context.get());
  cl_event wait = gate.get();
  cl_command_queue queue = clCreateCommandQueueWithProperties(f.context.get(), f.id, nullptr, nullptr);
  REQUIRE(USM(clEnqueueMemcpyINTEL)(queue, CL_FALSE, got, block, 8, 1, &wait, nullptr) == CL_SUCCESS);
  const std::jthread opener{[=] {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});  // a free that did not wait would be over
    clSetUserEventStatus(wait, CL_COMPLETE);
  }};
  clReleaseCommandQueue(queue);
  CHECK(USM(clMemBlockingFreeINTEL)(f.context.get(), block) == CL_SUCCESS);
  CHECK(got == std::string{"arrived"});
}

#undef USM

}  // namespace unified
