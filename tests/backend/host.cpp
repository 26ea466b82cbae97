#include "backend/host/trial.hpp"
#include "support/catch.hpp"

#include <atomic>
#include <numeric>
#include <thread>

namespace {

using cltx::host::isa;

struct instruction_set {
  isa vectors;
  test::loops kind = test::loops::native;
};

// `pattern` is empty for a copy.
void check_host(instruction_set set, test::dice& dice, const test::shape& shape,
                const test::byte_vector& pattern) {
  // Tiny caches bring streaming, prefetching and splitting within reach of small shapes.
  const std::size_t first_cache = std::size_t{1} << (dice.one_in(3) ? 24 : 2 + dice.below(8));
  const cltx::host::machine machine{set.vectors, first_cache, first_cache << dice.below(6),
                                    std::size_t{1} << (dice.one_in(2) ? 6 + dice.below(9) : 28),
                                    static_cast<cltx::host::core_design>(dice.below(3))};
  INFO(shape << ", pattern " << pattern.size() << ", caches " << machine.core_cache << ' '
             << machine.shared_cache);
  REQUIRE(test::trial<>{machine, set.kind, {dice.between(1, 5)}}.is_right(dice, shape, pattern));
}

// Slices of fewer rows than one vector holds leave the shuffle nothing to do.
void check_low_slices(instruction_set set, test::dice& dice) {
  const test::shape shape{{3, 8, 3000}, {0, 4, 64}, {0, 3, 24}};
  const test::trial<> beyond_the_cache{{set.vectors, 1024, 1024, 1024}, set.kind};
  CHECK(beyond_the_cache.is_right(dice, shape, {}));
  const test::trial<> into_a_slot{{set.vectors}, set.kind, {}, cltx::host::dma::reads_destination};
  CHECK(into_a_slot.is_right(dice, shape, {}));
}

// A long row is streamed backwards if its destination lies just after its source within a page.
void check_aliased_rows(instruction_set set, test::dice& dice) {
  constexpr std::size_t page = cltx::host::tuning::alias_period;
  const test::trial<> trial{{set.vectors, 0, 0, 0}, set.kind, {1}};
  for (std::size_t lead = 0; lead <= cltx::cache_line; ++lead) {
    const std::size_t width = cltx::host::tuning::self_prefetching_row + dice.between(1, 200),
                      offset = dice.below(cltx::cache_line);
    const test::shape shape{
        {width, 2, 1}, {offset, 5 * page, 10 * page}, {offset + lead, 6 * page, 12 * page}};
    const test::guarded source{12 * page, true}, destination{12 * page, true};
    dice.scramble(source.bytes);
    test::byte_vector expected(destination.bytes.size());
    test::oracle_copy(shape, source.bytes.data(), expected.data());
    trial.copy(test::copy_plan_of(shape), reinterpret_cast<const std::byte*>(source.bytes.data()),
               reinterpret_cast<std::byte*>(destination.bytes.data()));
    INFO(shape);
    REQUIRE(test::first_difference(destination.bytes, expected) == -1);
  }
}

// Writing a gap's own bytes back would pass every comparison, but lose another thread's updates.
void check_gaps_are_not_rewritten(instruction_set set) {
  constexpr std::size_t rows = 512;
  std::vector<std::byte> source(3 * rows), destination(4 * rows);
  const test::trial<> trial{{set.vectors}, set.kind};
  std::atomic<bool> done = false;
  std::thread copier{[&] {
    while (!done) trial.copy(cltx::plan_copy({3, rows}, {}, {0, {4}}), source.data(), destination.data());
  }};
  int lost = 0;
  volatile std::byte& gap = destination[4 * 100 + 3];
  for (unsigned count = 1; count < 2'000'000; ++count) {
    lost += gap != static_cast<std::byte>(count - 1) ? 1 : 0;
    gap = static_cast<std::byte>(count);
  }
  done = true;
  copier.join();
  CHECK(lost == 0);
}

void check_instruction_set(instruction_set set) {
  if (set.kind == test::loops::native && set.vectors > cltx::host::best_isa())
    test::skip("this CPU lacks the instruction set");
  test::dice dice{3};
  check_low_slices(set, dice);
  check_aliased_rows(set, dice);
  for (std::size_t width = 1; width <= 300; ++width)
    for (int round = 0; round < (width <= 32 ? 30 : 3); ++round)
      check_host(set, dice, dice.shape_for({width, dice.between(1, width <= 32 ? 600 : 40), dice.scaled(3)}),
                 {});
  for (int round = 0; round < 800; ++round) {
    check_host(set, dice, dice.any_shape(40000), {});
    const test::byte_vector pattern =
        dice.bytes(dice.one_in(4) ? dice.scaled(128) : std::size_t{1} << dice.below(8));
    check_host(set, dice, dice.any_shape(40000, pattern.size()), pattern);
  }
  for (int round = 0; round < 60; ++round) {
    const test::byte_vector pattern = dice.bytes(std::size_t{1} << dice.below(8));
    const std::size_t width = dice.between(60000, 100000) / pattern.size() * pattern.size();
    check_host(set, dice, dice.shape_for({width, dice.between(1, 2), 1}), pattern);
  }
  check_gaps_are_not_rewritten(set);
}

}  // namespace

TEST_CASE("host backend on portable", "[.]") { check_instruction_set({isa::portable}); }
TEST_CASE("host backend on sse2", "[.]") { check_instruction_set({isa::sse2}); }
TEST_CASE("host backend on avx2", "[.]") { check_instruction_set({isa::avx2}); }
TEST_CASE("host backend on avx512", "[.]") { check_instruction_set({isa::avx512}); }
TEST_CASE("host backend on emulated", "[.]") { check_instruction_set({isa::avx512, test::loops::emulated}); }

TEST_CASE("to the host backend a pitch of 0 means packed, even in a plan that is written by hand") {
  test::dice dice{7};
  const test::trial<> trial{{cltx::host::best_isa(), 1024, 4096, 16384}};
  for (const test::triple region :
       {test::triple{3, 4, 1}, {3, 1, 4}, {3, 4, 2}, {40, 1, 2000}, {40, 300, 7}}) {
    const auto [width, height, depth] = region;
    const cltx::byte_region extent{width, height, depth};
    const std::size_t row = width + 1, slice = row * (height + 1);
    const std::pair<cltx::byte_pitch, test::place> sides[] = {{{0, 0}, {0, width, width * height}},
                                                              {{row, 0}, {0, row, row * height}},
                                                              {{0, slice}, {0, width, slice}},
                                                              {{row, slice}, {0, row, slice}}};
    const test::byte_vector source = dice.bytes(slice * depth), pattern = dice.bytes(1);
    for (const auto& [to_pitch, to] : sides) {
      test::byte_vector found(slice * depth), expected = found;
      auto* const destination = reinterpret_cast<std::byte*>(found.data());
      for (const auto& [from_pitch, from] : sides) {
        trial.copy({extent, {0, from_pitch}, {0, to_pitch}},
                   reinterpret_cast<const std::byte*>(source.data()), destination);
        test::oracle_copy({region, from, to}, source.data(), expected.data());
        REQUIRE(test::first_difference(found, expected) == -1);
      }
      trial.fill({extent, {0, to_pitch}, {pattern.data(), 1}}, destination);
      test::oracle_fill({region, to, to}, pattern, expected.data());
      REQUIRE(test::first_difference(found, expected) == -1);
    }
  }
}

TEST_CASE("the host backend moves a few rows of every width") {
  test::dice dice{8};
  const test::trial<> trial{{cltx::host::best_isa()}};
  for (std::size_t width = 1; width <= 300; ++width) {
    const test::shape shape = dice.shape_for({width, 1, 1});
    INFO(width);
    REQUIRE(trial.is_right(dice, shape, {}));
    REQUIRE(trial.is_right(dice, shape, dice.bytes(std::gcd(width, cltx::fill_pattern::max_size))));
    REQUIRE(trial.is_right(dice, {{width, 3, 2}, {0, 310, 1000}, {1, 320, 2000}}, {}));
  }
}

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
