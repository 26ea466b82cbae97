// The choices that decide speed but no byte, which no other test would see go wrong.
#include "backend/host/trial.hpp"
#include "support/catch.hpp"

namespace tactics_tests {

using namespace cltx::host;
using cltx::plan_copy;

constexpr std::size_t KiB = 1024, MiB = KiB * KiB;
constexpr machine zen3{isa::avx2, 32 * KiB, 512 * KiB, 32 * MiB, core_design::other};
constexpr machine xeon{isa::avx512, 48 * KiB, 2 * MiB, 105 * MiB, core_design::intel};
constexpr machine zen5{isa::avx512, 48 * KiB, 1 * MiB, 32 * MiB, core_design::zen5};

constexpr cltx::copy_plan copy_of(std::size_t size) { return plan_copy({size}, {}, {}); }
constexpr cltx::fill_plan fill_of(std::size_t size) { return {.region = {size}}; }

// What the emulated instructions do for one transfer. `pattern_size` is 0 for a copy.
test::instruction_counts instructions_for(machine cpu, const test::shape& shape, std::size_t pattern_size = 0,
                                          dma next = dma::none) {
  test::dice dice{6};
  test::executed = {};
  const test::trial<> trial{cpu, test::loops::emulated, {1}, next};
  REQUIRE(trial.is_right(dice, shape, dice.bytes(pattern_size)));
  return test::executed;
}

test::shape rows_of(std::size_t width, std::size_t height, std::size_t from_pitch, std::size_t to_pitch) {
  return {{width, height, 1}, {0, from_pitch, from_pitch * height}, {0, to_pitch, to_pitch * height}};
}

test::shape row_of(std::size_t width) { return rows_of(width, 1, width, width); }

TEST_CASE("CPUID's fields are decoded") {
  namespace cpuid = detail::cpuid;
  CHECK(cpuid::family({.eax = 0x00A00F11}) == 0x19);
  CHECK(cpuid::family({.eax = 0x00B00F21}) == cpuid::zen5_family);
  CHECK(cpuid::family({.eax = 0x000806F8}) == 6);
  const cpuid::cache third = cpuid::cache_in({.eax = 0x3C163, .ebx = 0x03C0003F, .ecx = 0x7FFF});
  CHECK((third.type == cpuid::cache_type::unified && third.level == 3 && third.size == 32 * MiB));
  const cpuid::cache first = cpuid::cache_in({.eax = 0x121, .ebx = 0x02C0103F, .ecx = 0x1F});
  CHECK((first.type == cpuid::cache_type::data && first.level == 1 && first.size == 48 * KiB));
  const machine here = machine::detect();
  CHECK((here.first_cache < here.core_cache && here.core_cache < here.shared_cache));
}

TEST_CASE("gaps add to a transfer's effort, up to a page") {
  CHECK(effort(copy_of(1000)) == 2000);
  const auto gather = [](std::size_t gap) { return effort(plan_copy({64, 100}, {0, {64 + gap}}, {})); };
  CHECK(gather(64) < gather(1024));
  CHECK(gather(4096) == gather(MiB));
  CHECK(effort(plan_copy({64, 100}, {}, {0, {64 + 1024}})) == gather(1024));
}

TEST_CASE("a transfer is streamed once it outgrows the cache that its core can use") {
  CHECK(residence_of(zen3, copy_of(128 * KiB)) == residence::core_cache);
  CHECK(residence_of(zen3, plan_copy({64, 2048}, {0, {65}}, {})) == residence::shared_cache);
  CHECK(residence_of(zen3, copy_of(12 * MiB)) == residence::shared_cache);
  CHECK(residence_of(zen3, copy_of(13 * MiB)) == residence::memory);
  CHECK(residence_of(zen5, copy_of(20 * MiB)) == residence::shared_cache);
  CHECK(residence_of(zen5, copy_of(21 * MiB)) == residence::memory);
  CHECK(residence_of(zen5, plan_copy({1024, 16 * KiB}, {0, {1025}}, {})) == residence::memory);
  CHECK(residence_of(xeon, copy_of(18 * MiB)) == residence::shared_cache);
  CHECK(residence_of(xeon, copy_of(19 * MiB)) == residence::memory);
  CHECK(residence_of(zen3, fill_of(32 * MiB)) == residence::shared_cache);
  CHECK(residence_of(zen3, fill_of(33 * MiB)) == residence::memory);
  CHECK(stays_cached(zen3, fill_of(128 * MiB), 2, 16));
  CHECK(!stays_cached(zen3, fill_of(128 * MiB), 3, 16));
}

TEST_CASE("threads share only what pays for them") {
  CHECK(count_parts(zen3, 256 * KiB, 16) == 1);
  CHECK(count_parts(zen3, 512 * KiB, 16) == 8);
  CHECK(count_parts(zen3, 64 * MiB, 16) == 16);
  CHECK(count_parts(zen3, 512 * MiB, 16) == 128);
  CHECK(count_parts(zen3, 512 * MiB, 1) == 1);
  CHECK(count_parts(zen3, 512 * MiB, 0) == 1);
  CHECK(count_parts_for(dma::none, {MiB}, 16) == 16);
  CHECK(count_parts_for(dma::reads_destination, {MiB}, 16) == 32);
  CHECK(count_parts_for(dma::reads_destination, {8, MiB}, 16) == 16);
  CHECK(count_parts_for(dma::overwrites_source_later, {MiB}, 16) == 32);
  CHECK(count_parts_for(dma::overwrites_source_later, {MiB}, 1) == 1);
}

TEST_CASE("each core design gets its own tactics") {
  using enum residence;
  CHECK(!tactics_for(xeon, core_cache, dma::none).prefetch_source);
  CHECK(tactics_for(xeon, shared_cache, dma::none).prefetch_destination);
  CHECK(!tactics_for(zen3, shared_cache, dma::none).prefetch_destination);
  CHECK(tactics_for(zen3, memory, dma::none).prefetch_destination);
  CHECK(!tactics_for(zen3, core_cache, dma::none).copy_with_strings);
  CHECK(!tactics_for(zen5, core_cache, dma::none).fill_with_strings);
  CHECK(tactics_for({.vectors = isa::avx2, .design = core_design::zen5}, core_cache, dma::none)
            .fill_with_strings);
  CHECK(!small_tactics(zen3, fill_of(32 * KiB), dma::none).fill_with_strings);
  CHECK(small_tactics(zen3, fill_of(33 * KiB), dma::none).fill_with_strings);
  CHECK(small_tactics(xeon, fill_of(32 * KiB), dma::none).fill_with_strings);
  CHECK(tactics_for(zen3, memory, dma::none).dodge_aliasing);
  CHECK(!tactics_for(xeon, memory, dma::none).dodge_aliasing);
  CHECK(tactics_for(zen5, shared_cache, dma::none).fill_with_strings);
  CHECK(tactics_for(xeon, core_cache, dma::overwrites_source).demote_source);
  CHECK(!tactics_for(xeon, core_cache, dma::none).demote_source);
  CHECK(!tactics_for(xeon, core_cache, dma::overwrites_source_later).demote_source);
  CHECK(tactics_for(xeon, core_cache, dma::overwrites_source_later).stream);
  CHECK(!tactics_for(zen5, core_cache, dma::overwrites_source).demote_source);
}

TEST_CASE("narrow rows in one cache set are paced on the cores that need it, and arrive whole") {
  const auto is_paced = [](const machine& cpu, std::size_t width, std::size_t pitch) {
    const tactics how = tactics_for(cpu, residence::shared_cache, dma::none);
    return detail::needs_pacing({{width, 2000}, nullptr, {pitch}, nullptr, {width}, how});
  };
  CHECK(is_paced(zen3, 32, 8192));
  CHECK(!is_paced(zen3, 33, 8192));
  CHECK(!is_paced(zen3, 4, 2048));
  CHECK(!is_paced(zen3, 4, 0));  // a fill
  CHECK(!is_paced(xeon, 4, 4096));

  test::dice dice{10};
  const test::trial<> small_caches{{isa::avx512, 64, 64, MiB}, test::loops::emulated, {1}};
  for (std::size_t width = 1; width <= 33; ++width)
    CHECK(small_caches.is_right(dice, rows_of(width, 20, 4096, width + dice.below(3)), {}));
}

TEST_CASE("a design that is not in the table is treated as any other") {
  CHECK(&tuning::of(static_cast<core_design>(std::size(tuning::cores))) == &tuning::of(core_design::other));
}

TEST_CASE("a large fill is shared among the threads, and its first parts stay cached") {
  const test::trial<> trial{{isa::avx512, 64, 64, 32 * KiB}, test::loops::emulated, {2}};
  test::dice dice{9};
  test::executed = {};
  REQUIRE(trial.is_right(dice, row_of(64 * KiB), dice.bytes(16)));
  CHECK(test::executed.streams == (64 - 24) * KiB / cltx::cache_line);
}

TEST_CASE("each shape reaches the instructions that are meant for it") {
  constexpr machine no_cache{isa::avx512, 0, 0, 0, core_design::intel};
  CHECK(instructions_for(xeon, rows_of(3, 1600, 4, 3)).permutations == 100);
  CHECK(instructions_for(xeon, rows_of(3, 1600, 3, 4)).permutations == 100);
  CHECK(instructions_for(xeon, rows_of(3, 16000, 4, 3)).permutations == 1000);  // with prefetching
  CHECK(instructions_for(xeon, rows_of(12, 1600, 32, 12)).permutations == 800);
  CHECK(instructions_for(xeon, rows_of(12, 1600, 12, 32)).permutations == 0);
  CHECK(instructions_for(xeon, row_of(64 * KiB)).string_copies == 1);
  CHECK(instructions_for(xeon, row_of(64 * KiB), 8).string_fills == 1);
  CHECK(instructions_for(xeon, row_of(64 * KiB), 16).string_copies == 4);
  CHECK(instructions_for(xeon, row_of(64 * KiB)).streams == 0);
  CHECK(instructions_for(xeon, row_of(4 * KiB), 0, dma::reads_destination).streams == 64);
  CHECK(instructions_for(no_cache, row_of(64 * KiB)).streams == 1024);
  CHECK(instructions_for(no_cache, row_of(64 * KiB), 16).streams == 1024);
  CHECK(instructions_for(no_cache, rows_of(32, 128, 100, 32)).streams == 64);
  CHECK(instructions_for(no_cache, rows_of(3, 4096, 4, 3)).streams == 192);
}

}  // namespace tactics_tests
