// A batch on a backend that knows only plans.
#pragma once

#include <cltx/backend/batch/prepared.hpp>
#include <cltx/backend/command.hpp>

#include <cstddef>
#include <utility>

CLTX_BEGIN_NAMESPACE
namespace detail::batches {

template <class Backend, class Handle>
outcome run_one_by_one(Backend& engine, const prepared_batch<Handle>& batch) {
  outcome result = outcome::accept("the batch is empty");
  for (const batch_item& item : batch.items()) {
    result = batch.hand_to(engine, item);
    if (!result.accepted()) return &item == batch.items().data() ? result : result.committed();
  }
  return result;
}

// Ends a command with an error, once the part of it that is under way has ended.
template <class Completion>
outcome abandon(command<Completion>& current, const Completion& under_way, outcome failure) {
  const auto own = take_turn(current);
  if (!own) current.done = under_way;
  const Completion& held = own ? own->held : current.supplied;
  if (!held.empty()) under_way.when_ended(make_job([held, code = failure.code] { held.finish(code); }));
  return failure;
}

// Each plan is a command that depends on the one before, so the last ends the batch and inherits a failure.
template <class Backend, class Handle, class Completion>
outcome run_one_by_one(Backend& engine, const prepared_batch<Handle>& batch, command<Completion>& current) {
  if (batch.items().empty())
    return run_in_turn(current, cpu_work::computes, [] { return outcome::accept("the batch is empty"); });
  Completion previous;
  command<Completion> link = current;
  for (const batch_item& item : batch.items()) {
    const bool is_first = &item == &batch.items().front(), is_last = &item == &batch.items().back();
    link.supplied = is_last ? current.supplied : Completion{};
    link.done = {};
    const auto hand_over = [&] { return batch.hand_to(engine, item, link); };
    const outcome result = is_first ? hand_over() : without_throwing(hand_over);
    if (result.declined() && is_first) return result;
    if (!link.done.empty()) {
      previous = link.done;
      link.predecessors = {};
      link.dependencies = {&previous, 1};
    }
    const bool has_ended_the_batch = is_last && (result.accepted() || !link.done.empty());
    if (has_ended_the_batch) {
      current.done = std::move(link.done);
      return result;
    }
    if (!result.accepted()) return abandon(current, previous, result.committed());
  }
  return outcome::accept();
}

}  // namespace detail::batches
CLTX_END_NAMESPACE
