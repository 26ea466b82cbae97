// The host backend beside a memcpy for each row, and beside one memcpy of as many bytes.
#include "bytes.hpp"
#include "common/large_pages.hpp"
#include "common/threaded_host.hpp"
#include "micro_report.hpp"
#include "selection.hpp"

#include <cltx/cltx.h>

namespace {

using namespace bench;

struct contender {
  std::string name;
  std::function<void(const workload&, const std::byte*, std::byte*)> run;
  bool moves_the_shape = true;
};

// What runtimes do today. A fill copies the pattern once and then doubles it, which is kinder than most.
void memcpy_rows(const workload& work, const std::byte* source, std::byte* destination) {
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
}

contender on_backend(std::string name, auto backend) {
  return {
      std::move(name), [backend](const workload& work, const std::byte* source, std::byte* destination) {
        static_cast<void>(
            work.pattern_size != 0
                ? backend.fill(cltx::plan_fill(work.region, work.to(), {source, work.pattern_size}),
                               destination)
                : backend.copy(cltx::plan_copy(work.region, work.from(), work.to()), source, destination));
      }};
}

contender through_c(const cltx::host::machine& machine) {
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
          }};
}

cltx::host::isa parse_isa(const std::string& text) {
  const char* const names[] = {"portable", "sse2", "avx2", "avx512"};
  for (int i = 0; i <= static_cast<int>(cltx::host::best_isa()); ++i)
    if (boost::iequals(boost::erase_all_copy(text, "-"), names[i])) return static_cast<cltx::host::isa>(i);
  throw std::invalid_argument{
      fmt::format("'{}' is not one of portable, sse2, avx2 and avx512 that this CPU has", text)};
}

struct arena {
  explicit arena(std::size_t bytes)
      : size{bytes},
        source{allocate_on_large_pages(size, 64)},
        destination{allocate_on_large_pages(size, 64)} {
    if (!source || !destination)
      throw std::runtime_error{fmt::format("cannot allocate twice {} bytes", size)};
    scramble({source.get(), size});
    std::memset(destination.get(), 0, size);
  }

  void check(const workload& work, const contender& who) const {
    std::ranges::fill_n(destination.get(), static_cast<std::ptrdiff_t>(work.destination_size()), untouched);
    who.run(work, source.get(), destination.get());
    if (!is_right(work, source.get(), destination.get()))
      throw std::runtime_error{fmt::format("{} moved wrong bytes in '{}'", who.name, work.name)};
  }

  // A cold run moves on through the arena, so that it never finds its bytes in the cache.
  void time(benchmark::State& state, const workload& work, const contender& who, bool cold) {
    const std::size_t span = (std::max(work.source_size(), work.destination_size()) + 4095) / 4096 * 4096;
    for ([[maybe_unused]] auto turn : state) {
      cursor = cold && cursor + 2 * span + 4096 <= size ? cursor + span + 4096 : 0;
      who.run(work, source.get() + cursor, destination.get() + cursor);
      benchmark::ClobberMemory();
    }
  }

  std::size_t size, cursor = 0;
  std::shared_ptr<std::byte> source, destination;
};

void report(const std::vector<workload>& workloads, const std::vector<contender>& contenders,
            const collector& results, const workload& long_copy) {
  fmt::print("{:<44}", "median microseconds");
  for (const contender& who : contenders) fmt::print("{:>12}", who.name);
  fmt::print("{:>10}{:>12}{:>14}\n", "rows/cltx", "limit, GB/s", "of the limit");
  summary against_rows, against_limit;
  for (std::size_t i = 0; i < workloads.size(); ++i) {
    fmt::print("{:<44}", workloads[i].name);
    for (const contender& who : contenders) fmt::print("{:>12.3f}", results.microseconds(i, who.name));
    const double ratio = results.microseconds(i, "rows") / results.microseconds(i, "cltx");
    against_rows.add(workloads[i], ratio);
    fmt::print("{:>9.2f}x", ratio);
    if (const double limit = results.microseconds(i, "limit"); limit != 0) {
      const double bandwidth = traffic(long_copy) / limit;
      const double share = traffic(workloads[i]) / bandwidth / results.microseconds(i, "threads");
      against_limit.add(workloads[i], share);
      fmt::print("{:>12.0f}{:>13.0f}%", bandwidth / 1000, 100 * share);
    }
    fmt::print("\n");
  }
  against_rows.print("One thread against a memcpy for each row:");
  against_limit.print("All threads against the memory's limit, beyond twice the cache:");
}

int run(int argc, char** argv) {
  selection selected;
  auto machine = cltx::host::machine::detect();
  bool cold = false, with_c = false;
  std::size_t rounds = 5;
  std::vector<flag> flags{
      {"isa", "NAME", "portable, sse2, avx2 or avx512 (default: the best)",
       [&](auto& text) { machine.vectors = parse_isa(text); }},
      {"cold", nullptr, "never find the bytes in the cache", [&](auto&) { cold = true; }},
      {"with-c", nullptr, "also time the C interface", [&](auto&) { with_c = true; }},
      {"quick", nullptr, "fewer samples", [&](auto&) { rounds = 3; }},
  };
  std::ranges::copy(selected.flags(), std::back_inserter(flags));
  parse_options(argc, argv, "Times the host backend beside a memcpy for each row, after checking the bytes.",
                flags);

  const std::vector<workload> workloads = selected.workloads();
  const workload long_copy{"long copy", operation::copy, {std::max(256 * MiB, 4 * machine.shared_cache)}};
  const contender threads = on_backend("threads", threaded_host{machine});
  std::vector<contender> contenders{on_backend("cltx", cltx::host_backend{machine}),
                                    threads,
                                    {"rows", memcpy_rows},
                                    {"memcpy",
                                     [](const workload& work, const std::byte* from, std::byte* to) {
                                       std::memcpy(to, from, work.region.volume());
                                     },
                                     false}};
  if (with_c) contenders.push_back(through_c(machine));

  std::size_t largest = long_copy.source_size();
  for (const workload& work : workloads)
    largest = std::max({largest, work.source_size(), work.destination_size()});
  arena memory{largest};
  memory.check(long_copy, threads);
  std::size_t runs = 0;
  const auto enter = [&](const std::string& key, const workload& work, const contender& who) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
    benchmark::RegisterBenchmark(key.c_str(),
                                 [&](benchmark::State& state) { memory.time(state, work, who, cold); })
        ->UseRealTime()
        ->MinTime(0.001 * static_cast<double>(rounds))
        ->MinWarmUpTime(0.0005);
    ++runs;
  };
  for (std::size_t i = 0; i < workloads.size(); ++i) {
    for (const contender& who : contenders)
      if (who.moves_the_shape) memory.check(workloads[i], who);
    const bool in_memory = traffic(workloads[i]) > 2.0 * static_cast<double>(machine.shared_cache);
    // Contenders take turns, so that a noisy moment does not fall on one of them alone. The memory's
    // bandwidth drifts too, so it is measured in the same turns.
    for (std::size_t round = 0; round < rounds; ++round) {
      for (const contender& who : contenders) enter(collector::key(i, who.name), workloads[i], who);
      if (in_memory) enter(collector::key(i, "limit"), long_copy, threads);
    }
  }
  collector results{runs};
  argc = 1;
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks(&results);
  report(workloads, contenders, results, long_copy);
  return 0;
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (const std::exception& problem) {
  fmt::print(stderr, "cltx_micro: {}\n", problem.what());
  return 2;
}
