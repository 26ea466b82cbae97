// The HSA runtime, over the simulator or over real GPUs, and operands in each kind of memory.
#pragma once

#include "hsa/simulator/simulator.hpp"
#include "support/catch.hpp"
#include "support/plans.hpp"

#include <cltx/backend/check.hpp>
#include <cltx/backend/hsa.hpp>
#include <cltx/backend/thread_scheduler.hpp>

#include <dlfcn.h>

#include <chrono>
#include <thread>

namespace hsa_tests {

using cltx::place;
using cltx::hsa::command;
using cltx::hsa::completion;
using test::byte_vector;

inline constexpr place pageable = place::pageable(), pinned = place::pinned(), gpu0 = place::device(0);

// Small enough that small shapes are cut into many pieces and pins.
inline const cltx::hsa::settings cramped{.slot_size = 1024, .least_pinned = 2000, .most_pinned = 32768};

inline const cltx::hsa::devices& machine() {
  static const cltx::hsa::devices found = (hsa_init(), cltx::hsa::devices::discover());
  if (found.gpus.empty()) test::skip("no AMD GPU");
  return found;
}

inline place last_gpu() { return place::device(machine().gpus.size() - 1); }

inline std::string name_of(place where) {
  if (where.is_device()) return "GPU " + std::to_string(where.device_index());
  return where.is_pinned() ? "pinned" : "pageable";
}

// Lets whatever can run do so. No assertion depends on the length, only the chance of catching a fault.
inline void let_engines_run() { std::this_thread::sleep_for(std::chrono::milliseconds{3}); }

// The test's time limit catches a condition that never holds.
inline void wait_until(const auto& condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::microseconds{200});
}

// Stands for a kernel of the adopter's, which runs until the test ends it.
class gate {
 public:
  gate() {
    machine();
    hsa_signal_create(1, 0, nullptr, &signal);
    done = completion::borrow(signal);
  }
  gate(const gate&) = delete;
  ~gate() { hsa_signal_destroy(signal); }

  void end(hsa_signal_value_t value = 0) const { hsa_signal_store_screlease(signal, value); }
  [[nodiscard]] std::span<const completion> list() const { return {&done, 1}; }

  hsa_signal_t signal = {};
  completion done;
};

inline simulator::controls& simulated() {
  machine();
  void* const function = dlsym(RTLD_DEFAULT, "cltx_simulator_controls");
  if (function == nullptr) test::skip("needs the simulator");
  return *reinterpret_cast<decltype(&cltx_simulator_controls)>(function)();
}

inline std::shared_ptr<void> allocate(hsa_amd_memory_pool_t pool, std::size_t size) {
  void* block = nullptr;
  if (hsa_amd_memory_pool_allocate(pool, size, 0, &block) != HSA_STATUS_SUCCESS) throw std::bad_alloc{};
  return {block, hsa_amd_memory_pool_free};
}

// Bytes in one place. A GPU's are written and read with plain HSA calls, not with the backend under test.
class buffer {
 public:
  buffer(place where, const byte_vector& bytes) : size_{bytes.size()} {
    if (where.is_pageable()) {
      host_ = {new std::uint8_t[size_], [](void* block) { delete[] static_cast<std::uint8_t*>(block); }};
    } else {
      host_ = allocate(machine().cpu.pool, size_);
      std::vector<hsa_agent_t> gpus;
      for (const cltx::hsa::device& gpu : machine().gpus) gpus.push_back(gpu.agent);
      hsa_amd_agents_allow_access(static_cast<std::uint32_t>(gpus.size()), gpus.data(), nullptr, host_.get());
    }
    std::memcpy(host_.get(), bytes.data(), size_);
    at = where.is_pageable() ? cltx::hsa::operand{host_.get()} : cltx::hsa::operand::pinned(host_.get());
    if (!where.is_device()) return;
    video_ = allocate(machine().gpus[where.device_index()].pool, size_);
    at = {video_.get(), where.device_index()};
    move(video_.get(), gpu().agent, host_.get(), machine().cpu.agent);
  }

  [[nodiscard]] std::span<const std::uint8_t> bytes() const {
    if (at.where.is_device()) move(host_.get(), machine().cpu.agent, video_.get(), gpu().agent);
    return {static_cast<const std::uint8_t*>(host_.get()), size_};
  }

  cltx::hsa::operand at;

 private:
  [[nodiscard]] const cltx::hsa::device& gpu() const { return machine().owner_of(at); }

  void move(void* to, hsa_agent_t to_agent, const void* from, hsa_agent_t from_agent) const {
    hsa_signal_t done{};
    hsa_signal_create(1, 0, nullptr, &done);
    if (hsa_amd_memory_async_copy(to, to_agent, from, from_agent, size_, 0, nullptr, done) !=
        HSA_STATUS_SUCCESS)
      throw std::runtime_error{"no copy"};
    while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX, HSA_WAIT_STATE_BLOCKED) >
           0) {
    }
    hsa_signal_destroy(done);
  }

  std::size_t size_;
  std::shared_ptr<void> host_, video_;
};

// A copy, or with a pattern a fill, and the bytes that it must leave.
struct transfer {
  transfer(const test::shape& s, place from, place to, test::dice& dice, byte_vector fill_pattern = {})
      : shape{s},
        pattern{std::move(fill_pattern)},
        source{from, dice.bytes(s.from.end(s.region))},
        destination{to, dice.bytes(s.to.end(s.region) + 8)} {
    const auto before = destination.bytes();
    untouched.assign(before.begin(), before.end());
    expected = untouched;
    if (pattern.empty())
      test::oracle_copy(s, source.bytes().data(), expected.data());
    else
      test::oracle_fill(s, pattern, expected.data());
  }

  auto start(auto& backend) {
    return pattern.empty() ? backend.copy(test::copy_plan_of(shape), source.at, destination.at, order)
                           : backend.fill(test::fill_plan_of(shape, pattern), destination.at, order);
  }

  [[nodiscard]] bool ends_right() const {
    return order.done.wait() && test::first_difference(destination.bytes(), expected) == -1;
  }

  [[nodiscard]] bool is_untouched() const {
    return test::first_difference(destination.bytes(), untouched) == -1;
  }

  test::shape shape;
  byte_vector pattern;
  buffer source, destination;
  byte_vector untouched, expected;
  command order;
};

void check(auto& backend, transfer&& work) {
  work.order.may_wait = true;
  const auto result = work.start(backend);
  INFO(work.shape << " from " << name_of(work.source.at.where) << " to " << name_of(work.destination.at.where)
                  << ": " << result.reason);
  REQUIRE((result.accepted() && work.ends_right()));
}

inline std::vector<std::pair<place, place>> all_directions() {
  return {{pageable, gpu0}, {gpu0, pageable},   {pinned, last_gpu()}, {last_gpu(), pinned},
          {gpu0, gpu0},     {gpu0, last_gpu()}, {last_gpu(), gpu0}};
}

inline cltx::testing::rig<void*, completion> rig_for(const std::vector<std::pair<place, place>>& directions,
                                                     std::size_t rounds, std::size_t volume) {
  std::vector<cltx::testing::route> routes;
  routes.reserve(directions.size());
  for (const auto& [from, to] : directions) routes.push_back({from, to});
  const auto allocate = [](place where, const byte_vector& bytes) -> cltx::testing::memory<> {
    const auto made = std::make_shared<buffer>(where, bytes);
    return {made->at, [made] {
              const std::span<const std::uint8_t> now = made->bytes();
              return byte_vector(now.begin(), now.end());
            }};
  };
  return {.routes = routes,
          .fills = {gpu0},
          .allocate = allocate,
          .may_decline = false,
          .rounds = rounds,
          .volume = volume};
}

// Whether the machine has SDMA engines that copy rects, as the backend sees it.
inline bool has_rects(const cltx::hsa_backend<>& backend) {
  char unused = 0;
  const cltx::copy_plan rows{{1, 2}, {0, {4}}, {0, {4}}};
  return backend.suits(rows, {&unused}, {&unused, 0}).accepted();
}

inline bool simulates_sdma_rects() {
  const char* const sdma = std::getenv("HSA_ENABLE_SDMA");
  return simulated().machine.generation() >= 9 && (sdma == nullptr || sdma != std::string{"0"});
}

// Stops all engines of GPU 0 while it lasts. A buffer's bytes cannot be read meanwhile.
class held_engines {
 public:
  held_engines() { hold(true); }
  held_engines(const held_engines&) = delete;
  ~held_engines() { release(); }

  static void release() { hold(false); }

 private:
  static void hold(bool held) {
    simulated().held[0].sdma = held;
    simulated().held[0].compute = held;
  }
};

inline test::shape one_row(std::size_t size) { return {{size, 1, 1}, {0, size, size}, {0, size, size}}; }

// Has the backend's probes, and whatever the runtime sets up on first use, over with.
void warm_up(auto& backend) {
  test::dice dice{0};
  for (const auto& [from, to] : all_directions()) check(backend, {dice.shape_for({5, 2, 1}), from, to, dice});
}

inline bool holds_only(const buffer& memory, std::uint8_t value) {
  const auto bytes = memory.bytes();
  return test::first_difference(bytes, byte_vector(bytes.size(), value)) == -1;
}

}  // namespace hsa_tests
