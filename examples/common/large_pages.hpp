// Host memory for transfers. On huge pages a strided walk misses the TLB far less often.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

constexpr std::size_t in_whole_huge_pages(std::size_t size) {
  return (size + huge_page - 1) / huge_page * huge_page;
}

// Null if there is no memory. The alignment is a power of two, from that of a pointer to that of a page.
inline std::shared_ptr<std::byte> allocate_on_large_pages(std::size_t size, std::size_t alignment) {
  const bool large = size >= huge_page;
  if (large) size = in_whole_huge_pages(size);
  void* block = nullptr;
  if (posix_memalign(&block, large ? huge_page : alignment, size) != 0) return nullptr;
  if (large) madvise(block, size, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(block), std::free};
}
