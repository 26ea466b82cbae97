// The few operations that differ between instruction sets. The loops over them are written once, and inlined
// into one function per set that carries its target attribute, so the adopter needs no -march flag.
#pragma once

#include <cltx/backend/host/machine.hpp>
#include <cltx/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

#if CLTX_X86_VECTORS
#include <immintrin.h>
#define CLTX_AVX2 __attribute__((target("avx2")))
#define CLTX_AVX512 __attribute__((target("avx2,avx512f,avx512bw,avx512vbmi")))
#endif

CLTX_BEGIN_NAMESPACE
namespace host::detail {

// A hint only: the address need not be valid, which is why it is not formed as a pointer.
template <int Level = 1>
CLTX_INLINE inline void prefetch([[maybe_unused]] const std::byte* base,
                                 [[maybe_unused]] std::size_t offset) {
#if defined(__GNUC__)
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(base) + offset), 0,
                     4 - Level);
#endif
}

// Moves a line from this core's caches to the shared one. A CPU that lacks the instruction ignores it.
inline void demote([[maybe_unused]] const std::byte* line) {
#if CLTX_X86_VECTORS
  __asm__ volatile("cldemote %0" : : "m"(*line));
#endif
}

// Each set has `size`, the bytes in a vector, and `move<N>`, for N a power of two up to that. Those of x86
// add `stream`, which writes one aligned vector past the cache; `fence`, which makes streamed bytes visible
// to other threads; and the string instructions `copy_string` and `repeat_word`, which writes 8 bytes many
// times.
struct portable_vectors {
  static constexpr std::size_t size = 16;

  template <std::size_t N>
  static void move(std::byte* to, const std::byte* from) {
    std::memcpy(to, from, N);
  }
};

#if CLTX_X86_VECTORS

struct sse2_vectors : portable_vectors {
  static void stream(std::byte* to, const std::byte* from) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to), _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
  }
  static void fence() { _mm_sfence(); }
  static void copy_string(std::byte* to, const std::byte* from, std::size_t size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
  }
  static void repeat_word(std::byte* to, const std::byte* from, std::size_t count) {
    std::uint64_t word = 0;
    std::memcpy(&word, from, sizeof word);
    __asm__ volatile("rep stosq" : "+D"(to), "+c"(count) : "a"(word) : "memory");
  }
};

struct avx2_vectors : sse2_vectors {
  static constexpr std::size_t size = 32;

  template <std::size_t N>
  CLTX_AVX2 static void move(std::byte* to, const std::byte* from) {
    if constexpr (N == size)
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), load(from));
    else
      sse2_vectors::move<N>(to, from);
  }
  CLTX_AVX2 static void stream(std::byte* to, const std::byte* from) {
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to), load(from));
  }

 private:
  CLTX_AVX2 static __m256i load(const std::byte* from) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
  }
};

struct avx512_vectors : avx2_vectors {
  static constexpr std::size_t size = 64;

  template <std::size_t N>
  CLTX_AVX512 static void move(std::byte* to, const std::byte* from) {
    if constexpr (N == size)
      _mm512_storeu_si512(to, _mm512_loadu_si512(from));
    else
      avx2_vectors::move<N>(to, from);
  }
  CLTX_AVX512 static void stream(std::byte* to, const std::byte* from) {
    _mm512_stream_si512(reinterpret_cast<__m512i*>(to), _mm512_loadu_si512(from));
  }
};

#endif

}  // namespace host::detail
CLTX_END_NAMESPACE
