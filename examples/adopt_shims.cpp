// Runs a generated entry point on the smallest possible runtime.
#include "common/immediate_adapter.hpp"

#include <cltx/cltx.hpp>

int main() {
  char letters[] = "a1b2c3d4", read[] = "....";
  immediate_queue queue;
  const immediate_object buffer{{.memory = {.type = CL_MEM_OBJECT_BUFFER, .size = 8}}, letters};
  const std::size_t origin[] = {0, 0, 0}, region[] = {1, 4, 1};

  const auto read_rect = cltx::enqueue_read_buffer_rect<immediate_adapter>;
  for (const std::size_t pitch : {3U, 2U}) {
    if (read_rect(&queue, &buffer, CL_TRUE, origin, origin, region, pitch, 0, 0, 0, read, 0, nullptr,
                  nullptr) == CL_SUCCESS)
      fmt::print("pitch {}: read {}\n", pitch, read);
    else
      fmt::print("pitch {}: {}\n", pitch, queue.last_refusal);
  }
}
