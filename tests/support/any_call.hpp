// Valid arguments for every command at once, on a fake runtime. A test changes some and makes the call.
#pragma once

#include "../../tools/command_sets.hpp"
#include "fake_runtime.hpp"

#include <cltx/cltx.h>

namespace test {

enum class route { enqueued, recorded, from_c };

class any_call : public fake_runtime {
 public:
  // `from` is a command's only object or its source. `to` is its destination or its host side.
  struct side {
    std::size_t* origin;
    char* svm;
    std::size_t offset = 0, row_pitch = 0, slice_pitch = 0;
  };

  explicit any_call(catalogue::commands which) : which_{which} {
    using namespace catalogue;
    if (is(on_images - CopyBufferToImage)) first_ = plane;
    if (is(CopyImage | CopyBufferToImage)) second_ = other_plane;
    static_cast<void>(maps.table.add(a, {}, CL_MAP_READ, pointer));  // something to unmap
  }
  any_call(const any_call&) = delete;

  [[nodiscard]] bool is(catalogue::commands set) const { return includes(set, which_); }
  cltx::memory_facts& first() { return objects[first_].memory; }
  cltx::memory_facts& second() { return objects[second_].memory; }
  cltx::image_facts& first_image() { return objects[plane]; }
  cltx::image_facts& second_image() { return objects[other_plane]; }

  void make_volumes() { first_image().memory.type = second_image().memory.type = CL_MEM_OBJECT_IMAGE3D; }
  void make_yuv() {
    first_image().format = second_image().format = {CLTX_ORDER_UYVY, CL_UNORM_INT8};
    queue.waived = cltx::waive("fill.unknown_format");
  }
  void make_linear() { first_image().row_pitch = second_image().row_pitch = 32; }
  void make_from_buffers(cl_mem_object_type type) {
    first_image().memory.type = second_image().memory.type = type;
    first_image().buffer = b;
    second_image().buffer = a;
    region[1] = 1;
  }
  void map_first_for_writing() {
    static_cast<void>(maps.table.add(first().id, cltx::buffer_range(first(), {7}, {1}), CL_MAP_WRITE, this));
  }

  cl_int make(route way) {
    if (way == route::from_c) {
      const cltx_violation found = from_c();
      refused_id = found.id;
      return found.code;
    }
    const cl_int code = way == route::enqueued ? enqueued() : recorded();
    refused_id = refusal.id();
    return code;
  }

 private:
  std::size_t arrays_[3][4] = {{}, {}, {4, 2, 1}};

 public:
  side from{arrays_[0], svm.data()}, to{arrays_[1], &svm[128]};
  std::size_t* region = arrays_[2];
  std::size_t size = 8, pattern_size = 4;
  void* pointer = host.data();  // also the pattern, the colour and the mapped pointer
  cl_bool blocking = CL_TRUE;
  cl_map_flags map_flags = CL_MAP_READ | CL_MAP_WRITE;
  cl_mem_migration_flags migration_flags = 0;
  std::size_t pitch_ret = 0, *row_pitch_ret = &pitch_ret, *slice_pitch_ret = &pitch_ret;
  cl_uint count = 2;
  bool list_given = true;

  cl_uint waits = 2;
  bool wait_list_given = true;
  int events[2] = {the_event, the_event};
  cl_uint sync_points[2] = {1, 2};
  int recording_queue = none;
  cl_ulong properties[3] = {};
  bool wants_mutable_handle = false;

  std::string refused_id;

 private:
  using fake = fake_runtime;

  cl_int enqueue_with_waits(auto shim, auto... own) {
    const int* const wait_list = wait_list_given ? events : nullptr;
    if constexpr (requires { shim.with(*this, the_queue, own..., waits, wait_list, nullptr); }) {
      return shim.with(*this, the_queue, own..., waits, wait_list, nullptr);
    } else {
      cl_int code = 1;
      shim.with(*this, the_queue, own..., waits, wait_list, nullptr, &code);
      return code;
    }
  }

  // The recordable commands whose own arguments are the same on both routes.
  cl_int either(auto call) {
    using namespace catalogue;
    using namespace cltx;
    switch (which_) {
      case CopyBuffer:
        return call(enqueue_copy_buffer<fake>, command_copy_buffer<fake>, first_, second_, from.offset,
                    to.offset, size);
      case CopyBufferRect:
        return call(enqueue_copy_buffer_rect<fake>, command_copy_buffer_rect<fake>, first_, second_,
                    from.origin, to.origin, region, from.row_pitch, from.slice_pitch, to.row_pitch,
                    to.slice_pitch);
      case FillBuffer:
        return call(enqueue_fill_buffer<fake>, command_fill_buffer<fake>, first_, pointer, pattern_size,
                    from.offset, size);
      case CopyImage:
        return call(enqueue_copy_image<fake>, command_copy_image<fake>, first_, second_, from.origin,
                    to.origin, region);
      case CopyImageToBuffer:
        return call(enqueue_copy_image_to_buffer<fake>, command_copy_image_to_buffer<fake>, first_, second_,
                    from.origin, region, to.offset);
      case CopyBufferToImage:
        return call(enqueue_copy_buffer_to_image<fake>, command_copy_buffer_to_image<fake>, first_, second_,
                    from.offset, to.origin, region);
      case FillImage:
        return call(enqueue_fill_image<fake>, command_fill_image<fake>, first_, pointer, from.origin, region);
      default:
        return call(enqueue_svm_mem_fill<fake>, command_svm_mem_fill<fake>, from.svm, pointer, pattern_size,
                    size);
    }
  }

  cl_int enqueued() {
    using namespace catalogue;
    using namespace cltx;
    const auto call = [this](auto shim, auto... own) { return enqueue_with_waits(shim, own...); };
    const auto rect = [&](auto shim) {
      return call(shim, first_, blocking, from.origin, to.origin, region, from.row_pitch, from.slice_pitch,
                  to.row_pitch, to.slice_pitch, pointer);
    };
    const auto pixels = [&](auto shim) {
      return call(shim, first_, blocking, from.origin, region, to.row_pitch, to.slice_pitch, pointer);
    };
    const int handle_list[] = {first_, second_};
    void* freed[] = {svm.data(), from.svm};
    const void* migrated[] = {svm.data(), from.svm};
    const std::size_t sizes[] = {0, size};
    switch (which_) {
      case ReadBuffer: return call(enqueue_read_buffer<fake>, first_, blocking, from.offset, size, pointer);
      case WriteBuffer: return call(enqueue_write_buffer<fake>, first_, blocking, from.offset, size, pointer);
      case ReadBufferRect: return rect(enqueue_read_buffer_rect<fake>);
      case WriteBufferRect: return rect(enqueue_write_buffer_rect<fake>);
      case ReadImage: return pixels(enqueue_read_image<fake>);
      case WriteImage: return pixels(enqueue_write_image<fake>);
      case MapBuffer: return call(enqueue_map_buffer<fake>, first_, blocking, map_flags, from.offset, size);
      case MapImage:
        return call(enqueue_map_image<fake>, first_, blocking, map_flags, from.origin, region, row_pitch_ret,
                    slice_pitch_ret);
      case UnmapMemObject: return call(enqueue_unmap_mem_object<fake>, first_, pointer);
      case MigrateMemObjects:
        return call(enqueue_migrate_mem_objects<fake>, count, list(handle_list), migration_flags);
      case SVMMemcpy: return call(enqueue_svm_memcpy<fake>, blocking, to.svm, from.svm, size);
      case MemcpyINTEL: return call(enqueue_usm_memcpy<fake>, blocking, to.svm, from.svm, size);
      case MemFillINTEL: return call(enqueue_usm_mem_fill<fake>, from.svm, pointer, pattern_size, size);
      case MemsetINTEL: return call(enqueue_usm_memset<fake>, from.svm, 7, size);
      case MigrateMemINTEL: return call(enqueue_usm_migrate_mem<fake>, from.svm, size, migration_flags);
      case MemAdviseINTEL: return call(enqueue_usm_mem_advise<fake>, from.svm, size, 0U);
      case SVMMap: return call(enqueue_svm_map<fake>, blocking, map_flags, from.svm, size);
      case SVMUnmap: return call(enqueue_svm_unmap<fake>, from.svm);
      case SVMMigrateMem:
        return call(enqueue_svm_migrate_mem<fake>, count, list(migrated), sizes, migration_flags);
      case SVMFree: return call(enqueue_svm_free<fake>, count, list(freed), nullptr, nullptr);
      default: return either([&](auto shim, auto, auto... own) { return call(shim, own...); });
    }
  }

  cl_int recorded() {
    const auto call = [this](auto shim, auto... own) {
      _cl_mutable_command_khr* handle = nullptr;
      return shim.with(*this, the_recording, recording_queue, properties, own..., waits,
                       wait_list_given ? sync_points : nullptr, nullptr,
                       wants_mutable_handle ? &handle : nullptr);
    };
    if (is(catalogue::SVMMemcpy)) return call(cltx::command_svm_memcpy<fake>, to.svm, from.svm, size);
    return either([&](auto, auto shim, auto... own) { return call(shim, own...); });
  }

  cltx_violation from_c() {
    using namespace catalogue;
    const cltx_image_facts &one = objects[first_], &other = objects[second_];
    const auto rect = [&](auto validate) {
      return validate(queue, first(), from.origin, to.origin, region, from.row_pitch, from.slice_pitch,
                      to.row_pitch, to.slice_pitch, pointer);
    };
    const auto pixels = [&](auto validate) {
      return validate(queue, one, from.origin, region, to.row_pitch, to.slice_pitch, pointer);
    };
    const cl_mem handle_list[] = {reinterpret_cast<cl_mem>(std::intptr_t{first_}),
                                  reinterpret_cast<cl_mem>(std::intptr_t{second_})};
    const auto describe = [](void* self, cl_mem memory) {
      return static_cast<any_call*>(self)->describe_memory(static_cast<int>(cltx::identity(memory)));
    };
    const auto find = [](void* self, const void* start) {
      return static_cast<any_call*>(self)->find_svm({}, start);
    };
    void* const pointers[] = {svm.data(), from.svm};
    const std::size_t sizes[] = {0, size};
    switch (which_) {
      case ReadBuffer: return cltx_validate_read_buffer(queue, first(), from.offset, size, pointer);
      case WriteBuffer: return cltx_validate_write_buffer(queue, first(), from.offset, size, pointer);
      case CopyBuffer:
        return cltx_validate_copy_buffer(queue, first(), second(), from.offset, to.offset, size);
      case ReadBufferRect: return rect(cltx_validate_read_buffer_rect);
      case WriteBufferRect: return rect(cltx_validate_write_buffer_rect);
      case CopyBufferRect:
        return cltx_validate_copy_buffer_rect(queue, first(), second(), from.origin, to.origin, region,
                                              from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch);
      case FillBuffer:
        return cltx_validate_fill_buffer(queue, first(), pointer, pattern_size, from.offset, size);
      case ReadImage: return pixels(cltx_validate_read_image);
      case WriteImage: return pixels(cltx_validate_write_image);
      case CopyImage: return cltx_validate_copy_image(queue, one, other, from.origin, to.origin, region);
      case CopyImageToBuffer:
        return cltx_validate_copy_image_to_buffer(queue, one, second(), from.origin, region, to.offset);
      case CopyBufferToImage:
        return cltx_validate_copy_buffer_to_image(queue, first(), other, from.offset, to.origin, region);
      case FillImage: return cltx_validate_fill_image(queue, one, pointer, from.origin, region);
      case MapBuffer: return cltx_validate_map_buffer(queue, first(), map_flags, from.offset, size);
      case MapImage:
        return cltx_validate_map_image(queue, one, map_flags, from.origin, region, row_pitch_ret,
                                       slice_pitch_ret);
      case UnmapMemObject: return cltx_validate_unmap(queue, first(), pointer);
      case MigrateMemObjects:
        return cltx_validate_migrate_with(queue, count, list(handle_list), migration_flags, describe, this);
      case SVMMemcpy:
        return cltx_validate_svm_memcpy(queue, to.svm, find(this, to.svm), from.svm, find(this, from.svm),
                                        size, false);
      case SVMMemFill:
        return cltx_validate_svm_fill(queue, from.svm, find(this, from.svm), pointer, pattern_size, size);
      case SVMMap: return cltx_validate_svm_map(queue, map_flags, from.svm, find(this, from.svm), size);
      case MemcpyINTEL:
        return cltx_validate_usm_memcpy(queue, to.svm, find(this, to.svm), from.svm, find(this, from.svm),
                                        size);
      case MemFillINTEL:
        return cltx_validate_usm_fill(queue, from.svm, find(this, from.svm), pointer, pattern_size, size);
      case MemsetINTEL: return cltx_validate_usm_fill(queue, from.svm, find(this, from.svm), "a", 1, size);
      case MigrateMemINTEL:
        return cltx_validate_usm_migrate(queue, from.svm, find(this, from.svm), size, migration_flags);
      case MemAdviseINTEL: return cltx_validate_usm_advise(queue, from.svm, find(this, from.svm), size);
      case SVMUnmap: return cltx_validate_svm_unmap(queue, from.svm);
      case SVMMigrateMem:
        return cltx_validate_svm_migrate_with(queue, count, list(pointers), sizes, migration_flags, find,
                                              this);
      default: return cltx_validate_svm_free(queue, count, list(pointers));
    }
  }

  template <class T>
  T* list(T* elements) const {
    return list_given ? elements : nullptr;
  }

  catalogue::commands which_;
  int first_ = a, second_ = b;
};

}  // namespace test
