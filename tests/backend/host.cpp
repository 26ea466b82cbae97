#include "support/catch.hpp"
#include "support/guarded.hpp"
#include "support/plans.hpp"

#include <cltx/backend/host.hpp>

#include <atomic>
#include <thread>

namespace {

using cltx::host::isa;

// Runs the parts backwards, which exposes one that writes into its successor.
struct backwards_executor {
  static std::size_t concurrency() { return 3; }
  static void for_each(std::size_t count, const auto& task) {
    while (count > 0) task(--count);
  }
};

// `pattern` is empty for a copy.
void check_host(isa vectors, test::dice& dice, const test::shape& shape, const test::byte_vector& pattern) {
  // Tiny caches bring streaming, prefetching and splitting within reach of small shapes.
  const std::size_t first_cache = std::size_t{1} << (dice.one_in(3) ? 24 : 2 + dice.below(8));
  const cltx::host::machine machine{vectors, first_cache, first_cache << dice.below(6),
                                    std::size_t{1} << (dice.one_in(2) ? 6 + dice.below(9) : 28),
                                    static_cast<cltx::host::core_design>(dice.below(3))};
  const cltx::host_backend<backwards_executor> backend{machine};
  const test::guarded source{shape.from.end(shape.region), dice.one_in(3)},
      destination{shape.to.end(shape.region), dice.one_in(3)};
  dice.scramble(source.bytes);
  dice.scramble(destination.bytes);
  test::byte_vector expected(destination.with_margins().begin(), destination.with_margins().end());
  std::uint8_t* const expected_start =
      expected.data() + (destination.bytes.data() - destination.with_margins().data());
  pattern.empty() ? test::oracle_copy(shape, source.bytes.data(), expected_start)
                  : test::oracle_fill(shape, pattern, expected_start);

  source.keep_only_rows(shape.region, shape.from, PROT_READ);
  destination.keep_only_rows(shape.region, shape.to, PROT_READ | PROT_WRITE);
  const cltx::outcome result =
      pattern.empty() ? backend.copy(test::copy_plan_of(shape), source.bytes.data(), destination.bytes.data())
                      : backend.fill(test::fill_plan_of(shape, pattern), destination.bytes.data());
  destination.protect(PROT_READ);
  INFO(shape << ", pattern " << pattern.size() << ", caches " << machine.core_cache << ' '
             << machine.shared_cache);
  REQUIRE((result.accepted() && test::first_difference(destination.with_margins(), expected) == -1));
}

// Writing a gap's own bytes back would pass every comparison, but lose another thread's updates.
void check_gaps_are_not_rewritten(isa vectors) {
  constexpr std::size_t rows = 512;
  test::byte_vector source(3 * rows), destination(4 * rows);
  const cltx::host_backend backend{{vectors}};
  std::atomic<bool> done = false;
  std::thread copier{[&] {
    while (!done)
      static_cast<void>(backend.copy({{3, rows}, {0, {3}}, {0, {4}}}, source.data(), destination.data()));
  }};
  int lost = 0;
  volatile std::uint8_t& gap = destination[4 * 100 + 3];
  for (unsigned count = 1; count < 2'000'000; ++count) {
    lost += gap != static_cast<std::uint8_t>(count - 1) ? 1 : 0;
    gap = static_cast<std::uint8_t>(count);
  }
  done = true;
  copier.join();
  CHECK(lost == 0);
}

void check_instruction_set(isa vectors) {
  if (vectors > cltx::host::best_isa()) test::skip("this CPU lacks the instruction set");
  test::dice dice{3};
  for (std::size_t width = 1; width <= 300; ++width)
    for (int round = 0; round < (width <= 32 ? 30 : 3); ++round)
      check_host(vectors, dice,
                 dice.shape_for({width, dice.between(1, width <= 32 ? 600 : 40), dice.scaled(3)}), {});
  for (int round = 0; round < 800; ++round) {
    check_host(vectors, dice, dice.any_shape(40000), {});
    const test::byte_vector pattern =
        dice.bytes(dice.one_in(4) ? dice.scaled(128) : std::size_t{1} << dice.below(8));
    check_host(vectors, dice, dice.any_shape(40000, pattern.size()), pattern);
  }
  for (int round = 0; round < 60; ++round) {
    const test::byte_vector pattern = dice.bytes(std::size_t{1} << dice.below(8));
    const std::size_t width = dice.between(60000, 100000) / pattern.size() * pattern.size();
    check_host(vectors, dice, dice.shape_for({width, dice.between(1, 2), 1}), pattern);
  }
  check_gaps_are_not_rewritten(vectors);
}

}  // namespace

TEST_CASE("host backend on portable", "[.]") { check_instruction_set(isa::portable); }
TEST_CASE("host backend on sse2", "[.]") { check_instruction_set(isa::sse2); }
TEST_CASE("host backend on avx2", "[.]") { check_instruction_set(isa::avx2); }
TEST_CASE("host backend on avx512", "[.]") { check_instruction_set(isa::avx512); }

TEST_CASE("the host backend touches nothing for an empty plan or a copy onto itself") {
  const test::guarded memory{4096, true};
  memory.protect(PROT_NONE);
  std::uint8_t* const bytes = memory.bytes.data();
  const cltx::host_backend backend;
  CHECK(backend.copy(cltx::plan_copy({8, 4}, {16, {32}}, {0, {32}}), bytes, bytes + 16).accepted());
  CHECK(backend.copy(cltx::plan_copy({0}, {}, {}), bytes, bytes + 16).accepted());
  CHECK(backend.fill(cltx::plan_fill({0}, {}, {"abc", 3}), bytes).accepted());
}

TEST_CASE("the host backend copies between rows that interleave in one allocation") {
  test::dice dice{4};
  const cltx::host_backend backend;
  for (std::size_t width = 1; width < 150; ++width) {
    const std::size_t pitch = 2 * width + dice.below(2), height = 300;
    test::shape shape{{width, height, 1}, {0, pitch, pitch * height}, {width, pitch, pitch * height}};
    if (dice.one_in(2)) std::swap(shape.from, shape.to);
    test::byte_vector memory = dice.bytes(pitch * height), expected = memory;
    test::oracle_copy(shape, expected.data(), expected.data());
    REQUIRE(backend.copy(test::copy_plan_of(shape), memory.data(), memory.data()).accepted());
    REQUIRE(test::first_difference(memory, expected) == -1);
  }
}
