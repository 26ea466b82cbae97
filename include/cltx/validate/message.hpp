// A violation as a sentence, in the caller's buffer. Needs neither fmt nor the C++ runtime; diagnostics.hpp
// builds on it.
#pragma once

#include <cltx/validate/violation.hpp>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE

namespace detail {

struct text_sink {
  char* buffer;
  std::size_t capacity;
  std::size_t length = 0;

  constexpr void put(char letter) {
    if (length + 1 < capacity) buffer[length] = letter;
    ++length;
  }
  constexpr void put(const char* text) {
    while (*text != '\0') put(*text++);
  }
  constexpr void put(std::uint64_t number, unsigned base) {
    if (number >= base) put(number / base, base);
    put("0123456789abcdef"[number % base]);
  }
};

// Moves `text` past `prefix` if it starts with it.
constexpr bool skip(const char*& text, const char* prefix) {
  const char* rest = text;
  while (*prefix != '\0')
    if (*rest++ != *prefix++) return false;
  text = rest;
  return true;
}

}  // namespace detail

// Room for the sentence of any rule in the table.
inline constexpr std::size_t max_message_size = 320;

// As snprintf: writes at most `capacity` bytes, the terminator included, and returns the full length.
constexpr std::size_t describe(const violation& found, char* buffer, std::size_t capacity) {
  detail::text_sink out{buffer, capacity};
  const char* text = found.rule == rule::runtime ? found.argument : info_of(found.rule).message;
  while (*text != '\0') {
    const char* field = text;
    const bool numbered = text[0] == '{' && text[1] >= '0' && text[1] <= '3';
    const std::uint64_t number = numbered ? found.numbers[text[1] - '0'] : 0;
    if (numbered) field += 2;
    if (numbered && detail::skip(field, "}")) {
      out.put(number, 10);
    } else if (numbered && detail::skip(field, ":#x}")) {
      out.put("0x");
      out.put(number, 16);
    } else if (!numbered && detail::skip(field, "{arg}")) {
      out.put(found.argument);
    } else {
      out.put(*text);
      field = text + 1;
    }
    text = field;
  }
  if (found.rule != rule::none) {
    out.put(" [");
    out.put(found.id());
    out.put(']');
  }
  if (capacity > 0) buffer[out.length < capacity ? out.length : capacity - 1] = '\0';
  return out.length;
}

CLTX_END_NAMESPACE
