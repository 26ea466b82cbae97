// Submits plans to the SDMA engines, and keeps what each call needs until it has ended.
#pragma once

#include <cltx/backend/backend.hpp>
#include <cltx/backend/hsa/devices.hpp>
#include <cltx/backend/hsa/signals.hpp>
#include <cltx/backend/hsa/split.hpp>

#include <cstring>
#include <deque>
#include <memory>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace hsa {

// Calls that run one after another; the runtime itself promises no order.
struct chain {
  std::vector<completion> after = {};  // what the next call waits for
  completion last = {};                // empty until a call is made

  [[nodiscard]] bool started() const { return last.signal().handle != 0; }
};

class engines {
 public:
  explicit engines(hsa::devices borrowed) : devices{std::move(borrowed)} {
    for (const device& gpu : devices.gpus) {
      // "gfx90a", "gfx1100": the last two letters are the minor version and the stepping.
      char name[64] = {};
      hsa_agent_get_info(gpu.agent, HSA_AGENT_INFO_NAME, name);
      int generation = 0;
      for (std::size_t i = 3; i + 2 < std::strlen(name); ++i) generation = 10 * generation + name[i] - '0';
      limits_.push_back(limits::of(generation));
      agents_.push_back(gpu.agent);
    }
  }
  engines(const engines&) = delete;
  ~engines() {
    while (retire_oldest()) {
    }
  }

  // Both operands must be within reach of the engine: the source's GPU, or else the destination's. `kept` is
  // held until the calls have ended.
  outcome submit(copy_plan plan, const memory& source, const memory& destination, chain& order,
                 const std::shared_ptr<const void>& kept = {}) {
    plan.source.offset += reinterpret_cast<std::uintptr_t>(source.address);
    plan.destination.offset += reinterpret_cast<std::uintptr_t>(destination.address);
    const auto gpu = static_cast<std::size_t>(source.on_gpu() ? source.place : destination.place);
    const auto rect = [&](const copy_plan& part) {
      const hsa_pitched_ptr_t from = pitched(part.source), to = pitched(part.destination);
      const hsa_dim3_t from_skew{narrow(part.source.offset % 4), 0, 0},
          to_skew{narrow(part.destination.offset % 4), 0, 0};
      const hsa_dim3_t range{narrow(part.region.width), narrow(part.region.height),
                             narrow(part.region.depth)};
      const auto way = !source.on_gpu()        ? hsaHostToDevice
                       : !destination.on_gpu() ? hsaDeviceToHost
                                               : hsaDeviceToDevice;
      return call(order, kept, [&](auto... signals) {
        return hsa_amd_memory_async_copy_rect(&to, &to_skew, &from, &from_skew, &range, agents_[gpu], way,
                                              signals...);
      });
    };
    const auto linear = [&](auto... signals) {
      return hsa_amd_memory_async_copy(pointer(plan.destination.offset), agent_of(destination),
                                       pointer(plan.source.offset), agent_of(source), plan.region.width,
                                       signals...);
    };
    // Within one GPU the linear call would turn to a shader from 1 MiB; the rect call never does.
    const bool submitted = plan.region.height == 1 && source.place != destination.place
                               ? call(order, kept, linear)
                               : for_each_rect_call(plan, limits_[gpu], rect);
    return submitted ? outcome::accept("on the SDMA engines")
                     : outcome::decline("the HSA runtime refused a copy");
  }

  // Releases the signals and pins of the calls that have ended.
  void reclaim() {
    // A dependency may be reused once its dependant has ended, whatever older calls still run.
    std::erase_if(running_, [](const running_call& each) { return each.done.ended(); });
  }

  // Waits for the oldest call; false if there is none.
  bool retire_oldest() {
    if (running_.empty()) return false;
    static_cast<void>(running_.front().done.wait());
    reclaim();
    return true;
  }

  [[nodiscard]] const std::vector<hsa_agent_t>& gpu_agents() const { return agents_; }

  const hsa::devices devices;

 private:
  static constexpr std::size_t most_running = 256;

  struct running_call {
    completion done;
    std::vector<completion> dependencies;
    std::shared_ptr<const void> kept;
  };

  static std::uint32_t narrow(std::size_t value) { return static_cast<std::uint32_t>(value); }
  static void* pointer(std::size_t address) { return reinterpret_cast<void*>(address); }
  static hsa_pitched_ptr_t pitched(layout at) {
    return {pointer(at.offset / 4 * 4), at.pitch.row, at.pitch.slice};
  }
  [[nodiscard]] hsa_agent_t agent_of(const memory& operand) const {
    return operand.on_gpu() ? agents_[static_cast<std::size_t>(operand.place)] : devices.cpu.agent;
  }

  // `start(count, dependencies, signal)` is the end of either copy function.
  bool call(chain& order, const std::shared_ptr<const void>& kept, auto start) {
    if (running_.size() >= most_running) retire_oldest();
    // An engine waits for exactly 0, so a dependency that has failed would stall it for ever.
    if (std::ranges::any_of(order.after, &completion::failed)) return false;
    std::erase_if(order.after, [](const completion& earlier) { return earlier.ended(); });
    std::vector<hsa_signal_t> signals(order.after.size());
    std::ranges::transform(order.after, signals.begin(), &completion::signal);
    std::vector<completion> next{signals_.take()};
    if (next[0].ended()) return false;
    running_.push_back({next[0], order.after, kept});
    // The runtime refuses a count of 0 with a pointer that is not null.
    if (start(narrow(signals.size()), signals.empty() ? nullptr : signals.data(), next[0].signal()) !=
        HSA_STATUS_SUCCESS) {
      running_.pop_back();
      return false;
    }
    order.last = next[0];
    order.after = std::move(next);
    return true;
  }

  std::vector<hsa_agent_t> agents_;
  std::vector<limits> limits_;
  signal_pool signals_;
  std::deque<running_call> running_;
};

}  // namespace hsa
CLTX_END_NAMESPACE
