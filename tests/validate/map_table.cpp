// The map table against a list of byte sets, and its growth counted in steps.
#include <cltx/validate/map_table.hpp>
#include <cltx/validate/range_set.hpp>

#include "support/catch.hpp"
#include "support/oracle.hpp"

#include <bitset>
#include <vector>

namespace mapped {

using byte_set = std::bitset<2048>;

struct live_map {
  std::uintptr_t memory, storage;
  std::size_t level;
  const char* pointer;
  byte_set written;
};

TEST_CASE("the map table agrees with a list of byte sets") {
  const char pointers[5] = {};
  for (std::size_t seed = 0; seed < 40; ++seed) {
    test::dice dice{seed};
    cltx::map_table table;
    std::vector<live_map> list;
    const test::place usual = {0, 8 + seed % 5, 64 + seed % 3};
    for (int step = 0; step < 300; ++step) {
      const std::uintptr_t memory = dice.below(4);
      const char* const pointer = &pointers[dice.below(5)];
      const auto is_meant = [&](const live_map& m) { return m.memory == memory && m.pointer == pointer; };
      if (dice.one_in(60)) {
        table.forget(memory);
        std::erase_if(list, [&](const live_map& m) { return m.memory == memory; });
      } else if (dice.one_in(4)) {
        auto ended = std::ranges::find_if(list, [&](auto& m) { return is_meant(m) && m.written.any(); });
        if (ended == list.end()) ended = std::ranges::find_if(list, is_meant);
        REQUIRE(bool{table.remove(memory, pointer)} == (ended == list.end()));
        if (ended != list.end()) list.erase(ended);
      } else {
        const test::triple size{dice.scaled(7), dice.scaled(5), dice.scaled(3)};
        test::place at = dice.one_in(4) ? test::place{0, dice.between(7, 12), dice.between(60, 70)} : usual;
        at.offset = dice.below(600);
        const bool writes = !dice.one_in(5);
        live_map added{memory, memory / 3, dice.below(5) / 4, pointer, {}};
        test::for_each_byte(size, [&](auto x, auto y, auto z) { added.written[at.at(x, y, z)] = writes; });
        const bool conflicts = std::ranges::any_of(list, [&](const live_map& m) {
          return m.storage == added.storage && m.level == added.level && (m.written & added.written).any();
        });
        const cltx::storage_range range{
            added.storage, added.level, {{at.offset, {at.row, at.slice}}, {size[0], size[1], size[2]}}};
        REQUIRE(bool{table.add(memory, range, writes ? CL_MAP_WRITE : CL_MAP_READ, pointer)} == conflicts);
        if (!conflicts) list.push_back(added);
      }
      REQUIRE(table.count(memory, pointer) == static_cast<cl_uint>(std::ranges::count_if(list, is_meant)));
      REQUIRE(table.count(memory) ==
              static_cast<cl_uint>(std::ranges::count(list, memory, &live_map::memory)));
      if (step == 150) table = cltx::map_table{table};
    }
  }
}

TEST_CASE("a claimed range conflicts at once, and can be unmapped once it is bound") {
  cltx::basic_map_table<int> table;
  const cltx::storage_range range{1, 0, {{8}, {16}}};
  const char pointer[2] = {};
  const cltx::map_answer claimed = table.claim(1, range, CL_MAP_WRITE, 42);
  REQUIRE(!claimed.refusal);
  CHECK(table.claim(2, range, CL_MAP_WRITE).refusal.rule == cltx::rule::map_overlapping_write);
  CHECK(table.remove(1, nullptr).rule == cltx::rule::map_not_mapped);
  const cltx::map_ticket bound = table.bind(claimed.ticket, pointer);
  REQUIRE(!table.add(1, range, 0, pointer, 7));
  REQUIRE(!table.add(1, range, CL_MAP_READ, pointer + 1, 100));
  CHECK(table.find(1, pointer).ticket == bound);
  CHECK(*table.payload(bound) == 42);
  int sum = 0;
  table.for_each(1, pointer, [&](cltx::map_ticket, int payload) { sum += payload; });
  CHECK(sum == 49);
  table.end(bound);
  table.end(bound);
  CHECK(table.payload(bound) == nullptr);
  CHECK(table.count(1) == 2);
  CHECK(!table.admits(range, CL_MAP_WRITE));
}

struct scarce_heap : cltx::detail::default_heap {
  static inline int left = 0;
  static void* allocate(std::size_t size) { return left-- > 0 ? default_heap::allocate(size) : nullptr; }
};

TEST_CASE("a map that finds no memory leaves the table as it was") {
  cltx::basic_map_table<cltx::no_payload, scarce_heap> table;
  const cltx::storage_range range{1, 0, {{8}, {16}}};
  for (const int allocations : {0, 1}) {
    scarce_heap::left = allocations;
    CHECK(table.add(1, range, CL_MAP_WRITE, &table).code == CL_OUT_OF_HOST_MEMORY);
    CHECK(table.count(1) == 0);
    CHECK_FALSE(table.admits(range, CL_MAP_WRITE));
  }
}

TEST_CASE("maps of objects without ids are not said to overlap") {
  cltx::map_table table;
  CHECK_FALSE(table.add(1, {0, 0, {{8}, {16}}}, CL_MAP_WRITE, &table));
  CHECK(table.add(2, {0, 0, {{8}, {16}}}, CL_MAP_WRITE, &table).rule == cltx::rule::facts_missing);
}

TEST_CASE("a table that waives overlapping writes takes them") {
  cltx::map_table table{cltx::waive("map.overlapping_write")};
  for (int turn = 0; turn < 2; ++turn) CHECK_FALSE(table.add(1, {1, 0, {{8}, {16}}}, CL_MAP_WRITE, &table));
}

TEST_CASE("a search among many claimed ranges looks at few") {
  using cltx::storage_range;
  constexpr std::size_t count = 4096, pitch = 4 * count;
  const std::pair<const char*, storage_range (*)(std::size_t)> arrangements[] = {
      {"runs", [](std::size_t i) { return storage_range{1, 0, {{4 * i}, {4}}}; }},
      {"objects", [](std::size_t i) { return storage_range{i, 0, {{0}, {4}}}; }},
      {"columns", [](std::size_t i) { return storage_range{1, 0, {{4 * i, {pitch}}, {4, 100}}}; }},
      {"tiles",
       [](std::size_t i) { return storage_range{1, 0, {{i % 64 * 8 + i / 64 * 4096, {512}}, {8, 8}}}; }},
      {"ragged bands",
       [](std::size_t i) { return storage_range{1, 0, {{i * 37 % 500 + i * 4096, {2048}}, {1000, 2}}}; }},
      {"pillars",
       [](std::size_t i) {
         return storage_range{1, 0, {{i % 64 * 4 + i / 64 * 512, {256, 32768}}, {4, 2, 9}}};
       }},
  };
  for (const auto& [name, range_at] : arrangements) {
    cltx::detail::summary_tree<cltx::detail::claimed_range> tree;
    std::size_t steps = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const storage_range range = range_at(i * 1237 % count);
      tree.search([&](const auto& box) { return box.may_hold_some_of(range); },
                  [&](const auto&) { return ++steps == 0; });
      tree.insert(tree.make(cltx::detail::claimed_range{range}));
    }
    INFO(name);
    CHECK(steps / count < 40);
  }
}

TEST_CASE("a range set finds the ranges that share a byte, once for each owner") {
  using cltx::storage_range;
  const storage_range even{1, 0, {{0, {8, 32}}, {4, 4, 1}}}, odd{1, 0, {{4, {8, 32}}, {4, 4, 1}}};
  const storage_range elsewhere{2, 0, even.bytes};
  cltx::range_set ranges;
  const auto meeting = [&](const storage_range& range) {
    int count = 0;
    ranges.for_each_overlap(range, [&](const storage_range&) { ++count; });
    return count;
  };
  REQUIRE((ranges.insert(even, 1) && ranges.insert(even, 2) && ranges.insert(odd, 1)));
  CHECK(meeting(even) == 2);
  CHECK(meeting(odd) == 1);
  CHECK(meeting(elsewhere) == 0);
  ranges.erase(even, 1);
  ranges.erase(odd, 2);
  CHECK(meeting(even) == 1);
  CHECK(meeting(odd) == 1);
}

}  // namespace mapped
