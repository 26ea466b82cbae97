// A runtime of integer handles and editable facts, which remembers what the shims hand it.
#pragma once

#include <cltx/command/lower.hpp>
#include <cltx/command/operands.hpp>
#include <cltx/diagnostics.hpp>
#include <cltx/entry/dispatch.hpp>
#include <cltx/info.hpp>
#include <cltx/validate.hpp>
#include <cltx/validate/map_table.hpp>

#include <any>
#include <array>
#include <functional>
#include <map>
#include <string>
#include <utility>

namespace test {

struct fake_runtime {
  struct handles {
    using queue = int;
    using memory = int;
    using event = int;
    using command_buffer = int;
  };
  enum : int {
    none,
    the_queue,
    the_recording,
    the_event,
    a,
    b,
    line,
    row_of_a,
    layers,
    plane,
    other_plane,
    volume
  };

  static constexpr cltx::image_facts buffer(std::uintptr_t id) {
    return {.memory = {.id = id, .context = 1, .type = CL_MEM_OBJECT_BUFFER, .size = 256}};
  }
  // RGBA8, 8 pixels or layers along each axis, and opaque.
  static constexpr cltx::image_facts image(std::uintptr_t id, cl_mem_object_type type) {
    return {.memory = {.id = id, .context = 1, .type = type},
            .format = {CL_RGBA, CL_UNORM_INT8},
            .pixel_size = 4,
            .width = 8,
            .height = 8,
            .depth = 8,
            .layers = 8};
  }

  fake_runtime() {
    objects[row_of_a].memory.root = a;
    objects[row_of_a].buffer = a;
  }

  cltx::queue_facts queue{.context = 1, .images = true, .svm = true};
  cltx::event_facts event{.context = 1};
  cltx::command_buffer_facts target{.sync_points = 2};
  std::map<int, cltx::image_facts> objects{{a, buffer(a)},
                                           {b, buffer(b)},
                                           {line, image(line, CL_MEM_OBJECT_IMAGE1D)},
                                           {row_of_a, image(row_of_a, CL_MEM_OBJECT_IMAGE1D_BUFFER)},
                                           {layers, image(layers, CL_MEM_OBJECT_IMAGE1D_ARRAY)},
                                           {plane, image(plane, CL_MEM_OBJECT_IMAGE2D)},
                                           {other_plane, image(other_plane, CL_MEM_OBJECT_IMAGE2D)},
                                           {volume, image(volume, CL_MEM_OBJECT_IMAGE3D)}};
  alignas(128) std::array<char, 256> svm{};
  alignas(16) cltx_pointer_kind svm_kind = CLTX_POINTER_SVM;
  std::size_t svm_size = 256;
  std::array<char, 256> host{};
  // Counts instead of locking.
  struct lock_depth {
    int held = 0;
    void lock() { ++held; }
    void unlock() { --held; }
  };
  cltx::guarded_map_table<lock_depth> maps;
  cltx::byte_pitch mapped_pitch{32, 256};
  std::function<void()> during_submit;
  cltx::violation extra_verdict;
  cl_int submit_code = CL_SUCCESS;

  std::any command;
  cltx::submission<handles> envelope{};
  cltx::recording<handles> recording_envelope{};
  cl_command_type event_type = 0;
  int submitted = 0;
  cltx::violation refusal;
  std::string refused_function;

  [[nodiscard]] cltx::queue_facts describe_queue(int handle) const {
    return handle == the_queue ? queue : cltx::queue_facts{.invalid = true};
  }
  cltx::memory_facts describe_memory(int handle) {
    return objects.contains(handle) ? objects[handle].memory : cltx::memory_facts{};
  }
  cltx::image_facts describe_image(const cltx::queue_facts&, int handle) { return objects.at(handle); }
  [[nodiscard]] cltx::event_facts describe_event(int handle) const {
    return handle == the_event ? event : cltx::event_facts{.invalid = true};
  }
  cltx::command_buffer_facts describe_command_buffer(int handle, int) {
    target.queue = queue;
    return handle == the_recording ? target : cltx::command_buffer_facts{.invalid = true};
  }
  cltx::allocation_facts find_svm(const cltx::queue_facts&, const void* pointer) const {
    const std::uintptr_t base = cltx::identity(svm.data());
    if (cltx::identity(pointer) - base >= svm.size()) return {CLTX_POINTER_HOST};
    return {svm_kind, base, svm_size, 77};
  }
  auto& map_table_of(int) { return maps; }
  cltx::violation check(const cltx::queue_facts&, const auto&) const { return extra_verdict; }

  cl_int record(const cltx::recording<handles>& around, const auto& accepted) {
    recording_envelope = around;
    static_assert(
        boost::mp11::mp_contains<cltx::recordable_commands<handles>, std::decay_t<decltype(accepted)>>());
    return keep(accepted);
  }
  cl_int submit(const cltx::submission<handles>& around, const auto& accepted) {
    envelope = around;
    return keep(accepted);
  }
  cl_int map(const cltx::submission<handles>& around, const auto& accepted, cltx::mapping& out) {
    out = {host.data(), mapped_pitch};
    return submit(around, accepted);
  }
  void refused(const auto& around, const cltx::violation& found) {
    refusal = found;
    refused_function = around.function;
  }

  // Calls a shim on the queue, with no wait list.
  cl_int enqueue(auto shim, auto... own) {
    if constexpr (requires { shim.with(*this, the_queue, own..., 0, nullptr, nullptr); }) {
      return shim.with(*this, the_queue, own..., 0, nullptr, nullptr);
    } else {
      cl_int code = 1;
      shim.with(*this, the_queue, own..., 0, nullptr, nullptr, &code);
      return code;
    }
  }

 private:
  cl_int keep(const auto& accepted) {
    static_assert(boost::mp11::mp_contains<cltx::all_commands<handles>, std::decay_t<decltype(accepted)>>());
    if (during_submit) std::exchange(during_submit, nullptr)();
    command = accepted;
    event_type = accepted.type;
    ++submitted;
    return submit_code;
  }
};

// An origin or a region as an argument. It has room for a mip level.
struct xyz {
  std::size_t values[4] = {};
  operator const std::size_t*() const { return values; }
};

}  // namespace test
