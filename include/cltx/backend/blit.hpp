// The backend that moves bytes with kernels. With a launcher that can, it also stages host memory.
#pragma once

#include <cltx/backend/blit/batches.hpp>
#include <cltx/backend/blit/buffer_hop.hpp>
#include <cltx/backend/blit/launcher.hpp>
#include <cltx/backend/blit/thresholds.hpp>
#include <cltx/backend/host.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

CLTX_BEGIN_NAMESPACE

template <blit::launcher Launcher, class Host = host_backend<>>
class blit_backend {
 public:
  static constexpr const char* name = "blit";
  static constexpr bool thread_safe = thread_safe_backend<Launcher>;
  using handle = typename Launcher::handle;
  using completion = typename Launcher::completion;
  using operand = cltx::operand<handle>;
  using command = cltx::command<completion>;

  // The launcher must outlive the backend. Only staging needs `cpu`.
  explicit blit_backend(Launcher& runtime, blit::thresholds least = {}, Host cpu = Host{})
      : runtime_{&runtime}, least_{least}, cpu_{std::move(cpu)} {}

  outcome suits(const copy_plan& plan, const operand& source, const operand& destination) const {
    if (source.has_handle() && destination.has_handle())
      return launch_suits(plan.region, source, destination);
    const bool pinned = source.where.is_pinned() || destination.where.is_pinned();
    if (!(pinned ? least_.pinned : least_.pageable).reached_by(plan.region)) return too_small;
    if (pinned && plan.region.width >= blit::narrowest_dma_row) return outcome::decline("the rows are wide");
    if (blit::is_contiguous(plan.region, source.has_handle() ? plan.source : plan.destination))
      return outcome::accept();
    return advice_of_launcher(plan.region, source, destination);
  }

  outcome suits(const fill_plan& plan, const operand& destination) const {
    return launch_suits(plan.region, {}, destination);
  }

  outcome copy(copy_plan plan, operand source, operand destination, command& current) const {
    if (!source.has_handle() && !destination.has_handle()) return in_host_memory;
    if (!source.has_handle()) return cross_link(direction::write, plan, destination, source, current);
    if (!destination.has_handle()) return cross_link(direction::read, plan, source, destination, current);
    if (!source.kernels_read()) return forbidden;
    align(source, plan.source);
    align(destination, plan.destination);
    return launch(plan, source, destination, current);
  }

  outcome fill(fill_plan plan, operand destination, command& current) const {
    if (!destination.has_handle()) return in_host_memory;
    if (!blit::can_fill(plan)) return outcome::decline("the pattern does not tile the buffer");
    align(destination, plan.destination);
    return launch(plan, {}, destination, current);
  }

  // The thresholds are for lone transfers: those of a batch share the cost of a launch.
  outcome suits_batch(const prepared_batch<handle>& plans) const
    requires blit::table_launcher<Launcher>
  {
    return runtime_->tables().advice(plans);
  }

  outcome keep_batch(prepared_batch<handle>& plans) const
    requires blit::table_launcher<Launcher>
  {
    return blit::detail::keep_tables(*runtime_, plans);
  }

  outcome run_batch(const prepared_batch<handle>& plans, command& current) const
    requires blit::table_launcher<Launcher>
  {
    return blit::detail::run_tables(*runtime_, cpu_, plans, current);
  }

 private:
  static constexpr outcome forbidden = outcome::decline("a buffer's flags bar a kernel from it");
  static constexpr outcome too_small = outcome::decline("the transfer is too small to gain");
  static constexpr outcome in_host_memory = outcome::decline("no operand is within a kernel's reach");

  outcome launch_suits(byte_region region, const operand& source, const operand& destination) const {
    if (!least_.on_device.reached_by(region)) return too_small;
    return advice_of_launcher(region, source, destination);
  }

  outcome advice_of_launcher(byte_region region, const operand& source, const operand& destination) const {
    return suitability(*runtime_, region, source, destination);
  }

  // The kernels need an aligned start, which an object has and an address may lack.
  static void align(operand& memory, layout& at) {
    if constexpr (std::is_same_v<handle, void*>) memory.handle = blit::aligned_start(memory.handle, at);
  }

  outcome launch(const auto& plan, const operand& source, const operand& destination,
                 command& current) const {
    if (!destination.kernels_write()) return forbidden;
    if (plan.region.empty())
      return run_in_turn(current, cpu_work::computes,
                         [] { return outcome::accept("there is nothing to move"); });
    if (const outcome built = runtime_->prepare(); !built.accepted()) return built;
    return runtime_->launch(current, blit::launch_for(plan), source, destination);
  }

  outcome cross_link(direction way, const copy_plan& plan, const operand& buffer, const operand& host,
                     command& current) const {
    if constexpr (blit::staging_launcher<Launcher>) {
      if (host.host == nullptr) return outcome::decline("nothing can address an operand");
      const bool reads = way == direction::read;
      const layout in_buffer = reads ? plan.source : plan.destination;
      const layout in_host = reads ? plan.destination : plan.source;
      if (!blit::is_contiguous(plan.region, in_buffer)) {
        if (!(reads ? buffer.kernels_read() : buffer.kernels_write())) return forbidden;
        if (const outcome built = runtime_->prepare(); !built.accepted()) return built;
        if (host.where.is_pinned() && blit::is_contiguous(plan.region, in_host)) {
          const outcome direct = runtime_->copy_pinned(current, way, plan, buffer.handle, host.host);
          if (!direct.declined()) return direct;
        }
      }
      auto kept = runtime_->keep(buffer.handle);
      return stage({way, plan.region, host.host, in_host}, runtime_->lanes(), cpu_,
                   blit::buffer_hop<decltype(kept)>{way, std::move(kept), in_buffer}, current);
    } else {
      return outcome::decline("the launcher cannot stage host memory");
    }
  }

  Launcher* runtime_;
  blit::thresholds least_;
  Host cpu_;
};

CLTX_END_NAMESPACE
