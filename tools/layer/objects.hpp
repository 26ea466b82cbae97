// The application's contexts, queues and memory objects, as facts gathered from the driver.
#pragma once

#include "engine.hpp"
#include "registry.hpp"

#include <cltx/validate/map_table.hpp>

#include <map>

namespace layer {

// Lives while the application holds the context or one of its queues, and with it go the kernels and buffers
// that the layer made there.
struct context_state {
  using notify_function = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

  notify_function notify = nullptr;
  void* notify_data = nullptr;

  std::mutex mutex;
  std::map<cl_device_id, engine> engines;
};

// The faults of a driver that cannot be seen from a call's result. "Old" is PoCL before 7; 3.1 has them.
struct quirks {
  bool confuses_layers = false;              // NVIDIA, in copies of image arrays
  bool blocks_in_3d_fills = false;           // NVIDIA, until the queue has drained
  bool truncates_colors = false;             // PoCL
  bool crashes_on_sub_buffer_rects = false;  // old PoCL, also in image copies
  bool swaps_native_buffers = false;         // old PoCL
  bool crashes_on_native_aliases = false;    // PoCL, for a buffer that has or is a sub-buffer
};

struct queue_state {
  [[nodiscard]] cl_context context_handle() const { return reinterpret_cast<cl_context>(facts.context); }

  cltx::queue_facts facts;
  bool in_order = true;
  quirks driver_quirks;
  std::shared_ptr<context_state> context;
  layer::engine* engine = nullptr;
  queue_gate gate;
};

// The live mappings of every context.
struct mapping_state {
  static mapping_state& all();
  // A driver maps into pinned memory, which it transfers at full speed without staging.
  bool contains(const void* pointer);

  std::mutex mutex;
  cltx::map_table table;
  std::multimap<std::uintptr_t, std::size_t> host_ranges;  // of the buffers: address and size
};

using contexts = registry<cl_context, context_state>;
using queues = registry<cl_command_queue, queue_state>;

struct memory_state {
  cltx::image_facts facts;  // for a buffer only `memory` is set, and for an invalid handle nothing
  std::atomic<bool> is_parent = false;  // of a sub-buffer
};

using memories = registry<cl_mem, memory_state>;

// An object that was made out of the layer's sight is asked about each time.
cltx::image_facts describe_image(cl_mem image);
cltx::memory_facts describe(cl_mem memory);

void install_object_tracking(cl_icd_dispatch& table);

}  // namespace layer
