// Random batches over a few pieces of memory, and the bytes of running their commands one by one.
#pragma once

#include "support/plans.hpp"

namespace test {

// A memory is named through views: view v starts v * view_step bytes into it.
inline constexpr std::size_t view_step = 128, view_count = 3;

struct side {
  std::size_t memory, view;
};

struct batch_command {
  shape where;  // from the views' starts
  side from, to;
  byte_vector pattern;  // empty for a copy

  [[nodiscard]] shape absolute() const {
    shape moved = where;
    moved.from.offset += from.view * view_step;
    moved.to.offset += to.view * view_step;
    return moved;
  }
};

struct batch_script {
  std::vector<byte_vector> memories;
  std::vector<batch_command> commands;

  [[nodiscard]] std::vector<byte_vector> after(int runs = 1) const {
    std::vector<byte_vector> bytes = memories;
    for (int run = 0; run < runs; ++run) {
      for (const batch_command& each : commands) {
        if (each.pattern.empty())
          oracle_copy(each.absolute(), bytes[each.from.memory].data(), bytes[each.to.memory].data());
        else
          oracle_fill(each.absolute(), each.pattern, bytes[each.to.memory].data());
      }
    }
    return bytes;
  }

  void record(auto& batch, const auto& operand_of) const {
    for (const batch_command& each : commands) {
      if (each.pattern.empty())
        batch.copy(copy_plan_of(each.where), operand_of(each.from), operand_of(each.to));
      else
        batch.fill(fill_plan_of(each.where, each.pattern), operand_of(each.to));
    }
  }

  // The length of the longest chain of hazards, found byte by byte.
  [[nodiscard]] std::size_t fewest_steps() const {
    struct history {
      std::size_t written = 0, used = 0;
    };
    const std::size_t size = memories[0].size();
    std::vector<history> bytes(memories.size() * size);
    std::size_t longest = 0;
    for (const batch_command& each : commands) {
      const shape s = each.absolute();
      const auto visit = [&](auto on_read, auto on_write) {
        for_each_byte(s.region, [&](auto x, auto y, auto z) {
          if (each.pattern.empty()) on_read(bytes[each.from.memory * size + s.from.at(x, y, z)]);
          on_write(bytes[each.to.memory * size + s.to.at(x, y, z)]);
        });
      };
      std::size_t step = 1;
      visit([&](history& byte) { step = std::max(step, byte.written + 1); },
            [&](history& byte) { step = std::max(step, byte.used + 1); });
      visit([&](history& byte) { byte.used = std::max(byte.used, step); },
            [&](history& byte) { byte = {step, step}; });
      longest = std::max(longest, step);
    }
    return longest;
  }
};

struct script_limits {
  std::size_t memories = 3, memory_size = 20'000, commands = 60, volume = 600;
  bool has_odd_patterns = false;  // which no kernel can fill with
};

class script_writer {
 public:
  script_writer(dice& random, script_limits limits) : dice_{random}, limits_{limits} {}

  batch_script write() {
    batch_script script;
    for (std::size_t count = dice_.between(1, limits_.memories); count > 0; --count)
      script.memories.push_back(dice_.bytes(limits_.memory_size));
    shared_row_ = dice_.one_in(2) ? 0 : 16 * dice_.between(2, 12);
    const std::size_t wanted = dice_.scaled(limits_.commands);
    while (script.commands.size() < wanted) {
      batch_command next = any_command(script.memories.size());
      const auto [from_step, to_step] = steps_of_a_run(next.where);
      for (std::size_t left = dice_.one_in(3) ? dice_.between(2, 6) : 1; left > 0 && is_valid(next); --left) {
        script.commands.push_back(next);
        next.where.from.offset += from_step;
        next.where.to.offset += to_step;
        if (!next.pattern.empty() && dice_.one_in(8)) dice_.scramble(next.pattern);
      }
    }
    return script;
  }

 private:
  batch_command any_command(std::size_t memories) {
    batch_command made{{},
                       {dice_.below(memories), dice_.below(view_count)},
                       {dice_.below(memories), dice_.below(view_count)},
                       {}};
    if (dice_.one_in(4)) {
      const bool is_odd = limits_.has_odd_patterns && dice_.one_in(8);
      made.pattern = dice_.bytes(is_odd ? 3 : std::size_t{1} << dice_.below(8));
    }
    const std::size_t unit = made.pattern.empty() ? std::size_t{1} << dice_.below(5) : made.pattern.size();
    shape& s = made.where;
    s = dice_.any_shape(std::max<std::size_t>(limits_.volume / unit, 1));
    s.region[0] *= unit;
    for (place* at : {&s.from, &s.to}) {
      *at = {dice_.below(limits_.memory_size / unit) * unit, at->row * unit, at->slice * unit};
      if (shared_row_ >= s.region[0] && shared_row_ % unit == 0)
        *at = {at->offset, shared_row_, shared_row_ * std::max<std::size_t>(s.region[1], 8)};
    }
    if (!made.pattern.empty()) {
      s.to.offset += dice_.below(3);
      s.from = s.to;
    }
    return made;
  }

  // Side by side, below, behind, or evenly spaced: what a batch may merge, unless they depend on each other.
  std::pair<std::size_t, std::size_t> steps_of_a_run(const shape& s) {
    switch (dice_.below(4)) {
      case 0: return {s.region[0], s.region[0]};
      case 1: return {s.from.row * s.region[1], s.to.row * s.region[1]};
      case 2: return {s.from.slice * s.region[2], s.to.slice * s.region[2]};
      default: return {dice_.scaled(2000), dice_.scaled(2000)};
    }
  }

  // In bounds, and not writing within the span that it reads.
  [[nodiscard]] bool is_valid(const batch_command& command) const {
    const shape s = command.absolute();
    const std::size_t from_end = s.from.end(s.region), to_end = s.to.end(s.region);
    if (to_end > limits_.memory_size) return false;
    if (!command.pattern.empty()) return true;
    const bool are_apart = from_end <= s.to.offset || to_end <= s.from.offset;
    return from_end <= limits_.memory_size && (command.from.memory != command.to.memory || are_apart);
  }

  dice& dice_;
  script_limits limits_;
  std::size_t shared_row_ = 0;  // the pitch of most commands, as in a grid; or 0
};

inline batch_script any_script(dice& random, script_limits limits = {}) {
  return script_writer{random, limits}.write();
}

// Records a script on the host's memory.
void record_on_host(const batch_script& script, std::vector<byte_vector>& bytes, auto& batch) {
  script.record(batch, [&](side at) { return bytes[at.memory].data() + at.view * view_step; });
}

}  // namespace test
