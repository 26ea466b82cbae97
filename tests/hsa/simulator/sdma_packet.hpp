// The SDMA packets that the runtime builds, in the formats of gfx9 to gfx12.
#pragma once

#include "driver.hpp"

namespace simulator {

// The operation is in the header's first byte, and its variant in the second.
enum class sdma_operation : std::uint32_t {
  nop = 0x000,
  linear_copy = 0x001,
  rect_copy = 0x401,
  fence = 0x005,
  trap = 0x006,
  poll = 0x008,
  atomic = 0x00a,
  timestamp = 0x20d,
  cache_control = 0x111,
};

class sdma_packet {
 public:
  explicit sdma_packet(const std::uint32_t* words) : words_{words} {}

  [[nodiscard]] sdma_operation operation() const { return sdma_operation{bits(words_[0], 0, 16)}; }
  [[nodiscard]] std::uint32_t word(std::size_t index) const { return words_[index]; }
  [[nodiscard]] std::uint64_t wide(std::size_t index) const {
    return words_[index] | std::uint64_t{words_[index + 1]} << 32;
  }

  [[nodiscard]] std::size_t word_count() const {
    switch (operation()) {
      case sdma_operation::nop: return 1 + bits(words_[0], 16, 14);
      case sdma_operation::linear_copy: return 7;
      case sdma_operation::rect_copy: return 13;
      case sdma_operation::fence: return 4;
      case sdma_operation::trap: return 2;
      case sdma_operation::poll: return 6;
      case sdma_operation::atomic: return 8;
      case sdma_operation::timestamp: return 3;
      case sdma_operation::cache_control: return 5;
    }
    fault("an unknown SDMA packet", words_[0]);
  }

  // A poll of a register instead is how the runtime flushes the host data path.
  [[nodiscard]] bool polls_memory() const {
    return operation() == sdma_operation::poll && bits(words_[0], 31, 1) == 1;
  }

 private:
  const std::uint32_t* words_;
};

// Carries out a linear or a rect copy, and returns its bytes.
std::uint64_t run_sdma_copy(gpu_id gpu, const sdma_packet& packet);

}  // namespace simulator
