// A stream of choices: a fuzzer's input, or random bytes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace checker {

class choices {
 public:
  explicit choices(std::span<const std::uint8_t> bytes) : rest_{bytes} {}

  [[nodiscard]] bool exhausted() const { return rest_.empty(); }

  std::size_t below(std::size_t limit) {
    std::size_t value = 0;
    for (std::size_t range = limit - 1; range != 0 && !exhausted(); range >>= 8) {
      value = value << 8 | rest_.front();
      rest_ = rest_.subspan(1);
    }
    return value % limit;
  }

  std::size_t up_to(std::size_t most) { return below(most + 1); }
  bool one_in(std::size_t n) { return below(n) == n - 1; }

  // From 1 to `most`, with small values as likely as large ones.
  std::size_t scaled(std::size_t most) {
    return 1 + below(std::min(most, std::size_t{2} << below(static_cast<std::size_t>(std::bit_width(most)))));
  }

  template <class Range>
  auto among(const Range& options) {
    return options[below(std::size(options))];
  }

 private:
  std::span<const std::uint8_t> rest_;
};

}  // namespace checker
