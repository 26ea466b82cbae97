// The C functions pass each argument on to its place.
#include "support/catch.hpp"
#include "support/fake_runtime.hpp"
#include "support/oracle.hpp"

#include <cltx/cltx.h>

TEST_CASE("the C validators name the rule and the argument") {
  using fake = test::fake_runtime;
  using test::xyz;
  cltx_queue_facts queue{.context = 1, .images = true, .svm = true};
  const cltx_memory_facts a = fake::buffer(1).memory, b = fake::buffer(2).memory;
  cltx_memory_facts sealed = b;
  sealed.flags = CL_MEM_HOST_READ_ONLY | CLTX_MEM_IMMUTABLE;
  const cltx_image_facts plane = fake::image(3, CL_MEM_OBJECT_IMAGE2D),
                         other = fake::image(4, CL_MEM_OBJECT_IMAGE2D);
  const xyz zero{}, far{300}, box{4, 2, 1};
  alignas(16) char host[64] = {};
  const void* const pointers[] = {host};
  const std::size_t size = 9;
  const cltx_allocation_facts eight{CLTX_POINTER_SVM, cltx::identity(host), 8};
  const cl_uint point = 1;
  cl_event event = nullptr;
  cl_mem memory = nullptr;

  const std::pair<cltx_violation, const char*> cases[] = {
      {cltx_validate_read_buffer(queue, sealed, 0, 256, host), " "},
      {cltx_validate_read_buffer({.invalid = true}, a, 0, 1, host), "queue.invalid command_queue"},
      {cltx_validate_write_buffer(queue, sealed, 0, 1, host), "memory.host_cannot_write buffer"},
      {cltx_validate_read_buffer_rect(queue, sealed, zero, far, box, 4, 0, 3, 0, host),
       "rect.row_pitch_too_small host_row_pitch"},
      {cltx_validate_write_buffer_rect(queue, a, zero, far, box, 4, 9, 0, 0, host),
       "rect.slice_pitch_not_multiple buffer_slice_pitch"},
      {cltx_validate_copy_buffer(queue, a, b, 0, 255, 2), "buffer.out_of_bounds dst_buffer"},
      {cltx_validate_copy_buffer_p2p(queue, a, b, 255, 0, 2), "buffer.out_of_bounds src_buffer"},
      {cltx_validate_copy_buffer_rect(queue, a, b, zero, far, box, 8, 16, 0, 0),
       "buffer.out_of_bounds dst_buffer"},
      {cltx_validate_fill_buffer(queue, a, host, 4, 2, 8), "fill.misaligned offset"},
      {cltx_validate_map_buffer(queue, a, CL_MAP_READ, 1, 0), "map.empty size"},
      {cltx_validate_unmap(queue, {}, host), "memory.invalid memobj"},
      {cltx_validate_migrate(queue, 1, &memory, 4, [](cl_mem) { return fake::buffer(1).memory; }),
       "migrate.unknown_flags flags"},
      {cltx_validate_wait_list(queue, 1, &event, true,
                               [](cl_event) { return cltx_event_facts{false, 1, true}; }),
       "wait_list.failed_event event_wait_list"},
      {cltx_validate_read_image(queue, plane, zero, box, 0, 64, host),
       "image.unused_slice_pitch slice_pitch"},
      {cltx_validate_write_image(queue, plane, zero, box, 15, 0, host),
       "rect.row_pitch_too_small input_row_pitch"},
      {cltx_validate_copy_image(queue, plane, other, zero, far, box), "image.out_of_bounds dst_origin"},
      {cltx_validate_copy_image_to_buffer(queue, plane, sealed, zero, box, 0), "memory.immutable dst_buffer"},
      {cltx_validate_copy_buffer_to_image(queue, sealed, plane, 225, zero, box),
       "buffer.out_of_bounds src_buffer"},
      {cltx_validate_fill_image(queue, plane, host, far, box), "image.out_of_bounds origin"},
      {cltx_validate_map_image(queue, plane, CL_MAP_READ, zero, box, nullptr, &size),
       "argument.null image_row_pitch"},
      {cltx_validate_svm_memcpy(queue, host + 32, {}, host, eight, 9, false), "svm.out_of_bounds src_ptr"},
      {cltx_validate_svm_fill(queue, host, eight, host, 4, 6), "fill.partial_pattern size"},
      {cltx_validate_svm_map(queue, 8, host, eight, 8), "map.unknown_flags map_flags"},
      {cltx_validate_svm_unmap(queue, nullptr), "argument.null svm_ptr"},
      {cltx_validate_svm_migrate(queue, 1, pointers, &size, 0, nullptr), " "},
      {cltx_validate_svm_free(queue, 1, nullptr), "svm.count_mismatch svm_pointers"},
      {cltx_validate_recording({}, true, nullptr, nullptr), "record.wrong_queue command_queue"},
      {cltx_validate_sync_points({}, 1, &point), "sync_point.invalid sync_point_wait_list"},
  };
  for (const auto& [found, expected] : cases)
    CHECK(fmt::format("{} {}", found.id, found.argument) == expected);

  CHECK(!cltx_waive(&queue, "argument.null"));
  CHECK(cltx_waive(&queue, "map.empty"));
  CHECK(cltx_validate_map_buffer(queue, a, CL_MAP_READ, 1, 0).code == CL_SUCCESS);
}

TEST_CASE("the C host backend matches the oracle, on the adopter's threads") {
  cltx_host host;
  cltx_host_detect(&host);
  int splits = 0;
  host.first_cache = 64;
  host.threads = 2;
  host.pool = &splits;
  host.for_each = [](void* pool, std::size_t count, void (*task)(const void*, std::size_t),
                     const void* argument) {
    ++*static_cast<int*>(pool);
    while (count > 0) task(argument, --count);
  };
  test::dice dice{5};
  for (int round = 0; round < 100; ++round) {
    const test::shape s = dice.any_shape(8000, 4);
    const test::byte_vector source = dice.bytes(s.from.end(s.region));
    test::byte_vector actual = dice.bytes(s.to.end(s.region)), expected = actual;
    const test::xyz from{s.from.offset}, to{s.to.offset};
    if (round % 2 == 0) {
      cltx_host_copy_rect(&host, source.data(), actual.data(), from, to, s.region.data(), s.from.row,
                          s.from.slice, s.to.row, s.to.slice);
      test::oracle_copy(s, source.data(), expected.data());
    } else {
      cltx_host_fill_rect(&host, actual.data(), to, s.region.data(), s.to.row, s.to.slice, source.data(), 4);
      test::oracle_fill(s, {source.data(), 4}, expected.data());
    }
    REQUIRE(test::first_difference(actual, expected) == -1);
  }
  CHECK(splits > 0);

  char text[] = "........";
  const float color[] = {'a' / 255.F, 'b' / 255.F, 0, 0};
  char pixel[CLTX_MAX_PIXEL_SIZE];
  cltx_host_fill(&host, text, 4, pixel, cltx_pack_color({CL_RG, CL_UNORM_INT8}, color, pixel));
  cltx_host_copy(&host, text, text + 5, 2);
  CHECK(text == std::string{"abab.ab."});
  CHECK(cltx_pack_color({CL_RG, 0}, color, pixel) == 0);

  std::size_t row = 0, slice = 0;
  cltx_resolve_pitches(test::xyz{4, 2, 2}, &row, &slice);
  CHECK((row == 4 && slice == 8));
}

TEST_CASE("C has rules of its own, and callbacks with user data") {
  cltx_own_rule even{"my.even", CL_INVALID_VALUE, "{arg} is {1}"};
  const std::uint64_t numbers[9] = {0, 7};
  const cltx_violation found = cltx_require({}, &even, false, "width", 9, numbers);
  char sentence[CLTX_MAX_MESSAGE_SIZE];
  cltx_describe(&found, sentence, sizeof sentence);
  CHECK((found.code == CL_INVALID_VALUE && sentence == std::string{"width is 7 [my.even]"}));
  CHECK(cltx_require({}, &even, true, "width", 0, nullptr).code == CL_SUCCESS);
  CHECK(cltx_require({.waived_ids = "my.even"}, &even, false, "width", 0, nullptr).code == CL_SUCCESS);
  even.mandatory = true;
  CHECK(cltx_require({.waived_ids = "my.even"}, &even, false, "width", 0, nullptr).code == CL_INVALID_VALUE);
  even.code = CL_SUCCESS;
  CHECK(cltx_require({}, &even, false, "width", 0, nullptr).code == CL_INVALID_OPERATION);

  cl_event event = nullptr;
  cltx_event_facts failed{.failed = true};
  const auto describe = [](void* facts, cl_event) { return *static_cast<cltx_event_facts*>(facts); };
  CHECK(cltx_validate_wait_list_with({}, 1, &event, true, describe, &failed).id ==
        std::string{"wait_list.failed_event"});

  const auto rect = [&](std::size_t row_pitch) {
    const cltx_allocation_facts allocation{CLTX_POINTER_SVM, cltx::identity(sentence), 12};
    return cltx_validate_svm_rect({.svm = true}, sentence, allocation, test::xyz{}, test::xyz{4, 2, 1},
                                  row_pitch, 0)
        .id;
  };
  CHECK(rect(8) == std::string{});
  CHECK(rect(9) == std::string{"svm.out_of_bounds"});
}

TEST_CASE("C lowers an image command to a plan, and runs it") {
  const cltx_image_facts layers = test::fake_runtime::image(1, CL_MEM_OBJECT_IMAGE1D_ARRAY);
  const test::xyz origin{1, 2, 0}, region{3, 4, 1};
  std::size_t bytes[3];
  cltx_image_region(layers, region, bytes);
  const cltx_plan read = cltx_plan_copy(bytes, cltx_image_layout(layers, origin, region, 0, 0),
                                        cltx_image_host_layout(layers, region, 16, 40));
  CHECK(cltx_span(read.region, read.destination) == 132);

  test::dice dice{1};
  const test::byte_vector image = dice.bytes(256);
  test::byte_vector got = dice.bytes(200), expected = got;
  cltx_host_run_copy(nullptr, &read, image.data(), got.data());
  test::oracle_copy({{12, 4, 1}, {68, 32, 0}, {0, 40, 0}}, image.data(), expected.data());
  const cltx_plan fill = cltx_plan_fill(bytes, cltx_rect_layout(origin, bytes, 50, 0));
  got.resize(300);
  expected.resize(300);
  cltx_host_run_fill(nullptr, &fill, got.data(), image.data(), 4);
  test::oracle_fill({{12, 4, 1}, {}, {101, 50, 0}}, {image.data(), 4}, expected.data());
  CHECK(test::first_difference(got, expected) == -1);
}

TEST_CASE("C has the map table") {
  using fake = test::fake_runtime;
  const cltx_memory_facts buffer = fake::buffer(1).memory;
  cltx_image_facts row = fake::image(2, CL_MEM_OBJECT_IMAGE1D_BUFFER);
  row.memory.root = 1;
  cltx_map_table* const table = cltx_maps_create();
  cltx_map_ticket ticket, other;
  int payload = 0;
  const auto claim_pixel = [&](cltx_queue_facts queue, std::size_t x) {
    return cltx_maps_claim_image(table, queue, row, CL_MAP_WRITE, test::xyz{x}, test::xyz{1, 1, 1}, &payload,
                                 &other)
        .code;
  };
  CHECK(cltx_maps_claim_buffer(table, {}, buffer, CL_MAP_WRITE, 4, 4, &payload, &ticket).code == CL_SUCCESS);
  CHECK(cltx_maps_claim_buffer(table, {}, {.size = 8}, 0, 0, 4, nullptr, &other).id ==
        std::string{"facts.missing"});
  CHECK(claim_pixel({}, 1) == CL_INVALID_OPERATION);
  CHECK(claim_pixel({}, 2) == CL_SUCCESS);
  CHECK(claim_pixel({.waived_ids = "map.overlapping_write"}, 1) == CL_SUCCESS);
  CHECK(cltx_maps_find(table, 1, &row, &other).code == CL_INVALID_VALUE);
  cltx_maps_bind(table, &ticket, &row);
  CHECK(cltx_maps_find(table, 1, &row, &other).code == CL_SUCCESS);
  CHECK(cltx_maps_payload(table, other) == &payload);
  cltx_maps_end(table, ticket);
  CHECK((cltx_maps_count(table, 1) == 0 && cltx_maps_count(table, 2) == 2));
  int released = 0;
  cltx_maps_forget(table, 2, [](void* count, void*) { ++*static_cast<int*>(count); }, &released);
  CHECK((released == 2 && cltx_maps_count(table, 2) == 0));
  CHECK(cltx_map_access(0, CL_MEM_HOST_READ_ONLY) == CL_MAP_READ);
  cltx_maps_destroy(table);
}

TEST_CASE("C has the parts of the validators, with the command's own names and the queue's waivers") {
  using fake = test::fake_runtime;
  using test::xyz;
  const cltx_queue_facts queue{.context = 1, .images = true, .svm = true};
  const cltx_queue_facts lenient{.context = 1, .waived_ids = "memory.immutable copy.overlap"};
  const cltx_memory_facts buffer = fake::buffer(1).memory;
  cltx_memory_facts sealed = buffer, hidden = buffer, child = fake::buffer(2).memory;
  sealed.flags = CLTX_MEM_IMMUTABLE;
  hidden.flags = CL_MEM_HOST_WRITE_ONLY;
  child.root = buffer.id;
  child.offset = 4;
  const cltx_image_facts plane = fake::image(3, CL_MEM_OBJECT_IMAGE2D);
  const xyz zero{}, far{300}, box{4, 2, 2};
  const cltx_rect_names names{"it", "at", "row", "slice"};
  char host[64] = {};
  const cltx_allocation_facts twenty{CLTX_POINTER_SVM, cltx::identity(host), 20};
  const auto columns = [&](std::size_t from, std::size_t to) {
    return cltx_plan_copy(box, {from, 8, 0}, {to, 8, 0});
  };

  const std::pair<cltx_violation, const char*> cases[] = {
      {cltx_validate_queue(queue), " "},
      {cltx_validate_queue({.on_device = true}), "queue.on_device command_queue"},
      {cltx_check_usable_buffer({.invalid = true}, buffer, "it"), "queue.invalid command_queue"},
      {cltx_check_usable_buffer(queue, buffer, "it"), " "},
      {cltx_check_usable_buffer(queue, plane.memory, "it"), "memory.wrong_type it"},
      {cltx_check_usable_image(queue, plane, "it"), " "},
      {cltx_check_usable_image(queue, {}, "it"), "memory.invalid it"},
      {cltx_check_host_read(queue, hidden, "it"), "memory.host_cannot_read it"},
      {cltx_check_host_write(queue, hidden, "it"), " "},
      {cltx_check_host_write(queue, sealed, "it"), "memory.immutable it"},
      {cltx_check_mutable(queue, sealed, "it"), "memory.immutable it"},
      {cltx_check_mutable(lenient, sealed, "it"), " "},
      {cltx_check_buffer_range(queue, buffer, 250, 6, "it"), " "},
      {cltx_check_buffer_range(queue, buffer, 250, 7, "it"), "buffer.out_of_bounds it"},
      {cltx_check_svm_range(queue, host + 4, twenty, 16, "it"), " "},
      {cltx_check_svm_range(queue, host + 4, twenty, 17, "it"), "svm.out_of_bounds it"},
      {cltx_check_rect_in_buffer(queue, buffer, zero, box, 8, 16, names), " "},
      {cltx_check_rect_in_buffer(queue, buffer, far, box, 8, 16, names), "buffer.out_of_bounds it"},
      {cltx_check_rect_in_buffer(queue, buffer, zero, nullptr, 0, 0, names), "argument.null region"},
      {cltx_check_rect_in_buffer(queue, buffer, nullptr, box, 0, 0, names), "argument.null at"},
      {cltx_check_rect_in_host(queue, host, far, box, 8, 16, names), " "},
      {cltx_check_rect_in_host(queue, nullptr, zero, box, 0, 0, names), "argument.null it"},
      {cltx_check_rect_in_host(queue, host, zero, box, 3, 0, names), "rect.row_pitch_too_small row"},
      {cltx_check_rect_in_svm(queue, host + 4, twenty, zero, box, 0, 0, names), " "},
      {cltx_check_rect_in_svm(queue, host + 5, twenty, zero, box, 0, 0, names), "svm.out_of_bounds it"},
      {cltx_check_rect_in_svm(queue, host, {}, zero, box, 8, 8, names), "rect.slice_pitch_too_small slice"},
      {cltx_check_rect_in_svm(queue, host, {}, zero, zero, 0, 0, names), "region.empty region"},
      {cltx_check_region_in_image(queue, plane, zero, xyz{4, 2, 1}, "at"), " "},
      {cltx_check_region_in_image(queue, plane, far, xyz{4, 2, 1}, "at"), "image.out_of_bounds at"},
      {cltx_check_fill_arguments(queue, host, 4, 8, "width"), " "},
      {cltx_check_fill_arguments(queue, host, 4, 6, "width"), "fill.partial_pattern width"},
      {cltx_check_fill_arguments(queue, host, 3, 6, "width"), "fill.pattern_size pattern_size"},
      {cltx_check_buffers_apart(queue, columns(0, 0), buffer, child, "it"), " "},
      {cltx_check_buffers_apart(queue, columns(4, 0), buffer, child, "it"), "copy.overlap it"},
      {cltx_check_buffers_apart(queue, columns(0, 0), buffer, fake::buffer(2).memory, "it"), " "},
      {cltx_check_buffers_apart(lenient, columns(4, 0), buffer, child, "it"), " "},
      {cltx_check_pointers_apart(queue, columns(0, 1), host, host + 3, "it"), " "},
      {cltx_check_pointers_apart(queue, columns(1, 0), host, host + 4, "it"), "copy.overlap it"},
      {cltx_check_pointers_apart(lenient, columns(0, 0), host, host, "it"), " "},
  };
  for (const auto& [found, expected] : cases)
    CHECK(fmt::format("{} {}", found.id, found.argument) == expected);
}

TEST_CASE("C plans each image command in one call, at the pitches in the facts") {
  using test::xyz;
  // Pixels of 4 bytes. The array's layers are its rows, and lie at its slice pitch.
  cltx_image_facts layers = test::fake_runtime::image(1, CL_MEM_OBJECT_IMAGE1D_ARRAY);
  layers.row_pitch = 36;
  layers.slice_pitch = 72;
  cltx_image_facts volume = test::fake_runtime::image(2, CL_MEM_OBJECT_IMAGE3D);
  volume.row_pitch = 40;
  volume.slice_pitch = 400;
  const xyz in_layers{1, 2, 0}, in_volume{2, 1, 1}, strip{3, 2, 1};

  const auto rows_of = [](const cltx_plan& plan) {
    std::string rows;
    const auto append = [](void* text, std::size_t from, std::size_t to, std::size_t size) {
      *static_cast<std::string*>(text) += fmt::format("{}>{}:{} ", from, to, size);
    };
    cltx_for_each_row(&plan, append, &rows);
    return rows;
  };
  CHECK(rows_of(cltx_plan_read_image(layers, in_layers, strip, 16, 48)) == "148>0:12 220>48:12 ");
  CHECK(rows_of(cltx_plan_write_image(volume, in_volume, xyz{3, 2, 2}, 16, 48)) ==
        "0>448:12 16>488:12 48>848:12 64>888:12 ");
  CHECK(rows_of(cltx_plan_copy_image(layers, volume, in_layers, in_volume, strip)) ==
        "148>448:12 220>488:12 ");
  const cltx_plan fill = cltx_plan_fill_image(volume, in_volume, strip);
  CHECK(fill.destination.offset == 448);
  CHECK(cltx_span(fill.region, fill.destination) == 52);

  CHECK(cltx_pixel_size({CL_RGB, CL_UNORM_SHORT_565}) == 2);
  CHECK(cltx_pixel_size({CL_R, CLTX_UNSIGNED_INT_RAW10}) == 0);
}

TEST_CASE("a guarded C map table locks once in each call, and gives a mapping to one unmap") {
  std::string events;
  cltx_map_table* const table = cltx_maps_create();
  cltx_maps_guard(
      table, [](void* log) { *static_cast<std::string*>(log) += '('; },
      [](void* log) { *static_cast<std::string*>(log) += ')'; }, &events);
  const cltx_memory_facts buffer = test::fake_runtime::buffer(1).memory;
  cltx_map_ticket ticket, second;
  int mapped = 0;
  const auto claim = [&](cltx_map_ticket* result) {
    return cltx_maps_claim_buffer(table, {}, buffer, CL_MAP_WRITE, 0, 4, &mapped, result).code;
  };
  REQUIRE(claim(&ticket) == CL_SUCCESS);
  cltx_maps_bind(table, &ticket, &mapped);

  REQUIRE(cltx_maps_take(table, 1, &mapped, &ticket).code == CL_SUCCESS);
  CHECK(cltx_maps_take(table, 1, &mapped, &second).id == std::string{"map.not_mapped"});
  CHECK(claim(&second) == CL_INVALID_OPERATION);
  cltx_maps_bind(table, &ticket, &mapped);  // as after an unmap that could not be enqueued
  CHECK(cltx_maps_find(table, 1, &mapped, &second).code == CL_SUCCESS);

  REQUIRE(cltx_maps_take(table, 1, &mapped, &ticket).code == CL_SUCCESS);
  CHECK(cltx_maps_payload(table, ticket) == &mapped);
  cltx_maps_end(table, ticket);
  CHECK(cltx_maps_count(table, 1) == 0);
  cltx_maps_forget(table, 1, nullptr, nullptr);
  cltx_maps_destroy(table);
  CHECK(events == "()()()()()()()()()()()()");
}
