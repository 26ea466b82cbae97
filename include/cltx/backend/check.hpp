// Tests any backend against a byte oracle and the contract, in one line: CHECK(cltx::check_backend(mine)).
// It needs POSIX, and no particular test framework. docs/check.md is the manual.
#pragma once

#include <cltx/backend/check/examiner.hpp>

CLTX_BEGIN_NAMESPACE

namespace detail::trials {

template <class Backend>
struct types_of {
  using rig = testing::rig<void*, cpu_completion>;
};

template <class Backend>
  requires requires {
    typename Backend::handle;
    typename Backend::completion;
  }
struct types_of<Backend> {
  using rig = testing::rig<typename Backend::handle, typename Backend::completion>;
};

}  // namespace detail::trials

template <class Backend, class Handle, class Completion>
testing::report check_backend(Backend& engine, const testing::rig<Handle, Completion>& rig) {
  using memory = operand<Handle>;
  using order = command<Completion>;
  static_assert(backend<Backend, memory, order>,
                "cltx: this backend does not take the rig's operands and commands");
  const detail::trials::subject<Handle, Completion> erased{
      [&](const copy_plan& plan, const memory& from, const memory& to, order& current) -> outcome {
        return engine.copy(plan, from, to, current);
      },
      [&](const fill_plan& plan, const memory& to, order& current) -> outcome {
        return engine.fill(plan, to, current);
      },
      [&](batch<Handle>& plans) { return plans.prepare(engine); },
      [&](const prepared_batch<Handle>& plans, order& current) { return run(engine, plans, current); }};
  return detail::trials::examiner<Handle, Completion>{erased, rig}.examine();
}

// For a backend that works on the host's own memory.
template <class Backend>
testing::report check_backend(Backend& engine) {
  return check_backend(engine, typename detail::trials::types_of<Backend>::rig{});
}

CLTX_END_NAMESPACE
