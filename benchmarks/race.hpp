// Contestants take turns at one workload.
#pragma once

#include "contestant.hpp"

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

namespace bench {

struct pace {
  std::chrono::microseconds warm_up, turn;
  std::size_t least_rounds, most_rounds;
  std::chrono::milliseconds budget;  // for the rounds beyond the least
};

// Between different runtimes, whose thread pools take a while to find their stride.
constexpr pace long_turns(bool quick) {
  using namespace std::chrono_literals;
  const std::size_t rounds = quick ? 3 : 7;
  return {0ms, 25ms, rounds, rounds, 0ms};
}

// Between a runtime and itself, where a ratio of 1.02 must mean something.
constexpr pace short_turns(bool quick) {
  using namespace std::chrono_literals;
  return quick ? pace{1ms, 2ms, 3, 20, 100ms} : pace{1ms, 2ms, 5, 100, 400ms};
}

// One contestant at a workload or at its limit.
struct lane {
  const contestant* who;
  contestant::task what;
  std::string label;
  double first_call = 0;
  std::vector<double> turns = {};  // the median microseconds of each
  std::string failure = {};

  [[nodiscard]] bool finished() const { return failure.empty(); }
  [[nodiscard]] double time() const { return median(turns); }
};

// Round by round, so that a drift of the machine's speed cancels.
inline double speed_up(const lane& subject, const lane& other) {
  std::vector<double> ratios(subject.turns.size());
  std::ranges::transform(other.turns, subject.turns, ratios.begin(), std::divides{});
  return median(ratios);
}

inline void race(std::vector<lane>& lanes, const pace& speed) {
  using clock = std::chrono::steady_clock;
  for (lane& each : lanes) {
    const contestant::reply got = each.who->set_up(each.what);
    each.first_call = got.microseconds;
    each.failure = got.text;
  }
  const clock::time_point end = clock::now() + speed.budget;
  for (std::size_t round = 0; round < speed.most_rounds; ++round) {
    if (round >= speed.least_rounds && clock::now() > end) break;
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      lane& each = lanes[(i + round) % lanes.size()];  // each goes first as often
      if (!each.finished()) continue;
      const contestant::reply got = each.who->take_turn(speed.warm_up, speed.turn);
      each.turns.push_back(got.microseconds);
      each.failure = got.text;
    }
  }
}

}  // namespace bench
