/* From validated arguments to bytes. A pitch of 0 always means packed. Part of <cltx/cltx.h>. */
#ifndef CLTX_C_PLAN_H
#define CLTX_C_PLAN_H

#include <cltx/c/violation.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CLTX_MAX_PIXEL_SIZE = 16 };

/* Replaces a pitch of 0 by its default for `region`. */
CLTX_API void cltx_resolve_pitches(const size_t* region, size_t* row_pitch, size_t* slice_pitch);

/* In bytes; 0 for an unknown format, or one whose pixels share bytes. */
CLTX_API size_t cltx_pixel_size(cl_image_format format);

/* Writes the pixel for clEnqueueFillImage's colour and returns its size; 0 for an unknown format. */
CLTX_API size_t cltx_pack_color(cl_image_format format, const void* color, void* pixel);

/* Where a region's bytes lie in one piece of memory. */
typedef struct cltx_layout {
  size_t offset;
  size_t row_pitch;
  size_t slice_pitch;
} cltx_layout;

/* One side of a rect command. */
CLTX_API cltx_layout cltx_rect_layout(const size_t* origin, const size_t* region, size_t row_pitch,
                                      size_t slice_pitch);

/* These three take an image command's origin and region, in pixels. The region in bytes is written to
 * `bytes`. */
CLTX_API void cltx_image_region(cltx_image_facts image, const size_t* region, size_t* bytes);
/* The image's side, from the start of the origin's mip level, which has these pitches. */
CLTX_API cltx_layout cltx_image_layout(cltx_image_facts image, const size_t* origin, const size_t* region,
                                       size_t row_pitch, size_t slice_pitch);
/* The host's side of clEnqueueReadImage or clEnqueueWriteImage. */
CLTX_API cltx_layout cltx_image_host_layout(cltx_image_facts image, const size_t* region, size_t row_pitch,
                                            size_t slice_pitch);

/* The bytes from the first that a side touches to its last: what to flush, starting at its offset. */
CLTX_API size_t cltx_span(const size_t* region, cltx_layout side);

/* A transfer with its contiguous axes merged. An axis of length 1 has pitch 0. */
typedef struct cltx_plan {
  size_t region[3];
  cltx_layout source;
  cltx_layout destination;
} cltx_plan;

/* `region` is in bytes. */
CLTX_API cltx_plan cltx_plan_copy(const size_t* region, cltx_layout source, cltx_layout destination);
CLTX_API cltx_plan cltx_plan_fill(const size_t* region, cltx_layout destination);

/* An image command's plan, from its own arguments. The image lies at the pitches in its facts, which for a
 * mipmap must be those of the origin's level; offsets count from the start of that level. For a copy to or
 * from a buffer, pass pitches of 0 and add the buffer's offset to its side. */
CLTX_API cltx_plan cltx_plan_read_image(cltx_image_facts image, const size_t* origin, const size_t* region,
                                        size_t host_row_pitch, size_t host_slice_pitch);
CLTX_API cltx_plan cltx_plan_write_image(cltx_image_facts image, const size_t* origin, const size_t* region,
                                         size_t host_row_pitch, size_t host_slice_pitch);
CLTX_API cltx_plan cltx_plan_copy_image(cltx_image_facts src, cltx_image_facts dst, const size_t* src_origin,
                                        const size_t* dst_origin, const size_t* region);
/* Its destination is also where a map of the same origin and region lies. */
CLTX_API cltx_plan cltx_plan_fill_image(cltx_image_facts image, const size_t* origin, const size_t* region);

/* For an API without strides: one call for each contiguous row, in ascending order. */
CLTX_API void cltx_for_each_row(const cltx_plan* plan,
                                void (*visit)(void* user_data, size_t src_offset, size_t dst_offset,
                                              size_t size),
                                void* user_data);

#ifdef __cplusplus
}
#endif

#endif
