// Collects Google Benchmark's runs, and prints one row of ratios for each workload.
#pragma once

#include "summary.hpp"

#include <benchmark/benchmark.h>

#include <unistd.h>

#include <cstdio>
#include <map>

namespace bench {

class collector : public benchmark::BenchmarkReporter {
 public:
  explicit collector(std::size_t expected) : expected_{expected} {}

  static std::string key(std::size_t workload, const std::string& contender) {
    return fmt::format("{}/{}", workload, contender);
  }

  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs)
      samples_[run.run_name.function_name].push_back(run.GetAdjustedRealTime() / 1000);
    if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r{}%\r", 100 * ++done_ / expected_);
  }

  // 0 if the benchmark did not run.
  [[nodiscard]] double microseconds(std::size_t workload, const std::string& contender) const {
    const auto found = samples_.find(key(workload, contender));
    return found != samples_.end() ? median(found->second) : 0;
  }

 private:
  std::map<std::string, std::vector<double>> samples_;
  std::size_t expected_, done_ = 0;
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
        if (start != run_end) end_run(), run_start = start;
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
