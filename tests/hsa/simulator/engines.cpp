// One thread plays all engines. Each starts late and dawdles by its own dice, so that work which lacks a
// dependency overtakes the work that it should have followed.
#include "engines.hpp"

#include "device_file.hpp"
#include "memory.hpp"

#include <sys/prctl.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <map>
#include <random>
#include <thread>

namespace simulator {
namespace {

using namespace std::chrono_literals;
using engine_clock = std::chrono::steady_clock;

struct live_queue {
  std::unique_ptr<engine> worker;
  std::optional<engine_clock::time_point> next_turn{};  // none while it has nothing to do
};

auto& queues = *new std::map<std::uint32_t, live_queue>;  // by id
auto& turn_booked = *new std::condition_variable;
std::minstd_rand dice;

// Mostly short, to keep the tests quick, and now and then long enough for many other transfers.
std::chrono::microseconds random_delay() {
  const std::size_t longest = random_below(16) == 0 ? 1000 : 60;
  return std::chrono::microseconds{random_below(longest)};
}

// Books a turn for each queue that has found work. True if there was one.
bool book_turns() {
  bool booked = false;
  for (auto& [id, queue] : queues) {
    if (queue.next_turn || !queue.worker->is_ready()) continue;
    queue.next_turn = engine_clock::now() + random_delay();
    booked = true;
  }
  return booked;
}

void take_turn(live_queue& queue) {
  constexpr std::size_t longest_turn = 48;
  for (std::size_t steps = 1 + random_below(longest_turn); steps > 0 && queue.worker->is_ready(); --steps)
    queue.worker->step();
  queue.next_turn.reset();
}

// A doorbell is a plain store, so it has to be polled: ever more rarely while nothing happens.
void play_engines() {
  constexpr auto shortest_nap = 100us, longest_nap = 1000us;
  prctl(PR_SET_TIMERSLACK,
        1);  // by default every sleep may take 50 us more, which is longer than most delays
  std::unique_lock lock{driver_mutex};
  for (auto nap = shortest_nap;;) {
    book_turns();
    engine_clock::time_point alarm = engine_clock::now() + nap;
    for (const auto& [id, queue] : queues) alarm = std::min(alarm, queue.next_turn.value_or(alarm));
    turn_booked.wait_until(lock, alarm);
    nap = std::min(2 * nap, longest_nap);
    for (auto& [id, queue] : queues) {
      if (!queue.next_turn || engine_clock::now() < *queue.next_turn) continue;
      take_turn(queue);
      nap = shortest_nap;
    }
  }
}

std::unique_ptr<engine> engine_of_type(std::uint32_t type, const queue_layout& queue) {
  if (type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL) return make_compute_engine(queue);
  // The packets of gfx8 differ, and the runtime does not use its SDMA engines unless forced to.
  if (control().machine.generation() < 9) return nullptr;
  if (type == KFD_IOC_QUEUE_TYPE_SDMA) return make_sdma_engine(queue, control().sdma_bytes);
  if (type == KFD_IOC_QUEUE_TYPE_SDMA_XGMI) return make_sdma_engine(queue, control().xgmi_sdma_bytes);
  return nullptr;
}

}  // namespace

error create_queue(kfd_ioctl_create_queue_args& arguments) {
  // Before gfx9 the thunk finds the doorbell from the queue's id, and the offset is that of the page.
  const bool wide_doorbells = control().machine.generation() >= 9;
  const std::uint64_t doorbell_size = wide_doorbells ? 8 : 4;
  std::uint32_t id = 0;
  while (queues.contains(id)) ++id;
  const std::uint64_t doorbell = id * doorbell_size;
  if (doorbell >= page_size || control().fail_queues.strikes()) return ENOMEM;

  const queue_layout layout{
      gpu_id{arguments.gpu_id},       arguments.ring_base_address,     arguments.ring_size,
      arguments.read_pointer_address, arguments.write_pointer_address, doorbell_page() + doorbell};
  std::fill_n(layout.doorbell, doorbell_size, std::byte{});
  std::unique_ptr<engine> worker = engine_of_type(arguments.queue_type, layout);
  if (!worker) return EINVAL;
  queues[id].worker = std::move(worker);
  arguments.queue_id = id;
  arguments.doorbell_offset = wide_doorbells ? doorbell : 0;

  static std::once_flag started;
  std::call_once(started, [] { std::thread{play_engines}.detach(); });
  return success;
}

error destroy_queue(const kfd_ioctl_destroy_queue_args& arguments) {
  return queues.erase(arguments.queue_id) == 1 ? success : EINVAL;
}

void notice_doorbells() {
  if (book_turns()) turn_booked.notify_one();
}

std::size_t random_below(std::size_t limit) { return dice() % limit; }

std::uint64_t timestamp() { return static_cast<std::uint64_t>(engine_clock::now().time_since_epoch() / 1ns); }

void count_down(gpu_id gpu, std::uint64_t address) {
  if (shared_at<std::int64_t>(gpu, address).fetch_sub(1) <= 0)
    fault("a completion signal had already ended: it was shared, or reused too early", address);
}

}  // namespace simulator
