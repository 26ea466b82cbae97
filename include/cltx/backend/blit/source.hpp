// The blit kernels, in OpenCL C 1.2. Every index is 64 bits wide, and nothing divides.
#pragma once

#include <cltx/version.h>

CLTX_BEGIN_NAMESPACE
namespace blit {

inline constexpr const char* source = R"CL(
// Without AMD's device libraries, as in an offline build, the work-item functions do not link.
#ifdef CLTX_AMDGCN_BUILTINS
#define LANE __builtin_amdgcn_workitem_id_x()
#define GROUP_X __builtin_amdgcn_workgroup_id_x()
#define GROUP_Y __builtin_amdgcn_workgroup_id_y()
#define GROUP_Z __builtin_amdgcn_workgroup_id_z()
#else
#define LANE ((uint)get_local_id(0))
#define GROUP_X get_group_id(0)
#define GROUP_Y get_group_id(1)
#define GROUP_Z get_group_id(2)
#endif

// The members of cltx::blit::geometry.
#define WIDTH g.s0
#define HEIGHT g.s1
#define DEPTH g.s2
#define FROM_PITCH g.s4
#define TO_PITCH g.s7
#define FROM_ROW (src + g.s3 + y * FROM_PITCH + z * g.s5)
#define TO_OFFSET (g.s6 + y * TO_PITCH + z * g.s8)
#define X_BITS (uint)g.s9
#define Y_BITS (uint)g.sa
#define X_STEP g.sb
#define Y_STEP g.sc
#define Z_STEP g.sd

// A group's 256 lanes form a box of 2^X_BITS units by 2^Y_BITS rows by the remaining slices.
#define KERNEL __kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
#define FIRST_UNIT (((ulong)GROUP_X << X_BITS) + (LANE & ((1u << X_BITS) - 1)))
#define FIRST_ROW (((ulong)GROUP_Y << Y_BITS) + (LANE >> X_BITS & ((1u << Y_BITS) - 1)))
#define FIRST_SLICE (((ulong)GROUP_Z << (8 - X_BITS - Y_BITS)) + (LANE >> (X_BITS + Y_BITS)))
#define FOR_EACH_SLICE for (ulong z = FIRST_SLICE; z < DEPTH; z += Z_STEP)
#define FOR_EACH_ROW FOR_EACH_SLICE for (ulong y = FIRST_ROW; y < HEIGHT; y += Y_STEP)

// For rows whose starts and width are multiples of the type's size. A lane keeps four rows in flight, since one
// small element would leave it waiting for memory.
#define ALIGNED_COPY(name, type)                                                              \
  KERNEL name(__global uchar* restrict dst, ulong16 g, __global const uchar* restrict src) {  \
    const ulong from_step = Y_STEP * FROM_PITCH, to_step = Y_STEP * TO_PITCH;                 \
    FOR_EACH_SLICE for (ulong x = FIRST_UNIT; x * sizeof(type) < WIDTH; x += X_STEP) {        \
      ulong y = FIRST_ROW;                                                                    \
      __global const uchar* from = FROM_ROW + x * sizeof(type);                               \
      __global uchar* to = dst + TO_OFFSET + x * sizeof(type);                                \
      for (; y + 3 * Y_STEP < HEIGHT; y += 4 * Y_STEP) {                                      \
        type held[4];                                                                         \
        for (int i = 0; i < 4; ++i, from += from_step) held[i] = *(__global const type*)from; \
        for (int i = 0; i < 4; ++i, to += to_step) *(__global type*)to = held[i];             \
      }                                                                                       \
      for (; y < HEIGHT; y += Y_STEP, from += from_step, to += to_step)                       \
        *(__global type*)to = *(__global const type*)from;                                    \
    }                                                                                         \
  }

ALIGNED_COPY(copy_1, uchar)
ALIGNED_COPY(copy_2, ushort)
ALIGNED_COPY(copy_4, uint)
ALIGNED_COPY(copy_8, uint2)
ALIGNED_COPY(copy_16, uint4)

// A unit is 16 aligned bytes of the destination. `at` is where it starts in the row, perhaps before byte 0.
#define FOR_EACH_UNIT for (long at = FIRST_UNIT * 16 - (TO_OFFSET & 15); at < (long)WIDTH; at += X_STEP * 16)
#define FOR_EACH_BYTE for (int i = 0; i < 16; ++i) if ((ulong)(at + i) < WIDTH)

// For any alignment: a unit is shifted together from the five aligned words that it straddles.
KERNEL copy_shifted(__global uchar* restrict dst, ulong16 g, __global const uchar* restrict src) {
  FOR_EACH_ROW {
    __global const uchar* from = FROM_ROW;
    __global uchar* to = dst + TO_OFFSET;
    FOR_EACH_UNIT {
      const uint skew = (uint)(from - src + at) & 3;
      if (at >= skew && at - skew + 20 <= WIDTH) {
        __global const uint* words = (__global const uint*)(from + at - skew);
        const uint4 low = (uint4)(words[0], words[1], words[2], words[3]), high = (uint4)(low.yzw, words[4]);
        *(__global uint4*)(to + at) = low >> (8 * skew) | high << 1 << (31 - 8 * skew);
      } else {
        uchar held[16];
        FOR_EACH_BYTE held[i] = from[at + i];
        FOR_EACH_BYTE to[at + i] = held[i];
      }
    }
  }
}

// `tile` holds the bytes for the destination's offsets modulo 128. X_STEP is a multiple of 8, so all of a lane's
// units in one row are the same.
KERNEL fill(__global uchar* dst, ulong16 g, ulong16 tile) {
  FOR_EACH_ROW {
    __global uchar* to = dst + TO_OFFSET;
    const uint which = (uint)(FIRST_UNIT + (TO_OFFSET >> 4));
    const ulong8 four = which & 4 ? tile.hi : tile.lo;
    const ulong4 two = which & 2 ? four.hi : four.lo;
    const ulong2 unit = which & 1 ? two.hi : two.lo;
    FOR_EACH_UNIT {
      if (at >= 0 && at + 16 <= WIDTH)
        *(__global ulong2*)(to + at) = unit;
      else
        FOR_EACH_BYTE to[at + i] = (uchar)((i < 8 ? unit.x : unit.y) >> (8 * (i & 7)));
    }
  }
}
)CL";

}  // namespace blit
CLTX_END_NAMESPACE
