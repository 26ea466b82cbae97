// The host backend beside a memcpy for each row, and beside one memcpy of as many bytes.
#include "bytes.hpp"
#include "common/large_pages.hpp"
#include "common/threaded_host.hpp"
#include "micro_report.hpp"
#include "options.hpp"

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

// The last workload is the long copy that measures the memory's bandwidth.
void report(const std::vector<workload>& workloads, const std::vector<contender>& contenders,
            const collector& results, std::size_t cache) {
  const std::size_t last = workloads.size() - 1;
  const auto bandwidth = [&](const char* who) {
    return traffic(workloads[last]) /
           std::min(results.microseconds(last, who), results.microseconds(last, "memcpy"));
  };
  fmt::print("memory, read plus written: {:.1f} GB/s on one thread, {:.1f} on all\n\n{:<44}",
             bandwidth("cltx") / 1000, bandwidth("threads") / 1000, "median microseconds");
  for (const contender& who : contenders) fmt::print("{:>12}", who.name);
  fmt::print("{:>10}{:>14}\n", "rows/cltx", "of the limit");
  summary against_rows, against_limit;
  for (std::size_t i = 0; i < last; ++i) {
    fmt::print("{:<44}", workloads[i].name);
    for (const contender& who : contenders) fmt::print("{:>12.3f}", results.microseconds(i, who.name));
    const double ratio = results.microseconds(i, "rows") / results.microseconds(i, "cltx"),
                 bytes = traffic(workloads[i]);
    against_rows.add(workloads[i], ratio);
    fmt::print("{:>9.2f}x", ratio);
    if (bytes > 2.0 * static_cast<double>(cache)) {
      const double share = bytes / bandwidth("threads") / results.microseconds(i, "threads");
      against_limit.add(workloads[i], share);
      fmt::print("{:>13.0f}%", 100 * share);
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

  std::vector<workload> workloads = selected.workloads();
  workloads.push_back({"bandwidth", operation::copy, {std::max(256 * MiB, 4 * machine.shared_cache)}});
  std::vector<contender> contenders{on_backend("cltx", cltx::host_backend{machine}),
                                    on_backend("threads", threaded_host{machine}),
                                    {"rows", memcpy_rows},
                                    {"memcpy",
                                     [](const workload& work, const std::byte* from, std::byte* to) {
                                       std::memcpy(to, from, work.region.volume());
                                     },
                                     false}};
  if (with_c) contenders.push_back(through_c(machine));

  std::size_t largest = 0;
  for (const workload& work : workloads)
    largest = std::max({largest, work.source_size(), work.destination_size()});
  arena memory{largest};
  for (std::size_t i = 0; i < workloads.size(); ++i) {
    for (const contender& who : contenders)
      if (who.moves_the_shape) memory.check(workloads[i], who);
    // Contenders take turns, so that a noisy moment does not fall on one of them alone.
    for (std::size_t round = 0; round < rounds; ++round)
      for (const contender& who : contenders)
        benchmark::RegisterBenchmark(
            collector::key(i, who.name).c_str(),
            [&, i](benchmark::State& state) { memory.time(state, workloads[i], who, cold); })
            ->UseRealTime()
            ->MinTime(0.001 * static_cast<double>(rounds))
            ->MinWarmUpTime(0.0005);
  }
  collector results{workloads.size() * rounds * contenders.size()};
  argc = 1;
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks(&results);
  report(workloads, contenders, results, machine.shared_cache);
  return 0;
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (const std::exception& problem) {
  fmt::print(stderr, "cltx_micro: {}\n", problem.what());
  return 2;
}
