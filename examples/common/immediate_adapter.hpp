// The smallest runtime: objects are plain structs over the caller's memory, and commands run at once.
#pragma once

#include <cltx/backend/host.hpp>
#include <cltx/command/lower.hpp>
#include <cltx/entry/adapter.hpp>

struct immediate_object {
  cltx::image_facts facts;  // a buffer fills in only facts.memory
  void* storage = nullptr;
};

struct immediate_queue {
  cltx::queue_facts facts{.images = true, .svm = true};
  cltx::host_backend<> backend{};
  cltx::violation last_refusal{};
};

struct immediate_adapter {
  struct handles {
    using queue = immediate_queue*;
    using memory = const immediate_object*;
    using event = int;  // nothing is ever pending, so there are none
    using command_buffer = int;
  };

  static const cltx::queue_facts& describe_queue(immediate_queue* queue) {
    static constexpr cltx::queue_facts invalid{.invalid = true};
    return queue != nullptr ? queue->facts : invalid;
  }
  static const cltx::memory_facts& describe_memory(const immediate_object* object) {
    static constexpr cltx::memory_facts invalid{.type = 0};
    return object != nullptr ? object->facts.memory : invalid;
  }
  static cltx::image_facts describe_image(const cltx::queue_facts&, const immediate_object* image) {
    return image->facts;
  }
  static cltx::event_facts describe_event(int) { return {.invalid = true}; }

  static cl_int submit(const cltx::submission<handles>& envelope, const auto& command) {
    const auto plan = cltx::lower(command, [](const auto& image) {
      return cltx::byte_pitch{image.memory->facts.row_pitch, image.memory->facts.slice_pitch};
    });
    if constexpr (requires { command.source; })
      return envelope.queue->backend.copy(plan, address(command.source), address(command.destination)).code;
    else
      return envelope.queue->backend.fill(plan, address(command.destination)).code;
  }

  static void refused(const cltx::submission<handles>& envelope, const cltx::violation& found) {
    if (envelope.queue != nullptr) envelope.queue->last_refusal = found;
  }

 private:
  static void* address(const cltx::host_side& side) { return side.pointer; }
  static void* address(const auto& side) { return side.memory->storage; }
};
