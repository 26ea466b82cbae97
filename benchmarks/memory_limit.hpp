// The memory's bandwidth on all cores, measured with none of cltx's code.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <thread>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace bench {

// Which of these is fastest depends on the machine.
struct bandwidth_probe {
  const char* name;
  std::size_t reads, writes;  // how many bytes cross the bus each way for each byte of its size
  void (*run)(const std::byte* source, std::byte* destination, std::size_t size);
};

inline void read_every_line(const std::byte* source, std::byte*, std::size_t size) {
  constexpr std::size_t line = 64;
  const volatile std::byte* const bytes = source;
  for (std::size_t at = 0; at < size; at += line) [[maybe_unused]]
    const std::byte read = bytes[at];
}

// Not zero: some processors write a line of zeros twice as fast as any other.
inline constexpr char any_byte = 0x5A;

inline void set_every_byte(const std::byte*, std::byte* destination, std::size_t size) {
  std::memset(destination, any_byte, size);
}

inline void copy_every_byte(const std::byte* source, std::byte* destination, std::size_t size) {
  std::memcpy(destination, source, size);
}

#ifdef __SSE2__
// The C library's functions may fetch each line before they write it.
inline void stream_every_byte(const std::byte*, std::byte* destination, std::size_t size) {
  for (std::size_t at = 0; at < size; at += sizeof(__m128i))
    _mm_stream_si128(reinterpret_cast<__m128i*>(destination + at), _mm_set1_epi8(any_byte));
  _mm_sfence();
}
#endif

inline constexpr std::array bandwidth_probes{
    bandwidth_probe{"limit: read", 1, 0, read_every_line},
    bandwidth_probe{"limit: memset", 0, 1, set_every_byte},
    bandwidth_probe{"limit: memcpy", 1, 1, copy_every_byte},
#ifdef __SSE2__
    bandwidth_probe{"limit: stream", 0, 1, stream_every_byte},
#endif
};

// Each thread is pinned, since a new one may stay on its parent's core for as long as a probe takes.
inline void on_all_cores(const bandwidth_probe& probe, const std::byte* source, std::byte* destination,
                         std::size_t size) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return probe.run(source, destination, size);
  constexpr std::size_t page = 4096;
  const std::size_t share = size / static_cast<std::size_t>(CPU_COUNT(&allowed)) / page * page;
  std::vector<std::jthread> threads;
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
    if (!CPU_ISSET(core, &allowed)) continue;
    threads.emplace_back(probe.run, source + threads.size() * share, destination + threads.size() * share,
                         share);
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET(core, &own);
    pthread_setaffinity_np(threads.back().native_handle(), sizeof own, &own);
  }
}

}  // namespace bench
