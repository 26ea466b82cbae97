// The splitting for every GPU generation, gfx12 included, which Debian's HSA runtime predates. The conditions
// are those of hsa_amd_memory_async_copy_rect in ROCR-Runtime 6.3.
#include "support/catch.hpp"
#include "support/plans.hpp"

#include <cltx/backend/hsa/split.hpp>

namespace hsa_split {

bool is_accepted(const cltx::copy_plan& call, const cltx::hsa::limits& engine) {
  const auto [width, height, depth] = call.region;
  const bool as_slices =
      depth == 1 && std::max(call.source.pitch.row, call.destination.pitch.row) > engine.pitch;
  std::uint64_t element = 16;
  for (const cltx::layout side : {call.source, call.destination})
    while ((width | side.offset % 4 | (as_slices && height == 1 ? 0 : side.pitch.row) | side.pitch.slice) %
               element !=
           0)
      element /= 2;
  for (const auto [address, pitch] : {call.source, call.destination}) {
    if ((pitch.row | pitch.slice) % 4 != 0 || address % 4 + width > pitch.row) return false;
    if (depth > 1 && (pitch.slice / pitch.row < height || pitch.slice / element > engine.slice)) return false;
    if (pitch.row / element > (!as_slices ? engine.pitch : height > 1 ? engine.slice : UINT64_MAX))
      return false;
  }
  const auto tiles = [](std::uint64_t length, std::uint64_t tile) { return (length + tile - 1) / tile; };
  return width <= UINT32_MAX && 52 * tiles(width / element, engine.tile_xy) *
                                        tiles(height, as_slices ? engine.tile_z : engine.tile_xy) *
                                        tiles(depth, engine.tile_z) <
                                    1 << 20;
}

// Returns the number of calls.
std::size_t split(const test::shape& shape, const cltx::hsa::limits& engine, auto visit) {
  std::size_t calls = 0, moved = 0;
  const auto submit = [&](const cltx::copy_plan& call) {
    visit(call);
    ++calls;
    moved += call.region.volume();
    return is_accepted(call, engine);
  };
  INFO(shape);
  REQUIRE((cltx::hsa::for_each_rect_call(test::copy_plan_of(shape), engine, submit) &&
           moved == shape.region[0] * shape.region[1] * shape.region[2]));
  return calls;
}

TEST_CASE("rect calls are valid and cover their plan, in few calls when they can") {
  test::dice dice{18};
  for (int round = 0; round < 3000; ++round) {
    const test::shape shape = dice.any_shape(2000);
    const test::byte_vector source = dice.bytes(shape.from.end(shape.region));
    test::byte_vector actual(shape.to.end(shape.region)), expected = actual;
    test::oracle_copy(shape, source.data(), expected.data());
    const bool tiny = round % 3 == 0;
    const std::size_t calls =
        split(shape, tiny ? cltx::hsa::limits{16, 256, 4, 2} : cltx::hsa::limits::of(round % 3 == 1 ? 9 : 12),
              [&](const cltx::copy_plan& call) {
                const auto place = [](cltx::layout at) {
                  return test::place{at.offset, at.pitch.row, at.pitch.slice};
                };
                test::oracle_copy({{call.region.width, call.region.height, call.region.depth},
                                   place(call.source),
                                   place(call.destination)},
                                  source.data(), actual.data());
              });
    REQUIRE(test::first_difference(actual, expected) == -1);
    if (!tiny) REQUIRE(calls <= (shape.region[2] == 1 ? 4 : 16));
  }
}

#if SIZE_MAX > UINT32_MAX
TEST_CASE("plans beyond each generation's limits are split") {
  test::dice dice{19};
  const cltx::hsa::limits engine = cltx::hsa::limits::of(GENERATE(9, 12));
  const auto ignore = [](const cltx::copy_plan&) {};
  CHECK(split({{std::size_t{9} << 30, 1, 1}, {1, 0, 0}, {0, 0, 0}}, engine, ignore) > 1);
  CHECK(split({{1, std::size_t{9} << 30, 1}, {0, 3, 0}, {0, 1, 0}}, engine, ignore) > 4);
  CHECK(split({{4, 8, 8}, {0, 1 << 19, 1 << 23}, {0, 4, 32}}, engine, ignore) ==
        (engine.pitch < 1 << 17 ? 8 : 1));
  for (int round = 0; round < 300; ++round) {
    const test::triple region{dice.scaled(1 << 22), dice.scaled(3000), dice.scaled(12)};
    const std::size_t row = region[0] + dice.scaled(std::size_t{1} << 31);
    split({region, {dice.below(9), row, row * (region[1] + dice.below(2))}, dice.place_for(region)}, engine,
          ignore);
  }
}
#endif

}  // namespace hsa_split
