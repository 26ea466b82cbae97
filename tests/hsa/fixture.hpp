// The HSA runtime, over the simulator or over real GPUs, and operands in each kind of memory.
#pragma once

#include "hsa/simulator/simulator.hpp"
#include "support/catch.hpp"
#include "support/plans.hpp"

#include <cltx/backend/hsa.hpp>

#include <dlfcn.h>

namespace hsa_tests {

using cltx::hsa::memory;
using test::byte_vector;

inline const cltx::hsa::devices& machine() {
  static const cltx::hsa::devices found = (hsa_init(), cltx::hsa::devices::discover());
  if (found.gpus.empty()) test::skip("no AMD GPU");
  return found;
}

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
class operand {
 public:
  operand(int place, const byte_vector& bytes) : size_{bytes.size()} {
    if (place == memory::pageable) {
      host_ = {new std::uint8_t[size_], [](void* block) { delete[] static_cast<std::uint8_t*>(block); }};
    } else {
      host_ = allocate(machine().cpu.pool, size_);
      std::vector<hsa_agent_t> gpus;
      for (const cltx::hsa::device& gpu : machine().gpus) gpus.push_back(gpu.agent);
      hsa_amd_agents_allow_access(static_cast<std::uint32_t>(gpus.size()), gpus.data(), nullptr, host_.get());
    }
    std::memcpy(host_.get(), bytes.data(), size_);
    at = {host_.get(), place};
    if (!at.on_gpu()) return;
    video_ = allocate(gpu().pool, size_);
    at.address = video_.get();
    move(video_.get(), gpu().agent, host_.get(), machine().cpu.agent);
  }

  [[nodiscard]] std::span<const std::uint8_t> bytes() const {
    if (at.on_gpu()) move(host_.get(), machine().cpu.agent, video_.get(), gpu().agent);
    return {static_cast<const std::uint8_t*>(host_.get()), size_};
  }

  memory at;

 private:
  [[nodiscard]] const cltx::hsa::device& gpu() const {
    return machine().gpus[static_cast<std::size_t>(at.place)];
  }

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
  transfer(const test::shape& s, int from, int to, test::dice& dice, byte_vector fill_pattern = {})
      : shape{s},
        pattern{std::move(fill_pattern)},
        source{from, dice.bytes(s.from.end(s.region))},
        destination{to, dice.bytes(s.to.end(s.region) + 8)} {
    const auto before = destination.bytes();
    expected.assign(before.begin(), before.end());
    pattern.empty() ? test::oracle_copy(s, source.bytes().data(), expected.data())
                    : test::oracle_fill(s, pattern, expected.data());
  }

  cltx::outcome start(auto& backend) {
    return pattern.empty() ? backend.copy(test::copy_plan_of(shape), source.at, destination.at, command)
                           : backend.fill(test::fill_plan_of(shape, pattern), destination.at, command);
  }

  [[nodiscard]] bool ends_right() const {
    return command.done.wait() && test::first_difference(destination.bytes(), expected) == -1;
  }

  test::shape shape;
  byte_vector pattern;
  operand source, destination;
  byte_vector expected;
  cltx::hsa::command command;
};

}  // namespace hsa_tests
