// Every small shape, under every instruction set and tactic.
#include "backend/host/trial.hpp"
#include "support/catch.hpp"

namespace {

class sweep {
 public:
  static constexpr std::size_t tallest = 70, widest_pitch = 64;

  sweep(cltx::host::isa vectors, test::loops kind) : vectors_{vectors}, kind_{kind} {
    if (kind == test::loops::native && vectors > cltx::host::best_isa())
      test::skip("this CPU lacks the instruction set");
    dice_.scramble(source_.bytes);
  }

  void run() {
    for (std::size_t pitch = 1; pitch <= widest_pitch; ++pitch)
      for (std::size_t width = 1; width <= pitch; ++width)
        for (std::size_t height = 1; height <= tallest; ++height)
          if (dice_.one_in(CLTX_SWEEP_ONE_IN)) check_shape(width, height, pitch);
    CHECK(transfers_ > 0);
  }

 private:
  static constexpr std::size_t capacity = 32768, margin = 2 * cltx::cache_line;
  static constexpr std::uint8_t untouched = 0xA5;

  // As one slice, and as just enough slices to be shuffled.
  void check_shape(std::size_t width, std::size_t height, std::size_t pitch) {
    const std::size_t several = cltx::host::tuning::least_shuffled_rows / height + 1;
    for (const std::size_t depth : {std::size_t{1}, several}) {
      const test::triple region{width, height, depth};
      const auto place = [&](std::size_t row, std::size_t spare_rows) {
        return test::place{margin + dice_.below(cltx::cache_line), row, row * (height + spare_rows)};
      };
      const test::place strided = place(pitch, 1), packed = place(width, dice_.below(2));
      check({region, strided, packed}, {});
      check({region, packed, strided}, {});
      check({region, strided, place(dice_.between(width, pitch), dice_.below(2))}, {});
      std::size_t period = dice_.between(1, width);
      while (width % period != 0) --period;
      check({region, packed, strided}, dice_.bytes(period));
    }
  }

  void check(test::shape shape, const test::byte_vector& pattern) {
    // The source touches a guard page.
    shape.from.offset = 0;
    if (dice_.one_in(2)) shape.from.offset = capacity - shape.from.end(shape.region);
    const std::size_t size = shape.to.end(shape.region) + margin;
    expect(shape, pattern, size);

    const auto* const from = reinterpret_cast<const std::byte*>(source_.bytes.data());
    auto* const to = reinterpret_cast<std::byte*>(destination_.bytes.data());
    for (const cltx::host::tactics& how : each_tactic()) {
      std::memset(to, untouched, size);
      if (pattern.empty())
        run_plan(how, test::copy_plan_of(shape), from, to);
      else
        run_plan(how, test::fill_plan_of(shape, pattern), to);
      if (std::memcmp(to, expected_.data(), size) != 0)
        FAIL(shape << ", pattern " << pattern.size() << ", prefetch " << how.prefetch_source << ", stream "
                   << how.stream);
      ++transfers_;
    }
  }

  // The oracle a row at a time, since it would otherwise take most of the sweep.
  void expect(const test::shape& shape, const test::byte_vector& pattern, std::size_t size) {
    const std::size_t width = shape.region[0];
    std::uint8_t filled[widest_pitch];
    if (!pattern.empty()) test::oracle_fill({{width, 1, 1}, {}, {}}, pattern, filled);
    std::memset(expected_.data(), untouched, size);
    test::for_each_byte({1, shape.region[1], shape.region[2]}, [&](auto, auto y, auto z) {
      const std::uint8_t* const row = pattern.empty() ? &source_.bytes[shape.from.at(0, y, z)] : filled;
      std::memcpy(&expected_[shape.to.at(0, y, z)], row, width);
    });
  }

  // Plain, prefetching and streaming each have loops of their own. The other fields only vary within those.
  std::array<cltx::host::tactics, 3> each_tactic() {
    cltx::host::tactics plain{};
    plain.vectors = vectors_;
    plain.copy_with_strings = dice_.one_in(2);
    plain.fill_with_strings = dice_.one_in(2);
    cltx::host::tactics prefetching = plain, streaming = plain;
    prefetching.prefetch_source = true;
    prefetching.prefetch_destination = dice_.one_in(2);
    streaming.stream = true;
    streaming.prefetch_source = !dice_.one_in(4);
    streaming.prefetch_destination = dice_.one_in(2);
    return {plain, prefetching, streaming};
  }

  void run_plan(cltx::host::tactics how, const auto& plan, auto*... operands) const {
    if (kind_ == test::loops::emulated)
      cltx::host::detail::run<test::emulated_loops>(plan, operands..., how);
    else
      cltx::host::detail::run(plan, operands..., how);
  }

  cltx::host::isa vectors_;
  test::loops kind_;
  test::dice dice_{5};
  test::guarded source_{capacity, true}, destination_{capacity, true};
  test::byte_vector expected_ = test::byte_vector(capacity);
  std::size_t transfers_ = 0;
};

}  // namespace

TEST_CASE("small shapes on portable", "[.]") { sweep{cltx::host::isa::portable, test::loops::native}.run(); }
TEST_CASE("small shapes on sse2", "[.]") { sweep{cltx::host::isa::sse2, test::loops::native}.run(); }
TEST_CASE("small shapes on avx2", "[.]") { sweep{cltx::host::isa::avx2, test::loops::native}.run(); }
TEST_CASE("small shapes on avx512", "[.]") { sweep{cltx::host::isa::avx512, test::loops::native}.run(); }
TEST_CASE("small shapes on emulated", "[.]") { sweep{cltx::host::isa::avx512, test::loops::emulated}.run(); }
