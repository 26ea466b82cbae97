// The backend that moves bytes with kernels. Copies and fills within a device are asynchronous. A copy from
// or to host memory is staged, and has ended when the call returns.
#pragma once

#include <cltx/backend/blit/launcher.hpp>
#include <cltx/backend/host.hpp>
#include <cltx/backend/staging.hpp>

#include <utility>

CLTX_BEGIN_NAMESPACE

namespace blit {

struct threshold {
  std::size_t bytes = 0, rows = 0;  // either is enough

  [[nodiscard]] constexpr bool reached_by(byte_region region) const {
    return !region.empty() && (region.volume() >= bytes || region.height * region.depth >= rows);
  }
};

// The backend declines what is smaller, for a policy in which the driver comes next.
struct thresholds {
  threshold on_device = {}, staged = {};
};

// Each processor packs its own side, where the strides are cheap, and only packed bytes cross the link.
template <class Launcher, class Host>
struct hops {
  Launcher& runtime;
  typename Launcher::command& command;
  const Host& cpu;
  const memory<typename Launcher::buffer>&source, &destination;

  outcome load(std::size_t slot, copy_plan plan) {
    plan.destination.offset = slot * slot_size;
    if (source.host != nullptr)
      return cpu.copy(plan, source.host, runtime.host_slots(), host::dma::reads_destination);
    if (plan.region.height == 1)
      return runtime.download(command, slot, source.buffer, plan.source.offset, plan.region.width);
    const outcome packed = runtime.launch(command, launch_for(plan), source.buffer, runtime.device_slots());
    return packed.accepted() ? runtime.download(command, slot, runtime.device_slots(), slot * slot_size,
                                                plan.region.volume())
                             : packed;
  }

  outcome store(std::size_t slot, copy_plan plan) {
    plan.source.offset = slot * slot_size;
    if (destination.host != nullptr)
      return cpu.copy(plan, runtime.host_slots(), destination.host, host::dma::overwrites_source);
    if (plan.region.height == 1)
      return runtime.upload(command, slot, destination.buffer, plan.destination.offset, plan.region.width);
    const outcome sent =
        runtime.upload(command, slot, runtime.device_slots(), slot * slot_size, plan.region.volume());
    return sent.accepted()
               ? runtime.launch(command, launch_for(plan), runtime.device_slots(), destination.buffer)
               : sent;
  }

  outcome wait(std::size_t slot) { return runtime.wait(command, slot); }
};

}  // namespace blit

template <blit::launcher Launcher, class Host = host_backend<>>
class blit_backend {
 public:
  static constexpr const char* name = "blit";
  using memory = blit::memory<typename Launcher::buffer>;
  using command = typename Launcher::command;

  // The launcher must outlive the backend, which is as thread-safe as it is.
  explicit blit_backend(Launcher& runtime, blit::thresholds least = {}, Host cpu = Host{})
      : runtime_{&runtime}, least_{least}, cpu_{std::move(cpu)} {}

  outcome copy(const copy_plan& plan, const memory& source, const memory& destination,
               command& current) const {
    if (source.host != nullptr || destination.host != nullptr)
      return stage(plan, source, destination, current);
    if (!source.kernel_reads) return forbidden;
    return launch(plan, source, destination, current);
  }

  outcome fill(const fill_plan& plan, const memory& destination, command& current) const {
    if (destination.host != nullptr) return outcome::decline("the destination is in host memory");
    if (!blit::can_fill(plan)) return outcome::decline("the pattern does not tile the buffer");
    return launch(plan, {}, destination, current);
  }

 private:
  static constexpr outcome forbidden = outcome::decline("a buffer's flags bar a kernel from it");
  static constexpr outcome too_small = outcome::decline("the transfer is too small to gain");

  outcome launch(const auto& plan, const memory& source, const memory& destination, command& current) const {
    if (!destination.kernel_writes) return forbidden;
    if (!least_.on_device.reached_by(plan.region)) return too_small;
    if (const outcome built = runtime_->prepare(); !built.accepted()) return built;
    return runtime_->launch(current, blit::launch_for(plan), source.buffer, destination.buffer);
  }

  outcome stage(const copy_plan& plan, const memory& source, const memory& destination,
                command& current) const {
    if constexpr (blit::staging_launcher<Launcher>) {
      const bool upload = source.host != nullptr;
      if (upload && destination.host != nullptr) return outcome::decline("both operands are in host memory");
      if (!least_.staged.reached_by(plan.region)) return too_small;
      const layout on_device = upload ? plan.destination : plan.source;
      if (plan_copy(plan.region, on_device, on_device).region.height > 1) {
        if (!(upload ? destination.kernel_writes : source.kernel_reads)) return forbidden;
        if (const outcome built = runtime_->prepare(); !built.accepted()) return built;
      }
      if (const outcome begun = runtime_->begin_staging(current); !begun.accepted()) return begun;
      // Smaller pieces for a smaller transfer, so that its two hops still overlap.
      const std::size_t piece =
          std::clamp(std::bit_ceil(plan.region.volume() / 8), blit::slot_size / 4, blit::slot_size);
      blit::hops<Launcher, Host> hops{*runtime_, current, cpu_, source, destination};
      return copy_staged(plan, {piece, blit::slot_count, upload ? 0 : blit::slot_count - 1}, hops);
    } else {
      return outcome::decline("the launcher cannot stage host memory");
    }
  }

  Launcher* runtime_;
  blit::thresholds least_;
  Host cpu_;
};

CLTX_END_NAMESPACE
