// A violation as a sentence, in the caller's buffer or on a stream. Needs neither fmt nor the C++ runtime;
// diagnostics.hpp builds on it.
#pragma once

#include <cltx/validate/violation.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>

CLTX_BEGIN_NAMESPACE

namespace detail {

// Hands a sentence to `put`, letter by letter.
template <class Put>
struct sentence_writer {
  const violation& found;
  Put put;

  constexpr void write() {
    const char* rest = found.message();
    while (*rest != '\0') rest = write_next(rest);
    if (found.rule == rule::none) return;
    text(" [");
    text(found.id());
    text("]");
  }

 private:
  // Writes the field that starts here, or else one letter, and returns what follows.
  constexpr const char* write_next(const char* start) {
    if (const char* const rest = after(start, "{arg}")) {
      text(found.argument);
      return rest;
    }
    if (start[0] == '{' && start[1] >= '0' && start[1] < '0' + int{violation::max_numbers}) {
      const std::uint64_t number = found.numbers[start[1] - '0'];
      if (const char* const rest = after(start + 2, "}")) {
        decimal(number);
        return rest;
      }
      if (const char* const rest = after(start + 2, ":#x}")) {
        text("0x");
        digits(number, 16);
        return rest;
      }
    }
    put(*start);
    return start + 1;
  }

  // A size just below 2^64 is nearly always a negative int that was converted.
  constexpr void decimal(std::uint64_t number) {
    digits(number, 10);
    const std::uint64_t negated = 0 - number;
    if (negated == 0 || negated > UINT32_MAX) return;
    text(" (-");
    digits(negated, 10);
    text(")");
  }

  constexpr void digits(std::uint64_t number, unsigned base) {
    if (number >= base) digits(number / base, base);
    put("0123456789abcdef"[number % base]);
  }

  constexpr void text(const char* letters) {
    while (*letters != '\0') put(*letters++);
  }
};

template <class Put>
constexpr void write_sentence(const violation& found, Put put) {
  sentence_writer<Put>{found, put}.write();
}

}  // namespace detail

// Room for the sentence of any of cltx's rules.
inline constexpr std::size_t max_message_size = 512;

// As snprintf: writes at most `capacity` bytes, the terminator included, and returns the full length.
constexpr std::size_t describe(const violation& found, char* buffer, std::size_t capacity) {
  std::size_t length = 0;
  detail::write_sentence(found, [&](char letter) {
    if (length + 1 < capacity) buffer[length] = letter;
    ++length;
  });
  if (capacity > 0) buffer[length < capacity ? length : capacity - 1] = '\0';
  return length;
}

struct sentence_buffer {
  char text[max_message_size] = {};

  [[nodiscard]] constexpr const char* c_str() const { return text; }
};

// For a log in the style of printf: log("%s", sentence_of(found).c_str()).
constexpr sentence_buffer sentence_of(const violation& found) {
  sentence_buffer written;
  describe(found, written.text, sizeof written.text);
  return written;
}

// Also how a test framework prints it: CHECK_FALSE(validate_...(...)).
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const violation& found) {
  detail::write_sentence(found, [&](char letter) { out.put(letter); });
  return out;
}

CLTX_END_NAMESPACE
