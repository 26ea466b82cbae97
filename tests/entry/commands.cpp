// What the shims hand to a runtime.
#include "support/catch.hpp"
#include "support/fake_runtime.hpp"

#include <vector>

namespace handed {

using fake = test::fake_runtime;
using test::xyz;
using buffer = cltx::buffer_side<int>;
using image = cltx::image_side<int>;
using host = cltx::host_side;

template <class Command>
std::vector<std::pair<int, cltx::role>> operands(const Command& command) {
  std::vector<std::pair<int, cltx::role>> list;
  cltx::for_each_operand(command,
                         [&](cltx::memory_use<int> used) { list.emplace_back(used.memory, used.role); });
  return list;
}

TEST_CASE("a rect command has resolved pitches, and offsets from its own sub-buffer") {
  fake r;
  r.objects[fake::a].memory.offset = 1024;
  REQUIRE(r.enqueue(cltx::enqueue_copy_buffer_rect<fake>, fake::a, fake::b, xyz{1, 1, 1}, xyz{}, xyz{4, 2, 2},
                    4U, 16U, 0U, 0U) == CL_SUCCESS);
  const auto command = std::any_cast<cltx::copy_command<buffer, buffer>>(r.command);
  CHECK(command.type == CL_COMMAND_COPY_BUFFER_RECT);
  CHECK(command.source.at == cltx::layout{21, {4, 16}});
  CHECK(command.destination.at == cltx::layout{0, {4, 8}});
  CHECK(cltx::lower(command).region == cltx::byte_region{8, 2, 1});
  CHECK(operands(command) ==
        decltype(operands(command)){{fake::a, cltx::role::read}, {fake::b, cltx::role::write}});
}

TEST_CASE("overwriting a whole object discards its contents") {
  fake r;
  REQUIRE(r.enqueue(cltx::enqueue_fill_image<fake>, fake::plane, r.host.data(), xyz{}, xyz{8, 8, 1}) ==
          CL_SUCCESS);
  CHECK(operands(std::any_cast<cltx::fill_command<image, cltx::fill_color>>(r.command)).at(0).second ==
        cltx::role::write_discard);
  for (const auto& [flags, role] : {std::pair{cl_map_flags{CL_MAP_READ}, cltx::role::read},
                                    {CL_MAP_WRITE, cltx::role::write},
                                    {CL_MAP_WRITE_INVALIDATE_REGION, cltx::role::write_discard}}) {
    r.maps.table.forget(fake::a);
    REQUIRE(r.enqueue(cltx::enqueue_map_buffer<fake>, fake::a, true, flags, 0U, 256U) == CL_SUCCESS);
    CHECK(operands(std::any_cast<cltx::map_command<buffer>>(r.command)).at(0).second == role);
  }
}

TEST_CASE("a partial write, an unmap and a migration keep an object's contents") {
  fake r;
  const int objects[] = {fake::a, fake::plane};
  REQUIRE(r.enqueue(cltx::enqueue_migrate_mem_objects<fake>, 2U, objects,
                    cl_mem_migration_flags{CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED}) == CL_SUCCESS);
  const auto migrated = operands(std::any_cast<cltx::migrate_command<int>>(r.command));
  CHECK(migrated == decltype(migrated){{fake::a, cltx::role::read}, {fake::plane, cltx::role::read}});
  CHECK(operands(cltx::unmap_command<int>{fake::a, nullptr}).at(0).second == cltx::role::write);

  REQUIRE(r.enqueue(cltx::enqueue_copy_buffer<fake>, fake::a, fake::b, 0U, 0U, 256U) == CL_SUCCESS);
  const auto copied = operands(std::any_cast<cltx::copy_command<buffer, buffer>>(r.command));
  CHECK(copied == decltype(copied){{fake::a, cltx::role::read}, {fake::b, cltx::role::write_discard}});

  r.objects[fake::plane].mip_levels = 2;  // so no one level is the whole image
  REQUIRE(r.enqueue(cltx::enqueue_fill_image<fake>, fake::plane, r.host.data(), xyz{}, xyz{8, 8, 1}) ==
          CL_SUCCESS);
  CHECK(operands(std::any_cast<cltx::fill_command<image, cltx::fill_color>>(r.command)).at(0).second ==
        cltx::role::write);
}

TEST_CASE("an image's pitch of 0 means that its level is packed, and a mapping's that its region is") {
  fake r;
  r.objects[fake::volume].mip_levels = 2;
  const auto source_of = [&](int object, xyz origin, cltx::byte_pitch pitch) {
    REQUIRE(r.enqueue(cltx::enqueue_read_image<fake>, object, true, origin, xyz{2, 2, 1}, 0U, 0U,
                      r.host.data()) == CL_SUCCESS);
    return cltx::lower(std::any_cast<cltx::copy_command<image, host>>(r.command),
                       [=](auto&) { return pitch; })
        .source;
  };
  CHECK(source_of(fake::volume, {1, 1, 1, 0}, {}) == cltx::layout{4 + 32 + 256, {32}});
  CHECK(source_of(fake::volume, {1, 1, 1, 1}, {}) == cltx::layout{4 + 16 + 64, {16}});
  CHECK(source_of(fake::volume, {1, 1, 1, 0}, {40}) == cltx::layout{4 + 40 + 320, {40}});
  CHECK(source_of(fake::layers, {1, 3, 0}, {}) == cltx::layout{4 + 96, {32}});
  CHECK(source_of(fake::layers, {1, 3, 0}, {40}) == cltx::layout{4 + 120, {40}});

  r.mapped_pitch = {};
  cltx::byte_pitch got;
  const auto map = [&](int object) {
    return r.enqueue(cltx::enqueue_map_image<fake>, object, true, cl_map_flags{CL_MAP_READ}, xyz{},
                     xyz{2, 3, 1}, &got.row, &got.slice);
  };
  CHECK((map(fake::volume) == CL_SUCCESS && got == cltx::byte_pitch{8, 24}));
  CHECK((map(fake::layers) == CL_SUCCESS && got == cltx::byte_pitch{8, 8}));
}

TEST_CASE("an image without a pixel size has its format's") {
  fake r;
  r.objects[fake::plane].pixel_size = 0;
  r.objects[fake::a].memory.size = 64;
  CHECK(r.enqueue(cltx::enqueue_copy_image_to_buffer<fake>, fake::plane, fake::a, xyz{}, xyz{8, 8, 1}, 0U) ==
        CL_INVALID_VALUE);
  REQUIRE(r.enqueue(cltx::enqueue_fill_image<fake>, fake::plane, r.host.data(), xyz{}, xyz{8, 8, 1}) ==
          CL_SUCCESS);
  const auto fill = std::any_cast<cltx::fill_command<image, cltx::fill_color>>(r.command);
  CHECK(cltx::lower(fill, [](auto&) { return cltx::byte_pitch{}; }).region == cltx::byte_region{256});
}

TEST_CASE("the layers of a 1D array move to the z axis, and step by the slice pitch") {
  fake r;
  REQUIRE(r.enqueue(cltx::enqueue_read_image<fake>, fake::layers, true, xyz{1, 2, 0}, xyz{3, 4, 1}, 16U, 40U,
                    r.host.data()) == CL_SUCCESS);
  const auto command = std::any_cast<cltx::copy_command<image, host>>(r.command);
  CHECK(command.source.origin == cltx::pixel_origin{1, 0, 2});
  CHECK(command.source.region == cltx::pixel_region{3, 1, 4});
  const cltx::copy_plan plan = cltx::lower(command, [](const image&) { return cltx::byte_pitch{32, 100}; });
  CHECK(plan.region == cltx::byte_region{12, 4, 1});
  CHECK(plan.source == cltx::layout{204, {100, 0}});
  CHECK(plan.destination == cltx::layout{0, {40, 0}});
}

TEST_CASE("an SVM fill is a fill with its own command type and the runtime's token") {
  fake r;
  REQUIRE(r.enqueue(cltx::enqueue_svm_mem_fill<fake>, &r.svm[8], "abcd", 4U, 16U) == CL_SUCCESS);
  const auto command = std::any_cast<cltx::fill_command<host>>(r.command);
  CHECK(command.type == CLTX_COMMAND_SVM_MEMFILL);
  CHECK(command.destination.allocation.token == 77);
  CHECK(std::memcmp(command.value.data(), "abcd", 4) == 0);
}

TEST_CASE("the envelope reaches the runtime, and the runtime's code the application") {
  fake r;
  const int wait_list[] = {fake::the_event, fake::the_event};
  int event = 0;
  r.submit_code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  CHECK(cltx::enqueue_write_buffer<fake>.with(r, fake::the_queue, fake::a, 5, 0, 8, r.host.data(), 2,
                                              wait_list, &event) == r.submit_code);
  CHECK(r.envelope.blocking);
  CHECK(r.envelope.wait_list.data() == wait_list);
  CHECK(r.envelope.wait_list.size() == 2);
  CHECK(r.envelope.event == &event);
  CHECK(r.refused_function.empty());
  CHECK(r.enqueue(cltx::enqueue_copy_buffer_p2p<fake>, fake::a, fake::none, 0U, 0U, 8U) ==
        CL_INVALID_MEM_OBJECT);
  CHECK(r.refused_function == "clEnqueueCopyBufferP2PAMD");
}

TEST_CASE("a recording shim has both signatures") {
  constexpr auto shim = cltx::command_fill_buffer<fake>;
  CHECK(shim(fake::the_recording, 0, fake::a, "a", 1, 0, 8, 0, nullptr, nullptr, nullptr) == CL_SUCCESS);
  CHECK(shim(fake::the_recording, 0, nullptr, fake::a, "a", 1, 0, 257, 0, nullptr, nullptr, nullptr) ==
        CL_INVALID_VALUE);
}

TEST_CASE("the map table sees through aliases, and ends a writing mapping first") {
  fake r;
  REQUIRE(r.enqueue(cltx::enqueue_map_buffer<fake>, fake::a, true, cl_map_flags{CL_MAP_WRITE}, 0U, 8U) ==
          CL_SUCCESS);
  std::size_t row = 0, slice = 9;
  const auto map_pixel = [&](std::size_t x) {
    return r.enqueue(cltx::enqueue_map_image<fake>, fake::row_of_a, true, cl_map_flags{CL_MAP_WRITE}, xyz{x},
                     xyz{1, 1, 1}, &row, &slice);
  };
  CHECK(map_pixel(1) == CL_INVALID_OPERATION);
  CHECK(row == 0);
  CHECK(map_pixel(2) == CL_SUCCESS);
  CHECK((row == 32 && slice == 0));
  REQUIRE(r.enqueue(cltx::enqueue_map_buffer<fake>, fake::a, true, cl_map_flags{CL_MAP_READ}, 0U, 8U) ==
          CL_SUCCESS);
  REQUIRE(r.enqueue(cltx::enqueue_unmap_mem_object<fake>, fake::a, r.host.data()) == CL_SUCCESS);
  CHECK(r.maps.table.count(fake::a) == 1);
  CHECK(map_pixel(1) == CL_SUCCESS);
}

TEST_CASE("map flags of 0 give the access that the object allows, and never conflict") {
  for (const auto& [object, access] : {std::pair<cl_mem_flags, cl_map_flags>{0, CL_MAP_READ | CL_MAP_WRITE},
                                       {CL_MEM_HOST_READ_ONLY, CL_MAP_READ},
                                       {CLTX_MEM_IMMUTABLE, CL_MAP_READ},
                                       {CL_MEM_HOST_WRITE_ONLY, CL_MAP_WRITE},
                                       {CL_MEM_HOST_NO_ACCESS, 0}}) {
    fake r;
    const auto map = [&](cl_map_flags flags) {
      return r.enqueue(cltx::enqueue_map_buffer<fake>, fake::a, true, flags, 0U, 8U);
    };
    REQUIRE(map(0) == CL_SUCCESS);
    REQUIRE(map(CL_MAP_WRITE) == CL_SUCCESS);
    r.objects[fake::a].memory.flags = r.objects[fake::row_of_a].memory.flags = object;
    REQUIRE(map(0) == CL_SUCCESS);
    CHECK(std::any_cast<cltx::map_command<buffer>>(r.command).flags == access);
    std::size_t row = 0;
    REQUIRE(r.enqueue(cltx::enqueue_map_image<fake>, fake::row_of_a, true, cl_map_flags{0}, xyz{},
                      xyz{1, 1, 1}, &row, nullptr) == CL_SUCCESS);
    CHECK(std::any_cast<cltx::map_command<image>>(r.command).flags == access);
  }
}

TEST_CASE("a query answers with its size, or refuses and writes nothing") {
  char text[4] = "xyz";
  std::size_t size = 0;
  CHECK(cltx::info_query{0, nullptr, &size}.value<cl_ulong>(1) == CL_SUCCESS);
  CHECK(size == 8);
  CHECK(cltx::info_query{4, text, &size}.text("long") == CL_INVALID_VALUE);
  CHECK((size == 8 && text == std::string{"xyz"}));
  CHECK(cltx::info_query{3, text, nullptr}.text("ok") == CL_SUCCESS);
  CHECK(text == std::string{"ok"});
  CHECK(cltx::info_query{4, text, &size}.array(std::vector<int>{}) == CL_SUCCESS);
  CHECK(size == 0);
}

}  // namespace handed
