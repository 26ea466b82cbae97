// The kernels that run a table of copies and fills; table.hpp describes its words. They follow blit::source
// in one program, or stand alone.
#pragma once

#include <cltx/version.h>

CLTX_BEGIN_NAMESPACE
namespace blit {

inline constexpr const char* table_source = R"CL(
#ifdef CLTX_AMDGCN_BUILTINS
#define WORK_ITEM (__builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x())
// The table holds addresses.
#define BUFFER_PARAMETERS
#define SELECT_BUFFER(pointer, word) pointer = (__global uchar*)(word);
#else
#define WORK_ITEM ((uint)get_global_id(0))
#define FOUR_BUFFERS(each, a, b, c, d) each(a) each(b) each(c) each(d)
#define ALL_BUFFERS(each)                                                                                     \
  FOUR_BUFFERS(each, 0, 1, 2, 3) FOUR_BUFFERS(each, 4, 5, 6, 7) FOUR_BUFFERS(each, 8, 9, 10, 11)              \
  FOUR_BUFFERS(each, 12, 13, 14, 15) FOUR_BUFFERS(each, 16, 17, 18, 19) FOUR_BUFFERS(each, 20, 21, 22, 23)    \
  FOUR_BUFFERS(each, 24, 25, 26, 27) FOUR_BUFFERS(each, 28, 29, 30, 31)
#define BUFFER_PARAMETER(n) , __global uchar* buffer_##n
#define BUFFER_PARAMETERS ALL_BUFFERS(BUFFER_PARAMETER)
#define BUFFER_CASE(n) case n: chosen = buffer_##n; break;
// A switch, since an array of the pointers would be in private memory.
#define SELECT_BUFFER(pointer, word) {                  \
    __global uchar* chosen = buffer_0;                  \
    switch ((uint)((word) >> 56)) { ALL_BUFFERS(BUFFER_CASE) } \
    pointer = chosen + ((word) << 8 >> 8);              \
  }
#endif

#define TEAM_SIZE 32
#define UNITS_PER_LANE 4
#define FOR_EACH_OWN_UNIT _Pragma("unroll") for (int i = 0; i < UNITS_PER_LANE; ++i)
#define HAS_UNIT (first_unit + i * TEAM_SIZE < units)
#define BY_SHIFTING 5
#define BY_FILLING 6

// All loads come first, so that they are in flight together.
#define MOVE_ELEMENTS(type) {                                                                       \
    type held[UNITS_PER_LANE];                                                                      \
    FOR_EACH_OWN_UNIT if (HAS_UNIT) held[i] = ((__global const type*)(from + from_row[i]))[x[i]];   \
    FOR_EACH_OWN_UNIT if (HAS_UNIT) ((__global type*)(to + to_row[i]))[x[i]] = held[i];             \
  }

// For these two, a unit is 16 aligned bytes of the destination. `at` is where it starts in the row, perhaps
// before byte 0.

static inline void shift_unit(__global const uchar* from, uint from_low_bits, __global uchar* to, int at,
                              int width) {
  const int skew = (from_low_bits + at) & 3;
  if (at >= skew && at - skew + 20 <= width) {
    __global const uint* words = (__global const uint*)(from + at - skew);
    const uint4 low = (uint4)(words[0], words[1], words[2], words[3]), high = (uint4)(low.yzw, words[4]);
    *(__global uint4*)(to + at) = low >> (8 * skew) | high << 1 << (31 - 8 * skew);
  } else {
    uchar held[16];
    _Pragma("unroll") for (int i = 0; i < 16; ++i) if ((uint)(at + i) < (uint)width) held[i] = from[at + i];
    _Pragma("unroll") for (int i = 0; i < 16; ++i) if ((uint)(at + i) < (uint)width) to[at + i] = held[i];
  }
}

static inline void fill_unit(ulong low, ulong high, __global uchar* to, int at, int width) {
  if (at >= 0 && at + 16 <= width)
    *(__global ulong2*)(to + at) = (ulong2)(low, high);
  else
    for (int i = at < 0 ? -at : 0; i < 16 && at + i < width; ++i)
      to[at + i] = (uchar)((i < 8 ? low : high) >> (8 * (i & 7)));
}

// `head` is a cltx::blit::table_head. `words` is only ever indexed: a pointer to an argument would make every
// lane copy it.
#define TABLE_KERNEL(name, table_parameter, words)                                                         \
  __kernel __attribute__((reqd_work_group_size(256, 1, 1)))                                                \
  void name(uint4 head, table_parameter BUFFER_PARAMETERS) {                                               \
    const uint entries = head.x, teams = head.y, end = head.z, team = WORK_ITEM / TEAM_SIZE;               \
    if (team >= teams) return;                                                                             \
                                                                                                           \
    /* The first guess is right if the entries are of one size. */                                         \
    uint entry = 0, beyond = entries;                                                                      \
    uint guess = (uint)((team + 0.5f) * entries / teams);                                                  \
    if (guess >= entries) guess = entries - 1;                                                             \
    const uint guessed_start = (uint)words[3 * guess + 2];                                                 \
    const uint guessed_end = guess + 1 < entries ? (uint)words[3 * guess + 5] : teams;                     \
    if (guessed_start <= team) entry = guess;                                                              \
    if (guessed_end > team) beyond = guess + 1;                                                            \
    while (beyond - entry > 1) {                                                                           \
      guess = (entry + beyond) / 2;                                                                        \
      if ((uint)words[3 * guess + 2] <= team) entry = guess; else beyond = guess;                          \
    }                                                                                                      \
                                                                                                           \
    const ulong from_word = words[3 * entry], to_word = words[3 * entry + 1], last = words[3 * entry + 2]; \
    const uint method = (uint)(last >> 61), is_strided = (uint)(last >> 60) & 1;                           \
    const uint first_unit = (team - (uint)last) * TEAM_SIZE * UNITS_PER_LANE + WORK_ITEM % TEAM_SIZE;      \
    uint width = (uint)(last >> 32) & 0xfffffff, units, x[UNITS_PER_LANE];                                 \
    ulong from_row[UNITS_PER_LANE], to_row[UNITS_PER_LANE];                                                \
    if (is_strided) {                                                                                      \
      const uint shape = end - width;                                                                      \
      const uint units_in_row = (uint)(words[shape] >> 32), height = (uint)words[shape + 1];               \
      width = (uint)words[shape];                                                                          \
      units = (uint)(words[shape + 1] >> 32);                                                              \
      FOR_EACH_OWN_UNIT {                                                                                  \
        const uint unit = first_unit + i * TEAM_SIZE, row = unit / units_in_row;                           \
        const uint z = row / height, y = row - z * height;                                                 \
        x[i] = unit - row * units_in_row;                                                                  \
        from_row[i] = y * words[shape + 2] + z * words[shape + 3];                                         \
        to_row[i] = y * words[shape + 4] + z * words[shape + 5];                                           \
      }                                                                                                    \
    } else {                                                                                               \
      units = method < BY_SHIFTING ? width >> method : (((uint)to_word & 15) + width + 15) / 16;           \
      FOR_EACH_OWN_UNIT {                                                                                  \
        x[i] = first_unit + i * TEAM_SIZE;                                                                 \
        from_row[i] = to_row[i] = 0;                                                                       \
      }                                                                                                    \
    }                                                                                                      \
                                                                                                           \
    __global uchar *from, *to;                                                                             \
    SELECT_BUFFER(to, to_word)                                                                             \
    if (method == BY_FILLING) {                                                                            \
      FOR_EACH_OWN_UNIT if (HAS_UNIT) {                                                                    \
        const uint row_start = (uint)(to_word + to_row[i]), last_of_tile = (uint)(from_word >> 32);        \
        const uint unit = end - (uint)from_word + 2 * ((row_start / 16 + x[i]) & last_of_tile);            \
        fill_unit(words[unit], words[unit + 1], to + to_row[i], x[i] * 16 - row_start % 16, width);        \
      }                                                                                                    \
      return;                                                                                              \
    }                                                                                                      \
    SELECT_BUFFER(from, from_word)                                                                         \
    switch (method) {                                                                                      \
      case 0: MOVE_ELEMENTS(uchar) break;                                                                  \
      case 1: MOVE_ELEMENTS(ushort) break;                                                                 \
      case 2: MOVE_ELEMENTS(uint) break;                                                                   \
      case 3: MOVE_ELEMENTS(uint2) break;                                                                  \
      case 4: MOVE_ELEMENTS(uint4) break;                                                                  \
      default:                                                                                             \
        FOR_EACH_OWN_UNIT if (HAS_UNIT)                                                                    \
          shift_unit(from + from_row[i], (uint)(from_word + from_row[i]), to + to_row[i],                  \
                     x[i] * 16 - (uint)(to_word + to_row[i]) % 16, width);                                 \
    }                                                                                                      \
  }

TABLE_KERNEL(table_in_memory, __global const ulong* restrict table, (table + head.w))

// An AQL launcher can point the kernel above at its own arguments.
#ifndef CLTX_AMDGCN_BUILTINS
typedef struct {
  ulong words[CLTX_ARGUMENT_WORDS];
} argument_table;

#ifdef __AMDGCN__
// For AMD GPUs Clang would give every lane a copy of the argument, so it is read where it lies, after the head.
#define ARGUMENT_WORDS ((__constant const ulong*)__builtin_amdgcn_kernarg_segment_ptr() + 2)
#else
#define ARGUMENT_WORDS table.words
#endif
TABLE_KERNEL(table_in_arguments, const argument_table table, ARGUMENT_WORDS)
#endif
)CL";

}  // namespace blit
CLTX_END_NAMESPACE
