// Which earlier commands of a runtime's own queue a new one must follow: its `predecessors`.
#pragma once

#include <cltx/opencl.h>
#include <cltx/compiler.hpp>

#include <cstddef>
#include <span>
#include <vector>

CLTX_BEGIN_NAMESPACE

// What a command means for the others of its queue. In an in-order queue every command is a barrier.
struct command_fence {
  bool follows_all;   // it waits for every earlier command
  bool precedes_all;  // every later command waits for it

  static constexpr command_fence of(cl_command_queue_properties queue, cl_command_type type,
                                    std::size_t wait_list_size) {
    if ((queue & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0)
      return {.follows_all = true, .precedes_all = true};
    const bool is_barrier = type == CL_COMMAND_BARRIER;
    return {.follows_all = (is_barrier || type == CL_COMMAND_MARKER) && wait_list_size == 0,
            .precedes_all = is_barrier};
  }
};

// `End` is a completion, or has its `empty` and `result`. A command must end after its predecessors, even if
// it fails. It takes no lock, and its time and memory are linear in the number of commands.
template <class End>
class command_order {
 public:
  // Whether a command that is no fence has nothing to follow.
  [[nodiscard]] bool is_clear() { return barrier_.empty() || forget_ended_barrier(); }

  // Valid until the next call that is not const.
  [[nodiscard]] std::span<const End> predecessors(command_fence role) const {
    if (role.follows_all) return frontier_;
    return {&barrier_, 1};
  }

  // When these have ended, so has every command.
  [[nodiscard]] std::vector<End> unfinished() {
    forget_ended();
    return frontier_;
  }

  // After this, one `add` cannot fail.
  void make_room() {
    if (frontier_.size() < frontier_.capacity()) return;
    forget_ended();
    frontier_.reserve(2 * frontier_.size() + 1);
  }

  void add(const End& end, command_fence role) {
    if (role.follows_all) frontier_.clear();
    make_room();
    frontier_.push_back(end);
    if (role.precedes_all) barrier_ = end;
  }

 private:
  CLTX_OUTLINE bool forget_ended_barrier() {
    if (!barrier_.result()) return false;
    barrier_ = {};
    return true;
  }

  void forget_ended() {
    std::erase_if(frontier_, [](const End& end) { return end.result().has_value(); });
  }

  std::vector<End> frontier_;  // the last command that followed all, and those since
  End barrier_;                // the last that precedes all
};

CLTX_END_NAMESPACE
