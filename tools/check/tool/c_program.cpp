#include "c_program.hpp"

namespace checker {

namespace {

constexpr const char* preamble = R"(#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int failed;
cl_int code;
cl_platform_id platform;
cl_device_id device;

#define EXPECT(value, condition)                                                   \
  do {                                                                             \
    long got = (long)(value);                                                      \
    if (condition) break;                                                          \
    printf("line %d: expected %s, but got is %ld\n", __LINE__, #condition, got);   \
    failed = 1;                                                                    \
  } while (0)
#define OK(call) EXPECT(call, got == CL_SUCCESS)

unsigned char noise_at(size_t index, size_t seed) {
  cl_uint i = (cl_uint)((index + (seed + 1) * 7919) % 65521);
  return (unsigned char)(i * i * 2654435761U >> 24);
}

unsigned char* noise(size_t size, size_t seed) {
  unsigned char* bytes = aligned_alloc(4096, (size / 4096 + 1) * 4096);
  for (size_t i = 0; i < size; ++i) bytes[i] = noise_at(i, seed);
  return bytes;
}

void choose_device(int platform_index, int device_index) {
  cl_platform_id platforms[64] = {0};
  cl_device_id devices[64] = {0};
  char name[256] = "";
  setbuf(stdout, NULL);
  clGetPlatformIDs(64, platforms, NULL);
  clGetDeviceIDs(platform = platforms[platform_index], CL_DEVICE_TYPE_ALL, 64, devices, NULL);
  clGetDeviceInfo(device = devices[device_index], CL_DEVICE_NAME, sizeof name, name, NULL);
  printf("device: %s\n", device ? name : "none");
  if (!device) exit(2);
}
)";

constexpr const char* event_helpers = R"(
cl_int event_info(cl_event event, cl_event_info name) {
  cl_int value = CL_QUEUED;
  clGetEventInfo(event, name, sizeof value, &value, NULL);
  return value;
}
)";

}  // namespace

void c_program::start_thread(const std::string& name, const std::function<void()>& write_body) {
  std::string outer = std::exchange(body_, {});
  write_body();
  functions_ += fmt::format("\nvoid* run_{}(void* unused) {{\n{}  return unused;\n}}\n", name, body_);
  body_ = std::move(outer);
  declare("pthread_t", name);
  line("pthread_create(&{0}, NULL, run_{0}, NULL);", name);
}

std::string c_program::extension(const char* result, const std::string& name, const std::string& parameters) {
  if (declared_.insert(name).second)
    globals_ += fmt::format(
        "#define {0}_ (({1} (*)({2}))clGetExtensionFunctionAddressForPlatform(platform, \"{0}\"))\n", name,
        result, parameters);
  return name + '_';
}

std::string c_program::text() const {
  const bool queries_events = (functions_ + body_).contains("event_info");
  return std::string{preamble} + (queries_events ? event_helpers : "") + '\n' + globals_ + functions_ +
         "\nint main(int argc, char** argv) {\n" + body_ + "}\n";
}

}  // namespace checker
