// Memory between two inaccessible pages, so that a stray access is a crash.
#pragma once

#include "support/oracle.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>

namespace test {

class guarded {
 public:
  // The bytes touch the guard page at their start, or else the one at their end.
  guarded(std::size_t size, bool at_start) : length_{(size + page_ - 1) / page_ * page_ + 2 * page_} {
    void* const mapped = mmap(nullptr, length_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc{};
    base_ = static_cast<std::uint8_t*>(mapped);
    protect(PROT_READ | PROT_WRITE);
    bytes = {at_start ? base_ + page_ : base_ + length_ - page_ - size, size};
  }
  guarded(const guarded&) = delete;
  ~guarded() { munmap(base_, length_); }

  [[nodiscard]] std::span<std::uint8_t> with_margins() const { return {base_ + page_, length_ - 2 * page_}; }

  void protect(int access) const { mprotect(base_ + page_, length_ - 2 * page_, access); }

  // Leaves accessible only the pages that hold a row.
  void keep_only_rows(triple region, place where, int access) const {
    protect(PROT_NONE);
    std::size_t opened_to = 0;
    for_each_byte({1, region[1], region[2]}, [&](auto, auto y, auto z) {
      const auto start = static_cast<std::size_t>(&bytes[where.at(0, y, z)] - base_);
      if (start + region[0] <= opened_to) return;
      opened_to = (start + region[0] + page_ - 1) / page_ * page_;
      mprotect(base_ + start / page_ * page_, opened_to - start / page_ * page_, access);
    });
  }

  std::span<std::uint8_t> bytes;

 private:
  std::size_t page_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::size_t length_;
  std::uint8_t* base_;
};

}  // namespace test
