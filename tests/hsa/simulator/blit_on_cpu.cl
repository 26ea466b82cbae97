// The blit kernels for the CPU, where loops stand in for the grid. They use no barrier and no local memory.
static __global uint current_lane, current_group[3];

#define CLTX_AMDGCN_BUILTINS
#define __builtin_amdgcn_workitem_id_x() current_lane
#define __builtin_amdgcn_workgroup_id_x() current_group[0]
#define __builtin_amdgcn_workgroup_id_y() current_group[1]
#define __builtin_amdgcn_workgroup_id_z() current_group[2]
#define __kernel static inline __attribute__((always_inline))
#define reqd_work_group_size(x, y, z)

#include "blit.cl"

#define RUNNER(name, last_argument)                                                              \
  void run_##name(__global const uint* groups, __global uchar* destination,                      \
                  __global const ulong16* geometry, __global const uchar* last) {                \
    const ulong16 shape = *geometry;                                                             \
    for (current_group[2] = 0; current_group[2] < groups[2]; ++current_group[2])                 \
      for (current_group[1] = 0; current_group[1] < groups[1]; ++current_group[1])               \
        for (current_group[0] = 0; current_group[0] < groups[0]; ++current_group[0])             \
          for (current_lane = 0; current_lane < 256; ++current_lane)                             \
            name(destination, shape, last_argument);                                             \
  }

RUNNER(copy_1, last)
RUNNER(copy_2, last)
RUNNER(copy_4, last)
RUNNER(copy_8, last)
RUNNER(copy_16, last)
RUNNER(copy_shifted, last)
RUNNER(fill, *(__global const ulong16*)last)

// The groups run last to first, so that a table whose entries depend on their order goes wrong.
void run_table(uint groups, __global const uint* head, __global const ulong* table) {
  for (current_group[0] = groups; current_group[0]-- > 0;)
    for (current_lane = 0; current_lane < 256; ++current_lane)
      table_in_memory((uint4)(head[0], head[1], head[2], 0), table);
}
