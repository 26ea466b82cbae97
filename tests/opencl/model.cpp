// The checker's cases and sequences, with nothing left open.
#include "opencl/fixture.hpp"
#include "opencl/model_trial.hpp"

namespace model {

void check_program(test::model_trial& trial, const checker::program& body) {
  if (const std::string problem = trial.disagreement(body); !problem.empty()) FAIL_CHECK(problem);
}

// Returns how many calls there were.
std::size_t check_sequences(test::model_trial& trial, checker::theme kind, std::uint64_t count) {
  std::size_t calls = 0;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    INFO(checker::theme_name(kind) << ", seed " << seed);
    const checker::program body = checker::make_sequence(kind, seed, trial.device, trial.limits);
    for (const checker::step& each : body.steps) calls += each.what == checker::action::call ? 1 : 0;
    check_program(trial, body);
  }
  return calls;
}

TEST_CASE("the calls at each rule's limit agree with the model", "[model]") {
  test::model_trial trial{test::devices_under_test()};
  std::size_t tried = 0;
  for (const checker::test_case& each : checker::rule_cases(trial.device)) {
    if (!trial.device.lacks(each.body).empty()) continue;
    INFO(each.rule);
    const std::optional<checker::script> prepared = checker::prepare(each.body, trial.device);
    REQUIRE(prepared);
    // The case says what it is for, and the model must reach that by itself.
    bool is_about_rule = false, is_valid = true;
    for (const checker::verdict& foreseen : prepared->verdicts)
      for (const checker::verdict::entry& entry : foreseen.entries) {
        is_about_rule |= entry.applies->id == each.rule;
        is_valid = false;
      }
    if (each.meant == checker::intent::breaks ? !is_about_rule : !is_valid)
      FAIL_CHECK("the model judges otherwise: " << checker::outline(*prepared).back());
    if (!trial.covers(*prepared)) continue;
    check_program(trial, each.body);
    ++tried;
  }
  CHECK(tried > 500);
}

TEST_CASE("sequences of calls agree with the model", "[model]") {
  using enum checker::theme;
  test::model_trial trial{test::devices_under_test()};
  CHECK(check_sequences(trial, runs, 60) > 1000);
  CHECK(check_sequences(trial, events, 30) > 300);
  CHECK(check_sequences(trial, release, 30) > 200);
  if (trial.survives_failure) CHECK(check_sequences(trial, failure, 4) > 10);
  CHECK(check_sequences(trial, large, 8) > 30);
  CHECK(check_sequences(trial, arbitrary, 60) > 1000);
}

TEST_CASE("threads that share a queue agree with the model", "[model][threads]") {
  test::model_trial trial{test::devices_under_test()};
  CHECK(check_sequences(trial, checker::theme::threads, 20) > 400);
}

}  // namespace model
