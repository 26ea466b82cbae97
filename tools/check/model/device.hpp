// What a device advertises, and whether that is enough for a program.
#pragma once

#include "program.hpp"

#include <string>

namespace checker {

inline constexpr cl_mem_object_type image_types[] = {
    CL_MEM_OBJECT_IMAGE2D,       CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY,
    CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D, CL_MEM_OBJECT_IMAGE1D_BUFFER};

// Plain bytes, so that one process can pass it to another.
struct device_facts {
  std::array<char, 512> name = {};  // with its platform's, and the driver's version
  cl_version version = 0;
  std::size_t sub_buffer_alignment = 1;   // in bytes
  std::size_t image_pitch_alignment = 0;  // in pixels; 0 if a 2D image cannot be made from a buffer
  bool images = false, mipmaps = false, immutable_objects = false;
  bool svm = false, system_svm = false;
  bool out_of_order_queues = false, device_queues = false;
  bool command_buffers = false;  // with the signatures of version 0.9.5 and later
  bool peer_to_peer = false;
  bool formats[std::size(image_types)][format_count] = {};

  [[nodiscard]] bool is_before(cl_uint major, cl_uint minor) const {
    return version < CL_MAKE_VERSION(major, minor, 0);
  }

  // What the device would need; empty if nothing.
  [[nodiscard]] std::string lacks(const object& wanted) const;
  [[nodiscard]] std::string lacks(const step& wanted) const;
  [[nodiscard]] std::string lacks(const program& wanted) const;
};

device_facts query_device(cl_device_id device);

}  // namespace checker
