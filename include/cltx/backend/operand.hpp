// Where the bytes of one side of a transfer are. Each backend reads the part that it needs.
#pragma once

#include <cltx/opencl.h>

#include <concepts>
#include <cstddef>

CLTX_BEGIN_NAMESPACE

class place {
 public:
  static constexpr place pageable() { return {kind::pageable, 0}; }
  // Host memory that the devices can transfer without staging.
  static constexpr place pinned() { return {kind::pinned, 0}; }
  static constexpr place device(std::size_t index = 0) { return {kind::device, index}; }

  [[nodiscard]] constexpr bool is_pageable() const { return kind_ == kind::pageable; }
  [[nodiscard]] constexpr bool is_pinned() const { return kind_ == kind::pinned; }
  [[nodiscard]] constexpr bool is_device() const { return kind_ == kind::device; }
  // Only for a device's memory.
  [[nodiscard]] constexpr std::size_t device_index() const { return index_; }

  friend constexpr bool operator==(const place&, const place&) = default;

 private:
  enum class kind { pageable, pinned, device };

  constexpr place(kind which, std::size_t index) : kind_{which}, index_{index} {}

  kind kind_;
  std::size_t index_;
};

// What a kernel may do with a buffer. It never restricts a transfer by other means.
enum class kernel_access { read_write, read_only, write_only };

constexpr kernel_access kernel_access_of(cl_mem_flags flags) {
  if ((flags & CL_MEM_READ_ONLY) != 0) return kernel_access::read_only;
  if ((flags & CL_MEM_WRITE_ONLY) != 0) return kernel_access::write_only;
  return kernel_access::read_write;
}

// `Handle` is how a device names memory: an address, or an object such as a cl_mem. A plan's offsets count
// from `host` and from `handle` alike.
template <class Handle = void*>
struct operand {
  void* host = nullptr;  // null if the CPU cannot address the memory
  Handle handle = {};    // empty if no device can
  place where = place::pageable();
  kernel_access access = kernel_access::read_write;

  constexpr operand() = default;

  // Pageable host memory. A source is never written through the pointer.
  constexpr operand(const void* address) : host{const_cast<void*>(address)} {}

  // A device's memory. Set `host` as well if the CPU can address it.
  constexpr operand(Handle memory, std::size_t device) : handle{memory}, where{place::device(device)} {}

  // The same on the first or only device. A bare address would not say that it is a device's.
  constexpr operand(Handle memory)
    requires(!std::same_as<Handle, void*>)
      : operand{memory, 0} {}

  // Pinned host memory. Where handles are addresses, the devices reach it at the same one.
  static constexpr operand pinned(const void* address) {
    operand made{address};
    made.where = place::pinned();
    if constexpr (std::same_as<Handle, void*>) made.handle = made.host;
    return made;
  }

  [[nodiscard]] constexpr bool has_handle() const { return handle != Handle{}; }
  [[nodiscard]] constexpr bool kernels_read() const { return access != kernel_access::write_only; }
  [[nodiscard]] constexpr bool kernels_write() const { return access != kernel_access::read_only; }

  friend bool operator==(const operand&, const operand&) = default;
};

CLTX_END_NAMESPACE
