// The whole of this runtime's contact with the cltx shims: handles become facts, and commands become jobs.
#pragma once

#include "api.hpp"
#include "command_buffer.hpp"
#include "job.hpp"
#include "map.hpp"

#include <cltx/diagnostics.hpp>

namespace icd {

struct adapter {
  static const cltx::queue_facts& describe_queue(cl_command_queue queue) {
    return is_valid(queue) ? queue->facts : invalid_queue;
  }

  static const cltx::memory_facts& describe_memory(cl_mem memory) {
    return is_valid(memory) ? memory->facts : invalid_memory;
  }

  // Every device supports every image that can be created.
  static cltx::image_facts describe_image(const cltx::queue_facts&, cl_mem image) { return image->image; }

  static cltx::event_facts describe_event(cl_event event) { return facts_of(event); }

  static cltx::command_buffer_facts describe_command_buffer(_cl_command_buffer_khr* target,
                                                            cl_command_queue) {
    return is_valid(target) ? target->facts() : cltx::command_buffer_facts{.invalid = true};
  }

  static cltx::allocation_facts find_svm(const cltx::queue_facts& queue, const void* pointer) {
    return reinterpret_cast<cl_context>(queue.context)->find_svm(pointer);
  }

  // Every copy and fill, and the commands that move nothing here.
  static cl_int submit(const cltx::submission<>& envelope, const auto& command) {
    return code_of([&] { return enqueue(envelope, command, make_job(command)); });
  }

  static cl_int submit(const cltx::submission<>& envelope, const cltx::svm_free_command<>& command) {
    return code_of([&] {
      auto free = [queue = envelope.queue, callback = command.callback, user_data = command.user_data,
                   pointers = std::vector(command.pointers.begin(), command.pointers.end())]() mutable {
        if (callback != nullptr)
          callback(queue, static_cast<cl_uint>(pointers.size()), pointers.data(), user_data);
        else
          for (void* pointer : pointers) queue->context->free_svm(pointer);
        return CL_SUCCESS;
      };
      const runs where = command.callback != nullptr ? runs::among_callbacks : runs::at_once_if_ready;
      envelope.queue->enqueue(envelope, command.type, {std::move(free), where});
      return CL_SUCCESS;
    });
  }

  static auto& map_table_of(cl_mem memory) { return memory->root().maps; }

  static cl_int submit(const cltx::submission<>& envelope, const cltx::unmap_command<>& command) {
    return code_of([&] { return enqueue_unmap(envelope, command); });
  }

  static cl_int map(const cltx::submission<>& envelope, const auto& command, cltx::mapping& mapped) {
    return code_of([&] { return enqueue_map(envelope, command, mapped); });
  }

  static cl_int record(const cltx::recording<>& envelope, const auto& command) {
    return code_of([&] {
      return envelope.command_buffer->record(make_job(command), memory_of(command), envelope.sync_point);
    });
  }

  static void refused(const cltx::submission<>& envelope, const cltx::violation& found) {
    report(envelope.queue, envelope.function, found);
  }

  static void refused(const cltx::recording<>& envelope, const cltx::violation& found) {
    const auto* const target = envelope.command_buffer;
    report(is_valid(target) ? target->queue.get() : nullptr, envelope.function, found);
  }

 private:
  static constexpr cltx::queue_facts invalid_queue{.invalid = true};
  static constexpr cltx::memory_facts invalid_memory{.type = 0};

  static void report(cl_command_queue queue, const char* function, const cltx::violation& found) {
    code_of([&] {
      const std::string sentence = fmt::format("{}: {}", function, found);
      if (is_valid(queue) && queue->context->notify != nullptr)
        queue->context->notify(sentence.c_str(), nullptr, 0, queue->context->notify_data);
      else
        fmt::print(stderr, "cltx: {}\n", sentence);
      return CL_SUCCESS;
    });
  }
};

}  // namespace icd
