// What the host backend needs to know of the CPU. Every threshold derives from these.
#pragma once

#include <cltx/version.h>

#include <cstddef>

#if defined(__GNUC__) && defined(__x86_64__)
#define CLTX_X86_VECTORS 1
#include <cpuid.h>
#else
#define CLTX_X86_VECTORS 0
#endif

CLTX_BEGIN_NAMESPACE
namespace host {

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

// Cores differ in which instructions and hints pay.
enum class core_design { other, intel, zen5 };

// Set the fields by hand to force a path; `vectors` must not exceed best_isa().
struct machine {
  isa vectors = isa::portable;
  std::size_t first_cache = std::size_t{32} << 10;   // L1 data, in bytes
  std::size_t core_cache = std::size_t{1} << 20;     // L2
  std::size_t shared_cache = std::size_t{16} << 20;  // L3
  core_design design = core_design::other;

  // Asks an x86-64 CPU for its caches; any other gets the sizes above. Slow in a virtual machine: keep the
  // result.
  static machine detect() {
    machine found{best_isa()};
#if CLTX_X86_VECTORS
    unsigned a = 0, b = 0, c = 0, d = 0;
    __cpuid(1, a, b, c, d);
    const unsigned family = (a >> 8 & 15) + (a >> 20 & 255);
    if (__builtin_cpu_is("intel")) found.design = core_design::intel;
    if (__builtin_cpu_is("amd") && family >= 0x1A) found.design = core_design::zen5;
    // Not sysconf, which on AMD adds up L3 caches that no one core can use. The leaves are Intel's and AMD's.
    for (unsigned index = 0; index < 8; ++index) {
      const auto describes_cache = [&](unsigned leaf) {
        return __get_cpuid_count(leaf, index, &a, &b, &c, &d) != 0 && a % 32 != 0;
      };
      if (!describes_cache(4) && !describes_cache(0x8000001D)) break;
      const std::size_t ways = (b >> 22) + 1, partitions = (b >> 12) % 1024 + 1, line = b % 4096 + 1,
                        sets = std::size_t{c} + 1;
      const unsigned level = a >> 5 & 7;
      const bool holds_data = a % 32 != 2;
      if (holds_data && level <= 3)
        (level == 1   ? found.first_cache
         : level == 2 ? found.core_cache
                      : found.shared_cache) = ways * partitions * line * sets;
    }
#endif
    return found;
  }
};

}  // namespace host
CLTX_END_NAMESPACE
