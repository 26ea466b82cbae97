// What the host backend needs to know of the CPU. Every threshold derives from these.
#pragma once

#include <cltx/backend/host/cpuid.hpp>

#include <cstddef>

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

// Cores differ in which instructions and hints pay: tuning.hpp has a row for each.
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
    namespace cpuid = detail::cpuid;
    const unsigned family = cpuid::family(cpuid::ask(cpuid::version_leaf));
    if (__builtin_cpu_is("intel")) found.design = core_design::intel;
    if (__builtin_cpu_is("amd") && family >= cpuid::zen5_family) found.design = core_design::zen5;
    for (unsigned index = 0; index < cpuid::most_caches; ++index) {
      const cpuid::cache cache = cpuid::ask_for_cache(index);
      if (cache.type == cpuid::cache_type::none) break;
      if (cache.type == cpuid::cache_type::instruction) continue;
      if (cache.level == 1) found.first_cache = cache.size;
      if (cache.level == 2) found.core_cache = cache.size;
      if (cache.level == 3) found.shared_cache = cache.size;
    }
#endif
    return found;
  }
};

}  // namespace host
CLTX_END_NAMESPACE
