// Every device file is one sparse file in memory. Doorbells and allocations are offsets in it, so the thunk's
// mmap calls work as they are.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simulator {

int open_device();
bool is_device(int file);

// The start of the file, where the doorbells of all GPUs are.
std::byte* doorbell_page();

// A part of the file that nobody has used before, and the driver's own view of it.
class file_extent {
 public:
  explicit file_extent(std::uint64_t size);
  file_extent(const file_extent&) = delete;
  file_extent& operator=(const file_extent&) = delete;
  ~file_extent();

  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  [[nodiscard]] std::byte* bytes() const { return bytes_; }

 private:
  std::uint64_t offset_, size_;
  std::byte* bytes_;
};

}  // namespace simulator
