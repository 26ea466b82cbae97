// A cltx command bound to this runtime's memory: lowered once, and run now, later or many times.
#pragma once

#include "memory.hpp"
#include "queue.hpp"

#include <cltx/command/lower.hpp>
#include <cltx/command/operands.hpp>

#include <functional>
#include <vector>

namespace icd {

inline engine::operand locate(const cltx::host_side& side) { return side.pointer; }
inline const engine::operand& locate(const cltx::buffer_side<>& side) { return side.memory->start; }
inline engine::operand locate(const cltx::image_side<>& side) {
  return engine::advanced(side.memory->start, side.memory->levels[side.level].offset);
}

inline constexpr auto pitch_of = [](const cltx::image_side<>& side) {
  return side.memory->levels[side.level].pitch;
};

// Beyond this a transfer takes about a millisecond, and the application should get its thread back.
inline constexpr std::size_t heavy_bytes = std::size_t{16} << 20;

// A buffer's operand is held by reference, which spares a small command its copy.
template <class Side>
using operand_of = decltype(locate(std::declval<Side>()));

template <class Source = engine::operand, class Destination = engine::operand>
struct copy_job {
  cltx::copy_plan plan;
  Source source;
  Destination destination;

  cl_int operator()() const { return engine::copy(plan, source, destination); }
  void add_to(cltx::batch<>& plans) const { plans.copy(plan, source, destination); }
  [[nodiscard]] std::size_t weight() const { return cltx::touched_bytes(plan); }
  [[nodiscard]] bool needs_gpu() const { return source.host == nullptr || destination.host == nullptr; }
  [[nodiscard]] auto for_gpu() const { return engine::prepare_copy(plan, source, destination); }
};

template <class Destination>
struct fill_job {
  cltx::fill_plan plan;
  Destination destination;

  cl_int operator()() const { return engine::fill(plan, destination); }
  void add_to(cltx::batch<>& plans) const { plans.fill(plan, destination); }
  [[nodiscard]] std::size_t weight() const { return cltx::touched_bytes(plan); }
  [[nodiscard]] bool needs_gpu() const { return destination.host == nullptr; }
  [[nodiscard]] auto for_gpu() const { return engine::prepare_fill(plan, destination); }
};

// For commands that only take their place in the queue.
struct empty_job {
  cl_int operator()() const { return CL_SUCCESS; }
  static void add_to(cltx::batch<>&) {}
  static std::size_t weight() { return 0; }
};

template <class Source, class Destination>
CLTX_INLINE inline copy_job<operand_of<Source>, operand_of<Destination>> make_job(
    const cltx::copy_command<Source, Destination>& command) {
  return {cltx::lower(command, pitch_of), locate(command.source), locate(command.destination)};
}

template <class Destination, class Value>
fill_job<operand_of<Destination>> make_job(const cltx::fill_command<Destination, Value>& command) {
  return {cltx::lower(command, pitch_of), locate(command.destination)};
}

// Memory never moves here, and the CPU can always address SVM and USM.
inline empty_job make_job(const cltx::migrate_command<>&) { return {}; }
inline empty_job make_job(const cltx::svm_migrate_command&) { return {}; }
inline empty_job make_job(const cltx::map_command<cltx::host_side>&) { return {}; }
inline empty_job make_job(const cltx::svm_unmap_command&) { return {}; }
inline empty_job make_job(const cltx::usm_migrate_command&) { return {}; }
inline empty_job make_job(const cltx::usm_advise_command&) { return {}; }

std::vector<ref<_cl_mem>> memory_of(const auto& command) {
  std::vector<ref<_cl_mem>> operands;
  cltx::for_each_operand(command, [&](cltx::memory_use<cl_mem> used) { operands.emplace_back(used.memory); });
  return operands;
}

// The job, keeping the command's memory objects alive.
std::function<cl_int()> retaining(const auto& command, const auto& job) {
  return [job, operands = memory_of(command)] { return job(); };
}

// `stored()` returns the job in a form that can outlive the call.
CLTX_INLINE inline cl_int enqueue_in_turn(const cltx::submission<>& envelope, cl_command_type type,
                                          std::size_t weight, const auto& job, const auto& stored) {
  const bool heavy = weight > heavy_bytes;
  if (!heavy)
    if (const std::optional<cl_int> code = envelope.queue->run_if_ready(envelope, type, job)) return *code;
  envelope.queue->enqueue(envelope, type, {stored(), heavy ? runs::on_a_worker : runs::at_once_if_ready});
  return CL_SUCCESS;
}

cl_int enqueue(const cltx::submission<>& envelope, const auto& command, const auto& job) {
  if constexpr (requires { job.for_gpu(); }) {
    // A caller that blocks drives the GPU itself, and only the CPU reads the profiling clock.
    if (job.needs_gpu() && !envelope.blocking && !envelope.queue->profiles()) {
      const std::shared_ptr<engine::gpu_transfer> transfer = job.for_gpu();
      const auto result = [transfer] { return *transfer->ended.result(); };
      envelope.queue->enqueue(envelope, command.type,
                              {retaining(command, result), runs::on_a_worker, transfer});
      return CL_SUCCESS;
    }
  }
  return enqueue_in_turn(envelope, command.type, job.weight(), job, [&] { return retaining(command, job); });
}

}  // namespace icd
