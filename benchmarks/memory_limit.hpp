// The memory's bandwidth on all cores, measured with none of cltx's code.
#pragma once

#include <sched.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <thread>
#include <vector>

namespace bench {

// Which of these is fastest depends on the machine. The limit is the best of them.
struct bandwidth_probe {
  const char* name;
  std::size_t streams;  // how many bytes cross the bus for each byte of its size
  void (*run)(const std::byte* source, std::byte* destination, std::size_t size);
};

inline void read_every_line(const std::byte* source, std::byte*, std::size_t size) {
  constexpr std::size_t line = 64;
  const volatile std::byte* const bytes = source;
  for (std::size_t at = 0; at < size; at += line) [[maybe_unused]]
    const std::byte read = bytes[at];
}

inline constexpr std::array bandwidth_probes{
    bandwidth_probe{"limit: read", 1, read_every_line},
    bandwidth_probe{"limit: memset", 1,
                    [](const std::byte*, std::byte* to, std::size_t size) { std::memset(to, 0, size); }},
    bandwidth_probe{
        "limit: memcpy", 2,
        [](const std::byte* from, std::byte* to, std::size_t size) { std::memcpy(to, from, size); }},
};

inline void on_all_cores(const bandwidth_probe& probe, const std::byte* source, std::byte* destination,
                         std::size_t size) {
  cpu_set_t allowed;
  const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  const std::size_t cores =
      known ? static_cast<std::size_t>(CPU_COUNT(&allowed)) : std::thread::hardware_concurrency();
  const std::size_t share = size / cores;
  std::vector<std::jthread> others;
  for (std::size_t core = 1; core < cores; ++core)
    others.emplace_back(probe.run, source + core * share, destination + core * share, share);
  probe.run(source, destination, share);
}

}  // namespace bench
