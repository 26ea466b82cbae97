// Collects Google Benchmark's runs, and counts the traffic that a workload needs.
#pragma once

#include "summary.hpp"

#include <benchmark/benchmark.h>

#include <unistd.h>

#include <cstdio>
#include <map>
#include <optional>

namespace bench {

enum class clock_kind { wall, cpu };

class collector : public benchmark::BenchmarkReporter {
 public:
  collector(std::size_t expected, clock_kind clock) : expected_{expected}, clock_{clock} {}

  static std::string key(std::size_t workload, const std::string& contender) {
    return fmt::format("{}/{}", workload, contender);
  }

  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const double nanoseconds =
          clock_ == clock_kind::cpu ? run.GetAdjustedCPUTime() : run.GetAdjustedRealTime();
      samples_[run.run_name.function_name].push_back(nanoseconds / 1000);
    }
    if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r{}%\r", 100 * ++done_ / expected_);
  }

  // None if the benchmark did not run.
  [[nodiscard]] std::optional<double> microseconds(std::size_t workload, const std::string& contender) const {
    const auto found = samples_.find(key(workload, contender));
    if (found == samples_.end()) return std::nullopt;
    return median(found->second);
  }

 private:
  std::map<std::string, std::vector<double>> samples_;
  std::size_t expected_, done_ = 0;
  clock_kind clock_;
};

// The cache lines that one side of a workload reaches, and those of them that it covers.
struct line_count {
  std::size_t touched = 0, whole = 0;
};

inline line_count count_lines(cltx::byte_region region, cltx::layout side) {
  constexpr std::size_t line = 64;
  const auto lines_to = [](std::size_t end) { return (end + line - 1) / line; };
  line_count lines;
  std::size_t run_start = 0, run_end = 0;  // of the rows that follow on from each other
  const auto end_run = [&] { lines.whole += run_end / line - std::min(lines_to(run_start), run_end / line); };
  for (std::size_t z = 0; z < region.depth; ++z) {
    for (std::size_t y = 0; y < region.height; ++y) {
      const std::size_t start = side.advanced({0, y, z}).offset;
      if (start != run_end) {
        end_run();
        run_start = start;
      }
      lines.touched += lines_to(start + region.width) - std::max(lines_to(run_end), start / line);
      run_end = start + region.width;
    }
  }
  end_run();
  return lines;
}

// The bytes that must cross the memory bus each way.
struct bus_traffic {
  double read, written;

  [[nodiscard]] double total() const { return read + written; }
};

// A destination line that is only partly written must be read first.
inline bus_traffic traffic(const workload& work) {
  const auto bytes_of = [](std::size_t lines) { return 64.0 * static_cast<double>(lines); };
  const line_count to = count_lines(work.region, work.to());
  const line_count from = work.pattern_size != 0 ? line_count{} : count_lines(work.region, work.from());
  return {bytes_of(from.touched + to.touched - to.whole), bytes_of(to.touched)};
}

}  // namespace bench
