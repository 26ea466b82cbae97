#include "native_probe.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace layer {

bool native_probe::finds_buffers(std::size_t count) {
  if (!has_started_.test_and_set()) attempt([this] { start(); });
  const answers& found = *answers_;
  if (count == 1) return found[one_buffer] == answer::right;
  return found[older_first] == answer::right && found[newer_first] == answer::right;
}

void native_probe::start() {
  queue_ = device_.new_queue();
  const marked_buffer older = make_buffer('a'), newer = make_buffer('b');
  if (!queue_ || !older.memory || !newer.memory) return;
  enqueue(one_buffer, {&older});
  enqueue(older_first, {&older, &newer});
  enqueue(newer_first, {&newer, &older});
  driver.clFlush(queue_.get());
  wait_briefly();
}

native_probe::marked_buffer native_probe::make_buffer(char mark) const {
  cl_mem made = driver.clCreateBuffer(device_.context.get(), CL_MEM_COPY_HOST_PTR, 1, &mark, nullptr);
  return {{driver, made}, mark};
}

void native_probe::enqueue(trial which, std::initializer_list<const marked_buffer*> buffers) {
  constexpr std::size_t most = 2;
  using answer_slot = std::shared_ptr<std::atomic<answer>>;
  struct arguments {
    const char* addresses[most];
    char marks[most];
    cl_uint count;
    answer_slot* slot;  // the kernel deletes it
  };
  const auto compare_marks = [](void* copied) {
    const arguments& given = *static_cast<const arguments*>(copied);
    const std::unique_ptr<answer_slot> slot{given.slot};
    bool matches = true;
    for (cl_uint i = 0; i < given.count; ++i)
      matches = matches && given.addresses[i] != nullptr && *given.addresses[i] == given.marks[i];
    **slot = matches ? answer::right : answer::wrong;
  };

  arguments given{};
  cl_mem handles[most] = {};
  const void* places[most] = {};
  for (const marked_buffer* const each : buffers) {
    handles[given.count] = each->memory.get();
    places[given.count] = static_cast<const void*>(&given.addresses[given.count]);
    given.marks[given.count] = each->mark;
    ++given.count;
  }
  given.slot = new answer_slot{answers_, &(*answers_)[which]};
  if (driver.clEnqueueNativeKernel(queue_.get(), compare_marks, &given, sizeof given, given.count, handles,
                                   places, 0, nullptr, nullptr) == CL_SUCCESS)
    return;
  **given.slot = answer::wrong;
  delete given.slot;
}

// An idle device answers well within the time, so that even the first transfer gains.
void native_probe::wait_briefly() const {
  using namespace std::chrono_literals;
  const auto end = std::chrono::steady_clock::now() + 5ms;
  const auto is_pending = [](answer each) { return each == answer::pending; };
  while (std::ranges::any_of(*answers_, is_pending) && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_for(20us);
}

}  // namespace layer
