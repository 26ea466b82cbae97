// Timing a batch, medians of samples, and geometric means of speed-ups by family.
#pragma once

#include "workloads.hpp"

#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace bench {

inline double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

// Microseconds for each of `count` commands, which are followed by `finish`.
double time_batch(int count, const auto& command, const auto& finish) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) command();
  finish();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / count;
}

class summary {
 public:
  void add(const std::string& name, const std::vector<std::string>& groups, double ratio) {
    for (const std::string& each : groups) {
      group& into = groups_[each];
      into.log_sum += std::log(ratio);
      if (into.count++ > 0 && ratio >= into.lowest) continue;
      into.lowest = ratio;
      into.lowest_name = name;
    }
  }

  void add(const workload& work, double ratio) { add(work.name, work.groups(), ratio); }

  void print(const std::string& title) const {
    if (!groups_.empty()) fmt::print("\n{}\n", title);
    for (const auto& [name, of] : groups_)
      fmt::print("  {:<24}{:>5} cases, geometric mean {:6.2f}x, lowest {:5.2f}x ({})\n", name, of.count,
                 std::exp(of.log_sum / of.count), of.lowest, of.lowest_name);
  }

 private:
  struct group {
    int count = 0;
    double log_sum = 0, lowest = 0;
    std::string lowest_name;
  };

  std::map<std::string, group> groups_;
};

}  // namespace bench
