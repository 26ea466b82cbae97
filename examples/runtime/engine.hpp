// Where memory lives and what moves it. host_engine.cpp and hsa_engine.cpp each define this with backends of
// their own; the rest of the runtime is the same for both.
#pragma once

#include <cltx/backend/batch.hpp>
#include <cltx/backend/cpu_completion.hpp>
#include <cltx/backend/operand.hpp>
#include <cltx/plan.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace icd::engine {

inline constexpr std::size_t alignment = 128;

struct device {
  std::string name;
  cl_device_type type;
};

std::vector<device> devices();
// Whether a copy between the two needs no staging.
bool are_peers(std::size_t a, std::size_t b);

using operand = cltx::operand<>;

inline operand advanced(operand start, std::size_t offset) {
  if (start.host != nullptr) start.host = static_cast<std::byte*>(start.host) + offset;
  if (start.has_handle()) start.handle = static_cast<std::byte*>(start.handle) + offset;
  return start;
}

struct allocation {
  std::shared_ptr<std::byte> owner;  // null if there was no memory
  operand start;
};

allocation allocate(std::size_t device, std::size_t size);

// Both return when the bytes have arrived.
cl_int copy(const cltx::copy_plan& plan, const operand& source, const operand& destination);
cl_int fill(const cltx::fill_plan& plan, const operand& destination);

using prepared_batch = cltx::prepared_batch<void*>;

prepared_batch prepare(cltx::batch<>& plans);
// Returns when the bytes have arrived.
cl_int run(const prepared_batch& plans);

class gpu_transfer;

// The end of a command, as the application sees it and, if a GPU does the work, as other GPUs can.
struct milestone {
  cltx::cpu_completion done;
  std::shared_ptr<gpu_transfer> on_gpu = nullptr;

  [[nodiscard]] bool empty() const { return done.empty(); }
  [[nodiscard]] std::optional<cl_int> result() const { return done.result(); }
};

// A transfer that a GPU gets ahead of its turn, so that it can follow earlier ones without the CPU.
class gpu_transfer {
 public:
  virtual ~gpu_transfer() = default;

  // Never waits. The two lists are those of cltx::command. After an error it has ended, and no byte moves.
  virtual cl_int submit(std::span<const milestone> predecessors,
                        std::span<const milestone> dependencies) noexcept = 0;

  const cltx::cpu_completion ended = cltx::cpu_completion::open();
};

// Only for a transfer with an operand that the CPU cannot address.
std::shared_ptr<gpu_transfer> prepare_copy(const cltx::copy_plan& plan, const operand& source,
                                           const operand& destination);
std::shared_ptr<gpu_transfer> prepare_fill(const cltx::fill_plan& plan, const operand& destination);

}  // namespace icd::engine
