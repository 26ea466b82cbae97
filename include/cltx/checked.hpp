// Size arithmetic that remembers an overflow, so a formula is written plainly and tested once at its end.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cltx::inline v1 {

class checked_size {
 public:
  constexpr checked_size(std::size_t value = 0) : value_{value} {}

  [[nodiscard]] constexpr bool overflowed() const { return overflowed_; }
  // Meaningless after an overflow.
  [[nodiscard]] constexpr std::size_t value() const { return value_; }
  [[nodiscard]] constexpr bool at_most(std::size_t limit) const { return !overflowed_ && value_ <= limit; }

  friend constexpr checked_size operator+(checked_size a, checked_size b) {
    const std::size_t sum = a.value_ + b.value_;
    return {sum, a.overflowed_ || b.overflowed_ || sum < a.value_};
  }

  friend constexpr checked_size operator*(checked_size a, checked_size b) {
    std::size_t product = a.value_ * b.value_;
#if defined(__GNUC__)
    const bool wrapped = __builtin_mul_overflow(a.value_, b.value_, &product);
#else
    const bool wrapped = a.value_ != 0 && b.value_ > SIZE_MAX / a.value_;
#endif
    return {product, a.overflowed_ || b.overflowed_ || wrapped};
  }

 private:
  constexpr checked_size(std::size_t value, bool overflowed) : value_{value}, overflowed_{overflowed} {}

  std::size_t value_;
  bool overflowed_ = false;
};

}  // namespace cltx::inline v1
