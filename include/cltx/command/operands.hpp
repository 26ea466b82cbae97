// The memory objects that a command uses: what a runtime must retain, allocate and migrate.
#pragma once

#include <cltx/command/commands.hpp>

CLTX_BEGIN_NAMESPACE

enum class role {
  read,
  write,
  write_discard,  // none of the object's earlier contents survive, so they need not be migrated
};

template <class Memory>
struct memory_use {
  Memory memory;
  cltx::role role;
  bool whole;
};

namespace detail {

// `wanted` is the role if the side covers its whole object. A host side has no object.
constexpr void visit_side(const auto& side, role wanted, auto& visit) {
  if constexpr (requires { side.memory; }) {
    if (wanted == role::write_discard && !side.whole) wanted = role::write;
    visit(memory_use<decltype(side.memory)>{side.memory, wanted, side.whole});
  }
}

constexpr role role_of_map(cl_map_flags flags) {
  if (flags == CL_MAP_WRITE_INVALIDATE_REGION) return role::write_discard;
  return map_writes(flags) ? role::write : role::read;
}

}  // namespace detail

// Calls visit(memory_use) for each, a source before a destination. SVM commands have none.
template <class Command>
constexpr void for_each_operand(const Command& command, auto visit) {
  if constexpr (requires { command.source; }) detail::visit_side(command.source, role::read, visit);
  if constexpr (requires { command.destination; })
    detail::visit_side(command.destination, role::write_discard, visit);
  if constexpr (requires { command.range; })
    detail::visit_side(command.side, detail::role_of_map(command.flags), visit);
  if constexpr (requires { command.memory; })
    visit(
        memory_use<decltype(command.memory)>{.memory = command.memory, .role = role::write, .whole = false});
  // CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED is only a hint, and must not cost an immutable object its data.
  if constexpr (requires { command.objects; })
    for (auto memory : command.objects)
      visit(memory_use<decltype(memory)>{.memory = memory, .role = role::read, .whole = true});
}

CLTX_END_NAMESPACE
