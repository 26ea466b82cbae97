// Bytes in one of the places that a transfer can start or end, with a way to set them and read them back.
#pragma once

#include "applications.hpp"
#include "common/opencl_client.hpp"

#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <vector>

namespace bench {

using triple = std::array<std::size_t, 3>;

inline constexpr triple zero_origin{};

template <class Unit>
triple as_triple(cltx::region<Unit> region) {
  return {region.width, region.height, region.depth};
}

struct store {
  std::size_t size = 0;
  void* address = nullptr;  // of host memory or SVM
  cl_mem object = nullptr;
  std::function<void(const std::byte*)> set = {};
  std::function<void(std::byte*)> get = {};
  std::shared_ptr<void> owner = {};
};

inline store buffer_store(const client::device& device, std::size_t size, cl_mem_flags flags) {
  client::owned<cl_mem> owner = device.buffer(size, flags);
  cl_command_queue queue = device.queue.get();
  cl_mem buffer = owner.get();
  const auto set = [=](const std::byte* bytes) {
    client::check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, nullptr, nullptr));
  };
  const auto get = [=](std::byte* bytes) {
    client::check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, nullptr, nullptr));
  };
  return {size, nullptr, buffer, set, get, std::move(owner)};
}

inline store image_store(const client::device& device, const picture& kind, cl_mem_flags flags) {
  const triple extent = as_triple(kind.extent);
  const cl_mem_object_type type = kind.extent.depth > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
  client::owned<cl_mem> owner = device.image(kind.format, client::image_description(type, extent), flags);
  cl_command_queue queue = device.queue.get();
  cl_mem image = owner.get();
  const auto set = [=](const std::byte* bytes) {
    client::check(clEnqueueWriteImage(queue, image, CL_TRUE, zero_origin.data(), extent.data(), 0, 0, bytes,
                                      0, nullptr, nullptr));
  };
  const auto get = [=](std::byte* bytes) {
    client::check(clEnqueueReadImage(queue, image, CL_TRUE, zero_origin.data(), extent.data(), 0, 0, bytes, 0,
                                     nullptr, nullptr));
  };
  return {kind.size(), nullptr, image, set, get, std::move(owner)};
}

inline store svm_store(const client::device& device, std::size_t size) {
  const std::shared_ptr<void> owner = device.svm(size);
  cl_command_queue queue = device.queue.get();
  void* const svm = owner.get();
  const auto copy = [=](void* to, const void* from) {
    client::check(clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, size, 0, nullptr, nullptr));
  };
  return {size,
          svm,
          nullptr,
          [=](const std::byte* bytes) { copy(svm, bytes); },
          [=](std::byte* bytes) { copy(bytes, svm); },
          owner};
}

// Maps a whole buffer, for as long as the result lives.
inline std::shared_ptr<void> map(cl_command_queue queue, const store& buffer, cl_map_flags flags) {
  cl_int code = CL_SUCCESS;
  void* const mapped =
      clEnqueueMapBuffer(queue, buffer.object, CL_TRUE, flags, 0, buffer.size, 0, nullptr, nullptr, &code);
  client::check(code);
  return {mapped, [queue, object = buffer.object, keeps = buffer.owner](void* address) {
            clEnqueueUnmapMemObject(queue, object, address, 0, nullptr, nullptr);
          }};
}

inline store host_store(const client::device& device, std::size_t size, host_memory kind) {
  std::shared_ptr<void> owner;
  if (kind == host_memory::pinned)
    owner = map(device.queue.get(), buffer_store(device, size, CL_MEM_ALLOC_HOST_PTR),
                CL_MAP_READ | CL_MAP_WRITE);
  else
    owner = std::shared_ptr<std::byte[]>{new std::byte[size]};
  void* const host = owner.get();
  return {size,
          host,
          nullptr,
          [=](const std::byte* bytes) { std::memcpy(host, bytes, size); },
          [=](std::byte* bytes) { std::memcpy(bytes, host, size); },
          owner};
}

}  // namespace bench
