// A cltx command bound to this runtime's memory: lowered once, and run now, later or many times.
#pragma once

#include "memory.hpp"
#include "queue.hpp"

#include <cltx/command/lower.hpp>
#include <cltx/command/operands.hpp>

#include <functional>
#include <vector>

namespace icd {

inline engine::location locate(const cltx::host_side& side) {
  return {static_cast<std::byte*>(side.pointer)};
}
inline engine::location locate(const cltx::buffer_side<>& side) { return side.memory->start; }
inline engine::location locate(const cltx::image_side<>& side) {
  return side.memory->start + side.memory->levels[side.level].offset;
}

inline constexpr auto pitch_of = [](const cltx::image_side<>& side) {
  return side.memory->levels[side.level].pitch;
};

// Beyond this a transfer takes about a millisecond, and the application should get its thread back.
inline constexpr std::size_t heavy_bytes = std::size_t{16} << 20;

struct copy_job {
  cltx::copy_plan plan;
  engine::location source, destination;

  cl_int operator()() const { return engine::copy(plan, source, destination); }
  [[nodiscard]] std::size_t weight() const { return cltx::touched_bytes(plan); }
};

struct fill_job {
  cltx::fill_plan plan;
  engine::location destination;

  cl_int operator()() const { return engine::fill(plan, destination); }
  [[nodiscard]] std::size_t weight() const { return cltx::touched_bytes(plan); }
};

// For commands that only take their place in the queue.
struct empty_job {
  cl_int operator()() const { return CL_SUCCESS; }
  static std::size_t weight() { return 0; }
};

template <class Source, class Destination>
CLTX_INLINE inline copy_job make_job(const cltx::copy_command<Source, Destination>& command) {
  return {cltx::lower(command, pitch_of), locate(command.source), locate(command.destination)};
}

template <class Destination, class Value>
fill_job make_job(const cltx::fill_command<Destination, Value>& command) {
  return {cltx::lower(command, pitch_of), locate(command.destination)};
}

// Memory never moves here, and the CPU can always address SVM.
inline empty_job make_job(const cltx::migrate_command<>&) { return {}; }
inline empty_job make_job(const cltx::svm_migrate_command&) { return {}; }
inline empty_job make_job(const cltx::map_command<cltx::host_side>&) { return {}; }
inline empty_job make_job(const cltx::svm_unmap_command&) { return {}; }

template <class Job>
struct retaining_job {
  Job job;
  std::vector<ref<_cl_mem>> operands = {};

  cl_int operator()() const { return job(); }
};

// The job, keeping the command's memory objects alive.
template <class Job>
std::function<cl_int()> retaining(const auto& command, const Job& job) {
  retaining_job<Job> stored{job};
  cltx::for_each_operand(command,
                         [&](cltx::memory_use<cl_mem> used) { stored.operands.emplace_back(used.memory); });
  return stored;
}

cl_int enqueue(const cltx::submission<>& envelope, const auto& command, const auto& job) {
  return envelope.queue->enqueue(envelope, command.type, job.weight() > heavy_bytes, job,
                                 [&] { return retaining(command, job); });
}

}  // namespace icd
