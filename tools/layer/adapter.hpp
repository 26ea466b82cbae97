// The layer's adapter, made for one call. The shims validate; what passes goes to a backend or to the driver.
#pragma once

#include "events.hpp"

#include "objects.hpp"
#include "repairs.hpp"

#include <cltx/command/lower.hpp>
#include <cltx/diagnostics.hpp>
#include <cltx/entry/adapter.hpp>

#include <functional>

namespace layer {

class adapter {
 public:
  // Makes the application's own call on the driver.
  using forward_function = std::function<cl_int(cltx::mapping&)>;

  adapter(queue_state& state, forward_function call) : queue_{state}, forward_{std::move(call)} {}

  [[nodiscard]] const cltx::queue_facts& describe_queue(cl_command_queue) const { return queue_.facts; }
  static cltx::memory_facts describe_memory(cl_mem memory) { return describe(memory); }
  static cltx::image_facts describe_image(const cltx::queue_facts&, cl_mem image) {
    return layer::describe_image(image);
  }

  // Whether it has failed is left to the driver, which must look again anyway.
  static cltx::event_facts describe_event(cl_event event) {
    cl_context context = ask<cl_context>(driver.clGetEventInfo, event, CL_EVENT_CONTEXT);
    return {.invalid = context == nullptr, .context = cltx::identity(context)};
  }

  cl_int submit(const cltx::submission<>&, const auto&) { return to_driver(); }

  template <class Source, class Destination>
  cl_int submit(const cltx::submission<>& envelope, const cltx::copy_command<Source, Destination>& copy) {
    command current = begin(envelope);
    if (copy.region.empty()) return end(envelope, current, copy.type, enqueue_nothing(current, context()));
    if constexpr (buffer_copy<Source, Destination>) {
      if (const auto source = locate(copy.source, copy.region),
          destination = locate(copy.destination, copy.region);
          source && destination)
        if (const auto made = queue_.engine->backends.copy(cltx::lower(copy), *source, *destination, current);
            is_taken(envelope, made))
          return end(envelope, current, copy.type, made.code);
    }
    if constexpr (!is_host<Source> && !is_host<Destination>) {
      if (auto repaired = copy; needs_temporary(repaired, queue_.driver_quirks))
        return end(envelope, current, copy.type, copy_through_temporary(current, queue_, repaired));
    }
    // The call is valid, so a driver that finds fault with it is wrong.
    const cl_int code = to_driver();
    if constexpr (!is_host<Source> && !is_host<Destination>)
      if (code == CL_MEM_COPY_OVERLAP)
        return end(envelope, current, copy.type, copy_through_temporary(current, queue_, copy));
    if constexpr (requires { copy_in_simpler_calls(current, copy); })
      if (code == CL_INVALID_VALUE)
        return end(envelope, current, copy.type, copy_in_simpler_calls(current, copy));
    return code;
  }

  template <class Destination, class Value>
  cl_int submit(const cltx::submission<>& envelope, const cltx::fill_command<Destination, Value>& fill) {
    command current = begin(envelope);
    if (fill.region.empty()) return end(envelope, current, fill.type, enqueue_nothing(current, context()));
    if constexpr (is_buffer<Destination>) {
      if (const auto destination = locate(fill.destination, fill.region))
        if (const auto made = queue_.engine->backends.fill(cltx::lower(fill), *destination, current);
            is_taken(envelope, made))
          return end(envelope, current, fill.type, made.code);
    } else if constexpr (is_image<Destination>) {
      if (queue_.driver_quirks.blocks_in_3d_fills && fill.destination.type == CL_MEM_OBJECT_IMAGE3D)
        return end(envelope, current, fill.type, fill_by_slices(current, context(), fill));
      if (!queue_.driver_quirks.truncates_colors) return to_driver();
      const cltx::fill_color color = unambiguous(fill.value);
      const auto box = api_box(fill.destination);
      return end(envelope, current, fill.type, current.enqueue([&](auto... events) {
        return driver.clEnqueueFillImage(current.queue, fill.destination.memory, color.components,
                                         box.first.data(), box.second.data(), events...);
      }));
    }
    return to_driver();
  }

  cltx::violation map(const cltx::submission<>&, const auto& command, cltx::mapping& mapped) {
    mapping_state& live = mapping_state::all();
    const std::uintptr_t id = cltx::identity(command.side.memory);
    // The range is claimed under a stand-in for its pointer, since the driver may block.
    std::unique_lock lock{live.mutex};
    if (auto found = live.table.add(id, command.range, command.flags, this)) return found;
    lock.unlock();
    const cl_int code = queue_.gate.pass([&] { return forward_(mapped); });
    lock.lock();
    static_cast<void>(live.table.remove(id, this));
    if (code != CL_SUCCESS) return {.code = code};
    live.host_ranges.emplace(cltx::identity(mapped.pointer), command.region.width);
    return live.table.add(id, command.range, command.flags, mapped.pointer);
  }

  cltx::violation submit(const cltx::submission<>&, const cltx::unmap_command<>& unmap) {
    mapping_state& live = mapping_state::all();
    {
      const std::lock_guard lock{live.mutex};
      if (auto found = live.table.remove(cltx::identity(unmap.memory), unmap.pointer)) return found;
      live.host_ranges.erase(live.host_ranges.find(cltx::identity(unmap.pointer)));
    }
    return {.code = to_driver()};
  }

  void refused(const cltx::submission<>& envelope, const cltx::violation& found) const {
    const std::string sentence = fmt::format("{}: {}", envelope.function, found);
    if (queue_.context->notify != nullptr)
      queue_.context->notify(sentence.c_str(), nullptr, 0, queue_.context->notify_data);
    else
      fmt::print(stderr, "cltx: {}\n", sentence);
  }

 private:
  // Nothing for memory that is better left to the driver. On a GPU that is the application's own, whose
  // alignment and whereabouts are unknown, and what it has pinned.
  [[nodiscard]] std::optional<operand> locate(const cltx::buffer_side<>& side,
                                              cltx::byte_region /*region*/) const {
    const memory_state* const state = memories::all().find(side.memory);
    if (state == nullptr) return std::nullopt;
    const cl_mem_flags flags = state->facts.memory.flags;
    const bool aliased = state->is_parent || state->facts.memory.root != 0;
    if (queue_.engine->is_native ? aliased && queue_.driver_quirks.crashes_on_native_aliases
                                 : (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) != 0)
      return std::nullopt;
    return operand{side.memory, nullptr, (flags & CL_MEM_WRITE_ONLY) == 0, (flags & CL_MEM_READ_ONLY) == 0};
  }

  [[nodiscard]] std::optional<operand> locate(const cltx::host_side& side, cltx::byte_region region) const {
    if (queue_.engine->stages(region) && mapping_state::all().contains(side.pointer)) return std::nullopt;
    return operand{.host = side.pointer};
  }

  [[nodiscard]] cl_context context() const { return queue_.context_handle(); }
  cl_int to_driver() {
    cltx::mapping mapped;
    return queue_.gate.pass([&] { return forward_(mapped); });
  }

  [[nodiscard]] command begin(const cltx::submission<>& envelope) const {
    return {{envelope.queue, envelope.wait_list, queue_.in_order, envelope.blocking,
             envelope.blocking || envelope.event != nullptr},
            queue_.gate,
            queue_.driver_quirks.swaps_native_buffers ? 1U : 2U};
  }

  static bool is_taken(const cltx::submission<>& envelope, const auto& made) {
    if (current_settings.log) fmt::print(stderr, "cltx: {}: {}\n", envelope.function, made);
    return !made.declined();
  }

  static cl_int end(const cltx::submission<>& envelope, command& current, cl_command_type type, cl_int code) {
    if (code == CL_SUCCESS && envelope.blocking) code = driver.clWaitForEvents(1, &current.last);
    if (code == CL_SUCCESS && envelope.event != nullptr) *envelope.event = disguise(current, type);
    return code;
  }

  queue_state& queue_;
  forward_function forward_;
};

}  // namespace layer
