// The answer of every rule and validator, and how a runtime waives a rule.
#pragma once

#include <cltx/compiler.hpp>
#include <cltx/validate/rules.hpp>

#include <cstdint>

CLTX_BEGIN_NAMESPACE

// True if the call must be refused. It holds no text of its own; message.hpp makes the sentence on request.
struct [[nodiscard]] violation {
  cltx::rule rule = rule::none;
  cl_int code = CL_SUCCESS;
  const char* argument = "";
  std::uint64_t numbers[4] = {};

  constexpr explicit operator bool() const { return code != CL_SUCCESS; }
  [[nodiscard]] constexpr const char* id() const { return info_of(rule).id; }
};

// A violation of `Rule` unless `holds`.
template <rule Rule>
CLTX_INLINE constexpr violation require(bool holds, const char* argument, auto... numbers) {
  if (holds) [[likely]]
    return {};
  constexpr cl_int code = info_of(Rule).code;
  return {Rule, code, argument, {static_cast<std::uint64_t>(numbers)...}};
}

// For a runtime's own rules. `sentence` must outlive the violation; it may use {0} to {3}.
constexpr violation refuse(cl_int code, const char* sentence, auto... numbers) {
  return {rule::runtime, code, sentence, {static_cast<std::uint64_t>(numbers)...}};
}

// The bit of queue_facts::waived for the rule with this ID; 0 if there is none or it cannot be waived.
constexpr std::uint64_t waiver_bit(const char* id) {
  for (const rule_info& row : rule_table) {
    const char *a = row.id, *b = id;
    while (*a != '\0' && *a == *b) ++a, ++b;
    if (*a == *b && row.waiver == waiver::allowed) return std::uint64_t{1} << static_cast<int>(row.rule);
  }
  return 0;
}

namespace detail {
void no_waivable_rule_has_this_id();  // not constexpr: its name is the compile error
}

// A value for queue_facts::waived: waive("rect.pitches_differ", "map.empty").
consteval std::uint64_t waive(auto... ids) {
  if (((waiver_bit(ids) == 0) || ...)) detail::no_waivable_rule_has_this_id();
  return (waiver_bit(ids) | ... | 0);
}

constexpr bool is_waived(std::uint64_t waived, rule which) {
  return (waived >> static_cast<int>(which) & 1) != 0 && info_of(which).waiver == waiver::allowed;
}

CLTX_END_NAMESPACE

// Returns the violation, unless there is none or the `queue` in scope waives it.
#define CLTX_CHECK(...)                                                                                     \
  if (const ::cltx::violation found = (__VA_ARGS__); found && !::cltx::is_waived(queue.waived, found.rule)) \
      [[unlikely]]                                                                                          \
  return found
