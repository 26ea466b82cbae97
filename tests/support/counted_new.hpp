// Replaces operator new with one that counts. For the only source file of a program.
#pragma once

#include <cstdlib>

inline int allocations = 0;

// NOLINTBEGIN(misc-definitions-in-headers): a replacement cannot be inline
void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }
// NOLINTEND(misc-definitions-in-headers)
