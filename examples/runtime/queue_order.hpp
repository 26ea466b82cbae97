// Which earlier commands of its queue a new one must follow. In an in-order queue every command is a barrier.
#pragma once

#include "engine.hpp"

#include <cltx/compiler.hpp>

#include <span>
#include <vector>

namespace icd {

// It takes no lock. Time and memory are linear in the number of commands.
class queue_order {
 public:
  struct fence {
    bool follows_all;   // it waits for every earlier command
    bool precedes_all;  // every later command waits for it
  };

  // Whether a command that is no fence has nothing to follow.
  [[nodiscard]] bool is_clear() { return barrier_.done.empty() || forget_ended_barrier(); }

  [[nodiscard]] std::span<const engine::milestone> predecessors(fence role) const {
    if (role.follows_all) return frontier_;
    return {&barrier_, 1};
  }

  // When these have ended, so has every command.
  [[nodiscard]] std::vector<engine::milestone> unfinished() {
    forget_ended();
    return frontier_;
  }

  // After this, one `add` cannot fail.
  void make_room() {
    if (frontier_.size() < frontier_.capacity()) return;
    forget_ended();
    frontier_.reserve(2 * frontier_.size() + 1);
  }

  void add(const engine::milestone& end, fence role) {
    if (role.follows_all) frontier_.clear();
    frontier_.push_back(end);
    if (role.precedes_all) barrier_ = end;
  }

 private:
  CLTX_OUTLINE bool forget_ended_barrier() {
    if (!barrier_.done.result()) return false;
    barrier_ = {};
    return true;
  }

  void forget_ended() {
    std::erase_if(frontier_, [](const engine::milestone& end) { return end.done.result().has_value(); });
  }

  std::vector<engine::milestone> frontier_;  // the last command that followed all, and those since
  engine::milestone barrier_;                // the last that precedes all
};

}  // namespace icd
