// The example runtime when memory or threads run out, and when the process ends under it. Each trial needs a
// fresh process, and this program replaces operator new, so it stands apart from the other tests.
#include "common/opencl_client.hpp"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <map>
#include <semaphore>
#include <string_view>

namespace {

// The allocations with numbers from `first_to_fail` to `last_to_fail` fail, on whichever thread.
std::atomic<long> allocations = 0, first_to_fail = LONG_MAX, last_to_fail = LONG_MAX;
std::atomic<std::size_t> bytes_allocated = 0;

void* allocate(std::size_t size) {
  const long number = allocations++;
  if (number >= first_to_fail && number <= last_to_fail) return nullptr;
  bytes_allocated += size;
  return std::malloc(size);
}

void expect(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: failed\n", where.file_name(), where.line());
  std::_Exit(EXIT_FAILURE);
}

bool is_shortage(cl_int code) {
  return code == CL_OUT_OF_HOST_MEMORY || code == CL_OUT_OF_RESOURCES ||
         code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

// A call may fail for want of memory. It has then changed nothing, so it works once there is memory again.
void insist(const auto& call, std::source_location where = std::source_location::current()) {
  const cl_int code = call();
  if (code == CL_SUCCESS) return;
  expect(is_shortage(code) && allocations > first_to_fail, where);
  last_to_fail = -1;
  expect(call() == CL_SUCCESS, where);
}

// The same for a function whose last argument is errcode_ret.
auto obtain(auto function, auto... arguments) {
  decltype(function(arguments..., nullptr)) made = nullptr;
  insist([&] {
    cl_int code = CL_SUCCESS;
    made = function(arguments..., &code);
    expect((made != nullptr) == (code == CL_SUCCESS));
    return code;
  });
  return made;
}

void CL_CALLBACK signal_event(cl_event, cl_int, void* semaphore) {
  static_cast<std::binary_semaphore*>(semaphore)->release();
}

// Large enough for the runtime to run it on another thread.
constexpr std::size_t large = std::size_t{9} << 20;
std::uint8_t destinations[2][large];

// Reads `size` bytes. A call that fails is repeated with the other destination, and must never write its own.
class guarded_read {
 public:
  guarded_read(cl_command_queue queue, cl_mem memory, std::size_t size) : size_{size} {
    insist([&] {
      cl_event event = nullptr;
      const cl_int code =
          clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, size, destinations[tries_++], 0, nullptr, &event);
      expect((event != nullptr) == (code == CL_SUCCESS));
      if (event != nullptr) clReleaseEvent(event);
      return code;
    });
  }

  void expect_bytes(std::uint8_t first, std::uint8_t last) const {
    std::uint8_t* const written = destinations[tries_ - 1];
    expect(written[0] == first && written[size_ - 1] == last);
    written[0] = 0;
    expect(destinations[0][0] == 0);
  }

 private:
  std::size_t size_, tries_ = 0;
};

void use_commands_behind_a_gate(cl_context context, cl_command_queue queue, cl_mem memory) {
  const auto barrier = [&] {
    insist([&] { return clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr); });
  };
  const auto map_count = [&] { return client::info<cl_uint>(clGetMemObjectInfo, memory, CL_MEM_MAP_COUNT); };
  cl_event gate = obtain(clCreateUserEvent, context), filled = nullptr, marked = nullptr;
  std::binary_semaphore called{0};
  insist([&] { return clEnqueueFillBuffer(queue, memory, "b", 1, 0, 1, 1, &gate, &filled); });
  insist([&] { return clSetEventCallback(filled, CL_COMPLETE, signal_event, &called); });
  void* const mapped =
      obtain(clEnqueueMapBuffer, queue, memory, cl_bool{CL_FALSE}, cl_map_flags{CL_MAP_WRITE}, std::size_t{8},
             std::size_t{8}, 0U, nullptr, nullptr);
  expect(map_count() == 1);
  barrier();
  insist([&] { return clEnqueueUnmapMemObject(queue, memory, mapped, 0, nullptr, nullptr); });
  expect(map_count() == 0);
  insist([&] { return clEnqueueMigrateMemObjects(queue, 1, &memory, 0, 0, nullptr, nullptr); });
  barrier();
  const guarded_read read{queue, memory, 64};
  insist([&] { return clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marked); });
  insist([&] { return clSetUserEventStatus(gate, CL_COMPLETE); });
  insist([&] { return clWaitForEvents(1, &marked); });
  read.expect_bytes('b', 'a');
  called.acquire();
  for (cl_event event : {gate, filled, marked}) clReleaseEvent(event);
}

void use_svm(cl_context context, cl_command_queue queue) {
  void* block = nullptr;
  insist([&] {
    block = clSVMAlloc(context, 0, 64, 0);
    return block != nullptr ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
  });
  int frees = 0;
  const auto count = [](cl_command_queue, cl_uint, void**, void* counter) { ++*static_cast<int*>(counter); };
  insist([&] { return clEnqueueSVMFree(queue, 1, &block, count, &frees, 0, nullptr, nullptr); });
  insist([&] { return clEnqueueSVMFree(queue, 1, &block, nullptr, nullptr, 0, nullptr, nullptr); });
  insist([&] { return clFinish(queue); });
  expect(frees == 1);
}

void use_a_command_buffer(cl_platform_id platform, cl_command_queue queue, cl_mem memory) {
  const auto find = [&]<class Signature>(const char* name, Signature*& function) {
    function = reinterpret_cast<Signature*>(clGetExtensionFunctionAddressForPlatform(platform, name));
  };
  void* (*create)(cl_uint, cl_command_queue*, const cl_ulong*, cl_int*) = nullptr;
  cl_int (*fill)(void*, void*, void*, cl_mem, const void*, std::size_t, std::size_t, std::size_t, cl_uint,
                 void*, cl_uint*, void*) = nullptr;
  cl_int (*enqueue)(cl_uint, void*, void*, cl_uint, void*, void*) = nullptr;
  cl_int (*finalize)(void*) = nullptr, (*release)(void*) = nullptr;
  find("clCreateCommandBufferKHR", create);
  find("clCommandFillBufferKHR", fill);
  find("clEnqueueCommandBufferKHR", enqueue);
  find("clFinalizeCommandBufferKHR", finalize);
  find("clReleaseCommandBufferKHR", release);

  void* const recording = obtain(create, 1U, &queue, nullptr);
  cl_uint sync_point = 0;
  insist(
      [&] { return fill(recording, nullptr, nullptr, memory, "c", 1, 0, 1, 0, nullptr, nullptr, nullptr); });
  insist([&] {
    return fill(recording, nullptr, nullptr, memory, "d", 1, 1, 1, 0, nullptr, &sync_point, nullptr);
  });
  expect(sync_point == 2);
  insist([&] { return finalize(recording); });
  insist([&] { return enqueue(0, nullptr, recording, 0, nullptr, nullptr); });
  release(recording);
  insist([&] { return clFinish(queue); });
  const guarded_read read{queue, memory, 2};
  insist([&] { return clFinish(queue); });
  read.expect_bytes('c', 'd');
}

// Some of every kind of call that allocates.
void use_everything(cl_device_id device) {
  cl_context context = obtain(clCreateContext, nullptr, 1U, &device, [](auto...) {}, nullptr);
  std::binary_semaphore destroyed{0};
  const auto signal = [](cl_context, void* semaphore) { signal_event(nullptr, CL_COMPLETE, semaphore); };
  insist([&] { return clSetContextDestructorCallback(context, signal, &destroyed); });
  cl_mem memory = obtain(clCreateBuffer, context, cl_mem_flags{0}, large, nullptr);
  const cl_image_format format{CL_R, CL_UNORM_INT8};
  const cl_image_desc description = client::image_description(CL_MEM_OBJECT_IMAGE2D, {2, 2, 1});
  char pixels[] = "abcd";
  clReleaseMemObject(obtain(clCreateImage, context, cl_mem_flags{CL_MEM_COPY_HOST_PTR}, &format, &description,
                            static_cast<void*>(pixels)));

  for (const cl_command_queue_properties order : {0U, unsigned{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}}) {
    cl_command_queue queue = obtain(clCreateCommandQueue, context, device, order);
    expect(clEnqueueFillBuffer(queue, memory, "a", 1, 0, large + 1, 0, nullptr, nullptr) == CL_INVALID_VALUE);
    insist([&] { return clEnqueueFillBuffer(queue, memory, "a", 1, 0, large, 0, nullptr, nullptr); });
    insist([&] { return clFinish(queue); });
    if (order == 0) {
      const guarded_read read{queue, memory, large};
      insist([&] { return clFinish(queue); });
      read.expect_bytes('a', 'a');
      use_svm(context, queue);
      use_a_command_buffer(client::info<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM), queue,
                           memory);
    }
    use_commands_behind_a_gate(context, queue, memory);
    clReleaseCommandQueue(queue);
  }
  clReleaseMemObject(memory);
  clReleaseContext(context);
  destroyed.acquire();  // every object holds its context, so none has leaked
}

// The exit status of a process that runs `trial`. One that hangs is killed.
int in_a_child(const auto& trial) {
  constexpr unsigned patience_seconds = 30;
  const pid_t child = fork();
  if (child == 0) {
    alarm(patience_seconds);
    std::_Exit(trial());
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status)) std::fprintf(stderr, "the trial died: %s\n", strsignal(WTERMSIG(status)));
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

// Fails each allocation in turn: alone, and then with all that follow it until a call reports the shortage.
void fail_every_allocation(cl_device_id device) {
  constexpr int nothing_failed = 3;
  for (long turn = 0;; ++turn) {
    for (const bool alone : {true, false}) {
      const int status = in_a_child([&] {
        first_to_fail = allocations + turn;
        if (alone) last_to_fail = first_to_fail.load();
        use_everything(device);
        return allocations > first_to_fail ? EXIT_SUCCESS : nothing_failed;
      });
      if (status == nothing_failed) {
        std::printf("failed each of %ld allocations\n", turn);
        return expect(turn > 0);
      }
      if (status != EXIT_SUCCESS) std::fprintf(stderr, "at allocation %ld, alone: %d\n", turn, alone);
      expect(status == EXIT_SUCCESS);
    }
  }
}

void set_stack_size_of_new_threads(std::size_t size) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size);
  expect(pthread_setattr_default_np(&attributes) == 0);
  pthread_attr_destroy(&attributes);
}

// A transfer that is ready runs without a thread. What has to wait is refused until there is room.
void leave_no_room_for_a_thread(cl_device_id id) {
  set_stack_size_of_new_threads(SIZE_MAX / 2);
  const client::device device{id};
  cl_command_queue queue = device.queue.get();
  const auto memory = device.buffer(large);
  client::check(clEnqueueFillBuffer(queue, memory.get(), "a", 1, 0, large, 0, nullptr, nullptr));
  const guarded_read ready{queue, memory.get(), large};
  client::check(clFinish(queue));
  ready.expect_bytes('a', 'a');

  const auto gate = device.user_event();
  cl_event awaited = gate.get();
  const auto fill_behind_the_gate = [&](std::size_t offset) {
    return clEnqueueFillBuffer(queue, memory.get(), "b", 1, offset, 1, 1, &awaited, nullptr);
  };
  std::binary_semaphore refused{0}, called{0};
  expect(is_shortage(fill_behind_the_gate(0)));
  expect(is_shortage(clSetEventCallback(awaited, CL_COMPLETE, signal_event, &refused)));

  set_stack_size_of_new_threads(std::size_t{8} << 20);
  client::check(fill_behind_the_gate(large - 1));
  client::check(clSetEventCallback(awaited, CL_COMPLETE, signal_event, &called));
  const guarded_read gated{queue, memory.get(), large};
  client::check(clSetUserEventStatus(awaited, CL_COMPLETE));
  client::check(clFinish(queue));
  gated.expect_bytes('a', 'b');
  called.acquire();
  expect(!refused.try_acquire());
}

// Each waits for all before it, and that must not take a link to each.
void queue_up_barriers_and_markers(cl_device_id id) {
  constexpr std::size_t count = 10'000, most_bytes_each = 4096;
  for (auto* const enqueue : {clEnqueueBarrierWithWaitList, clEnqueueMarkerWithWaitList}) {
    const client::device device{id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
    const auto memory = device.buffer(count);
    const auto gate = device.user_event();
    cl_event awaited = gate.get();
    const std::size_t before = bytes_allocated;
    for (std::size_t i = 0; i < count; ++i) {
      client::check(
          clEnqueueFillBuffer(device.queue.get(), memory.get(), "a", 1, i, 1, 1, &awaited, nullptr));
      client::check(enqueue(device.queue.get(), 0, nullptr, nullptr));
      expect(bytes_allocated - before < count * most_bytes_each);
    }
    client::check(clSetUserEventStatus(awaited, CL_COMPLETE));
    client::check(clFinish(device.queue.get()));
    expect(bytes_allocated - before < count * most_bytes_each);
  }
}

// Also after a command that had to wait, once that has ended.
void run_small_commands(cl_device_id id) {
  const client::device device{id};
  cl_command_queue queue = device.queue.get();
  const auto memory = device.buffer(128);
  const auto gate = device.user_event();
  cl_event awaited = gate.get();
  client::check(clEnqueueMarkerWithWaitList(queue, 1, &awaited, nullptr));
  client::check(clSetUserEventStatus(awaited, CL_COMPLETE));
  client::check(clFinish(queue));

  const long before = allocations;
  char last = 0;
  client::check(clEnqueueFillBuffer(queue, memory.get(), "a", 1, 0, 64, 1, &awaited, nullptr));
  client::check(clEnqueueCopyBuffer(queue, memory.get(), memory.get(), 0, 64, 64, 0, nullptr, nullptr));
  client::check(clEnqueueReadBuffer(queue, memory.get(), CL_FALSE, 127, 1, &last, 0, nullptr, nullptr));
  expect(last == 'a');
  client::check(clFinish(queue));
  expect(allocations == before);
}

// The process ends at a different point of the work each time.
void exit_with_work_in_flight(cl_device_id id) {
  constexpr unsigned trials = 30, step_microseconds = 200;
  for (unsigned trial = 0; trial < trials; ++trial) {
    const int status = in_a_child([&]() -> int {
      const client::device device{id};
      const auto from = device.buffer(large), to = device.buffer(large);
      for (int i = 0; i < 200; ++i) {
        cl_event copied = nullptr;
        client::check(
            clEnqueueCopyBuffer(device.queue.get(), from.get(), to.get(), 0, 0, large, 0, nullptr, &copied));
        client::check(clSetEventCallback(copied, CL_COMPLETE, [](auto...) {}, nullptr));
        clReleaseEvent(copied);
      }
      usleep(trial * step_microseconds);
      std::exit(EXIT_SUCCESS);
    });
    expect(status == EXIT_SUCCESS);
  }
}

}  // namespace

void* operator new(std::size_t size) {
  void* const block = allocate(size);
  if (block == nullptr) throw std::bad_alloc{};
  return block;
}
void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
// Out of line, or GCC sees a block from `new` reach `free`, and warns.
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete[](void* block, std::size_t) noexcept { operator delete(block); }

int main(int count, char** arguments) {
  const std::map<std::string_view, void (*)(cl_device_id)> trials{
      {"no_memory", fail_every_allocation},
      {"no_thread", leave_no_room_for_a_thread},
      {"many_barriers", queue_up_barriers_and_markers},
      {"no_heap", run_small_commands},
      {"early_exit", exit_with_work_in_flight}};
  const auto found = trials.find(count == 2 ? arguments[1] : "");
  if (found == trials.end()) {
    std::fputs("name a trial: no_memory, no_thread, many_barriers, no_heap or early_exit\n", stderr);
    return EXIT_FAILURE;
  }
  found->second(client::find_devices(CL_DEVICE_TYPE_ALL).at(0));
}
