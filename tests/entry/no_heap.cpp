// A program of its own, since it replaces operator new.
#include "common/immediate_adapter.hpp"
#include "support/counted_new.hpp"

#include <cltx/entry/buffer.hpp>

#include <cstdio>

namespace {
char source[64 << 20], destination[48 << 20];
}  // namespace

int main() {
  immediate_queue queue;
  const immediate_object from{{.memory = {.id = 1, .type = CL_MEM_OBJECT_BUFFER, .size = sizeof source}},
                              source};
  const immediate_object to{{.memory = {.id = 2, .type = CL_MEM_OBJECT_BUFFER, .size = sizeof destination}},
                            destination};
  const std::size_t origin[] = {0, 0, 0}, region[] = {3, sizeof source / 4, 1};
  const int before = allocations;
  const cl_int filled = cltx::enqueue_fill_buffer<immediate_adapter>(&queue, &from, "abcd", 4, 0,
                                                                     sizeof source, 0, nullptr, nullptr);
  const cl_int copied = cltx::enqueue_copy_buffer_rect<immediate_adapter>(
      &queue, &from, &to, origin, origin, region, 4, 0, 0, 0, 0, nullptr, nullptr);
  const int made = allocations - before;
  std::printf("%d allocations\n", made);
  return filled == CL_SUCCESS && copied == CL_SUCCESS && destination[sizeof destination - 1] == 'c' &&
                 made == 0
             ? 0
             : 1;
}
