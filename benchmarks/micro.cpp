// The host backend beside a memcpy for each row, one memcpy of as many bytes, and other backends.
#include "bytes.hpp"
#include "common/large_pages.hpp"
#include "common/threaded_host.hpp"
#include "contenders.hpp"
#include "libraries.hpp"
#include "memory_limit.hpp"
#include "micro_report.hpp"
#include "results.hpp"
#include "selection.hpp"

namespace {

using namespace bench;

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

  // False if the contender declines the shape.
  [[nodiscard]] bool check(const workload& work, const contender& who) const {
    std::ranges::fill_n(destination.get(), static_cast<std::ptrdiff_t>(work.destination_size()), untouched);
    const cltx::outcome result = who.run(work, source.get(), destination.get());
    if (result.declined()) return false;
    if (result.failed())
      throw std::runtime_error{fmt::format("{} failed in '{}': {}", who.name, work.name, result.reason)};
    if (!is_right(work, source.get(), destination.get()))
      throw std::runtime_error{fmt::format("{} moved wrong bytes in '{}'", who.name, work.name)};
    return true;
  }

  // A cold run moves on through the arena, so that it never finds its bytes in the cache.
  void time(benchmark::State& state, const workload& work, const contender& who, bool cold) {
    const std::size_t span = (std::max(work.source_size(), work.destination_size()) + 4095) / 4096 * 4096;
    for ([[maybe_unused]] auto turn : state) {
      cursor = cold && cursor + 2 * span + 4096 <= size ? cursor + span + 4096 : 0;
      static_cast<void>(who.run(work, source.get() + cursor, destination.get() + cursor));
      benchmark::ClobberMemory();
    }
  }

  std::size_t size, cursor = 0;
  std::shared_ptr<std::byte> source, destination;
};

struct settings {
  selection selected;
  results files;
  cltx::host::machine machine = cltx::host::machine::detect();
  std::vector<contender> rivals;
  clock_kind clock = clock_kind::wall;
  bool cold = false, with_c = false;
  std::size_t rounds = 5;

  // Far beyond the cache.
  [[nodiscard]] std::size_t probe_size() const { return std::max(256 * MiB, 4 * machine.shared_cache); }
};

void add_own_rivals(settings& s) {
  const std::vector<std::string> found = own_libraries("libcltx_rival_");
  if (found.empty())
    throw std::invalid_argument{"the rivals are built with cltx's sources, and are not installed"};
  for (const std::string& path : found) s.rivals.push_back(from_library(path));
}

void read_settings(int argc, char** argv, settings& s) {
  std::vector<flag> flags{
      {"isa", "NAME", "portable, sse2, avx2 or avx512 (default: the best)",
       [&](auto& text) { s.machine.vectors = parse_isa(text); }},
      {"backend", "LIBRARY", "also time a backend of your own, built with CLTX_BENCHMARK_BACKEND",
       [&](auto& text) { s.rivals.push_back(from_library(text)); }},
      {"rivals", nullptr, "also time a loop of known width, and MPI_Pack and libyuv if they were found",
       [&](auto&) { add_own_rivals(s); }},
      {"cold", nullptr, "never find the bytes in the cache", [&](auto&) { s.cold = true; }},
      {"cpu-time", nullptr, "for a busy machine: one thread only, and only the time that it runs",
       [&](auto&) { s.clock = clock_kind::cpu; }},
      {"with-c", nullptr, "also time the C interface", [&](auto&) { s.with_c = true; }},
      {"quick", nullptr, "fewer samples", [&](auto&) { s.rounds = 3; }},
  };
  flags.append_range(s.selected.flags());
  flags.append_range(s.files.flags());
  parse_options(argc, argv, "Times the host backend beside a memcpy for each row, after checking the bytes.",
                flags);
}

std::vector<contender> choose_contenders(const settings& s) {
  std::vector<contender> all{on_backend("cltx", cltx::host_backend{s.machine})};
  if (s.clock == clock_kind::wall) all.push_back(on_backend("threads", threaded_host{s.machine}));
  all.push_back({"rows", memcpy_rows});
  all.push_back({"memcpy", memcpy_volume, role::yardstick});
  if (s.with_c) all.push_back(through_c(s.machine));
  for (contender rival : s.rivals) {
    while (std::ranges::contains(all, rival.name, &contender::name))
      rival.name += "'";  // times are kept by name
    all.push_back(rival);
  }
  return all;
}

// Prints the table and its summaries.
class report {
 public:
  report(settings& s, const std::vector<contender>& contenders, const collector& times)
      : s_{s}, contenders_{contenders}, times_{times} {
    fmt::print("{:<44}", "median microseconds");
    for (const contender& who : contenders) fmt::print(" {:>11}", who.name);
    fmt::print("{:>10}", "rows/cltx");
    if (!s.rivals.empty()) fmt::print("{:>11}", "best/cltx");
    fmt::print("{:>12}{:>14}\n", "limit, GB/s", "of the limit");
  }

  void add(std::size_t index, const workload& work) {
    fmt::print("{:<44}", work.name);
    const double own = *times_.microseconds(index, "cltx"), rows = *times_.microseconds(index, "rows");
    double best = rows;
    for (const contender& who : contenders_) {
      const std::optional<double> time = times_.microseconds(index, who.name);
      fmt::print("{:>12}", time ? fmt::format("{:.3f}", *time) : "-");
      s_.files.add(describe(work), who.name, time, time ? "" : "declined");
      if (time && who.is == role::rival) best = std::min(best, *time);
    }
    against_rows_.add(work, rows / own);
    fmt::print("{:>9.2f}x", rows / own);
    if (!s_.rivals.empty()) {
      against_best_.add(work, best / own);
      fmt::print("{:>10.2f}x", best / own);
    }
    add_limit(index, work);
    fmt::print("\n");
  }

  void print_summaries() const {
    against_rows_.print("One thread against a memcpy for each row:");
    against_best_.print("One thread against the best of that and the other backends, case by case:");
    against_limit_.print("All threads against the memory's limit, beyond twice the cache:");
  }

 private:
  void add_limit(std::size_t index, const workload& work) {
    double best = 0, best_writing = 0;  // in bytes a microsecond
    for (const bandwidth_probe& probe : bandwidth_probes) {
      const std::optional<double> time = times_.microseconds(index, probe.name);
      if (!time) return;
      const double speed = static_cast<double>(s_.probe_size()) / *time;
      best = std::max(best, speed * static_cast<double>(probe.reads + probe.writes));
      best_writing = std::max(best_writing, speed * static_cast<double>(probe.writes));
    }
    // Some cores write at half the speed at which they read.
    const bus_traffic needed = traffic(work);
    const double least_time = std::max(needed.total() / best, needed.written / best_writing);
    const double share = least_time / *times_.microseconds(index, "threads");
    against_limit_.add(work, share);
    s_.files.add(describe(work), "limit", least_time);
    fmt::print("{:>12.0f}{:>13.0f}%", needed.total() / least_time / 1000, 100 * share);
  }

  settings& s_;
  const std::vector<contender>& contenders_;
  const collector& times_;
  summary against_rows_, against_best_, against_limit_;
};

// Registers every turn with Google Benchmark, and returns how many there are.
std::size_t enter_turns(const settings& s, const std::vector<workload>& workloads,
                        const std::vector<contender>& contenders, arena& memory) {
  std::size_t turns = 0;
  // Of timing, and of warming up before it: the L3 takes several repeats to hold megabytes again.
  const double seconds = 0.001 * static_cast<double>(s.rounds);
  // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
  const auto enter = [&](const std::string& key, auto turn) {
    benchmark::RegisterBenchmark(key.c_str(), turn)->UseRealTime()->MinTime(seconds)->MinWarmUpTime(seconds);
    ++turns;
  };
  for (std::size_t i = 0; i < workloads.size(); ++i) {
    const workload& work = workloads[i];
    std::vector<const contender*> willing;
    for (const contender& who : contenders)
      if (who.is == role::yardstick || memory.check(work, who)) willing.push_back(&who);
    const bool has_limit = s.clock == clock_kind::wall &&
                           traffic(work).total() > 2.0 * static_cast<double>(s.machine.shared_cache);
    // Contenders take turns, so that a noisy moment does not fall on one of them alone. The memory's
    // bandwidth drifts too, so it is measured in the same turns.
    for (std::size_t round = 0; round < s.rounds; ++round) {
      for (const contender* who : willing)
        enter(collector::key(i, who->name),
              [&, who](benchmark::State& state) { memory.time(state, work, *who, s.cold); });
      if (!has_limit) continue;
      for (const bandwidth_probe& probe : bandwidth_probes)
        enter(collector::key(i, probe.name), [&](benchmark::State& state) {
          for ([[maybe_unused]] auto turn : state)
            on_all_cores(probe, memory.source.get(), memory.destination.get(), s.probe_size());
        });
    }
  }
  // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
  return turns;
}

int run(int argc, char** argv) {
  settings s;
  read_settings(argc, argv, s);
  const std::vector<workload> workloads = s.selected.workloads();
  const std::vector<contender> contenders = choose_contenders(s);
  std::size_t largest = s.probe_size();
  for (const workload& work : workloads)
    largest = std::max({largest, work.source_size(), work.destination_size()});
  arena memory{largest};
  collector times{enter_turns(s, workloads, contenders, memory), s.clock};
  argc = 1;
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks(&times);

  report table{s, contenders, times};
  for (std::size_t i = 0; i < workloads.size(); ++i) table.add(i, workloads[i]);
  table.print_summaries();
  s.files.write();
  return 0;
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (const std::exception& problem) {
  fmt::print(stderr, "cltx_micro: {}\n", problem.what());
  return 2;
}
