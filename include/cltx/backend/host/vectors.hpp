// The few operations that differ between instruction sets. The loops over them are written once, and inlined
// into one function per set that carries its target attribute, so the adopter needs no -march flag.
#pragma once

#include <cltx/backend/host/machine.hpp>
#include <cltx/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

#if CLTX_X86_VECTORS
#include <emmintrin.h>
#define CLTX_AVX2 __attribute__((target("avx2")))
#define CLTX_AVX512 __attribute__((target("avx2,avx512f,avx512bw,avx512vbmi")))
#endif

CLTX_BEGIN_NAMESPACE
namespace host::detail {

// The cache that a prefetch fills. The values are the compiler's degrees of locality.
enum class cache_level { first = 3, second = 2 };

// A hint only: the address need not be valid, which is why it is not formed as a pointer.
template <cache_level Into = cache_level::first>
CLTX_INLINE inline void prefetch([[maybe_unused]] const std::byte* base,
                                 [[maybe_unused]] std::size_t offset) {
#if defined(__GNUC__)
  constexpr int for_reading = 0;
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(base) + offset;
  __builtin_prefetch(reinterpret_cast<const void*>(address), for_reading, static_cast<int>(Into));
#endif
}

// Moves a line from this core's caches to the shared one. A CPU that lacks the instruction ignores it.
inline void demote([[maybe_unused]] const std::byte* line) {
#if CLTX_X86_VECTORS
  __asm__ volatile("cldemote %0" : : "m"(*line));
#endif
}

// What `repeat_word` repeats, in bytes.
inline constexpr std::size_t word_size = 8;

// Which source byte each byte of a destination vector takes, and which bytes of either belong to rows.
template <std::size_t Size>
struct shuffle_table {
  alignas(Size) std::uint8_t index[Size] = {};
  std::uint64_t from_mask = 0, to_mask = 0;
};

// Every set has:
//   size          the bytes in a vector
//   move<N>       moves N bytes, a power of two up to `size`
// Those of x86 add:
//   stream        writes one aligned vector past the cache
//   fence         makes streamed bytes visible to other threads
//   strings       the string instructions: `copy`, and `repeat_word`, which writes one word many times
// AVX2 has `gather` and `double_gather`, and AVX-512 has `permutation`, which apply a shuffle_table.
struct portable_vectors {
  static constexpr std::size_t size = 16;

  template <std::size_t N>
  static void move(std::byte* to, const std::byte* from) {
    std::memcpy(to, from, N);
  }
};

#if CLTX_X86_VECTORS

struct x86_strings {
  static void copy(std::byte* to, const std::byte* from, std::size_t size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
  }
  static void repeat_word(std::byte* to, const std::byte* from, std::size_t count) {
    std::uint64_t word = 0;
    std::memcpy(&word, from, sizeof word);
    __asm__ volatile("rep stosq" : "+D"(to), "+c"(count) : "a"(word) : "memory");
  }
};

struct sse2_vectors : portable_vectors {
  using strings = x86_strings;

  static void stream(std::byte* to, const std::byte* from) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to), _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
  }
  static void fence() { _mm_sfence(); }
};

// The wider sets use the compiler's own vectors and a few named instructions, because <immintrin.h> takes as
// long to parse as all the rest of cltx. Each instruction is given in both of the assembler's dialects.
using bytes32 __attribute__((aligned(1), may_alias)) = char __attribute__((vector_size(32)));
using bytes64 __attribute__((aligned(1), may_alias)) = char __attribute__((vector_size(64)));
static_assert(alignof(bytes32) == 1 && alignof(bytes64) == 1);

struct avx2_vectors : sse2_vectors {
  static constexpr std::size_t size = 32;

  template <std::size_t N>
  CLTX_AVX2 static void move(std::byte* to, const std::byte* from) {
    if constexpr (N == size)
      *reinterpret_cast<bytes32*>(to) = *reinterpret_cast<const bytes32*>(from);
    else
      sse2_vectors::move<N>(to, from);
  }
  CLTX_AVX2 static void stream(std::byte* to, const std::byte* from) {
    __asm__("vmovntdq {%1, %0|%0, %1}"
            : "=m"(*reinterpret_cast<bytes32*>(to))
            : "x"(*reinterpret_cast<const bytes32*>(from)));
  }

  // Has no masks, so it reads and writes all its bytes. The instruction cannot cross half a vector.
  struct gather {
    static constexpr std::size_t size = 16;

    CLTX_AVX2 explicit gather(const shuffle_table<size>& table)
        : index{_mm_load_si128(reinterpret_cast<const __m128i*>(table.index))} {}

    CLTX_AVX2 void operator()(std::byte* to, const std::byte* from) const {
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to), pick(from, index));
    }

    __m128i index;
  };

  // Two gathers of `taken` bytes each, whose sources are `distance` bytes apart, in one store.
  struct double_gather {
    CLTX_AVX2 double_gather(const shuffle_table<gather::size>& table, std::size_t distance, std::size_t taken)
        : second_at{distance} {
      constexpr int gives_zero = 0x80;
      std::uint8_t indices[2][gather::size];
      std::memset(indices, gives_zero, sizeof indices);
      std::memcpy(indices[0], table.index, taken);
      std::memcpy(indices[1] + taken, table.index, taken);
      std::memcpy(&first, indices[0], sizeof first);
      std::memcpy(&second, indices[1], sizeof second);
    }

    CLTX_AVX2 void operator()(std::byte* to, const std::byte* from) const {
      const __m128i both = _mm_or_si128(pick(from, first), pick(from + second_at, second));
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to), both);
    }

    __m128i first, second;
    std::size_t second_at;
  };

 private:
  CLTX_AVX2 static __m128i pick(const std::byte* from, __m128i index) {
    const __m128i loaded = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
    __m128i picked;
    __asm__("vpshufb {%2, %1, %0|%0, %1, %2}" : "=x"(picked) : "x"(loaded), "x"(index));
    return picked;
  }
};

struct avx512_vectors : avx2_vectors {
  static constexpr std::size_t size = 64;

  template <std::size_t N>
  CLTX_AVX512 static void move(std::byte* to, const std::byte* from) {
    if constexpr (N == size)
      *reinterpret_cast<bytes64*>(to) = *reinterpret_cast<const bytes64*>(from);
    else
      avx2_vectors::move<N>(to, from);
  }
  CLTX_AVX512 static void stream(std::byte* to, const std::byte* from) {
    __asm__("vmovntdq {%1, %0|%0, %1}"
            : "=m"(*reinterpret_cast<bytes64*>(to))
            : "v"(*reinterpret_cast<const bytes64*>(from)));
  }

  // Touches only the bytes in the table's masks.
  struct permutation {
    CLTX_AVX512 explicit permutation(const shuffle_table<size>& table)
        : index{*reinterpret_cast<const bytes64*>(table.index)},
          from_mask{table.from_mask},
          to_mask{table.to_mask} {}

    CLTX_AVX512 void operator()(std::byte* to, const std::byte* from) const {
      bytes64 loaded, permuted;
      __asm__("vmovdqu8 {%1, %0%{%2%}%{z%}|%0%{%2%}%{z%}, %1}"
              : "=v"(loaded)
              : "m"(*reinterpret_cast<const bytes64*>(from)), "Yk"(from_mask));
      __asm__("vpermb {%2, %1, %0%{%3%}%{z%}|%0%{%3%}%{z%}, %1, %2}"
              : "=v"(permuted)
              : "v"(index), "v"(loaded), "Yk"(to_mask));
      __asm__("vmovdqu8 {%1, %0%{%2%}|%0%{%2%}, %1}"
              : "+m"(*reinterpret_cast<bytes64*>(to))
              : "v"(permuted), "Yk"(to_mask));
    }

    bytes64 index;
    std::uint64_t from_mask, to_mask;
  };
};

#endif

}  // namespace host::detail
CLTX_END_NAMESPACE
