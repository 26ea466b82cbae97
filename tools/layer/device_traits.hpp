// What the layer makes of a device: its facts, the fast path that is right for it, and its driver's faults.
#pragma once

#include "driver.hpp"

#include <cltx/facts.hpp>

namespace layer {

enum class fast_path { none, blit, host };

// The faults of a driver that cannot be seen from a call's result. "Old" is PoCL before 7; 3.1 has them.
struct quirks {
  bool confuses_layers = false;               // NVIDIA, in copies of image arrays
  bool blocks_in_3d_fills = false;            // NVIDIA, until the queue has drained
  bool reads_only_without_map_flags = false;  // NVIDIA
  bool crashes_on_migrating_aliases = false;  // NVIDIA
  bool truncates_colors = false;              // PoCL
  bool crashes_on_sub_buffer_rects = false;   // old PoCL, also in image copies
};

struct device_traits {
  explicit device_traits(cl_device_id device);

  cltx::queue_facts facts;  // without what is a queue's own
  quirks faults;
  bool is_nvidia;
  // Buffers that have or are sub-buffers. This cannot be probed: PoCL crashes on them.
  bool passes_aliases_to_native_kernels;
  fast_path path;
};

}  // namespace layer
