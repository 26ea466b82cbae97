#include "support/catch.hpp"
#include "support/plans.hpp"

#include <cltx/overlap.hpp>

namespace {

constexpr std::size_t size_max = SIZE_MAX;
static_assert((cltx::checked_size{size_max} + 1).overflowed());
static_assert((cltx::checked_size{size_max / 2 + 1} * 2).overflowed());
static_assert(((cltx::checked_size{size_max} + 1) * 3 + 5).overflowed(), "an overflow does not wrap again");
static_assert((cltx::checked_size{size_max / 2} * 2).at_most(size_max));
static_assert(!std::is_convertible_v<cltx::pixel_region, cltx::byte_region>);
static_assert(cltx::byte_pitch{}.resolved({4, 2, 2}) == cltx::byte_pitch{4, 8});
static_assert(cltx::offset_of(cltx::byte_origin{1, 1, 1}, cltx::byte_pitch{4, 16}).value() == 21);

// The slice pitch is no multiple of the row pitch, which the specification's own routine gets wrong.
static_assert(cltx::overlaps({{0, {2, 3}}, {1, 1, 2}}, {{3, {2, 3}}, {1, 1, 2}}));

// A constant expression has a small budget of steps, so these also show that the rows are not visited.
constexpr std::size_t many = 20'000'000;
static_assert(!cltx::overlaps({{0, {8}}, {4, many}}, {{4, {16}}, {4, many}}));
static_assert(cltx::overlaps({{0, {97}}, {1, many}}, {{50, {101}}, {1, many}}));
static_assert(!cltx::overlaps({{0, {8, 32}}, {4, 2, many}}, {{4, {8, 32}}, {4, 3, many}}));
static_assert(!cltx::overlaps({{0, {8, 32}}, {4, 2, many}}, {{4, {16, 48}}, {4, 2, many}}));
static_assert(!cltx::overlaps({{0, {8}}, {4, many}}, {{4, {16, 48}}, {4, 2, many}}));

}  // namespace

TEST_CASE("overlap agrees with a set of bytes") {
  test::dice dice{1};
  int overlapping = 0, interleaved = 0;
  for (int round = 0; round < 40000; ++round) {
    test::shape sides[2];
    const bool same_pitches = dice.one_in(3);
    for (test::shape& side : sides) {
      side.region = {dice.scaled(4), dice.scaled(9), dice.scaled(9)};
      const std::size_t row = side.region[0] + dice.scaled(60) - 1;
      side.from = {dice.below(200), row, row * (side.region[1] - 1) + side.region[0] + dice.scaled(150) - 1};
    }
    if (same_pitches)
      sides[1] = {{sides[0].region[0], dice.scaled(sides[0].region[1]), dice.scaled(9)},
                  {dice.below(400), sides[0].from.row, sides[0].from.slice},
                  {}};
    std::vector<bool> taken(sides[0].from.end(sides[0].region) + sides[1].from.end(sides[1].region));
    bool expected = false;
    test::for_each_byte(sides[0].region, [&](auto... at) { taken[sides[0].from.at(at...)] = true; });
    test::for_each_byte(sides[1].region,
                        [&](auto... at) { expected = expected || taken[sides[1].from.at(at...)]; });

    // Far up the address space too, where an intermediate sum could wrap.
    const std::size_t shift = dice.one_in(2) ? 0 : size_max - taken.size();
    const auto footprint = [shift](const test::shape& side) {
      return cltx::footprint{{side.from.offset + shift, {side.from.row, side.from.slice}},
                             cltx::byte_region::from(side.region.data())};
    };
    const cltx::footprint a = footprint(sides[0]), b = footprint(sides[1]);
    if (cltx::overlaps(a, b) != expected || cltx::overlaps(b, a) != expected)
      FAIL(sides[0] << " and " << sides[1] << ": expected " << expected);
    overlapping += expected ? 1 : 0;
    interleaved += !expected && a.at.offset < b.end() && b.at.offset < a.end() ? 1 : 0;
  }
  CHECK(overlapping > 4000);
  CHECK(interleaved > 4000);
}
