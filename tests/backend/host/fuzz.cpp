// libFuzzer's target: any shape on any `machine` and executor, against the byte oracle.
#include "backend/host/trial.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <iostream>
#include <numeric>

namespace {

// Claims any number of threads, and runs the tasks in any order.
struct shuffling_executor {
  std::size_t threads;
  std::uint32_t seed;

  [[nodiscard]] std::size_t concurrency() const { return threads; }
  void for_each(std::size_t count, const auto& task) const {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::minstd_rand{seed});
    for (const std::size_t index : order) task(index);
  }
};

class input : public FuzzedDataProvider {
 public:
  using FuzzedDataProvider::FuzzedDataProvider;

  std::size_t between(std::size_t low, std::size_t high) { return ConsumeIntegralInRange(low, high); }

  // From 0 to `limit`, with small values as likely as large ones.
  std::size_t scaled(std::size_t limit) {
    return between(0, limit >> between(0, static_cast<std::size_t>(std::bit_width(limit | 1)) - 1));
  }

  test::place place_for(test::triple region) {
    constexpr std::size_t most_gap_bytes = 1 << 17;
    const std::size_t rows = region[1] * region[2];
    const std::size_t row = region[0] + scaled(most_gap_bytes / rows);
    return {between(0, 2 * cltx::cache_line), row, row * region[1] + scaled(most_gap_bytes / region[2])};
  }

  test::shape shape(std::size_t unit) {
    constexpr std::size_t most_bytes = 1 << 17, most_rows = 4096;
    const std::size_t width = unit * (1 + scaled(most_bytes / unit - 1));
    const std::size_t rows = std::min(most_rows, most_bytes / width);
    const std::size_t height = 1 + scaled(rows - 1);
    const test::triple region{width, height, 1 + scaled(rows / height - 1)};
    return {region, place_for(region), place_for(region)};
  }

  test::trial<shuffling_executor> trial() {
    using namespace cltx::host;
    const auto vectors = static_cast<isa>(between(0, static_cast<std::size_t>(isa::avx512)));
    const bool emulated = vectors == isa::avx512 && (best_isa() < vectors || ConsumeBool());
    const machine cpu{emulated ? vectors : std::min(vectors, best_isa()), cache_size(), cache_size(),
                      cache_size(), static_cast<core_design>(between(0, std::size(tuning::cores)))};
    return {cpu, emulated ? test::loops::emulated : test::loops::native,
            shuffling_executor{scaled(300), ConsumeIntegral<std::uint32_t>()},
            static_cast<dma>(between(0, static_cast<std::size_t>(dma::overwrites_source)))};
  }

 private:
  // Mostly of the shapes' own size, which puts every threshold within reach.
  std::size_t cache_size() { return scaled(between(0, 3) == 0 ? SIZE_MAX : 1 << 20); }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  input in{data, size};
  test::dice dice{in.ConsumeIntegral<std::uint8_t>()};
  const test::trial<shuffling_executor> trial = in.trial();
  const test::byte_vector pattern =
      dice.bytes(in.ConsumeBool() ? 0 : 1 + in.scaled(cltx::fill_pattern::max_size - 1));
  const test::shape shape = in.shape(std::max<std::size_t>(1, pattern.size()));
  if (trial.is_right(dice, shape, pattern)) return 0;
  std::cerr << "wrong bytes: " << shape << ", pattern " << pattern.size() << '\n';
  std::abort();
}
