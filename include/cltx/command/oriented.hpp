// For a runtime with one routine for both directions of a copy, such as a read and a write.
#pragma once

#include <cltx/command/commands.hpp>

#include <concepts>

CLTX_BEGIN_NAMESPACE

// A copy from either of two kinds of side to the other.
template <class Command, class One, class Other>
concept copy_between =
    std::same_as<Command, copy_command<One, Other>> || std::same_as<Command, copy_command<Other, One>>;

template <class Side, class Other>
struct oriented_copy {
  Side side;
  Other other;
  direction way;  // whether `side` is read or written
};

// The copy as its `Side` sees it. Between two of that kind, it is the source.
template <class Side, class Source, class Destination>
  requires std::same_as<Side, Source> || std::same_as<Side, Destination>
constexpr auto seen_from(const copy_command<Source, Destination>& copy) {
  if constexpr (std::same_as<Side, Source>)
    return oriented_copy<Side, Destination>{copy.source, copy.destination, direction::read};
  else
    return oriented_copy<Side, Source>{copy.destination, copy.source, direction::write};
}

CLTX_END_NAMESPACE
