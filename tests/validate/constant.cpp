// Every validator is usable in a constant expression, and takes structs that are not cltx's own.
#include <cltx/validate.hpp>

#include <string_view>

namespace constant {

using cltx::direction, cltx::rule;

struct own_buffer {
  std::uintptr_t id, context = 0, root = 0;
  std::size_t size = 64, offset = 0;
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  cl_mem_flags flags = 0;
};

constexpr cltx::queue_facts queue{.images = true, .svm = true};
constexpr own_buffer parent{1}, child{.id = 2, .root = 1, .size = 32, .offset = 32},
    abroad{.id = 3, .context = 9};
constexpr std::size_t zero[] = {0, 0, 0}, box[] = {4, 2, 1}, second_row[] = {0, 1, 0};
constexpr char host[64] = {}, other_host[64] = {};

static_assert(!cltx::validate_read_write_buffer(queue, direction::write, parent, 0, 64, host));
static_assert(!cltx::validate_read_write_buffer_rect(queue, direction::read, parent, {zero, 60}, {zero}, box,
                                                     host));
static_assert(!cltx::validate_copy_buffer(queue, parent, child, 0, 0, 32));
static_assert(cltx::validate_copy_buffer(queue, parent, child, 1, 0, 32).rule == rule::copy_overlap);
static_assert(!cltx::validate_copy_buffer_rect(queue, parent, child, {zero, 36}, {zero, 8}, box),
              "rows interleave");
static_assert(cltx::validate_copy_buffer_rect(queue, parent, child, {zero, 37}, {zero, 8}, box).rule ==
              rule::copy_overlap);
static_assert(!cltx::validate_copy_buffer_p2p(queue, parent, abroad, 0, 0, 8));
static_assert(cltx::validate_copy_buffer_p2p(queue, abroad, abroad, 0, 8, 8).code == CL_INVALID_CONTEXT);
static_assert(cltx::validate_copy_buffer(queue, abroad, cltx::memory_facts{}, 0, 0, 8).code ==
              CL_INVALID_MEM_OBJECT);
static_assert(!cltx::validate_fill_buffer(queue, parent, host, 2, 2, 6));
static_assert(!cltx::validate_map_buffer(queue, parent, 0, 0, 64));
static_assert(cltx::validate_unmap(queue, own_buffer{.id = 1, .type = CLTX_MEM_OBJECT_PIPE}, host).code ==
              CL_INVALID_MEM_OBJECT);

// Two rows of 4 bytes at pitch 16, on the parent's storage.
constexpr cltx::image_facts view{.memory = {.id = 4, .type = CL_MEM_OBJECT_IMAGE2D, .root = 1},
                                 .format = {CL_R, CL_UNORM_INT8},
                                 .pixel_size = 1,
                                 .width = 4,
                                 .height = 2,
                                 .buffer = 1,
                                 .row_pitch = 16};
constexpr std::size_t one_row[] = {4, 1, 1};
static_assert(!cltx::validate_copy_image_buffer(queue, direction::read, view, parent, zero, box, 4),
              "into the gap");
static_assert(cltx::validate_copy_image_buffer(queue, direction::write, view, parent, zero, box, 9).rule ==
              rule::copy_overlap);
static_assert(!cltx::validate_copy_image(queue, view, view, zero, second_row, one_row));
static_assert(!cltx::validate_fill_image(queue, view, host, zero, box));
static_assert(cltx::validate_read_write_image(queue, direction::read, view, zero, box, {3, 0}, host).rule ==
              rule::rect_row_pitch_too_small);
static_assert(cltx::validate_map_image(queue, view, 0, zero, box, nullptr, nullptr).rule ==
              rule::argument_null);

// Levels of one opaque image never overlap each other.
constexpr cltx::image_facts mipmapped{.memory = {.id = 5, .type = CL_MEM_OBJECT_IMAGE2D},
                                      .pixel_size = 4,
                                      .width = 8,
                                      .height = 8,
                                      .mip_levels = 2};
constexpr std::size_t level_one[] = {0, 0, 1};
static_assert(!cltx::validate_copy_image(queue, mipmapped, mipmapped, zero, level_one, box));
static_assert(cltx::validate_copy_image(queue, mipmapped, mipmapped, zero, second_row, box).rule ==
              rule::copy_overlap);

static_assert(!cltx::validate_svm_memcpy(queue, {host}, {other_host}, 8));
static_assert(cltx::validate_svm_memcpy(queue, {host}, {host}, 8).rule == rule::copy_overlap);
static_assert(cltx::validate_svm_fill(queue, {host}, host, 3, 9).rule == rule::fill_pattern_size);

// A pitch of 0 means packed.
static_assert(cltx::span_of(cltx::byte_region{3, 4, 2}, {}).value() == 24);
static_assert(cltx::span_of(cltx::byte_region{3, 4, 2}, {4}).value() == 31);
static_assert(cltx::footprint{{5}, {3, 4, 2}}.end() == 29);
static_assert(cltx::overlaps(cltx::footprint{{}, {3, 4, 2}}, {{23}, {1}}));
static_assert(!cltx::overlaps(cltx::footprint{{0, {4}}, {3, 4, 2}}, {{3, {4}}, {1, 4, 2}}));
static_assert(cltx::overlaps(cltx::buffer_range(parent, {}, {8, 5}), cltx::buffer_range(child, {7}, {1})));

// Facts that are left out give the right answer, or a refusal that names them.
constexpr cltx::memory_facts nameless{.type = CL_MEM_OBJECT_BUFFER, .size = 64}, twin = nameless;
static_assert(cltx::validate_copy_buffer(queue, nameless, nameless, 0, 8, 16).rule == rule::copy_overlap);
static_assert(cltx::validate_copy_buffer(queue, nameless, twin, 0, 8, 16).argument ==
              std::string_view{"memory_facts::id"});
static_assert(!cltx::validate_copy_buffer_rect(queue, nameless, twin, {zero, 4}, {second_row, 8}, box));

constexpr rule empty_read(unsigned api_version) {
  const cltx::queue_facts device{.api_version = api_version};
  return cltx::validate_read_write_buffer(device, direction::read, parent, 0, 0, host).rule;
}
constexpr unsigned made_version(unsigned major, unsigned minor) { return major << 22 | minor << 12; }
static_assert(empty_read(made_version(1, 2)) == rule::buffer_empty_transfer);
static_assert(empty_read(made_version(2, 0) + 9) == rule::buffer_empty_transfer);
static_assert(empty_read(made_version(2, 1)) == rule::none && empty_read(made_version(3, 0)) == rule::none);
static_assert(empty_read(12) == rule::facts_missing && empty_read(1200) == rule::facts_missing);

// Typed origins, regions and pitches.
using cltx::byte_origin, cltx::byte_pitch, cltx::byte_region, cltx::pixel_origin, cltx::pixel_region;

static_assert(!cltx::validate_copy_buffer_rect(queue, parent, child, {byte_origin{}, byte_pitch{36}},
                                               {.pitch = {8}}, byte_region{4, 2}));
static_assert(cltx::validate_copy_buffer_rect(queue, parent, child, {byte_origin{1}, byte_pitch{36}},
                                              {.pitch = {8}}, byte_region{4, 2})
                  .rule == rule::copy_overlap);
static_assert(cltx::validate_read_write_buffer_rect(queue, direction::read, parent,
                                                    {byte_origin{1}, byte_pitch{60}}, {}, byte_region{4, 2},
                                                    host)
                  .rule == rule::buffer_out_of_bounds);
static_assert(!cltx::validate_copy_image(queue, mipmapped, mipmapped, pixel_origin{}, {pixel_origin{}, 1},
                                         pixel_region{4, 2}));
static_assert(cltx::validate_copy_image(queue, mipmapped, mipmapped, pixel_origin{}, pixel_origin{4, 0, 1},
                                        pixel_region{4, 2})
                  .rule == rule::image_unused_origin);
static_assert(cltx::validate_fill_image(queue, view, host, {pixel_origin{}, 1}, pixel_region{1}).rule ==
              rule::image_mip_level);
static_assert(cltx::validate_read_write_image(queue, direction::read, view, pixel_origin{0, 1},
                                              pixel_region{4, 2}, {}, host)
                  .rule == rule::image_out_of_bounds);
static_assert(!cltx::validate_copy_image_buffer(queue, direction::read, view, parent, pixel_origin{},
                                                pixel_region{4, 2}, 4));
static_assert(!cltx::validate_map_image(queue, view, 0, pixel_origin{}, pixel_region{4, 2}, zero, nullptr));

template <class Origin, class Pitch, class Region>
concept is_rect = requires(Origin origin, Pitch pitch, Region region) {
  cltx::validate_copy_buffer_rect(queue, parent, child, {origin, pitch}, {origin, pitch}, region);
};
static_assert(is_rect<byte_origin, byte_pitch, byte_region>);
static_assert(!is_rect<byte_pitch, byte_origin, byte_region> &&
              !is_rect<byte_region, byte_pitch, byte_origin>);
static_assert(!is_rect<byte_origin, byte_pitch, pixel_region>);

// Sizes at the end of the address space.
static_assert(!cltx::checked_size{SIZE_MAX}.at_most(SIZE_MAX));
static_assert(cltx::span_of(cltx::byte_region{1, 2, 2}, {SIZE_MAX / 2 + 1}).overflowed());
static_assert(!cltx::check::slice_fits(0, SIZE_MAX, 1, "slice_pitch"), "one row may have any pitch");

// Levels shrink to one pixel, and keep their layers.
constexpr cltx::image_facts stack{.memory = {.id = 6, .type = CL_MEM_OBJECT_IMAGE2D_ARRAY},
                                  .pixel_size = 1,
                                  .width = 8,
                                  .height = 2,
                                  .layers = 4,
                                  .row_pitch = 8,
                                  .slice_pitch = 64};
static_assert(cltx::extent_of(stack, 2) == pixel_region{2, 1, 4});
constexpr std::size_t second_layer[] = {0, 0, 1}, all_layers[] = {8, 2, 4};
static_assert(cltx::image_range(stack, second_layer, {1}).bytes.at.offset == 64);
static_assert(cltx::validate_copy_image_buffer(queue, direction::read, stack, child, zero, all_layers, 0)
                  .rule == rule::buffer_out_of_bounds);
static_assert(cltx::axis_steps(CL_MEM_OBJECT_IMAGE2D, {8, 1}, {4, 2}).slice == 16);

// A mipmapped row: its pitch says nothing of where a level lies, and only origin[1] holds the level.
constexpr cltx::image_facts row_levels{.memory = {.id = 7, .type = CL_MEM_OBJECT_IMAGE1D},
                                       .pixel_size = 1,
                                       .width = 8,
                                       .mip_levels = 2,
                                       .row_pitch = 8};
constexpr std::size_t level_and_more[] = {0, 1, 1};
static_assert(!cltx::validate_copy_image(queue, row_levels, row_levels, zero, second_row, one_row));
static_assert(cltx::validate_copy_image(queue, row_levels, row_levels, zero, level_and_more, one_row).rule ==
              rule::image_unused_origin);

constexpr cltx::image_facts unrelated_row{
    .memory = {.id = 8, .type = CL_MEM_OBJECT_IMAGE1D_BUFFER}, .pixel_size = 1, .width = 8};
static_assert(!cltx::validate_copy_image_buffer(queue, direction::read, unrelated_row, nameless, zero,
                                                one_row, 0));
static_assert(cltx::validate_copy_buffer_p2p(queue, abroad, own_buffer{.id = 9, .flags = CLTX_MEM_IMMUTABLE},
                                             0, 0, 8)
                  .rule == rule::memory_immutable);
static_assert(cltx::validate_copy_buffer_rect(queue, parent, child, {byte_origin{32}, byte_pitch{4}},
                                              {.pitch = {8}}, byte_region{4, 2})
                      .wording == cltx::wording::usual,
              "one start, but other bytes");
static_assert(!cltx::validate_svm_memcpy(queue, {host}, {host}, 0));
constexpr const void* pointers[] = {host};
static_assert(!cltx::validate_svm_migrate(queue, 1, pointers, zero, 0,
                                          [](const void*) {
                                            return cltx::allocation_facts{CLTX_POINTER_HOST};
                                          }),
              "a size of 0 has no range to judge");

#if defined(CLTX_CHECK) || defined(CLTX_CHECK_GROUP) || defined(CLTX_NEEDS)
#error "a private macro has leaked"
#endif

}  // namespace constant
