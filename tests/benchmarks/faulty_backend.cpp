// An outside backend that takes operands. It declines fills, and misses the last byte of a row of 7.
#include <cltx/backend/benchmark.hpp>

#include <cstring>

struct faulty {
  static constexpr const char* name = "outside";

  static cltx::outcome copy(const cltx::copy_plan& plan, const cltx::operand<>& from,
                            const cltx::operand<>& to) {
    const std::size_t width = plan.region.width == 7 ? 6 : plan.region.width;
    for (std::size_t z = 0; z < plan.region.depth; ++z)
      for (std::size_t y = 0; y < plan.region.height; ++y)
        std::memcpy(static_cast<char*>(to.host) + plan.destination.advanced({0, y, z}).offset,
                    static_cast<const char*>(from.host) + plan.source.advanced({0, y, z}).offset, width);
    return cltx::outcome::accept();
  }

  static cltx::outcome fill(const cltx::fill_plan&, const cltx::operand<>&) {
    return cltx::outcome::decline("no fills");
  }
};

CLTX_BENCHMARK_BACKEND(faulty)
