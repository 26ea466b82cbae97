// The definitions behind violation.h. Part of <cltx/c_definitions.hpp>.
#pragma once

#include <cltx/c/violation.h>
#include <cltx/validate/envelope.hpp>
#include <cltx/validate/message.hpp>

#include <cstring>

CLTX_BEGIN_NAMESPACE
namespace c {

static_assert(CLTX_MAX_MESSAGE_SIZE == max_message_size);

inline cltx_violation exported(const violation& found) {
  cltx_violation copy{found.code,     static_cast<int>(found.rule), found.id(), found.argument, {},
                      found.message()};
  static_assert(sizeof copy.numbers == sizeof found.numbers);
  std::memcpy(copy.numbers, found.numbers, sizeof copy.numbers);
  return copy;
}

inline cltx_violation verdict(const queue_facts& queue, const violation& in_arguments) {
  const violation in_queue = validate_queue(queue);
  return exported(in_queue ? in_queue : in_arguments);
}

}  // namespace c
CLTX_END_NAMESPACE

// NOLINTBEGIN(misc-definitions-in-headers): the point of this header

size_t cltx_describe(const cltx_violation* violation, char* buffer, size_t capacity) {
  if (violation->message == nullptr) return cltx::describe({}, buffer, capacity);
  const cltx::own_rule text{violation->id, violation->code, violation->message};
  cltx::violation found{
      .rule = static_cast<cltx::rule>(violation->rule), .argument = violation->argument, .own = &text};
  std::memcpy(found.numbers, violation->numbers, sizeof found.numbers);
  return cltx::describe(found, buffer, capacity);
}

bool cltx_waive(cltx_queue_facts* queue, const char* id) {
  const std::uint64_t bit = cltx::waiver_bit(id);
  queue->waived |= bit;
  return bit != 0;
}

cltx_violation cltx_require(cltx_queue_facts queue, const cltx_own_rule* rule, bool holds,
                            const char* argument, size_t number_count, const uint64_t* numbers) {
  const bool waived = !rule->mandatory && cltx::detail::lists_id(queue.waived_ids, rule->id);
  if (holds || waived) return cltx::c::exported({});
  // A code that an initialiser leaves out must not turn the rule off.
  const cl_int code = rule->code != CL_SUCCESS ? rule->code : CL_INVALID_OPERATION;
  cltx_violation found{code, static_cast<int>(cltx::rule::runtime), rule->id, argument, {}, rule->message};
  for (size_t i = 0; i < number_count && i < CLTX_MAX_NUMBERS; ++i) found.numbers[i] = numbers[i];
  return found;
}

// NOLINTEND(misc-definitions-in-headers)
