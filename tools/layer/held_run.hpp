// Small transfers that follow each other on an in-order queue, held back to be launched as one batch. The
// first of a run is not held, so a lone transfer loses nothing. Whatever could observe the queue ends the run
// first.
#pragma once

#include "engine.hpp"
#include "memories.hpp"
#include "sides.hpp"

#include <cltx/backend/batch.hpp>
#include <cltx/command/lower.hpp>

#include <atomic>
#include <mutex>

namespace layer {

template <class Transfer>
concept held_kind = std::same_as<Transfer, cltx::copy_command<buffer_side, buffer_side>> ||
                    std::same_as<Transfer, cltx::fill_command<buffer_side>>;

class held_run {
 public:
  static bool takes(cltx::byte_region region) {
    // A larger transfer keeps a GPU busy for as long as its launch takes.
    constexpr std::size_t largest = std::size_t{1} << 20;
    return !region.empty() && region.volume() <= largest;
  }

  // Without sub-buffers, two buffers are the same exactly when their handles are.
  static bool takes(const memory_state& buffer) {
    constexpr cl_mem_flags unfit_for_kernels = CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    const cltx::memory_facts& facts = buffer.facts.memory;
    return !buffer.is_special && facts.root == 0 && (facts.flags & unfit_for_kernels) == 0;
  }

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
  bool join(const held_kind auto& transfer) {
    if (!is_open_) return false;
    const std::lock_guard lock{mutex_};
    if (!is_open_) return false;
    add(transfer);
    if (batch_.size() == most_held) launch();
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

  void add(const cltx::copy_command<buffer_side, buffer_side>& copy) {
    batch_.copy(cltx::lower(copy), {copy.source.memory, 0}, {copy.destination.memory, 0});
  }
  void add(const cltx::fill_command<buffer_side>& fill) {
    batch_.fill(cltx::lower(fill), {fill.destination.memory, 0});
  }

  void launch() noexcept {
    const std::size_t count = batch_.size();
    if (count == 0) return;
    cltx::outcome result = cltx::outcome::fail(CL_OUT_OF_HOST_MEMORY, "there is no memory");
    attempt([&] { result = launch(batch_.prepare()); });
    if (current_settings.log) std::fprintf(stderr, "cltx: %zu held transfers: %s\n", count, result.reason);
    if (!result.accepted()) failure_ = result.code;
    batch_.clear();
  }

  cltx::outcome launch(const cltx::prepared_batch<cl_mem>& ready) {
    // A launch from a table costs more than a plain one.
    const bool saves_launches = 2 * ready.step_count() <= ready.items().size();
    if (saves_launches && kernels().suits_batch(ready).accepted()) {
      command current = new_command();
      const cltx::outcome together = kernels().run_batch(ready, current);
      if (!together.declined()) return together;
    }
    for (const cltx::batch_item& item : ready.items()) {
      command current = new_command();
      if (const cltx::outcome alone = ready.hand_to(kernels(), item, current); !alone.accepted())
        return alone;
    }
    return cltx::outcome::accept("one by one");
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
  brief_mutex mutex_;
  cltx::batch<cl_mem> batch_;
};

}  // namespace layer
