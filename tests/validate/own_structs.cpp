// The validators on structs as a C runtime writes them: cl_bool for flags, ints for numbers, pointers for
// identities.
#include "support/catch.hpp"

#include <cltx/validate.hpp>

namespace foreign {

struct context_object {};

struct queue {
  context_object* context;
  int base_alignment_bytes = 16, api_version = 300;
  cl_long max_allocation = 0;
  cl_bool images = CL_TRUE, svm = CL_FALSE, system_svm = CL_FALSE;
  int invalid = 0, on_device = 0, device_unavailable = 0, waived = 0;
};

struct memory {
  context_object* context;
  int type = CL_MEM_OBJECT_BUFFER, size = 64, offset = 0, flags = 0;
  const memory* root = nullptr;
  const memory* id = this;
};

struct image {
  foreign::memory memory;
  const foreign::memory* buffer = nullptr;
  cl_image_format format = {CL_R, CL_UNORM_INT8};
  int pixel_size = 1, width = 4, height = 4, depth = 0, layers = 0, mip_levels = 0, samples = 0;
  cl_uint row_pitch = 4, slice_pitch = 0;
  cl_bool size_unsupported = CL_FALSE, format_unsupported = CL_FALSE;
};

TEST_CASE("validators take a runtime's own structs") {
  using cltx::direction, cltx::rule;
  context_object here, there;
  const queue on{&here};
  const memory parent{&here}, child{.context = &here, .size = 32, .offset = 32, .root = &parent},
      abroad{&there};
  const image view{.memory = {.context = &here, .type = CL_MEM_OBJECT_IMAGE2D, .root = &parent},
                   .buffer = &parent};
  const std::size_t zero[] = {0, 0, 0}, box[] = {4, 2, 1};
  char host[64] = {};

  CHECK_FALSE(cltx::validate_queue(on));
  CHECK_FALSE(cltx::validate_copy_buffer(on, parent, child, 0, 0, 32));
  CHECK(cltx::validate_copy_buffer(on, parent, child, 1, 0, 32).rule == rule::copy_overlap);
  CHECK(cltx::validate_copy_buffer(on, parent, abroad, 0, 0, 8).rule == rule::memory_foreign_context);
  CHECK_FALSE(cltx::validate_copy_buffer_p2p(on, abroad, parent, 0, 0, 8));
  CHECK(cltx::validate_copy_buffer_rect(on, parent, parent, {zero, 4}, {zero, 8}, box).rule ==
        rule::rect_pitches_differ);
  CHECK_FALSE(cltx::validate_read_write_buffer(cltx::queue_facts{.context = cltx::identity(&here)},
                                               direction::write, child, 0, 32, host));
  CHECK_FALSE(cltx::validate_fill_buffer(on, child, host, 4, 0, 32));
  CHECK_FALSE(cltx::validate_unmap(on, child, host));
  CHECK_FALSE(cltx::validate_read_write_image(on, direction::read, view, zero, box, {}, host));
  CHECK_FALSE(cltx::validate_fill_image(on, view, host, zero, box));
  CHECK_FALSE(cltx::validate_map_image(on, view, CL_MAP_READ, zero, box, zero, zero));
  CHECK(cltx::validate_copy_image(on, view, view, zero, zero, box).rule == rule::copy_overlap);
  CHECK(cltx::validate_copy_image_buffer(on, direction::read, view, parent, zero, box, 7).rule ==
        rule::copy_overlap);
  CHECK(cltx::validate_svm_unmap(on, host).rule == rule::svm_no_device_support);
}

}  // namespace foreign
