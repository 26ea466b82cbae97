/* Validates a rect copy from C, prints why a wrong one is refused, and runs the right one. */
#include <cltx/cltx.h>

#include <stdio.h>

int main(void) {
  char source[] = "a1b2c3d4", destination[] = "....";
  const size_t origin[3] = {0, 0, 0}, region[3] = {1, 4, 1};
  const cltx_queue_facts queue = {.context = 1};
  const cltx_memory_facts src = {.id = 1, .context = 1, .type = CL_MEM_OBJECT_BUFFER, .size = 8};
  const cltx_memory_facts dst = {.id = 2, .context = 1, .type = CL_MEM_OBJECT_BUFFER, .size = 4};

  for (size_t pitch = 3; pitch >= 2; --pitch) {
    const cltx_violation found =
        cltx_validate_copy_buffer_rect(queue, src, dst, origin, origin, region, pitch, 0, 0, 0);
    if (found.code != CL_SUCCESS) {
      char sentence[CLTX_MAX_MESSAGE_SIZE];
      cltx_describe(&found, sentence, sizeof sentence);
      printf("pitch %zu: error %d: %s\n", pitch, found.code, sentence);
    } else {
      cltx_host_copy_rect(NULL, source, destination, origin, origin, region, pitch, 0, 0, 0);
      printf("pitch %zu: copied %s\n", pitch, destination);
    }
  }
  return 0;
}
