// How a runtime switches a rule off: by a bit of queue_facts::waived, or by its ID in
// queue_facts::waived_ids.
#pragma once

#include <cltx/compiler.hpp>
#include <cltx/validate/rules.hpp>

#include <cstdint>

CLTX_BEGIN_NAMESPACE

namespace detail {

// A comma, white space or the end of the text.
constexpr bool separates_ids(char letter) {
  return letter == ',' || static_cast<unsigned char>(letter) <= ' ';
}

// What follows `prefix` in `text`; null if the text does not start with it.
constexpr const char* after(const char* text, const char* prefix) {
  for (; *prefix != '\0'; ++prefix, ++text)
    if (*text != *prefix) return nullptr;
  return text;
}

// `ids` may be null.
constexpr bool lists_id(const char* ids, const char* id) {
  if (ids == nullptr) return false;
  for (const char* word = ids; *word != '\0'; ++word) {
    if (word != ids && !separates_ids(word[-1])) continue;
    const char* const rest = after(word, id);
    if (rest != nullptr && separates_ids(*rest)) return true;
  }
  return false;
}

// Only the rules that can be waived take a bit. The others have 0.
struct waiver_bits {
  std::uint64_t of_rule[sizeof rule_table / sizeof *rule_table] = {};

  constexpr waiver_bits() {
    unsigned next = 0;
    for (const rule_info& row : rule_table)
      if (row.waiver == waiver::allowed) of_rule[static_cast<int>(row.rule)] = std::uint64_t{1} << next++;
  }
};

inline constexpr waiver_bits bits_of_waivers;

constexpr std::uint64_t waiver_bit_of(rule which) { return bits_of_waivers.of_rule[static_cast<int>(which)]; }

void no_waivable_rule_has_this_id();  // not constexpr: its name is the compile error

CLTX_INLINE constexpr const char* waived_ids_of(const auto& queue) {
  if constexpr (requires { queue.waived_ids; })
    return queue.waived_ids;
  else
    return nullptr;
}

// Out of line, since every check has a call of it that a valid program never reaches.
CLTX_OUTLINE constexpr bool either_waives(const auto& queue, rule which) {
  return (static_cast<std::uint64_t>(queue.waived) & waiver_bit_of(which)) != 0 ||
         lists_id(waived_ids_of(queue), info_of(which).id);
}

}  // namespace detail

// The bit of queue_facts::waived for the rule with this ID; 0 if there is none or it cannot be waived.
constexpr std::uint64_t waiver_bit(const char* id) {
  for (const rule_info& row : rule_table) {
    const char* const rest = detail::after(id, row.id);
    if (rest != nullptr && *rest == '\0') return detail::waiver_bit_of(row.rule);
  }
  return 0;
}

// A value for queue_facts::waived: waive("rect.pitches_differ", "map.empty").
consteval std::uint64_t waive(auto... ids) {
  if (((waiver_bit(ids) == 0) || ...)) detail::no_waivable_rule_has_this_id();
  return (waiver_bit(ids) | ... | 0);
}

constexpr bool is_waived(std::uint64_t waived, rule which) {
  return (waived & detail::waiver_bit_of(which)) != 0;
}

// Whether the queue waives the rule, in either way.
CLTX_INLINE constexpr bool waives(const auto& queue, rule which) {
  return detail::bits_of_waivers.of_rule[static_cast<int>(which)] != 0 && detail::either_waives(queue, which);
}

CLTX_END_NAMESPACE
