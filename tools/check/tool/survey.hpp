// One run of the checker: which cases it tries, and what comes of them.
#pragma once

#include "check/run/diagnosis.hpp"
#include "worker.hpp"

#include <functional>
#include <map>
#include <set>

namespace checker {

struct survey_options {
  // Shell patterns. An empty list selects everything.
  std::vector<std::string> rules, commands;
  std::vector<std::string> known;  // each matches a cause, or a cause, a slash and a function
  std::uint64_t seed = 1;
  std::size_t sequences = 600;
  seconds budget{50}, patience{5};
};

struct occurrence {
  std::string function;
  script prepared;
  failure found;
  std::size_t blamed;
  bool repeats;  // it failed again in a new process, or needs no such proof
};

enum class weight { finding, known, open };

struct group {
  weight is;
  std::string cause, condition;
  std::vector<occurrence> occurrences;  // one for each function and result; the first is the example
};

struct rule_tally {
  std::size_t tried = 0, failed = 0;  // an open matter is no failure
};

struct survey {
  device_facts device;
  device_position position;
  std::vector<group> groups;
  std::map<std::string, rule_tally> tallies;             // by rule
  std::map<std::string, std::set<std::string>> skipped;  // rules with cases left out, by the reason
  std::vector<std::string> unused_known;                 // patterns that nothing matched
  seconds duration{};

  [[nodiscard]] std::size_t count(weight is) const;
  [[nodiscard]] std::size_t tried() const;
};

// Throws if a pattern selects nothing.
survey conduct(worker& on, const survey_options& options,
               const std::function<void(std::size_t done, std::size_t total)>& show_progress);

}  // namespace checker
