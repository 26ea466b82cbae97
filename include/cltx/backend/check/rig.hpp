// What check_backend must know of a backend's device. The defaults suit one that works on host memory.
#pragma once

#include <cltx/backend/command.hpp>
#include <cltx/backend/cpu_completion.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace testing {

using bytes = std::vector<std::uint8_t>;

template <class Handle = void*>
struct memory {
  operand<Handle> at;
  // Reads it by other means than the backend, even while a command waits. It also keeps the memory alive.
  std::function<bytes()> read;
};

struct route {
  place from, to;
};

template <class Handle = void*, class Completion = cpu_completion>
struct rig {
  // Copies go along each.
  std::vector<route> routes = {{place::pageable(), place::pageable()}, {place::pinned(), place::pinned()}};
  std::vector<place> fills = {place::pageable(), place::pinned()};
  // Makes pinned or device memory that holds the bytes. Without it, guarded host memory stands in for both.
  std::function<memory<Handle>(place, const bytes&)> allocate = {};

  command<Completion> prototype = {};  // every command starts as this; it gives the queue
  // Makes a pending completion, for a type that has no `open`.
  std::function<Completion()> open = {};

  bool may_decline = true;        // a transfer whose call may wait, or has a scheduler
  bool fails_completions = true;  // false for a driver that does not survive a failed event
  std::size_t rounds = 40;        // for each route
  std::size_t volume = 20'000;    // the most bytes in a transfer
  std::uint64_t seed = 1;
  std::chrono::milliseconds patience{20'000};  // after which a call that may not wait has waited
};

}  // namespace testing
CLTX_END_NAMESPACE
