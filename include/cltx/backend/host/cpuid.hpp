// What an x86-64 CPU says of itself. The names are those of Intel's manual (volume 2, CPUID) and AMD's.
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
namespace host::detail::cpuid {

struct registers {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

// Bits `high` down to `low`, as the manuals give them.
constexpr unsigned bits(unsigned word, unsigned high, unsigned low) {
  return (word >> low) & ((2U << (high - low)) - 1);
}

inline constexpr unsigned version_leaf = 1;
inline constexpr unsigned zen5_family = 0x1A;

constexpr unsigned family(registers version) {
  const unsigned base = bits(version.eax, 11, 8);
  const unsigned extended = bits(version.eax, 27, 20);
  return base + extended;
}

// These two have the same format, and describe one cache in each subleaf.
inline constexpr unsigned intel_cache_leaf = 4;
inline constexpr unsigned amd_cache_leaf = 0x8000001D;
// A hypervisor may never report the end of the list.
inline constexpr unsigned most_caches = 8;

enum class cache_type { none, data, instruction, unified };

struct cache {
  cache_type type;
  unsigned level;
  std::size_t size;
};

constexpr cache cache_in(registers leaf) {
  // Each count is reported less one.
  const std::size_t ways = bits(leaf.ebx, 31, 22) + 1;
  const std::size_t partitions = bits(leaf.ebx, 21, 12) + 1;
  const std::size_t line_size = bits(leaf.ebx, 11, 0) + 1;
  const std::size_t sets = std::size_t{leaf.ecx} + 1;
  return {.type = static_cast<cache_type>(bits(leaf.eax, 4, 0)),
          .level = bits(leaf.eax, 7, 5),
          .size = ways * partitions * line_size * sets};
}

#if CLTX_X86_VECTORS

// All zero if the CPU lacks the leaf.
inline registers ask(unsigned leaf, unsigned subleaf = 0) {
  registers answer;
  __get_cpuid_count(leaf, subleaf, &answer.eax, &answer.ebx, &answer.ecx, &answer.edx);
  return answer;
}

// Not sysconf, which on AMD adds up L3 caches that no one core can use.
inline cache ask_for_cache(unsigned index) {
  const cache intel = cache_in(ask(intel_cache_leaf, index));
  return intel.type != cache_type::none ? intel : cache_in(ask(amd_cache_leaf, index));
}

#endif

}  // namespace host::detail::cpuid
CLTX_END_NAMESPACE
