// What a runtime with opaque images takes from a command.
#include "support/catch.hpp"
#include "support/fake_runtime.hpp"
#include "support/oracle.hpp"

#include <cltx/command/opaque.hpp>
#include <cltx/rows.hpp>

namespace opaque {

using fake = test::fake_runtime;
using test::xyz;
using image = cltx::image_side<int>;
using image_write = cltx::copy_command<cltx::host_side, image>;

image_write written(fake& r, int object, xyz origin, xyz region, std::size_t row = 0, std::size_t slice = 0) {
  REQUIRE(r.enqueue(cltx::enqueue_write_image<fake>, object, true, origin, region, row, slice,
                    r.host.data()) == CL_SUCCESS);
  return std::any_cast<image_write>(r.command);
}

TEST_CASE("an image side gives back the application's origin and region") {
  const std::tuple<int, xyz, xyz> calls[] = {{fake::line, {2, 1}, {2, 1, 1}},
                                             {fake::layers, {2, 3, 1}, {2, 4, 1}},
                                             {fake::plane, {2, 3, 1}, {2, 1, 1}},
                                             {fake::volume, {0, 2, 3, 1}, {3, 2, 1}}};
  for (const auto& [object, origin, region] : calls) {
    fake r;
    r.objects[object].mip_levels = 2;
    const image side = written(r, object, origin, region).destination;
    CHECK(cltx::api_origin(side) == std::to_array(origin.values));
    CHECK(cltx::api_region(side) == test::triple{region.values[0], region.values[1], region.values[2]});
  }
}

TEST_CASE("a staged plan has the image's region packed") {
  fake r;
  const cltx::copy_plan plan = cltx::lower_staged(written(r, fake::layers, {1, 2}, {3, 4, 1}, 16, 40));
  CHECK(cltx::touched_span(plan.region, plan.source) == cltx::byte_span{0, 132});
  CHECK(cltx::touched_span(plan.region, plan.destination) == cltx::byte_span{0, 48});

  const float red[] = {1, 0, 0, 0};
  REQUIRE(r.enqueue(cltx::enqueue_fill_image<fake>, fake::plane, red, xyz{1, 1}, xyz{2, 3, 1}) == CL_SUCCESS);
  const cltx::fill_plan fill =
      cltx::lower_staged(std::any_cast<cltx::fill_command<image, cltx::fill_color>>(r.command));
  std::vector<cltx::byte_span> rows;
  cltx::for_each_row(fill, [&](std::size_t offset, std::size_t size) { rows.push_back({offset, size}); });
  CHECK(rows == std::vector<cltx::byte_span>{{0, 24}});
  CHECK(fill.pattern.data()[4] == std::byte{255});
}

TEST_CASE("a 1D image made from a buffer is a range of that buffer") {
  fake r;
  const cltx::buffer_side<int> side =
      cltx::as_buffer(written(r, fake::row_of_a, {3}, {2, 1, 1}).destination, fake::a);
  CHECK((side.memory == fake::a && side.at.offset == 12));
}

TEST_CASE("copying a plan's rows is the copy") {
  test::dice dice{5};
  for (int turn = 0; turn < 200; ++turn) {
    const test::shape s = dice.any_shape(400);
    const test::byte_vector source = dice.bytes(s.from.end(s.region));
    test::byte_vector got = dice.bytes(s.to.end(s.region) + 8), expected = got;
    const cltx::copy_plan plan =
        cltx::plan_copy(cltx::byte_region::from(s.region.data()), {s.from.offset, {s.from.row, s.from.slice}},
                        {s.to.offset, {s.to.row, s.to.slice}});
    cltx::for_each_row(plan, [&](std::size_t from, std::size_t to, std::size_t size) {
      std::memcpy(&got[to], &source[from], size);
    });
    test::oracle_copy(s, source.data(), expected.data());
    REQUIRE(test::first_difference(got, expected) == -1);
    REQUIRE(cltx::touched_span(plan.region, plan.source) ==
            cltx::byte_span{s.from.offset, source.size() - s.from.offset});
  }
  cltx::for_each_row(cltx::copy_plan{}, [](auto...) { FAIL("an empty plan has no rows"); });
}

}  // namespace opaque
