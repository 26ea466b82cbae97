// The table that cltx_compare prints.
#pragma once

#include "race.hpp"

#include <deque>
#include <span>

namespace bench {

inline std::string letter(std::size_t index) { return {static_cast<char>('A' + index)}; }

enum class limits { none, shown };

// Prints the results line by line, and keeps what the summaries need.
class scoreboard {
 public:
  scoreboard(const std::deque<contestant>& field, limits column) : contestants_{field.size()} {
    std::string header = fmt::format("\n{:<56}{:>12}", "median microseconds a command", "A, first");
    for (std::size_t i = 0; i < field.size(); ++i) {
      fmt::print("{}: {}\n", letter(i), field[i].name);
      header += fmt::format("{:>12}", letter(i));
    }
    header += fmt::format("{:>10}", "speed-up");
    if (column == limits::shown) header += fmt::format("{:>12}{:>9}", "B, pinned", "reached");
    fmt::print("{}\n", header);
  }

  // The lanes are those of the contestants, and then that of the limit if the entry has one.
  void add(const race_entry& entry, std::span<const lane> lanes) {
    const lane& subject = lanes.front();
    subject_failed |= !subject.finished();
    fmt::print("{:>12.1f}", subject.first_call);
    for (const lane& each : lanes.first(contestants_)) print_time(each);

    const lane* const fastest = fastest_of(lanes.subspan(1, contestants_ - 1));
    if (subject.finished() && fastest != nullptr) {
      ratios.push_back(speed_up(subject, *fastest));
      speed_ups_.add(entry.name, entry.groups, ratios.back());
      fmt::print("{:>9.2f}x", ratios.back());
    } else {
      fmt::print("{:>10}", "-");
    }
    if (entry.limit && subject.finished() && lanes.back().finished()) {
      const double share = speed_up(subject, lanes.back());
      shares_.add(entry.name, {entry.groups.front()}, share);
      print_time(lanes.back());
      fmt::print("{:>8.0f}%", 100 * share);
    }
    for (const lane& each : lanes)
      if (!each.finished()) fmt::print("  [{}: {}]", each.label, each.failure);
    fmt::print("\n");
  }

  void print_summaries() const {
    speed_ups_.print("A against the fastest other runtime, case by case:");
    shares_.print("A against B's transfer of the same bytes in pinned memory:");
  }

  std::vector<double> ratios;
  bool subject_failed = false;

 private:
  static void print_time(const lane& of) {
    fmt::print("{:>12}", of.finished() ? fmt::format("{:.2f}", of.time()) : "-");
  }

  static const lane* fastest_of(std::span<const lane> lanes) {
    const lane* fastest = nullptr;
    for (const lane& each : lanes)
      if (each.finished() && (fastest == nullptr || each.time() < fastest->time())) fastest = &each;
    return fastest;
  }

  std::size_t contestants_;
  summary speed_ups_, shares_;
};

}  // namespace bench
