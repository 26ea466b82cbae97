// Buffers, sub-buffers and images. An object made from another shares the storage of their common root.
#pragma once

#include "context.hpp"
#include "host_copy.hpp"

#include <cltx/geometry.hpp>
#include <cltx/validate/map_table.hpp>

#include <memory>
#include <string_view>
#include <vector>

struct _cl_mem : icd::object<_cl_mem, icd::kind::memory, CL_INVALID_MEM_OBJECT> {
  ~_cl_mem();

  _cl_mem& root() { return parent ? parent->root() : *this; }

  cltx::memory_facts facts;
  cltx::image_facts image;
  std::vector<cltx::layout> levels;  // of an image
  icd::engine::operand start;
  void* host_ptr = nullptr;  // with CL_MEM_USE_HOST_PTR
  std::vector<cl_mem_properties> properties;
  icd::ref<_cl_context> context;
  icd::ref<_cl_mem> parent;
  icd::destructor_callbacks<cl_mem> on_destruction;

  // Only the root's are used.
  std::shared_ptr<std::byte> storage;
  cltx::guarded_map_table<std::mutex> maps;
  icd::host_copy host_copy;
};

namespace icd {

// An object with storage of its own. The caller copies the initial contents in.
ref<_cl_mem> create_root(cl_context context, cl_mem_object_type type, cl_mem_flags flags, std::size_t size,
                         void* host_ptr);
// An object on part of its parent's storage.
ref<_cl_mem> create_view(_cl_mem& parent, cl_mem_object_type type, cl_mem_flags flags, std::size_t offset,
                         std::size_t size);
std::vector<cl_mem_properties> read_memory_properties(const cl_mem_properties* properties);

void install_buffers(cl_icd_dispatch& table);
void install_images(cl_icd_dispatch& table);
void* find_image_function(std::string_view name);

}  // namespace icd
