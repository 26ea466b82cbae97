// Each command reaches the runtime with its own event type, and with every argument in its place.
#include "support/any_call.hpp"
#include "support/catch.hpp"

#include <CL/cl_ext.h>

namespace arrival {

using namespace catalogue;
using test::any_call, test::route, test::xyz;
using fake = test::fake_runtime;
using buffer = cltx::buffer_side<int>;
using image = cltx::image_side<int>;
using host = cltx::host_side;

template <class Command>
Command handed(any_call& call) {
  REQUIRE(call.make(route::enqueued) == CL_SUCCESS);
  return std::any_cast<Command>(call.command);
}

TEST_CASE("each command has its event type") {
  // In the order of command_names.
  const cl_command_type types[] = {CL_COMMAND_READ_BUFFER,
                                   CL_COMMAND_WRITE_BUFFER,
                                   CL_COMMAND_COPY_BUFFER,
                                   CL_COMMAND_READ_BUFFER_RECT,
                                   CL_COMMAND_WRITE_BUFFER_RECT,
                                   CL_COMMAND_COPY_BUFFER_RECT,
                                   CL_COMMAND_FILL_BUFFER,
                                   CL_COMMAND_MAP_BUFFER,
                                   CL_COMMAND_READ_IMAGE,
                                   CL_COMMAND_WRITE_IMAGE,
                                   CL_COMMAND_COPY_IMAGE,
                                   CL_COMMAND_COPY_IMAGE_TO_BUFFER,
                                   CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                                   CL_COMMAND_FILL_IMAGE,
                                   CL_COMMAND_MAP_IMAGE,
                                   CL_COMMAND_UNMAP_MEM_OBJECT,
                                   CL_COMMAND_MIGRATE_MEM_OBJECTS,
                                   CL_COMMAND_SVM_MEMCPY,
                                   CL_COMMAND_SVM_MEMFILL,
                                   CL_COMMAND_SVM_MAP,
                                   CL_COMMAND_SVM_UNMAP,
                                   CL_COMMAND_SVM_MIGRATE_MEM,
                                   CL_COMMAND_SVM_FREE,
                                   CL_COMMAND_MEMCPY_INTEL,
                                   CL_COMMAND_MEMFILL_INTEL,
                                   CL_COMMAND_MEMFILL_INTEL,
                                   CL_COMMAND_MIGRATEMEM_INTEL,
                                   CL_COMMAND_MEMADVISE_INTEL};
  static_assert(std::size(types) == std::size(command_names));
  for (std::size_t bit = 0; bit < std::size(types); ++bit) {
    any_call call{commands{1ULL << bit}};
    REQUIRE(call.make(route::enqueued) == CL_SUCCESS);
    CHECK(call.event_type == types[bit]);
    CHECK(std::string{call.envelope.function} == std::string{"clEnqueue"} + command_names[bit]);
    CHECK(call.envelope.blocking == call.is(can_block));
    if (!call.is(recordable)) continue;
    REQUIRE(call.make(route::recorded) == CL_SUCCESS);
    CHECK(call.event_type == types[bit]);
    CHECK(call.recording_envelope.wait_list.data() == call.sync_points);
    CHECK(cltx::find_recording_shim<fake>(std::string{"clCommand"} + command_names[bit] + "KHR") != nullptr);
  }
}

TEST_CASE("copies keep their source and destination apart") {
  for (const commands which : {SVMMemcpy, MemcpyINTEL}) {
    any_call call{which};
    const auto copy = handed<cltx::copy_command<host, host>>(call);
    CHECK((copy.source.pointer == call.from.svm && copy.destination.pointer == call.to.svm));
  }
  any_call out{CopyImageToBuffer}, in{CopyBufferToImage};
  out.to.offset = in.from.offset = 12;
  CHECK(handed<cltx::copy_command<image, buffer>>(out).destination.at == cltx::layout{12, {16, 32}});
  CHECK(handed<cltx::copy_command<buffer, image>>(in).source.at == cltx::layout{12, {16, 32}});
}

TEST_CASE("a map that fails returns no pointer") {
  fake r;
  r.submit_code = CL_MAP_FAILURE;
  CHECK(cltx::enqueue_map_buffer<fake>.with(r, fake::the_queue, fake::a, CL_TRUE, 0, 0, 8, 0, nullptr,
                                            nullptr, nullptr) == nullptr);
}

TEST_CASE("USM commands carry their pointer's kind, and so does a read into USM") {
  any_call advise{MemAdviseINTEL}, read{ReadBufferRect};
  advise.svm_kind = read.svm_kind = CLTX_POINTER_USM_DEVICE;
  advise.queue.svm = false;
  CHECK(handed<cltx::usm_advise_command>(advise).side.allocation.kind == CLTX_POINTER_USM_DEVICE);
  read.pointer = read.svm.data();
  CHECK(handed<cltx::copy_command<buffer, host>>(read).destination.allocation.kind == CLTX_POINTER_UNKNOWN);
  read.queue.usm = true;
  CHECK(handed<cltx::copy_command<buffer, host>>(read).destination.allocation.kind ==
        CLTX_POINTER_USM_DEVICE);

  fake r;
  REQUIRE(r.enqueue(cltx::enqueue_usm_memset<fake>, &r.svm[1], 0x1234, 3U) == CL_SUCCESS);
  const auto fill = std::any_cast<cltx::fill_command<host>>(r.command);
  CHECK((fill.value.size() == 1 && *fill.value.data() == std::byte{0x34} && fill.region.width == 3));
}

TEST_CASE("pixels that share bytes are counted in blocks") {
  struct sample {
    cl_image_format format;
    std::size_t bytes_of_four;
  };
  for (const auto& [format, bytes] : {sample{{CL_R, CLTX_UNSIGNED_INT_RAW10}, 5},
                                      {{CL_R, CLTX_UNSIGNED_INT_RAW12}, 6},
                                      {{CLTX_ORDER_YUYV, CL_UNORM_INT8}, 8},
                                      {{CLTX_ORDER_VYUY, CL_UNORM_INT8}, 8}}) {
    any_call call{CopyImageToBuffer};
    call.first_image().format = format;
    call.first_image().pixel_size = 2;  // what drivers report for all of them
    call.from.origin[0] = 4;
    call.from.origin[1] = 1;
    call.second().size = 2 * bytes;
    const auto copy = handed<cltx::copy_command<image, buffer>>(call);
    const cltx::copy_plan plan = cltx::lower(copy, [](auto&) { return cltx::byte_pitch{}; });
    CHECK(plan.region == cltx::byte_region{bytes, 2});
    CHECK(plan.source == cltx::layout{3 * bytes, {2 * bytes}});
    CHECK(copy.source.pixel_size == (bytes == 8 ? 2 : 0));
    --call.second().size;
    CHECK(call.make(route::enqueued) == CL_INVALID_VALUE);
    CHECK(cltx::validate_fill_image(call.queue, call.first_image(), call.pointer, xyz{}, call.region).rule ==
          cltx::rule::fill_unknown_format);
  }
  static_assert(cltx::in_bytes(cltx::pixel_region{3}, cltx::pixel_block{4, 5}).width == 4);
}

}  // namespace arrival
