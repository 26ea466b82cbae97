// What a backend is: a name and two operations, each of which may decline. docs/backends.md has the contract.
#pragma once

#include <cltx/backend/operand.hpp>
#include <cltx/backend/outcome.hpp>
#include <cltx/plan.hpp>

#include <concepts>

CLTX_BEGIN_NAMESPACE

template <class Completion>
struct command;  // in command.hpp, which a synchronous transfer has no need of

template <class Handle>
class prepared_batch;  // in batch.hpp, for the same reason

// What the CPU does for a command. Only the first kind runs in a call that may not wait.
enum class cpu_work {
  computes,
  waits_for_device,  // for one that is at work
  takes_long,        // or for another reason should not have the caller's thread, as with a callback
};

// `Operand` is a cltx::operand, or a plain pointer for the host backend. `Command` is one cltx::command, or
// nothing for a call that has ended when it returns.
template <class Backend, class Operand, class... Command>
concept backend = requires(Backend& engine, const copy_plan& copy, const fill_plan& fill,
                           const Operand& memory, Command&... current) {
  { Backend::name } -> std::convertible_to<const char*>;
  { engine.copy(copy, memory, memory, current...) } -> std::convertible_to<outcome>;
  { engine.fill(fill, memory, current...) } -> std::convertible_to<outcome>;
};

// One that can take a whole batch. It may also have `suits_batch` and `keep_batch`; see docs/batches.md.
template <class Backend, class Handle, class... Command>
concept batch_backend = requires(Backend& engine, const prepared_batch<Handle>& plans, Command&... current) {
  { engine.run_batch(plans, current...) } -> std::convertible_to<outcome>;
};

// Whether `suits`, `copy` and `fill` may be called from several threads at once. A backend says so with
// `static constexpr bool thread_safe = true`.
template <class Backend>
concept thread_safe_backend = requires { requires Backend::thread_safe; };

// A backend's optional `suits` declines a transfer that another backend would do faster. That is only
// advice: its `copy` and `fill` do whatever they can.
template <class Backend, class Plan, class... Operands>
constexpr outcome suitability(Backend& engine, const Plan& plan, const Operands&... operands) {
  if constexpr (requires { engine.suits(plan, operands...); })
    return engine.suits(plan, operands...);
  else
    return outcome::accept();
}

CLTX_END_NAMESPACE
