// What cltx_micro times: the host backend, its baselines, and backends from shared libraries.
#pragma once

#include "workloads.hpp"

#include <cltx/cltx.h>
#include <cltx/backend/benchmark.hpp>
#include <cltx/backend/host/machine.hpp>

#include <dlfcn.h>

#include <cstring>
#include <filesystem>
#include <functional>
#include <stdexcept>

namespace bench {

enum class role {
  own,
  rival,     // the best of these is set against cltx
  yardstick  // moves as many bytes, but not the shape
};

struct contender {
  std::string name;
  std::function<cltx::outcome(const workload&, const std::byte*, std::byte*)> run;
  role is = role::own;
};

// What runtimes do today. A fill copies the pattern once and then doubles it, which is kinder than most.
inline cltx::outcome memcpy_rows(const workload& work, const std::byte* source, std::byte* destination) {
  const cltx::layout from = work.from(), to = work.to();
  const auto [width, height, depth] = work.region;
  const std::size_t period = work.pattern_size;
  for (std::size_t z = 0; z < depth; ++z) {
    for (std::size_t y = 0; y < height; ++y) {
      std::byte* const row = destination + to.advanced({0, y, z}).offset;
      if (period == 0) {
        std::memcpy(row, source + from.advanced({0, y, z}).offset, width);
        continue;
      }
      std::memcpy(row, source, period);
      for (std::size_t done = period; done < width; done += std::min(done, 16 * KiB))
        std::memcpy(row + done, row, std::min({done, 16 * KiB, width - done}));
    }
  }
  return cltx::outcome::accept();
}

inline cltx::outcome memcpy_volume(const workload& work, const std::byte* source, std::byte* destination) {
  std::memcpy(destination, source, work.region.volume());
  return cltx::outcome::accept();
}

contender on_backend(std::string name, auto backend) {
  return {std::move(name), [backend](const workload& work, const std::byte* source, std::byte* destination) {
            if (work.pattern_size != 0)
              return backend.fill(cltx::plan_fill(work.region, work.destination, {source, work.pattern_size}),
                                  destination);
            return backend.copy(cltx::plan_copy(work.region, work.source, work.destination), source,
                                destination);
          }};
}

inline contender through_c(const cltx::host::machine& machine) {
  cltx_host host;
  cltx_host_detect(&host);
  host.vectors = static_cast<int>(machine.vectors);
  return {"C", [host](const workload& work, const std::byte* source, std::byte* destination) {
            const std::size_t region[] = {work.region.width, work.region.height, work.region.depth};
            const std::size_t from[] = {work.source.offset, 0, 0}, to[] = {work.destination.offset, 0, 0};
            const cltx::byte_pitch a = work.source.pitch, b = work.destination.pitch;
            if (work.pattern_size != 0)
              cltx_host_fill_rect(&host, destination, to, region, b.row, b.slice, source, work.pattern_size);
            else
              cltx_host_copy_rect(&host, source, destination, from, to, region, a.row, a.slice, b.row,
                                  b.slice);
            return cltx::outcome::accept();
          }};
}

// The library stays loaded.
inline contender from_library(const std::string& path) {
  void* const library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW);
  if (library == nullptr) throw std::invalid_argument{dlerror()};
  void* const entry = dlsym(library, "cltx_benchmark_subject");
  if (entry == nullptr) throw std::invalid_argument{fmt::format("'{}' has no CLTX_BENCHMARK_BACKEND", path)};
  const cltx::benchmark_subject* const subject =
      reinterpret_cast<const cltx::benchmark_subject* (*)()>(entry)();
  if (subject->version != CLTX_VERSION)
    throw std::invalid_argument{
        fmt::format("'{}' was built with CLTX_VERSION {}, not {}", path, subject->version, CLTX_VERSION)};
  contender made = on_backend(subject->name, *subject);
  made.is = role::rival;
  return made;
}

}  // namespace bench
