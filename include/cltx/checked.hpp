// Size arithmetic that sticks at SIZE_MAX, so a formula is written plainly and tested once at its end.
// No object is that large, so the value is free to mean "overflowed".
#pragma once

#include <cltx/version.h>

#include <cstddef>
#include <cstdint>

CLTX_BEGIN_NAMESPACE

class checked_size {
 public:
  constexpr checked_size(std::size_t value = 0) : value_{value} {}

  [[nodiscard]] constexpr bool overflowed() const { return value_ == SIZE_MAX; }
  [[nodiscard]] constexpr std::size_t value() const { return value_; }
  [[nodiscard]] constexpr bool at_most(std::size_t limit) const { return value_ <= limit && !overflowed(); }

  friend constexpr checked_size operator+(checked_size a, checked_size b) {
    const std::size_t sum = a.value_ + b.value_;
    if (sum < a.value_) [[unlikely]]
      return SIZE_MAX;
    return sum;
  }

  friend constexpr checked_size operator*(checked_size a, checked_size b) {
#if defined(__GNUC__)
    std::size_t product = 0;
    if (__builtin_mul_overflow(a.value_, b.value_, &product)) [[unlikely]]
      return SIZE_MAX;
    return product;
#else
    if (a.value_ != 0 && b.value_ > SIZE_MAX / a.value_) return SIZE_MAX;
    return a.value_ * b.value_;
#endif
  }

 private:
  std::size_t value_;
};

CLTX_END_NAMESPACE
