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

constexpr void visit_side(const auto& side, bool writes, bool overwrites, auto& visit) {
  if constexpr (requires { side.memory; })
    visit(memory_use<decltype(side.memory)>{side.memory,
                                            !writes                    ? role::read
                                            : overwrites && side.whole ? role::write_discard
                                                                       : role::write,
                                            side.whole});
}

}  // namespace detail

// Calls visit(memory_use) for each, a source before a destination. SVM commands have none.
template <class Command>
constexpr void for_each_operand(const Command& command, auto visit) {
  if constexpr (requires { command.source; }) detail::visit_side(command.source, false, false, visit);
  if constexpr (requires { command.destination; }) detail::visit_side(command.destination, true, true, visit);
  if constexpr (requires { command.range; })
    detail::visit_side(command.side, map_writes(command.flags),
                       command.flags == CL_MAP_WRITE_INVALIDATE_REGION, visit);
  if constexpr (requires { command.memory; })
    visit(memory_use<decltype(command.memory)>{command.memory, role::write, false});
  // CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED is only a hint, and must not cost an immutable object its data.
  if constexpr (requires { command.objects; })
    for (auto memory : command.objects) visit(memory_use<decltype(memory)>{memory, role::read, true});
}

CLTX_END_NAMESPACE
