// The options that choose workloads, in every benchmark.
#pragma once

#include "common/command_line.hpp"
#include "workloads.hpp"

#include <boost/algorithm/string.hpp>

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

class selection {
 public:
  std::vector<flag> flags() {
    return {
        {"standard", nullptr, "the 35 standard workloads (the default)",
         [this](auto&) { add(standard_workloads()); }},
        {"extra", nullptr, "writes and SVM commands", [this](auto&) { add(extra_workloads()); }},
        {"shapes", "N", "N shapes drawn from the seed",
         [this](auto& text) { drawn_ = at_most(parse_count(text), 100000); }},
        {"seed", "N", "the seed (default 1); draws 40 shapes unless --shapes is given",
         [this](auto& text) { seed_ = parse_size(text); }},
        {"shape", "[NAME=]W,H[,D[,...]]",
         "one rect copy; then the source's row and slice pitch and the destination's (0: packed)",
         [this](auto& text) { add({parse_named_shape(text)}); }},
        {"sweep", "SIZE", "every width and kind of pitch, each touching about SIZE bytes",
         [this](auto& text) {
           add(swept_workloads(at_most(
               at_least(parse_size(text), 2, "the smallest shape, two rows of one byte"), size_limit / 4)));
         }},
        {"sizes", "SIZE", "five shapes at sizes from 16 B up to SIZE",
         [this](auto& text) {
           add(scaled_workloads(at_most(at_least(parse_size(text), 16, "the smallest size"), size_limit)));
         }},
        {"filter", "TEXT", "only workloads whose name or family contains TEXT",
         [this](auto& text) { filter_ = text; }},
        {"every", "N", "only every Nth workload", [this](auto& text) { every_ = parse_count(text); }},
    };
  }

  void add(const std::vector<workload>& more) {
    chosen_.append_range(more);
    named_ = true;
  }

  [[nodiscard]] std::optional<std::uint64_t> seed() const { return seed_; }
  [[nodiscard]] bool is_default() const {
    return !named_ && !drawn_ && !seed_ && every_ == 1 && filter_.empty();
  }

  // Only what is asked for by name, for a benchmark that has other workloads to run.
  [[nodiscard]] std::vector<workload> named() const { return with_drawn(drawn_.value_or(0)); }

  // With the defaults, which are the standard workloads, or shapes if there is a seed.
  [[nodiscard]] std::vector<workload> named_or_default() const {
    constexpr std::size_t shapes_of_a_seed = 40;
    const std::vector<workload> all = with_drawn(drawn_.value_or(seed_ ? shapes_of_a_seed : 0));
    return all.empty() && !named_ ? standard_workloads() : all;
  }

  // Applies --every and --filter. `family_of` gives an item's family.
  template <class Item>
  [[nodiscard]] std::vector<Item> narrowed(const std::vector<Item>& all, auto family_of) const {
    std::vector<Item> kept;
    for (std::size_t i = 0; i < all.size(); ++i)
      if (i % every_ == 0 &&
          (boost::icontains(all[i].name, filter_) || boost::icontains(family_of(all[i]), filter_)))
        kept.push_back(all[i]);
    if (kept.empty())
      throw std::invalid_argument{fmt::format("no workload's name or family contains '{}'", filter_)};
    return kept;
  }

  [[nodiscard]] std::vector<workload> workloads() const {
    return narrowed(named_or_default(), std::mem_fn(&workload::family));
  }

 private:
  static constexpr std::size_t size_limit = 4096 * MiB;

  [[nodiscard]] std::vector<workload> with_drawn(std::size_t count) const {
    std::vector<workload> all = chosen_;
    all.append_range(drawn_workloads(seed_.value_or(1), count));
    return all;
  }

  static std::size_t at_most(cltx::checked_size value, std::size_t limit) {
    if (!value.at_most(limit))
      throw std::invalid_argument{fmt::format("that is beyond the limit of {}", limit)};
    return value.value();
  }

  static std::size_t at_least(std::size_t size, std::size_t least, const char* why) {
    if (size < least) throw std::invalid_argument{fmt::format("that is less than {} bytes, {}", least, why)};
    return size;
  }

  static std::size_t parse_count(const std::string& text) {
    const std::size_t count = parse_size(text);
    if (count == 0) throw std::invalid_argument{"that must be at least 1"};
    return count;
  }

  static workload parse_named_shape(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos) return parse_shape(text);
    if (equals == 0) throw std::invalid_argument{"there is no name before '='"};
    workload named = parse_shape(text.substr(equals + 1));
    named.name = text.substr(0, equals);
    return named;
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
  std::optional<std::size_t> drawn_;
  std::optional<std::uint64_t> seed_;
  std::size_t every_ = 1;
  std::string filter_;
};

}  // namespace bench
