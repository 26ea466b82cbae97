#include "survey.hpp"

#include "check/cases/cases.hpp"
#include "check/run/describe.hpp"
#include "check/run/shrink.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

namespace checker {

namespace {

using clock = std::chrono::steady_clock;

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

bool selects(const std::vector<std::string>& patterns, std::initializer_list<std::string> names) {
  for (const std::string& pattern : patterns)
    for (const std::string& name : names)
      if (matches(pattern, name)) return true;
  return patterns.empty();
}

bool selects(const std::vector<std::string>& patterns, const step& call) {
  return selects(patterns, {call.function_name(), call.form().name});
}

const step& last_call(const program& body) {
  std::size_t i = body.steps.size() - 1;
  while (body.steps[i].what != action::call) --i;
  return body.steps[i];
}

class surveyor {
 public:
  surveyor(worker& on, const survey_options& options) : worker_{on}, options_{options}, device_{on.device()} {
    made_.device = device_;
    made_.position = on.position();
    made_.unused_known = options.known;
  }

  survey conduct(const std::function<void(std::size_t, std::size_t)>& show_progress) {
    const std::vector<test_case> cases = select_cases();
    const std::vector<theme> themes = select_themes();
    const std::size_t total = cases.size() + themes.size();
    std::size_t done = 0;
    has_sequences_ = !themes.empty();
    // Valid calls go first, before any invalid one can damage the process.
    for (const intent meant : {intent::passes, intent::breaks})
      for (const test_case& each : cases) {
        if (each.meant != meant) continue;
        try_case(each);
        show_progress(++done, total);
      }
    const sequence_limits limits{[this](const step& call, std::string_view trait) {
      return selects(options_.commands, call) &&
             !faulty_calls_.contains(call.function_name() + std::string{trait});
    }};
    for (std::size_t i = 0; i < themes.size(); ++i) {
      const std::uint64_t seed = (options_.seed << 32) + i;
      try_case({theme_name(themes[i]), intent::sequence, make_sequence(themes[i], seed, device_, limits)});
      show_progress(++done, total);
    }
    for (const untried_rule& each : untried_rules())
      if (selects(options_.rules, {each.rule}))
        made_.skipped[std::string{"needs "} + each.needs].insert(each.rule);
    made_.duration = elapsed();
    return std::move(made_);
  }

 private:
  [[nodiscard]] seconds elapsed() const { return clock::now() - start_; }

  [[nodiscard]] std::vector<test_case> select_cases() const {
    std::vector<test_case> all = rule_cases(device_);
    for (const std::string& pattern : options_.rules) {
      bool is_used = false;
      for (const test_case& each : all) is_used |= matches(pattern, each.rule);
      for (const theme kind : valid_themes) is_used |= matches(pattern, theme_name(kind));
      for (const untried_rule& each : untried_rules()) is_used |= matches(pattern, each.rule);
      if (!is_used)
        throw std::invalid_argument{"--rule: no rule matches '" + pattern + "'; --list-rules shows them"};
    }
    for (const std::string& pattern : options_.commands) {
      bool is_used = false;
      for (const test_case& each : all) is_used |= selects({pattern}, last_call(each.body));
      if (!is_used) throw std::invalid_argument{"--command: no transfer command matches '" + pattern + "'"};
    }
    std::erase_if(all, [this](const test_case& each) {
      return !selects(options_.rules, {each.rule}) || !selects(options_.commands, last_call(each.body));
    });
    return all;
  }

  // The kind of each sequence. Those that need a new context or many bytes are rare.
  [[nodiscard]] std::vector<theme> select_themes() const {
    using enum theme;
    std::vector<theme> round{runs, events, runs, release, runs, threads, events, runs, large,   runs,
                             runs, events, runs, release, runs, threads, events, runs, release, failure};
    std::erase_if(round, [this](theme kind) { return !selects(options_.rules, {theme_name(kind)}); });
    std::vector<theme> all;
    for (std::size_t i = 0; i < options_.sequences && !round.empty(); ++i)
      all.push_back(round[i % round.size()]);
    return all;
  }

  // Notes the reason if so.
  bool must_skip(const test_case& next) {
    const auto skip = [&](const std::string& reason, const std::string& name) {
      made_.skipped[reason].insert(name);
      return true;
    };
    if (const std::string missing = device_.lacks(next.body); !missing.empty()) {
      // Naming every rule of a function that is missing altogether would bury the rest.
      const step& call = last_call(next.body);
      const bool lacks_function = (call.via == route::recorded && !device_.command_buffers) ||
                                  (call.form().takes(operand::svm) && !device_.svm);
      return skip("needs " + missing, lacks_function ? call.function_name() : next.rule);
    }
    // On a slow or brittle driver, the rules leave some time for the sequences.
    constexpr double share_of_rules = 0.85;
    const bool comes_last = next.meant == intent::sequence || !has_sequences_;
    if (elapsed() > options_.budget * (comes_last ? 1 : share_of_rules))
      return skip("out of time; raise --seconds", next.rule);
    if (hanging_.contains({next.rule, next.meant})) return skip("another of its cases hung", next.rule);
    return false;
  }

  // A crash costs a new process, and so may a call that is wrongly accepted. So a function breaks each rule
  // only until that has happened once.
  [[nodiscard]] std::string breach_of(const test_case& next) const {
    const script prepared = prepare(next.body, device_).value();
    const char* const standing = prepared.open_matter(prepared.last - 1) != nullptr ? " open " : " ";
    return next.rule + standing + last_call(next.body).function_name();
  }

  void try_case(const test_case& next) {
    if (next.body.steps.empty() || must_skip(next)) return;
    const std::string breach = next.meant == intent::breaks ? breach_of(next) : "";
    if (costly_breaches_.contains(breach)) return;
    rule_tally& tally = made_.tallies[next.rule];
    // Many rules pass with the same plain call.
    if (next.meant == intent::passes && !tried_.insert(next.body).second) return;

    const bool was_tainted = worker_.is_tainted();
    std::optional<failure> found = worker_.run(next.body, options_.patience);
    if (found && was_tainted && !is_beyond_doubt(*found))
      found = worker_.run_afresh(next.body, options_.patience);
    if (found && found->what == symptom::unavailable) {
      made_.skipped["an object or a queue was refused with " + code_name(found->got)].insert(next.rule);
      return;
    }
    ++tally.tried;
    if (!found) return;
    if (!breach.empty() && (found->what == symptom::crash || found->what == symptom::accepted))
      costly_breaches_.insert(breach);
    if (found->what == symptom::hang) hanging_.insert({next.rule, next.meant});
    if (investigate(next, *found) != weight::open) ++tally.failed;
  }

  // Damage from an earlier case cannot make a runtime accept an invalid call.
  static bool is_beyond_doubt(const failure& found) { return found.what == symptom::accepted; }

  weight investigate(const test_case& failing, failure found) {
    const script original = prepare(failing.body, device_).value();
    script prepared = original;
    bool repeats = true;
    // A call that just breaks a rule is minimal as it is, and one that hangs is too slow to improve on.
    const bool is_about_rule = failing.meant == intent::breaks && found.what != symptom::wrong_event_type;
    const bool is_minimal = is_about_rule || (failing.meant == intent::passes && found.what == symptom::hang);
    // A sequence has all circumstances at once, so its cause shows only when it has been shrunk.
    const bool is_familiar = failing.meant != intent::sequence && is_listed(original, found);
    if (!is_minimal && !is_familiar) repeats = reduce(failing.body, prepared, found);

    const diagnosis verdict = diagnose(prepared, found);
    const step& call = prepared.whole.steps[verdict.blamed];
    if (failing.meant != intent::breaks) avoid(call, prepared, original, verdict);
    const std::string function = call.function_name();
    group& into = group_for(verdict, function);
    if (!is_listed(prepared, found))
      into.occurrences.push_back({function, prepared, found, verdict.blamed, repeats});
    return into.is;
  }

  // Later sequences go without a call that fails by itself, so that they can find something else.
  void avoid(const step& call, const script& prepared, const script& original, const diagnosis& verdict) {
    const char* const trait = prepared.verdicts[verdict.blamed].trait;
    const bool is_alone =
        verdict.cause.ends_with(std::string{'.'} + (*trait != '\0' ? trait : call.form().name));
    if (!is_alone || verdict.blamed < prepared.first || verdict.blamed >= prepared.last) return;
    faulty_calls_.insert(call.function_name() + trait);
    faulty_calls_.insert(call.function_name() + original.verdicts[original.index_of(call.label)].trait);
  }

  [[nodiscard]] bool is_listed(const script& prepared, const failure& found) const {
    const diagnosis verdict = diagnose(prepared, found);
    const std::string function = prepared.whole.steps[verdict.blamed].function_name();
    for (const group& each : made_.groups)
      for (const occurrence& earlier : each.occurrences) {
        const bool same_result = earlier.found.what == found.what &&
                                 (found.what != symptom::wrong_code || earlier.found.got == found.got);
        if (same_result && each.cause == verdict.cause && earlier.function == function &&
            (each.is == weight::open) == verdict.is_open)
          return true;
      }
    return false;
  }

  // False if the failure does not come again in a new process.
  bool reduce(const program& body, script& prepared, failure& found) {
    const bool hangs = found.what == symptom::hang;
    const seconds deadline = std::min(elapsed() + options_.budget / 10, options_.budget);
    const seconds patience = hangs ? options_.patience / 10 : options_.patience;
    const auto is_same = [&](const std::optional<failure>& again) {
      return again && again->what == found.what &&
             (found.what != symptom::refused || again->got == found.got);
    };
    const bool is_open = open_matter(prepared, found) != nullptr;
    failure latest = found;
    bool is_familiar = false;  // one call is left, and it is known to fail in this way
    const program smallest = shrink(body, [&](const program& smaller) {
      if (is_familiar || elapsed() > deadline || smaller.steps.empty() || !device_.lacks(smaller).empty())
        return false;
      const std::optional<script> candidate = prepare(smaller, device_);
      if (!candidate || !keeps_verdicts(*candidate, prepared)) return false;
      const std::optional<failure> again = worker_.run(smaller, patience);
      if (!is_same(again) || (open_matter(*candidate, *again) != nullptr) != is_open) return false;
      latest = *again;
      is_familiar = smaller.steps.size() == 1 && is_listed(*candidate, latest);
      return true;
    });
    script shrunk = prepare(smallest, device_).value();
    const bool repeats =
        is_listed(shrunk, latest) || is_same(worker_.run_afresh(smallest, options_.patience));
    if (!repeats && hangs) return false;  // the short patience may have made it up
    prepared = std::move(shrunk);
    found = latest;
    return repeats;
  }

  group& group_for(const diagnosis& verdict, const std::string& function) {
    weight is = verdict.is_open ? weight::open : weight::finding;
    for (const std::string& pattern : options_.known) {
      if (verdict.is_open || !selects({pattern}, {verdict.cause, verdict.cause + '/' + function})) continue;
      is = weight::known;
      std::erase(made_.unused_known, pattern);
    }
    for (group& each : made_.groups)
      if (each.is == is && each.cause == verdict.cause) return each;
    return made_.groups.emplace_back(group{is, verdict.cause, verdict.condition, {}});
  }

  worker& worker_;
  const survey_options& options_;
  device_facts device_;
  clock::time_point start_ = clock::now();
  survey made_;
  bool has_sequences_ = false;
  std::set<program> tried_;
  std::set<std::string> costly_breaches_;
  std::set<std::pair<std::string, intent>> hanging_;
  std::set<std::string> faulty_calls_;  // a function's name and a trait
};

}  // namespace

std::size_t survey::count(weight is) const {
  std::size_t found = 0;
  for (const group& each : groups) found += each.is == is ? 1 : 0;
  return found;
}

std::size_t survey::tried() const {
  std::size_t sum = 0;
  for (const auto& [rule, tally] : tallies) sum += tally.tried;
  return sum;
}

survey conduct(worker& on, const survey_options& options,
               const std::function<void(std::size_t, std::size_t)>& show_progress) {
  return surveyor{on, options}.conduct(show_progress);
}

}  // namespace checker
