// The kernels and the staging pipeline on a real OpenCL device, without the layer.
#include "opencl/fixture.hpp"
#include "support/plans.hpp"

#include <cltx/backend/blit.hpp>
#include <cltx/backend/blit/opencl_launcher.hpp>

#include <set>

namespace blit_tests {

using cltx::blit::opencl_launcher;
using test::byte_vector;

struct blit_fixture : test::fixture {
  using test::fixture::fixture;

  opencl_launcher launcher{opencl_launcher::dispatch_of(context.get()), context.get(), id};
  cltx::blit_backend<opencl_launcher> backend{launcher};
  std::set<std::string> ways;

  enum kind { copy, fill, download, upload };

  void check(kind what, const test::shape& s, const byte_vector& pattern, test::dice& dice,
             bool in_order = true) {
    byte_vector source = dice.bytes(s.from.end(s.region)), actual = dice.bytes(s.to.end(s.region) + 40),
                expected = actual;
    what == fill ? test::oracle_fill(s, pattern, expected.data())
                 : test::oracle_copy(s, source.data(), expected.data());
    const auto from = buffer_of(source), to = buffer_of(actual);
    using memory = cltx::blit::memory<cl_mem>;
    cltx::blit::opencl_command command{.queue = q, .in_order = in_order, .may_block = true};
    const cltx::outcome result =
        what == fill
            ? backend.fill(test::fill_plan_of(s, pattern), {to.get()}, command)
            : backend.copy(test::copy_plan_of(s),
                           what == upload ? memory{.host = source.data()} : memory{from.get()},
                           what == download ? memory{.host = actual.data()} : memory{to.get()}, command);
    const client::owned<cl_event> first{command.first}, last{command.last};
    INFO("kind " << what << ", " << s << ": " << result.reason);
    REQUIRE(result.accepted());
    if (what != download) clFinish(q);
    REQUIRE(test::first_difference(what == download ? actual : contents(to.get()), expected) == -1);
    ways.insert(result.reason);
  }
};

test::shape scaled_by(test::shape s, std::size_t unit) {
  s.region[0] *= unit;
  for (test::place* side : {&s.from, &s.to})
    *side = {side->offset * unit, side->row * unit, side->slice * unit};
  return s;
}

TEST_CASE_METHOD(blit_fixture, "every kernel matches the oracle") {
  test::dice dice{9};
  for (int round = 0; round < 1000; ++round) {
    const std::size_t volume = round % 50 == 0 ? 3'000'000 : 20'000,
                      unit = std::size_t{1} << dice.below(2) * dice.below(5);
    check(copy, scaled_by(dice.any_shape(volume / unit), unit), {}, dice);
    const byte_vector pattern = dice.bytes(std::size_t{1} << dice.below(8));
    test::shape s = scaled_by(dice.any_shape(volume / pattern.size()), pattern.size());
    s.to.offset += dice.below(3);
    check(fill, s, pattern, dice);
  }
  CHECK(ways.size() == cltx::blit::kernel_names.size());
  // More rows than the grid has groups for.
  check(copy, {{129, 70'000, 1}, {0, 131, 0}, {1, 133, 0}}, {}, dice);
  check(copy, {{129, 2, 70'000}, {0, 131, 393}, {1, 133, 266}}, {}, dice);
}

TEST_CASE("staged copies match the oracle") {
  const bool in_order = GENERATE(true, false);
  blit_fixture f{in_order ? cl_command_queue_properties{0} : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
  test::dice dice{10};
  for (const auto what : {blit_fixture::download, blit_fixture::upload}) {
    for (int round = 0; round < 60; ++round) f.check(what, dice.any_shape(50'000), {}, dice, in_order);
    for (const test::triple region :
         {test::triple{9'000'001, 1, 1}, {7, 1'300'000, 1}, {1'500'000, 3, 2}, {100, 300, 300}})
      f.check(what,
              {region,
               {3, region[0] + 1, (region[0] + 1) * (region[1] + 1)},
               {5, region[0] + 2, (region[0] + 2) * region[1]}},
              {}, dice, in_order);
  }
}

TEST_CASE_METHOD(blit_fixture, "the blit backend declines what it must not or cannot do") {
  const auto memory = buffer(64);
  char host[64] = {};
  cltx::blit::opencl_command command{.queue = q};
  const cltx::copy_plan plan{{8}, {0}, {8}};
  CHECK(backend.copy(plan, {.buffer = memory.get(), .kernel_reads = false}, {memory.get()}, command)
            .declined());
  CHECK(backend.fill({{8}}, {.buffer = memory.get(), .kernel_writes = false}, command).declined());
  CHECK(backend.fill({{9}, {}, {"abc", 3}}, {memory.get()}, command).declined());
  CHECK(backend.copy(plan, {.host = host}, {memory.get()}, command).declined());
  CHECK(cltx::blit_backend{launcher, {.on_device = {9, 2}}}
            .copy(plan, {memory.get()}, {memory.get()}, command)
            .declined());
}

}  // namespace blit_tests
