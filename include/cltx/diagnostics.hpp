// Violations and policy choices for fmt: fmt::print("{}\n", violation).
#pragma once

#include <cltx/validate/message.hpp>

#include <fmt/format.h>

#include <cstddef>
#include <string>

CLTX_BEGIN_NAMESPACE

inline std::string to_string(const violation& found) {
  std::string sentence(describe(found, nullptr, 0), '\0');
  describe(found, sentence.data(), sentence.size() + 1);
  return sentence;
}

template <std::size_t Count>
struct choice;

// "blit declined: an operand is in host memory; host accepted: the CPU addresses every operand"
template <std::size_t Count>
std::string to_string(const choice<Count>& made) {
  std::string sentence;
  for (std::size_t i = 0; i < made.asked; ++i) {
    const char* const verb = i + 1 < made.asked || made.declined() ? "declined"
                             : made.failed()                       ? "failed"
                                                                   : "accepted";
    sentence +=
        fmt::format("{}{} {}: {}", i > 0 ? "; " : "", made.answers[i].backend, verb, made.answers[i].reason);
  }
  return sentence;
}

namespace detail {
struct sentence_formatter : fmt::formatter<fmt::string_view> {
  auto format(const auto& value, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(cltx::to_string(value), context);
  }
};
}  // namespace detail

CLTX_END_NAMESPACE

template <>
struct fmt::formatter<cltx::violation> : cltx::detail::sentence_formatter {};

template <std::size_t Count>
struct fmt::formatter<cltx::choice<Count>> : cltx::detail::sentence_formatter {};
