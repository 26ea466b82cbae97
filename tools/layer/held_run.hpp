// Small transfers that follow each other on an in-order queue, held back to be launched as one batch. The
// first of a run is not held, so a lone transfer loses nothing. Whatever could observe the queue ends the run
// first.
#pragma once

#include "engine.hpp"
#include "sides.hpp"

#include <cltx/backend/batch.hpp>
#include <cltx/command/lower.hpp>

#include <atomic>
#include <mutex>
#include <variant>
#include <vector>

namespace layer {

// Neither names a sub-buffer, so two buffers are the same exactly when their handles are.
struct held_copy {
  explicit held_copy(const cltx::copy_command<buffer_side, buffer_side>& copy)
      : plan{cltx::lower(copy)}, source{copy.source.memory}, destination{copy.destination.memory} {}

  cltx::copy_plan plan;
  operand source, destination;

  void add_to(cltx::batch<cl_mem>& all) const { all.copy(plan, {source, 0}, {destination, 0}); }
  cltx::outcome run(auto& kernels, command& current) const {
    return kernels.copy(plan, source, destination, current);
  }
};

struct held_fill {
  explicit held_fill(const cltx::fill_command<buffer_side>& fill)
      : plan{cltx::lower(fill)}, destination{fill.destination.memory} {}

  cltx::fill_plan plan;
  operand destination;

  void add_to(cltx::batch<cl_mem>& all) const { all.fill(plan, {destination, 0}); }
  cltx::outcome run(auto& kernels, command& current) const {
    return kernels.fill(plan, destination, current);
  }
};

class held_run {
 public:
  // A larger transfer keeps a GPU busy for as long as its launch takes.
  static constexpr std::size_t largest_transfer = std::size_t{1} << 20;

  // How many queues have a run, so that a release need not look at them all.
  static inline std::atomic<std::size_t> open_runs = 0;

  held_run(engine& backends, const cltx::blit::opencl_queue& queue) : engine_{backends}, queue_{queue} {}
  held_run(const held_run&) = delete;
  ~held_run() { submit(); }

  // After a transfer that could have been held, and that the kernels took.
  void open() {
    const std::lock_guard lock{mutex_};
    if (!is_open_.exchange(true)) ++open_runs;
  }

  // False if there is no run to join.
  template <class Held>
  bool join(const auto& transfer) {
    if (!is_open_) return false;
    const std::lock_guard lock{mutex_};
    if (!is_open_) return false;
    transfers_.emplace_back(std::in_place_type<Held>, transfer);
    if (transfers_.size() == most_held) launch();
    return true;
  }

  // Ends the run. A failure is kept for `end`.
  void submit() noexcept {
    if (!is_open_) return;
    const std::lock_guard lock{mutex_};
    launch();
    if (is_open_.exchange(false)) --open_runs;
  }

  // The same for a call that can return an error: that of held work which failed since the last such call.
  [[nodiscard]] cl_int end() noexcept {
    submit();
    return failure_ != CL_SUCCESS ? failure_.exchange(CL_SUCCESS) : CL_SUCCESS;
  }

 private:
  // About what one launch can carry. The GPU then works while the application goes on.
  static constexpr std::size_t most_held = 144;

  void launch() noexcept {
    if (transfers_.empty()) return;
    cltx::outcome result = launch_together();
    if (current_settings.log)
      std::fprintf(stderr, "cltx: %zu held transfers: %s\n", transfers_.size(), result.reason);
    if (result.declined()) result = launch_each();
    if (!result.accepted()) failure_ = result.code;
    transfers_.clear();
  }

  cltx::outcome launch_together() try {
    batch_.clear();
    for (const auto& each : transfers_)
      std::visit([this](const auto& transfer) { transfer.add_to(batch_); }, each);
    const cltx::prepared_batch<cl_mem> ready = batch_.prepare();
    // A launch from a table costs more than a plain one.
    if (2 * ready.step_count() > transfers_.size())
      return cltx::outcome::decline("most depend on each other");
    if (const cltx::outcome advice = kernels().suits_batch(ready); !advice.accepted()) return advice;
    command current = new_command();
    return kernels().run_batch(ready, current);
  } catch (const std::bad_alloc&) {
    return cltx::outcome::decline("there is no memory for a batch");
  }

  cltx::outcome launch_each() {
    for (const auto& each : transfers_) {
      command current = new_command();
      const auto run = [&](const auto& transfer) { return transfer.run(kernels(), current); };
      if (const cltx::outcome result = std::visit(run, each); !result.accepted()) return result;
    }
    return cltx::outcome::accept();
  }

  engine::blit_backend& kernels() { return engine_.deferred.get<engine::blit_backend>(); }

  [[nodiscard]] command new_command() const {
    command made{.queue = queue_};
    made.queue.needs_done = false;
    return made;
  }

  engine& engine_;
  const cltx::blit::opencl_queue& queue_;
  std::atomic<bool> is_open_ = false;
  std::atomic<cl_int> failure_ = CL_SUCCESS;
  std::mutex mutex_;
  std::vector<std::variant<held_copy, held_fill>> transfers_;
  cltx::batch<cl_mem> batch_;
};

}  // namespace layer
