// The answer of every rule and validator, and how a runtime adds rules of its own.
#pragma once

#include <cltx/compiler.hpp>
#include <cltx/validate/rules.hpp>
#include <cltx/validate/waivers.hpp>
#include <cltx/validate/wordings.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE

// A rule of the runtime's. Define it as a constant at namespace scope, and apply it with `require`.
struct own_rule {
  const char* id;
  cl_int code;
  const char* message;                    // may use {arg}, {0} to {6}, and {0:#x} for hexadecimal
  cltx::waiver waiver = waiver::allowed;  // by queue_facts::waived_ids
};

// True if the call must be refused. It holds no text of its own; message.hpp makes the sentence on request.
struct [[nodiscard]] violation {
  // No more: above 80 bytes GCC clears a violation with a slow string instruction, in every valid call.
  static constexpr std::size_t max_numbers = 7;

  cltx::rule rule = rule::none;
  cltx::wording wording = wording::usual;
  cl_int code = CL_SUCCESS;
  const char* argument = "";
  std::uint64_t numbers[max_numbers] = {};
  const own_rule* own = nullptr;

  constexpr explicit operator bool() const { return code != CL_SUCCESS; }
  [[nodiscard]] constexpr const char* id() const { return own != nullptr ? own->id : info_of(rule).id; }

  // The sentence, with its fields still to be filled in.
  [[nodiscard]] constexpr const char* message() const {
    if (own != nullptr) return own->message;
    if (rule == rule::runtime) return argument;
    return wording == wording::usual ? info_of(rule).message : info_of(wording).message;
  }
};

// Whether a runtime may choose to let the call pass.
constexpr bool is_waivable(const violation& found) {
  const waiver allowance = found.own != nullptr ? found.own->waiver : info_of(found.rule).waiver;
  return allowance == waiver::allowed;
}

template <rule Rule>
CLTX_INLINE constexpr violation broken(const char* argument, auto... numbers) {
  constexpr cl_int code = info_of(Rule).code;
  return {Rule, wording::usual, code, argument, {static_cast<std::uint64_t>(numbers)...}};
}

template <wording Wording>
CLTX_INLINE constexpr violation broken(const char* argument, auto... numbers) {
  constexpr rule which = info_of(Wording).rule;
  constexpr cl_int code = info_of(which).code;
  return {which, Wording, code, argument, {static_cast<std::uint64_t>(numbers)...}};
}

// A violation of `Rule` unless `holds`.
template <rule Rule>
CLTX_INLINE constexpr violation require(bool holds, const char* argument, auto... numbers) {
  if (holds) [[likely]]
    return {};
  return broken<Rule>(argument, numbers...);
}

// A violation of the runtime's rule, unless it `holds` or the queue waives it.
template <const own_rule& Rule>
constexpr violation require(const auto& queue, bool holds, const char* argument, auto... numbers) {
  static_assert(Rule.code != CL_SUCCESS, "cltx: an own_rule needs an error code, or it would refuse nothing");
  if (holds) return {};
  if (Rule.waiver == waiver::allowed && detail::lists_id(detail::waived_ids_of(queue), Rule.id)) return {};
  return {rule::runtime, wording::usual, Rule.code, argument, {static_cast<std::uint64_t>(numbers)...},
          &Rule};
}

// For a refusal that needs no ID or waiver. `sentence` is as an own_rule's message, and must outlive the
// violation.
constexpr violation refuse(cl_int code, const char* sentence, auto... numbers) {
  return {rule::runtime, wording::usual, code, sentence, {static_cast<std::uint64_t>(numbers)...}};
}

CLTX_END_NAMESPACE
