// The layer's adapter, made for one call. The shims validate; what passes goes to a backend or to the driver.
#pragma once

#include "events.hpp"
#include "extensions.hpp"
#include "fast_paths.hpp"
#include "repairs.hpp"

#include <cltx/entry/adapter.hpp>

#include <boost/container/small_vector.hpp>

#include <functional>
#include <optional>
#include <utility>

namespace layer {

class adapter {
 public:
  // `call` makes the application's own call on the driver.
  adapter(queue_state& state, std::function<cl_int()> call) : queue_{state}, forward_{std::move(call)} {}

  // Whether the shim must be called again, because it stopped at a rule that is now waived.
  bool must_retry() { return std::exchange(retries_, false); }

  [[nodiscard]] const cltx::queue_facts& describe_queue(cl_command_queue) const {
    return lenient_ ? *lenient_ : queue_.facts;
  }
  cltx::memory_facts describe_memory(cl_mem memory) {
    const memory_state* const known = find_memory(memory);
    fits_a_run_ = fits_a_run_ && known != nullptr && held_run::takes(*known);
    return known != nullptr ? known->facts.memory : describe(memory);
  }
  static cltx::image_facts describe_image(const cltx::queue_facts&, cl_mem image) {
    return layer::describe_image(image);
  }
  static cltx::event_facts describe_event(cl_event event) {
    auto* const context = ask<cl_context>(driver.clGetEventInfo, event, CL_EVENT_CONTEXT);
    if (context == nullptr) return {.invalid = true};
    return {
        .context = cltx::identity(context),
        .failed = ask<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) < CL_COMPLETE};
  }
  [[nodiscard]] cltx::allocation_facts find_svm(const cltx::queue_facts&, const void* pointer) const {
    return find_allocation(queue_.queue.context, pointer);
  }

  cl_int submit(const cltx::submission<>&, const cltx::svm_unmap_command&) { return to_driver(); }

  cl_int submit(const cltx::submission<>& envelope, const cltx::map_command<cltx::host_side>& svm) {
    if (lenient_ || !faults().reads_only_without_map_flags) return to_driver();
    return queue_.pass([&] {
      return driver.clEnqueueSVMMap(envelope.queue, envelope.blocking, svm.flags, svm.side.pointer,
                                    svm.region.width, static_cast<cl_uint>(envelope.wait_list.size()),
                                    envelope.wait_list.data(), envelope.event);
    });
  }

  cl_int submit(const cltx::submission<>& envelope, const cltx::migrate_command<>& migration) {
    const auto is_aliased = [](cl_mem memory) {
      const memory_state* const state = find_memory(memory);
      return state != nullptr && state->is_aliased();
    };
    if (faults().crashes_on_migrating_aliases && std::ranges::any_of(migration.objects, is_aliased))
      return skip_migration(envelope, migration.type);
    return migrate(envelope, migration.type);
  }
  cl_int submit(const cltx::submission<>& envelope, const cltx::svm_migrate_command& migration) {
    return migrate(envelope, migration.type);
  }

  // Copies and fills.
  template <class Transfer>
    requires requires(Transfer transfer) { transfer.destination; }
  cl_int submit(const cltx::submission<>& envelope, const Transfer& transfer) {
    if (lenient_) return to_driver();  // only the driver knows what it makes of such a call
    bool holdable = false;
    if constexpr (held_kind<Transfer>) {
      const bool is_unobserved =
          envelope.event == nullptr && envelope.wait_list.empty() && !commands_may_bypass;
      holdable = queue_.may_hold && is_unobserved && fits_a_run_ && held_run::takes(transfer.region);
      if (holdable && queue_.held.join(transfer)) return CL_SUCCESS;
    }
    return as_command(envelope, transfer.type, [&](command& current) {
      if (transfer.region.empty()) return enqueue_nothing(current);
      const cltx::outcome fast = fast_paths{queue_, envelope.function, current}.run(transfer);
      if (holdable && fast.accepted()) queue_.held.open();
      if (!fast.declined()) return fast.code;
      current.done = {};
      if (const std::optional<cl_int> code = repair_beforehand(current, faults(), transfer)) return *code;
      const cl_int code = to_driver();
      if (code == CL_SUCCESS) return code;
      // The call is valid, so a driver that finds fault with it is wrong.
      return repair_refusal(current, faults(), transfer, code);
    });
  }

  cl_int submit(const cltx::submission<>& envelope, const cltx::svm_free_command<>& free) {
    if (lenient_ || free.callback != nullptr || free.pointers.empty()) return to_driver();
    return as_command(envelope, free.type,
                      [&](command& current) { return enqueue_svm_free(current, free.pointers); });
  }

  cltx::violation map(const cltx::submission<>& envelope, const auto& map, cltx::mapping& mapped) {
    const auto enqueue = [&] { return queue_.pass([&] { return map_in_driver(envelope, map, mapped); }); };
    // Nothing would tell of the end of an object that is not tracked.
    if (find_memory(map.side.memory) == nullptr) return {.code = enqueue()};
    const bool may_overlap = lenient_ && cltx::is_waived(lenient_->waived, cltx::rule::map_overlapping_write);
    return mappings::all().map(map.side.memory, may_overlap ? cltx::storage_range{} : map.range, map.flags,
                               map.region.volume(), mapped.pointer, enqueue);
  }

  cltx::violation submit(const cltx::submission<>&, const cltx::unmap_command<>& unmap) {
    return mappings::all().unmap(unmap.memory, unmap.pointer, [&] { return to_driver(); });
  }

  // Drivers tolerate much, and programs have come to rely on it.
  void refused(const cltx::submission<>& envelope, const cltx::violation& found) {
    const auto waiver = cltx::waiver_bit(found.id());
    if (current_settings.strict || waiver == 0) return queue_.context->report(envelope.function, found);
    queue_.context->report_once(envelope.function, found);
    if (!lenient_) lenient_ = queue_.facts;
    lenient_->waived |= waiver;
    retries_ = true;
  }

 private:
  [[nodiscard]] const quirks& faults() const { return queue_.engine.traits.faults; }

  cl_int to_driver() { return queue_.pass(forward_); }

  // NVIDIA's migrations do not keep their place in the queue, and would overtake a staged transfer.
  cl_int migrate(const cltx::submission<>& envelope, cl_command_type type) {
    return queue_.order.is_staging() ? skip_migration(envelope, type) : to_driver();
  }

  // With one device a migration is only a hint, so it can be left out.
  cl_int skip_migration(const cltx::submission<>& envelope, cl_command_type type) {
    if (lenient_ || queue_.context->only_device == nullptr) return to_driver();
    return as_command(envelope, type, cltx::blit::enqueue_nothing);
  }

  // `enqueue(current)` leaves `current.done` empty if the application's call was made as it is.
  cl_int as_command(const cltx::submission<>& envelope, cl_command_type type, const auto& enqueue) {
    if (const cl_int code = queue_.end_run(); code != CL_SUCCESS) return code;
    boost::container::small_vector<cltx::blit::opencl_completion, 4> dependencies;
    for (cl_event event : envelope.wait_list) dependencies.push_back({ref<cl_event>::retain(driver, event)});
    const bool may_defer =
        queue_.context->only_device != nullptr && !workers::process_is_exiting && !queue_.order.is_crowded();
    command current{.queue = queue_.queue,
                    .dependencies = {dependencies.data(), dependencies.size()},
                    .may_wait = envelope.blocking,
                    .scheduler = may_defer ? queue_.engine.later : nullptr};
    current.queue.needs_done = envelope.event != nullptr || commands_may_bypass;
    const cl_int code = enqueue(current);
    if (code != CL_SUCCESS || current.done.empty()) return code;
    if (envelope.blocking && !current.done.wait()) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (envelope.event != nullptr) *envelope.event = disguise(std::move(current.done), type);
    return CL_SUCCESS;
  }

  template <class Side>
  cl_int map_in_driver(const cltx::submission<>& envelope, const cltx::map_command<Side>& map,
                       cltx::mapping& mapped) const {
    // Flags of 0 are spelt out only where that is needed: a driver may refuse overlapping maps for writing.
    const bool given_no_flags = map.range.bytes.region.empty() && !map.region.empty();
    const cl_map_flags flags = given_no_flags && !faults().reads_only_without_map_flags ? 0 : map.flags;
    const auto count = static_cast<cl_uint>(envelope.wait_list.size());
    cl_int code = CL_SUCCESS;
    if constexpr (is_image<Side>) {
      mapped.pointer = driver.clEnqueueMapImage(envelope.queue, map.side.memory, envelope.blocking, flags,
                                                api_origin(map.side).data(), api_region(map.side).data(),
                                                &mapped.pitch.row, &mapped.pitch.slice, count,
                                                envelope.wait_list.data(), envelope.event, &code);
    } else {
      mapped.pointer = driver.clEnqueueMapBuffer(envelope.queue, map.side.memory, envelope.blocking, flags,
                                                 map.side.at.offset, map.region.width, count,
                                                 envelope.wait_list.data(), envelope.event, &code);
    }
    return code;
  }

  queue_state& queue_;
  std::function<cl_int()> forward_;
  std::optional<cltx::queue_facts> lenient_;  // once a rule has been waived for this call
  bool retries_ = false;
  bool fits_a_run_ = true;  // whether each memory object of the call does
};

}  // namespace layer
