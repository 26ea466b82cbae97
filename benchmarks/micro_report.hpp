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

// The bytes that must cross the memory bus: each source line once, each destination line once, and once more
// if it is only partly written.
inline double traffic(const workload& work) {
  const auto lines = [&](cltx::layout side, bool written) {
    std::size_t touched = 0, whole = 0, counted_to = 0, run_start = 0, run_end = 0;
    const auto end_run = [&] { whole += run_end / 64 - std::min((run_start + 63) / 64, run_end / 64); };
    for (std::size_t z = 0; z < work.region.depth; ++z) {
      for (std::size_t y = 0; y < work.region.height; ++y) {
        const std::size_t start = side.advanced({0, y, z}).offset;
        if (start != run_end) {
          end_run();
          run_start = start;
        }
        run_end = start + work.region.width;
        touched += (run_end + 63) / 64 - std::max(counted_to, start / 64);
        counted_to = (run_end + 63) / 64;
      }
    }
    end_run();
    return written ? 2 * touched - whole : touched;
  };
  return 64.0 * static_cast<double>(lines(work.to(), true) +
                                    (work.pattern_size != 0 ? 0 : lines(work.from(), false)));
}

}  // namespace bench
