// Copies from one agent's memory to another's, with the runtime's two copy calls.
#pragma once

#include <cltx/backend/hsa/devices.hpp>
#include <cltx/backend/hsa/route.hpp>
#include <cltx/backend/hsa/settings.hpp>
#include <cltx/backend/hsa/split.hpp>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>

CLTX_BEGIN_NAMESPACE
namespace hsa::detail {

// 9 for "gfx90a", 11 for "gfx1100": the last two letters are the minor version and the stepping.
inline int generation_of(hsa_agent_t gpu) {
  char name[64] = {};
  hsa_agent_get_info(gpu, HSA_AGENT_INFO_NAME, name);
  constexpr std::string_view prefix = "gfx";
  const std::size_t length = std::string_view{name}.size();
  int generation = 0;
  if (length > prefix.size() + 2) std::from_chars(name + prefix.size(), name + length - 2, generation);
  return generation;
}

// Thread-safe.
class engine {
 public:
  static constexpr std::size_t scratch_size = 64;

  // At least one of the agents is a GPU. `tuning` and the pinned `scratch` must outlive the engine.
  engine(hsa_agent_t from, hsa_agent_t to, hsa_amd_copy_direction_t way, const settings& tuning,
         void* scratch)
      : from_{from},
        to_{to},
        way_{way},
        settings_{tuning},
        scratch_{scratch},
        limits_{limits::of(generation_of(gpu()))} {}

  // The rect call needs SDMA and gfx9 or later. The linear call always works, with a shader if need be.
  bool copies_rects() {
    std::call_once(probed_, [this] {
      copies_rects_ = probe();
      if (!copies_rects_) calls.set_depth(shallow_route);
    });
    return copies_rects_;
  }

  cpu_work work_to_submit(const copy_plan& plan, const void* source, const void* destination) {
    return work_to_submit_all([&](const auto& visit) { return visit(plan, source, destination); });
  }

  // `each_copy(visit)` calls `visit(plan, source, destination)` while that returns true, and says if it
  // always did. Submitting a few calls never waits for room on a route that is not busy.
  cpu_work work_to_submit_all(const auto& each_copy) {
    constexpr std::size_t calls_of_a_rect = 16;  // within the limits of a packet
    const std::size_t few_calls = copies_rects() ? calls_of_a_rect : shallow_route.most - shallow_route.busy;
    std::size_t counted = 0;
    const auto count = [&](const copy_plan&) { return ++counted <= few_calls; };
    const bool is_few = each_copy([&](const copy_plan& plan, const void* source, const void* destination) {
      return for_each_call(at_addresses(plan, source, destination), count);
    });
    return is_few ? cpu_work::computes : cpu_work::waits_for_device;
  }

  // The plan is not empty, and the engine can reach both addresses. `held` ends when the engine has finished.
  void submit(const copy_plan& plan, const void* source, const void* destination, const completion& held) {
    calls.transfer(held, [&](hsa_signal_t last) { return make_calls(plan, source, destination, last); });
  }

  // The copies run in their order. The CPU ends a lent signal, since no call knows that it is the last.
  void submit_all(const auto& each_copy, const completion& held) {
    calls.transfer(held, [&](hsa_signal_t) {
      return each_copy([&](const copy_plan& plan, const void* source, const void* destination) {
        return make_calls(plan, source, destination, {});
      });
    });
  }

  route calls;

 private:
  // A call has one dependency at most. ROCm 7's runtime copies them into an array of five, unchecked.
  struct call_signals {
    [[nodiscard]] std::uint32_t count() const { return exists(previous) ? 1 : 0; }
    // The runtime refuses a count of 0 with a pointer that is not null.
    [[nodiscard]] const hsa_signal_t* list() const { return exists(previous) ? &previous : nullptr; }

    hsa_signal_t previous, done;
  };

  static copy_plan at_addresses(copy_plan plan, const void* source, const void* destination) {
    plan.source.offset += reinterpret_cast<std::uintptr_t>(source);
    plan.destination.offset += reinterpret_cast<std::uintptr_t>(destination);
    return plan;
  }

  static void* pointer(std::size_t address) { return reinterpret_cast<void*>(address); }

  [[nodiscard]] hsa_agent_t gpu() const { return way_ == hsaHostToDevice ? to_ : from_; }

  // Within one GPU the linear call turns to a shader from 1 MiB, which moves single bytes if it is
  // misaligned.
  bool uses_linear_calls(const copy_plan& plan) {
    if (!copies_rects()) return true;  // asked first, so that the probe finds the route empty
    const bool is_one_row = plan.region.height == 1 && plan.region.depth == 1;
    return is_one_row && from_.handle != to_.handle;
  }

  bool for_each_call(const copy_plan& plan, const auto& visit) {
    return uses_linear_calls(plan) ? for_each_row(plan, visit) : for_each_rect_call(plan, limits_, visit);
  }

  bool make_calls(const copy_plan& plan, const void* source, const void* destination, hsa_signal_t last) {
    const bool is_linear = uses_linear_calls(plan);
    std::size_t bytes_left = plan.region.volume();
    const auto make_call = [&](const copy_plan& part) {
      bytes_left -= part.region.volume();
      return calls.call(bytes_left == 0 ? last : hsa_signal_t{},
                        [&](hsa_signal_t previous, hsa_signal_t signal) {
                          const call_signals order{previous, signal};
                          return is_linear ? copy_row(part, order) : copy_rect(part, order);
                        });
    };
    return for_each_call(at_addresses(plan, source, destination), make_call);
  }

  [[nodiscard]] bool copy_row(const copy_plan& row, const call_signals& order) const {
    const void* const source = pointer(row.source.offset);
    void* const destination = pointer(row.destination.offset);
#if CLTX_HSA_CAN_CHOOSE_ENGINE
    const auto chosen = settings_.choose_engine ? settings_.choose_engine(from_, to_) : std::nullopt;
    constexpr bool never_a_shader = true;
    if (chosen && hsa_amd_memory_async_copy_on_engine(destination, to_, source, from_, row.region.width,
                                                      order.count(), order.list(), order.done, *chosen,
                                                      never_a_shader) == HSA_STATUS_SUCCESS)
      return true;
#endif
    return hsa_amd_memory_async_copy(destination, to_, source, from_, row.region.width, order.count(),
                                     order.list(), order.done) == HSA_STATUS_SUCCESS;
  }

  [[nodiscard]] bool copy_rect(const copy_plan& rect, const call_signals& order) const {
    const auto narrow = [](std::size_t value) { return static_cast<std::uint32_t>(value); };
    const auto base = [](layout at) {
      return hsa_pitched_ptr_t{pointer(at.offset - skew_of(at)), at.pitch.row, at.pitch.slice};
    };
    const hsa_pitched_ptr_t from = base(rect.source), to = base(rect.destination);
    const hsa_dim3_t from_origin{narrow(skew_of(rect.source)), 0, 0};
    const hsa_dim3_t to_origin{narrow(skew_of(rect.destination)), 0, 0};
    const hsa_dim3_t range{narrow(rect.region.width), narrow(rect.region.height), narrow(rect.region.depth)};
    return hsa_amd_memory_async_copy_rect(&to, &to_origin, &from, &from_origin, &range, gpu(), way_,
                                          order.count(), order.list(), order.done) == HSA_STATUS_SUCCESS;
  }

  // No query tells whether a direction has an SDMA ring, but the rect call is refused without one. Nothing
  // waits for this copy.
  bool probe() {
    if (scratch_ == nullptr) return false;
    const copy_plan within_scratch{{4, 2, 1}, {0, {8, 0}}, {scratch_size / 2, {8, 0}}};
    return calls.call({}, [&](hsa_signal_t previous, hsa_signal_t signal) {
      return copy_rect(at_addresses(within_scratch, scratch_, scratch_), {previous, signal});
    });
  }

  hsa_agent_t from_, to_;
  hsa_amd_copy_direction_t way_;
  [[maybe_unused]] const settings& settings_;
  void* scratch_;
  limits limits_;
  std::once_flag probed_;
  bool copies_rects_ = false;
};

}  // namespace hsa::detail
CLTX_END_NAMESPACE
