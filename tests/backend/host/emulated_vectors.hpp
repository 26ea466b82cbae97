// AVX-512 in plain C++, so that its loops are tested on any CPU. It is stricter than the hardware, and ends
// the process on a misuse.
#pragma once

#include <cltx/backend/host/kernels.hpp>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace test {

inline void insist(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", otherwise);
  std::abort();
}

// What the emulated instructions have done on this thread.
struct instruction_counts {
  std::size_t streams = 0, permutations = 0, string_copies = 0, string_fills = 0;
  bool fence_due = false;
};
inline thread_local instruction_counts executed;

struct emulated_vectors {
  static constexpr std::size_t size = 64;

  template <std::size_t N>
  static void move(std::byte* to, const std::byte* from) {
    static_assert(N <= size && std::has_single_bit(N));
    std::memcpy(to, from, N);
  }

  static void stream(std::byte* to, const std::byte* from) {
    insist(reinterpret_cast<std::uintptr_t>(to) % size == 0, "a streaming store is not aligned");
    std::memcpy(to, from, size);
    ++executed.streams;
    executed.fence_due = true;
  }

  static void fence() { executed.fence_due = false; }

  struct strings {
    static void copy(std::byte* to, const std::byte* from, std::size_t count) {
      std::memcpy(to, from, count);
      ++executed.string_copies;
    }

    static void repeat_word(std::byte* to, const std::byte* from, std::size_t count) {
      constexpr std::size_t word = cltx::host::detail::word_size;
      for (std::size_t i = 0; i < count; ++i) std::memcpy(to + i * word, from, word);
      ++executed.string_fills;
    }
  };

  // Reads and writes only the bytes in the masks. The others load as 0.
  struct permutation {
    cltx::host::detail::shuffle_table<size> table;

    void operator()(std::byte* to, const std::byte* from) const {
      std::byte loaded[size] = {};
      for_each_bit(table.from_mask, [&](int at) { loaded[at] = from[at]; });
      for_each_bit(table.to_mask, [&](int at) { to[at] = loaded[table.index[at] % size]; });
      ++executed.permutations;
    }

    static void for_each_bit(std::uint64_t mask, auto visit) {
      for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
    }
  };
};

// Stands in for native_loops on a machine with AVX-512.
struct emulated_loops {
  using rows = cltx::host::detail::rows;

  static void move(const rows& job, std::size_t period) {
    cltx::host::detail::shuffle_then_move(job, period, permute, move_rest);
    insist(!executed.fence_due, "streaming stores were left without a fence");
  }

 private:
  static std::size_t permute(const rows& job) {
    return cltx::host::detail::permute_rows<emulated_vectors>(job);
  }
  // Out of line like the real ones, or GCC sees a fill's tile reach the loops for copies.
  CLTX_OUTLINE static void move_rest(const rows& job, std::size_t period) {
    cltx::host::detail::move_rows<emulated_vectors>(job, period);
  }
};

}  // namespace test
