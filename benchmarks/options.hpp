// The command line, and the options that choose workloads in both benchmarks.
#pragma once

#include "workloads.hpp"

#include <boost/algorithm/string.hpp>

#include <getopt.h>

#include <charconv>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

struct flag {
  const char* name;
  const char* value;  // its name in the help; null if the flag takes none
  const char* help;
  std::function<void(const std::string&)> apply;
};

// A number with an optional binary unit: 64, 4k, 2 MiB.
inline std::size_t parse_size(std::string text) {
  boost::trim(text);
  std::size_t number = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string unit = boost::to_lower_copy(boost::trim_copy(std::string{end}));
  std::size_t scale = 1;
  for (const std::string prefix : {"", "k", "m", "g"}) {
    const cltx::checked_size value = cltx::checked_size{number} * scale;
    if (status == std::errc{} && !value.overflowed() &&
        (unit == prefix || unit == prefix + "b" || unit == prefix + "ib"))
      return value.value();
    scale *= KiB;
  }
  throw std::invalid_argument{fmt::format("'{}' is not a whole number such as 64, 4k or 2MiB", text)};
}

inline void parse_options(int argc, char** argv, const char* summary, std::vector<flag> flags) {
  flags.push_back({"help", nullptr, "show this text", [&](const std::string&) {
                     fmt::print("{}\n\n", summary);
                     for (const flag& each : flags)
                       fmt::print("  --{:<22}{}\n",
                                  fmt::format("{} {}", each.name, each.value != nullptr ? each.value : ""),
                                  each.help);
                     std::exit(0);
                   }});
  std::vector<option> table;
  table.reserve(flags.size() + 1);
  for (const flag& each : flags)
    table.push_back({each.name, each.value != nullptr ? required_argument : no_argument, nullptr, 0});
  table.push_back({});
  for (int index = 0, found = 0; (found = getopt_long(argc, argv, "h", table.data(), &index)) != -1;) {
    if (found == '?') throw std::invalid_argument{"see --help"};
    const flag& given = found == 'h' ? flags.back() : flags[static_cast<std::size_t>(index)];
    try {
      given.apply(optarg != nullptr ? optarg : "");
    } catch (const std::invalid_argument& problem) {
      throw std::invalid_argument{fmt::format("--{}: {}", given.name, problem.what())};
    }
  }
  if (optind < argc)
    throw std::invalid_argument{fmt::format("unexpected argument '{}'; see --help", argv[optind])};
}

class selection {
 public:
  std::vector<flag> flags() {
    return {
        {"standard", nullptr, "the 35 standard workloads (the default)",
         [this](auto&) { add(standard_workloads()); }},
        {"extra", nullptr, "writes and SVM commands", [this](auto&) { add(extra_workloads()); }},
        {"shapes", "N", "N shapes drawn from the seed",
         [this](auto& text) { drawn_ = at_most(parse_size(text), 100000); }},
        {"seed", "N", "the seed (default 1); draws 40 shapes unless --shapes is given",
         [this](auto& text) { seed_ = parse_size(text), drawn_ = drawn_ != 0 ? drawn_ : 40; }},
        {"shape", "W,H[,D[,...]]",
         "one rect copy; then the source's row and slice pitch and the destination's (0: packed)",
         [this](auto& text) { add({parse_shape(text)}); }},
        {"sweep", "SIZE", "every width and kind of pitch, each touching about SIZE bytes",
         [this](auto& text) { add(swept_workloads(at_most(parse_size(text), size_limit / 4))); }},
        {"sizes", "SIZE", "five shapes at sizes from 16 B up to SIZE",
         [this](auto& text) { add(scaled_workloads(at_most(parse_size(text), size_limit))); }},
        {"filter", "TEXT", "only workloads whose name or family contains TEXT",
         [this](auto& text) { filter_ = text; }},
        {"every", "N", "only every Nth workload",
         [this](auto& text) { every_ = std::max<std::size_t>(1, parse_size(text)); }},
    };
  }

  void add(const std::vector<workload>& more) {
    chosen_.insert(chosen_.end(), more.begin(), more.end());
    named_ = true;
  }

  [[nodiscard]] std::vector<workload> workloads() const {
    std::vector<workload> all = named_ || drawn_ != 0 ? chosen_ : standard_workloads(), kept;
    for (const workload& drawn : drawn_workloads(seed_, drawn_)) all.push_back(drawn);
    for (std::size_t i = 0; i < all.size(); ++i)
      if (i % every_ == 0 &&
          (boost::icontains(all[i].name, filter_) || boost::icontains(all[i].family(), filter_)))
        kept.push_back(all[i]);
    if (kept.empty())
      throw std::invalid_argument{fmt::format("no workload is selected (the filter is '{}')", filter_)};
    return kept;
  }

 private:
  static constexpr std::size_t size_limit = 4096 * MiB;

  static std::size_t at_most(cltx::checked_size value, std::size_t limit) {
    if (!value.at_most(limit))
      throw std::invalid_argument{fmt::format("that is beyond the limit of {}", limit)};
    return value.value();
  }

  static workload parse_shape(const std::string& text) {
    std::vector<std::string> fields;
    boost::split(fields, text, boost::is_any_of(",xX"));
    if (fields.size() > 7) throw std::invalid_argument{"give at most seven numbers"};
    std::size_t n[7] = {1, 1, 1};
    for (std::size_t i = 0; i < fields.size(); ++i) n[i] = at_most(parse_size(fields[i]), size_limit);
    const cltx::byte_region region{n[0], n[1], n[2]};
    if (region.empty()) throw std::invalid_argument{"width, height and depth must be at least 1"};
    for (const cltx::byte_pitch given : {cltx::byte_pitch{n[3], n[4]}, {n[5], n[6]}}) {
      const cltx::byte_pitch pitch = given.resolved(region);
      at_most(cltx::checked_size{pitch.row} * region.height, size_limit);
      at_most(cltx::checked_size{pitch.slice} * region.depth, size_limit);
      if (pitch.row < region.width)
        throw std::invalid_argument{fmt::format("the row pitch {} is less than the width", pitch.row)};
      if (pitch.slice < pitch.row * region.height || pitch.slice % pitch.row != 0)
        throw std::invalid_argument{
            fmt::format("the slice pitch {} is not {} or more whole rows", pitch.slice, region.height)};
    }
    return rect_workload(operation::copy_rect, region, {0, {n[3], n[4]}}, {0, {n[5], n[6]}});
  }

  std::vector<workload> chosen_;
  bool named_ = false;
  std::size_t drawn_ = 0, every_ = 1;
  std::uint64_t seed_ = 1;
  std::string filter_;
};

}  // namespace bench
