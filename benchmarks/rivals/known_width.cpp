// The loop that a specialist writes for one shape: the compiler knows the width, and may use the CPU's
// vectors.
#include <cltx/backend/benchmark.hpp>

#include <cstring>
#include <utility>

namespace {

using widths = std::index_sequence<1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 24, 32, 40, 48, 64, 96, 128, 192, 256>;

template <std::size_t Width>
CLTX_INLINE inline bool copy_if_width(const cltx::copy_plan& given, const std::byte* __restrict source,
                                      std::byte* __restrict destination) {
  if (given.region.width != Width) return false;
  const auto [region, from, to] = given;
  for (std::size_t z = 0; z < region.depth; ++z)
    for (std::size_t y = 0; y < region.height; ++y)
      std::memcpy(destination + to.advanced({0, y, z}).offset, source + from.advanced({0, y, z}).offset,
                  Width);
  return true;
}

template <std::size_t... Width>
CLTX_INLINE inline bool copy_any_of(std::index_sequence<Width...>, const cltx::copy_plan& plan,
                                    const std::byte* from, std::byte* to) {
  return (copy_if_width<Width>(plan, from, to) || ...);
}

struct known_width {
  static constexpr const char* name = "known width";

  static cltx::outcome copy(const cltx::copy_plan& plan, const void* from, void* to) {
    if (copy_any_of(widths{}, plan, static_cast<const std::byte*>(from), static_cast<std::byte*>(to)))
      return cltx::outcome::accept();
    return cltx::outcome::decline("no loop has this width");
  }

  static cltx::outcome fill(const cltx::fill_plan&, void*) {
    return cltx::outcome::decline("it only copies");
  }
};

}  // namespace

CLTX_BENCHMARK_BACKEND(known_width)
