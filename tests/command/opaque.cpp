// What a runtime with opaque images takes from a command.
#include "support/catch.hpp"
#include "support/fake_runtime.hpp"
#include "support/oracle.hpp"

#include <cltx/command/opaque.hpp>
#include <cltx/command/oriented.hpp>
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

TEST_CASE("a position has no mip level, and a rect's is its offset") {
  fake r;
  r.objects[fake::layers].mip_levels = 2;
  const image_write write = written(r, fake::layers, {2, 3, 1}, {2, 4, 1});
  CHECK(cltx::api_position(write.destination) == test::triple{2, 3, 0});
  CHECK(cltx::api_region(write.region) == test::triple{8, 4, 1});
  CHECK(cltx::api_position(cltx::layout{70, {16, 64}}) == test::triple{70, 0, 0});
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

// The last command, as visit_as_buffers hands it on.
template <class Result, class Command>
Result as_buffers(const fake& r) {
  const auto buffer_of = [](int object) { return object == fake::row_of_a ? fake::a : fake::none; };
  return std::any_cast<Result>(cltx::visit_as_buffers(std::any_cast<Command>(r.command), buffer_of,
                                                      [](auto& command) { return std::any{command}; }));
}

TEST_CASE("a command on a 1D image made from a buffer becomes one on that buffer") {
  using buffer = cltx::buffer_side<int>;
  using image_copy = cltx::copy_command<image, image>;
  fake r;
  const auto copy = [&](int from, int to) {
    REQUIRE(r.enqueue(cltx::enqueue_copy_image<fake>, from, to, xyz{1}, xyz{5}, xyz{2, 1, 1}) == CL_SUCCESS);
  };
  copy(fake::row_of_a, fake::row_of_a);
  const auto both = as_buffers<cltx::copy_command<buffer, buffer>, image_copy>(r);
  CHECK((both.type == CL_COMMAND_COPY_IMAGE && both.source.memory == fake::a && both.region.width == 8));
  CHECK((both.source.at.offset == 4 && both.destination.at.offset == 20));
  copy(fake::plane, fake::row_of_a);
  CHECK(as_buffers<cltx::copy_command<image, buffer>, image_copy>(r).source.memory == fake::plane);
  copy(fake::plane, fake::line);
  CHECK(as_buffers<image_copy, image_copy>(r).destination.memory == fake::line);

  const float green[] = {0, 1, 0, 0};
  REQUIRE(r.enqueue(cltx::enqueue_fill_image<fake>, fake::row_of_a, green, xyz{3}, xyz{2, 1, 1}) ==
          CL_SUCCESS);
  const auto fill = as_buffers<cltx::fill_command<buffer>, cltx::fill_command<image>>(r);
  CHECK((fill.destination.at.offset == 12 && fill.region.width == 8));
  CHECK((fill.value.size() == 4 && fill.value.data()[1] == std::byte{255}));

  std::size_t pitch = 0;
  REQUIRE(r.enqueue(cltx::enqueue_map_image<fake>, fake::row_of_a, true, cl_map_flags{CL_MAP_READ}, xyz{3},
                    xyz{2, 1, 1}, &pitch, nullptr) == CL_SUCCESS);
  const auto map = as_buffers<cltx::map_command<buffer>, cltx::map_command<image>>(r);
  CHECK((map.side.at.offset == 12 && map.region.width == 8 && map.flags == CL_MAP_READ));

  r.command = cltx::unmap_command<int>{fake::row_of_a, nullptr};
  CHECK(as_buffers<cltx::unmap_command<int>, cltx::unmap_command<int>>(r).memory == fake::row_of_a);
}

TEST_CASE("a copy tells whether it came from a rect function") {
  const auto is_rect = [](cl_command_type type) {
    return cltx::is_rect(cltx::copy_command{type, cltx::host_side{}, cltx::buffer_side<int>{}, {}});
  };
  CHECK((is_rect(CL_COMMAND_READ_BUFFER_RECT) && is_rect(CL_COMMAND_WRITE_BUFFER_RECT)));
  CHECK(is_rect(CL_COMMAND_COPY_BUFFER_RECT));
  CHECK_FALSE((is_rect(CL_COMMAND_READ_BUFFER) || is_rect(CL_COMMAND_COPY_BUFFER)));
}

TEST_CASE("a copy can be seen from either side") {
  static_assert(cltx::copy_between<image_write, image, cltx::host_side>);
  static_assert(cltx::copy_between<image_write, cltx::host_side, image>);
  static_assert(!cltx::copy_between<image_write, image, image>);
  fake r;
  const image_write write = written(r, fake::plane, {}, {1, 1, 1});
  const auto [pixels, host, way] = cltx::seen_from<image>(write);
  CHECK((pixels.memory == fake::plane && host.pointer == r.host.data() && way == cltx::direction::write));
  CHECK(cltx::seen_from<cltx::host_side>(write).way == cltx::direction::read);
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
