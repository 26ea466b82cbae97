// The backend for memory that the CPU can address. A transfer that has nothing to wait for runs in its call,
// and takes no heap.
#pragma once

#include <cltx/backend/backend.hpp>
#include <cltx/backend/host/executor.hpp>
#include <cltx/backend/host/transfer.hpp>

#include <cstddef>

CLTX_BEGIN_NAMESPACE

template <host::executor Executor = host::serial_executor>
class host_backend {
 public:
  static constexpr const char* name = "host";
  static constexpr bool thread_safe = true;

  explicit host_backend(host::machine machine = host::machine::detect(), Executor executor = {})
      : machine_{machine}, executor_{executor} {}

  // The pointers are what the plan's offsets count from. Null means that the CPU cannot reach the operand.

  outcome copy(const copy_plan& plan, const void* source, void* destination, host::dma next = {}) const {
    if (source == nullptr || destination == nullptr) return unreachable;
    const auto* const from = static_cast<const std::byte*>(source);
    auto* const to = static_cast<std::byte*>(destination);
    // With CL_MEM_USE_HOST_PTR a program may read an object into its own storage.
    if (from + plan.source.offset == to + plan.destination.offset &&
        plan.source.pitch == plan.destination.pitch)
      return outcome::accept("source and destination are the same bytes");
    return run(plan, next, from, to);
  }

  outcome fill(const fill_plan& plan, void* destination) const {
    if (destination == nullptr) return unreachable;
    return run(plan, {}, static_cast<std::byte*>(destination));
  }

  template <class Handle>
  outcome copy(const copy_plan& plan, const operand<Handle>& source,
               const operand<Handle>& destination) const {
    return copy(plan, source.host, destination.host);
  }

  template <class Handle>
  outcome fill(const fill_plan& plan, const operand<Handle>& destination) const {
    return fill(plan, destination.host);
  }

  // With a command, whatever its type of completion, the transfer takes its turn.

  template <class Handle = void*, class Completion>
  outcome copy(const copy_plan& plan, const operand<Handle>& source, const operand<Handle>& destination,
               command<Completion>& current) const {
    if (source.host == nullptr || destination.host == nullptr) return unreachable;
    return run_in_turn(
        current, cpu_work::computes,
        [cpu = *this, plan, from = source.host, to = destination.host] { return cpu.copy(plan, from, to); });
  }

  template <class Handle = void*, class Completion>
  outcome fill(const fill_plan& plan, const operand<Handle>& destination,
               command<Completion>& current) const {
    if (destination.host == nullptr) return unreachable;
    return run_in_turn(current, cpu_work::computes,
                       [cpu = *this, plan, to = destination.host] { return cpu.fill(plan, to); });
  }

  // These two need <cltx/backend/batch.hpp>.

  template <class Handle>
  outcome run_batch(const prepared_batch<Handle>& plans) const {
    if (!is_within_cpu_reach(plans)) return unreachable;
    run_on_cpu(plans, machine_, executor_);
    return done;
  }

  template <class Handle, class Completion>
  outcome run_batch(const prepared_batch<Handle>& plans, command<Completion>& current) const {
    if (!is_within_cpu_reach(plans)) return unreachable;
    return run_in_turn(current, cpu_work::computes, [cpu = *this, plans] { return cpu.run_batch(plans); });
  }

 private:
  static constexpr outcome done = outcome::accept("the CPU addresses every operand");
  static constexpr outcome unreachable = outcome::decline("the CPU cannot address an operand");

  CLTX_INLINE outcome run(const auto& plan, host::dma next, auto*... operands) const {
    host::detail::transfer(machine_, executor_, plan, next, operands...);
    return done;
  }

  host::machine machine_;
  [[no_unique_address]] Executor executor_;
};

CLTX_END_NAMESPACE
