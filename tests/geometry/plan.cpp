#include "support/catch.hpp"
#include "support/plans.hpp"

#include <cltx/backend/staging.hpp>

#include <functional>
#include <utility>

namespace {

constexpr cltx::byte_region merged(cltx::byte_region region, cltx::byte_pitch from, cltx::byte_pitch to) {
  return cltx::plan_copy(region, {0, from}, {0, to}).region;
}

static_assert(merged({4, 3, 2}, {4, 12}, {4, 12}) == cltx::byte_region{24, 1, 1});
static_assert(merged({4, 3, 2}, {4, 16}, {4, 12}) == cltx::byte_region{12, 2, 1});
static_assert(merged({4, 3, 2}, {8, 24}, {4, 12}) == cltx::byte_region{4, 6, 1});
static_assert(merged({4, 1, 2}, {8, 16}, {4, 4}) == cltx::byte_region{4, 2, 1});
static_assert(merged({4, 1, 2}, {4, 4}, {4, 4}) == cltx::byte_region{8, 1, 1});
static_assert(merged({4, 3, 2}, {8, 32}, {4, 12}) == cltx::byte_region{4, 3, 2});

// A pitch of 0 means packed.
static_assert(merged({4, 3, 2}, {}, {}) == cltx::byte_region{24, 1, 1});
static_assert(cltx::plan_copy({3, 4}, {.pitch = {4}}, {}).destination.pitch == cltx::byte_pitch{3, 0});
static_assert(cltx::plan_copy({3, 4, 2}, {.pitch = {4}}, {.pitch = {0, 15}}).source.pitch ==
              cltx::byte_pitch{4, 16});
static_assert(cltx::plan_copy({3, 4, 2}, {.pitch = {4}}, {.pitch = {0, 15}}).destination.pitch ==
              cltx::byte_pitch{3, 15});
static_assert(cltx::touched_bytes({3, 4, 2}, {}) == 24);

void follow(const cltx::copy_plan& plan, const std::uint8_t* source, std::uint8_t* destination) {
  const auto place = [](cltx::layout at) { return test::place{at.offset, at.pitch.row, at.pitch.slice}; };
  test::oracle_copy({{plan.region.width, plan.region.height, plan.region.depth},
                     place(plan.source),
                     place(plan.destination)},
                    source, destination);
}

// Does each hop only when it is waited for, as an engine that runs late would.
struct late_hops {
  const std::uint8_t* source;
  std::uint8_t* destination;
  std::vector<test::byte_vector> slots;
  int hops_until_failure = -1;
  std::vector<std::function<void()>> pending{slots.size()};

  cltx::outcome start(std::size_t slot, const cltx::copy_plan& plan, const std::uint8_t* from,
                      std::uint8_t* to) {
    if (pending[slot] || plan.region.volume() > slots[slot].size()) FAIL("a slot is busy or too small");
    if (hops_until_failure-- == 0) return cltx::outcome::decline("no engine");
    pending[slot] = [=] { follow(plan, from, to); };
    return {};
  }
  cltx::outcome load(std::size_t slot, const cltx::copy_plan& plan) {
    return start(slot, plan, source, slots[slot].data());
  }
  cltx::outcome store(std::size_t slot, const cltx::copy_plan& plan) {
    return start(slot, plan, slots[slot].data(), destination);
  }
  cltx::outcome wait(std::size_t slot) {
    if (pending[slot]) std::exchange(pending[slot], nullptr)();
    return {};
  }
};

}  // namespace

TEST_CASE("a plan is normal whatever its arguments leave out") {
  using cltx::byte_pitch, cltx::byte_region, cltx::plan_copy;
  CHECK(plan_copy({3, 4, 2}, {0, {4}}, {0, {5, 25}}).source.pitch == byte_pitch{4, 16});
  CHECK(cltx::plan_fill({3, 4, 2}, {0, {0, 15}}, {}).destination.pitch == byte_pitch{15, 0});
  CHECK(plan_copy({3, 4, 2}, {0, {4, 16}}, {0, {3, 12}}).region == byte_region{3, 8, 1});
  CHECK(plan_copy({3, 4, 1}, {0, {4, 99}}, {}).source.pitch == byte_pitch{4, 0});
  CHECK(plan_copy({3, 4, 2}, {}, {}).source.pitch == byte_pitch{});
  for (const byte_region empty : {byte_region{0, 4, 2}, {3, 0, 2}, {3, 4, 0}})
    CHECK(plan_copy(empty, {0, {4, 99}}, {}).region == byte_region{0, 1, 1});
}

TEST_CASE("a row touches whole lines, or its pitch if that is less") {
  CHECK(cltx::touched_bytes({3, 10}, {4}) == 40);
  CHECK(cltx::touched_bytes({3, 10}, {1000}) == 660);
}

TEST_CASE("parts are cut along the outermost axis that shares out evenly, and rows at whole lines") {
  const auto first_of_four = [](cltx::byte_region region) {
    const cltx::layout spread{0, {2000, 2000 * 200}};
    return cltx::part(cltx::plan_copy(region, spread, spread), 0, 4).region;
  };
  CHECK(first_of_four({10, 100, 4}) == cltx::byte_region{10, 100, 1});
  CHECK(first_of_four({10, 100, 33}) == cltx::byte_region{10, 100, 9});
  CHECK(first_of_four({10, 100, 5}) == cltx::byte_region{10, 25, 5});
  CHECK(first_of_four({1000, 3, 1}) == cltx::byte_region{256, 3, 1});
}

TEST_CASE("the parts of a plan, and its staged pieces, add up to the whole") {
  test::dice dice{2};
  for (int round = 0; round < 1500; ++round) {
    const test::shape shape = dice.any_shape(3000);
    const cltx::copy_plan plan = test::copy_plan_of(shape);
    const test::byte_vector source = dice.bytes(shape.from.end(shape.region));
    test::byte_vector expected = dice.bytes(shape.to.end(shape.region)), in_parts = expected,
                      staged = expected;
    test::oracle_copy(shape, source.data(), expected.data());
    INFO(shape);

    std::size_t moved = 0;
    for (std::size_t count = dice.scaled(20), index = 0; index < count; ++index) {
      follow(cltx::part(plan, index, count), source.data(), in_parts.data());
      moved += cltx::part(plan, index, count).region.volume();
    }
    REQUIRE(moved == plan.region.volume());
    REQUIRE(test::first_difference(in_parts, expected) == -1);

    const std::size_t slot_size = 3 + dice.scaled(900), slots = dice.scaled(4);
    late_hops hops{source.data(), staged.data(), {slots, test::byte_vector(slot_size)}};
    REQUIRE(cltx::copy_staged(plan, {slot_size, slots, dice.below(slots)}, hops).accepted());
    REQUIRE(test::first_difference(staged, expected) == -1);
  }
}

TEST_CASE("staging reports a failed hop, and leaves every slot idle") {
  test::byte_vector source(100), destination(100);
  late_hops hops{source.data(), destination.data(), {3, test::byte_vector(10)}, GENERATE(0, 1, 7, 19)};
  CHECK(cltx::copy_staged({.region = {100}}, {10, 3, 1}, hops).failed());
  for (const auto& hop : hops.pending) CHECK(!hop);
}
