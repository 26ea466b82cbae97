// The programs that the checker tries.
#pragma once

#include "check/model/device.hpp"

#include <functional>
#include <span>

namespace checker {

enum class intent { breaks, passes, sequence };

struct test_case {
  std::string rule;  // an ID of rules.hpp, or a kind of sequence
  intent meant;
  program body;
};

// For every rule and each command that it applies to, calls that just break it and calls that just pass. The
// device decides only their alignments; it may lack what some of them need.
std::vector<test_case> rule_cases(const device_facts& device);

struct untried_rule {
  const char* rule;
  const char* needs;
};
// The conditions that no program on one device can bring about.
std::span<const untried_rule> untried_rules();

enum class theme : unsigned {
  runs,       // calls with nothing between them that depend on each other, ended in each way there is
  events,     // wait lists, several queues, and user events that come late
  failure,    // a user event that fails
  release,    // objects released in flight
  threads,    // on objects of their own and one queue
  large,      // runs of megabytes
  arbitrary,  // all of the small kinds, with arguments that are often invalid
};
inline constexpr theme valid_themes[] = {theme::runs,    theme::events,  theme::failure,
                                         theme::release, theme::threads, theme::large};
const char* theme_name(theme kind);

struct sequence_limits {
  // The trait is that of its verdict, or empty.
  std::function<bool(const step&, std::string_view trait)> admits_call = [](auto&&...) { return true; };
  // Whether to include a step that the specification leaves open, by the ID of its rule.
  std::function<bool(std::string_view matter)> admits_open = [](std::string_view) { return false; };
};

// `choices` are random bytes, or a fuzzer's. The program ends when they do, and its behaviour is defined.
program make_sequence(theme kind, std::span<const std::uint8_t> choices, const device_facts& device,
                      const sequence_limits& limits);
program make_sequence(theme kind, std::uint64_t seed, const device_facts& device,
                      const sequence_limits& limits);

}  // namespace checker
