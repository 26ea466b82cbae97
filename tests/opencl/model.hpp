// A model of a few OpenCL objects that predicts, byte by byte and without cltx, what any transfer does to
// them.
#pragma once

#include "common/opencl_client.hpp"
#include "support/oracle.hpp"

#include <deque>
#include <optional>
#include <set>

namespace model {

using test::triple;
__extension__ using wide = __int128;

// A stream of choices: a fuzzer's input, or random bytes.
class choices {
 public:
  explicit choices(std::span<const std::uint8_t> bytes) : rest_{bytes} {}

  [[nodiscard]] bool exhausted() const { return rest_.empty(); }
  std::size_t below(std::size_t limit) { return (limit <= 256 ? next() : next() + 256 * next()) % limit; }
  bool one_in(std::size_t n) { return below(n) == n - 1; }

  // Usually below `limit`; sometimes just past it, or where arithmetic wraps.
  std::size_t near(std::size_t limit) {
    switch (below(40)) {
      case 37: return limit + below(3);
      case 38: return SIZE_MAX - below(300);
      case 39: return (std::size_t{1} << (63 - below(34))) + below(2);
      default: return limit == 0 ? 0 : below(limit);
    }
  }

 private:
  std::size_t next() {
    if (rest_.empty()) return 0;
    const std::size_t value = rest_.front();
    rest_ = rest_.subspan(1);
    return value;
  }

  std::span<const std::uint8_t> rest_;
};

struct object {
  cl_mem handle = nullptr;
  test::byte_vector* storage = nullptr;  // null for an invalid handle
  std::size_t offset = 0, size = 0;
  cl_mem_flags flags = 0;
  bool foreign = false;
  // Images: 0 axes for a buffer. Extent and steps are in the API's order.
  std::size_t axes = 0, pixel = 0;
  triple extent{}, steps{};
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  cl_mem parent = nullptr;
};

// The bytes that one side of a command names, in order.
struct side {
  test::byte_vector* storage = nullptr;
  std::vector<std::size_t> bytes{};
};

// The error codes that the specification allows for a call; none if it is valid.
struct verdict {
  std::set<cl_int> codes;

  bool require(bool holds, cl_int code = CL_INVALID_VALUE) {
    if (!holds) codes.insert(code);
    return holds;
  }
};

// A product that saturates far above SIZE_MAX.
inline wide times(wide a, wide b) { return a != 0 && b > (wide{1} << 100) / a ? wide{1} << 100 : a * b; }

inline wide end_of(wide start, triple region, wide row, wide slice) {
  return start + region[0] + times(wide{region[1]} - 1, row) + times(wide{region[2]} - 1, slice);
}

inline side bytes_in(const object& memory, wide start, triple region, wide row, wide slice, verdict& judged) {
  if (!judged.require(end_of(start, region, row, slice) <= memory.size)) return {};
  side found{memory.storage};
  test::for_each_byte(region, [&](auto x, auto y, auto z) {
    found.bytes.push_back(memory.offset + static_cast<std::size_t>(start + x + y * row + z * slice));
  });
  return found;
}

inline bool share_a_byte(const side& a, const side& b) {
  const auto in_b = [&](std::size_t at) { return std::ranges::binary_search(b.bytes, at); };
  return a.storage == b.storage && std::ranges::any_of(a.bytes, in_b);
}

class world {
 public:
  static constexpr cl_mem_flags immutable = 1 << 6;

  // The example runtime also gets the objects that other runtimes lack, or crash on.
  world(cl_device_id id, cl_device_id peer)
      : device{id, 0, [](auto...) {}},
        abroad{peer},
        is_example{client::text_info(clGetDeviceInfo, id, CL_DEVICE_VENDOR) == "cltx"} {
    const std::size_t step = client::info<cl_uint>(clGetDeviceInfo, id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    const object big = add_buffer(device, 4 * step, 0), small = add_buffer(device, 300, CL_MEM_READ_ONLY);
    add_buffer(device, 200, CL_MEM_WRITE_ONLY);
    add_sub_buffer(big, 0, 2 * step, 0);
    add_sub_buffer(big, step, 2 * step, 0);
    add_sub_buffer(big, 2 * step, 2 * step, CL_MEM_HOST_READ_ONLY);
    add_sub_buffer(big, 3 * step, step, CL_MEM_HOST_NO_ACCESS);
    add_buffer(abroad, 200, 0);
    add_image(CL_MEM_OBJECT_IMAGE1D, 1, {9, 1, 1});
    add_image(CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, {5, 3, 1});
    add_image(CL_MEM_OBJECT_IMAGE2D, 2, {6, 5, 1});
    add_image(CL_MEM_OBJECT_IMAGE2D, 2, {7, 4, 1}, 1);
    add_image(CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, {4, 3, 2});
    add_image(CL_MEM_OBJECT_IMAGE3D, 3, {4, 4, 3});
    objects.emplace_back();
    if (is_example) {
      add_buffer(device, 100, immutable);
      add_image(CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, {60, 1, 1}, 4, &small);
      add_image(CL_MEM_OBJECT_IMAGE2D, 2, {6, 8, 1}, 4, &big);
      objects.push_back({reinterpret_cast<cl_mem>(device.queue.get())});
      svm = device.svm(256);
      svm_object = {nullptr, &storages_.emplace_back(dice_.bytes(256)), 0, 256};
      std::memcpy(svm.get(), svm_object.storage->data(), 256);
    }
    host_object = {nullptr, &storages_.emplace_back(host), 0, host.size()};
  }

  // Throws unless every byte of every object is the predicted one.
  void compare() {
    for (const object& root : roots_) {
      test::byte_vector actual(root.size);
      cl_command_queue queue = (root.foreign ? abroad : device).queue.get();
      client::check(root.axes == 0
                        ? clEnqueueReadBuffer(queue, root.handle, CL_TRUE, 0, root.size, actual.data(), 0,
                                              nullptr, nullptr)
                        : clEnqueueReadImage(queue, root.handle, CL_TRUE, triple{}.data(), root.extent.data(),
                                             0, 0, actual.data(), 0, nullptr, nullptr));
      expect(actual, root);
    }
    expect(host, host_object);
    if (svm) expect({static_cast<const std::uint8_t*>(svm.get()), svm_object.size}, svm_object);
  }

 private:
  test::dice dice_{6};

 public:
  client::device device, abroad;
  bool is_example;
  std::vector<object> objects;
  test::byte_vector host = dice_.bytes(2048);
  std::shared_ptr<void> svm;
  object host_object, svm_object;

 private:
  static void expect(std::span<const std::uint8_t> actual, const object& root) {
    if (const auto at = test::first_difference(actual, *root.storage); at != -1)
      throw std::runtime_error{fmt::format("byte {} of the object of {} bytes is wrong", at, root.size)};
  }

  cl_mem keep(client::owned<cl_mem> memory) { return owned_.emplace_back(std::move(memory)).get(); }

  object add_buffer(const client::device& owner, std::size_t size, cl_mem_flags flags) {
    test::byte_vector& storage = storages_.emplace_back(dice_.bytes(size));
    objects.push_back({keep(owner.buffer(size, flags | CL_MEM_COPY_HOST_PTR, storage.data())), &storage, 0,
                       size, flags, &owner == &abroad});
    return roots_.emplace_back(objects.back());
  }

  void add_sub_buffer(const object& parent, std::size_t offset, std::size_t size, cl_mem_flags flags) {
    const cl_buffer_region region{offset, size};
    objects.push_back({keep(client::create(clCreateSubBuffer, parent.handle, flags,
                                           cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region)),
                       parent.storage, offset, size, flags});
  }

  void add_image(cl_mem_object_type type, std::size_t axes, triple extent, std::size_t pixel = 4,
                 const object* parent = nullptr) {
    const std::size_t row = pixel * extent[0] + (parent != nullptr && axes > 1 ? 16 : 0),
                      size = row * extent[1] * extent[2];
    test::byte_vector* const storage =
        parent != nullptr ? parent->storage : &storages_.emplace_back(dice_.bytes(size));
    cl_image_desc description = client::image_description(type, extent);
    if (parent != nullptr) description.buffer = parent->handle, description.image_row_pitch = row;
    const cl_image_format format{pixel == 4 ? cl_channel_order{CL_RGBA} : CL_R, CL_UNSIGNED_INT8};
    cl_mem handle =
        keep(parent != nullptr ? device.image(format, description)
                               : device.image(format, description, CL_MEM_COPY_HOST_PTR, storage->data()));
    objects.push_back({handle,
                       storage,
                       0,
                       size,
                       0,
                       false,
                       axes,
                       pixel,
                       extent,
                       {pixel, row, row * extent[1]},
                       type,
                       description.buffer});
    if (parent == nullptr) roots_.push_back(objects.back());
  }

  std::deque<test::byte_vector> storages_;
  std::vector<client::owned<cl_mem>> owned_;
  std::vector<object> roots_;
};

}  // namespace model
