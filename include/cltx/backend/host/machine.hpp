// What the host backend needs to know of the CPU. Every threshold derives from these.
#pragma once

#include <cstddef>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

#if defined(__GNUC__) && defined(__x86_64__)
#define CLTX_X86_VECTORS 1
#else
#define CLTX_X86_VECTORS 0
#endif

namespace cltx::inline v1::host {

// Each includes the ones before it. AVX-512 means BW and VBMI: Ice Lake, Zen 4 and later.
enum class isa { portable, sse2, avx2, avx512 };

inline isa best_isa() {
#if CLTX_X86_VECTORS
  __builtin_cpu_init();  // in case the caller is a static initialiser
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi")) return isa::avx512;
  return __builtin_cpu_supports("avx2") ? isa::avx2 : isa::sse2;
#else
  return isa::portable;
#endif
}

// Set the fields by hand to force a path; `vectors` must not exceed best_isa().
struct machine {
  isa vectors = isa::portable;
  std::size_t core_cache = std::size_t{1} << 20;     // L2, in bytes
  std::size_t shared_cache = std::size_t{16} << 20;  // L3, in bytes

  static machine detect() {
    machine found{best_isa()};
#if defined(_SC_LEVEL2_CACHE_SIZE)
    if (const long size = sysconf(_SC_LEVEL2_CACHE_SIZE); size > 0)
      found.core_cache = static_cast<std::size_t>(size);
    if (const long size = sysconf(_SC_LEVEL3_CACHE_SIZE); size > 0)
      found.shared_cache = static_cast<std::size_t>(size);
#endif
    return found;
  }
};

}  // namespace cltx::inline v1::host
