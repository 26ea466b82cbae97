#include <cltx/backend/host.hpp>
#include <cltx/validate.hpp>

#include <cstring>

int main() {
  char source[] = "a1b2c3d4", destination[] = "....";
  const std::size_t origin[] = {0, 0, 0}, region[] = {1, 4, 1};
  const cltx::memory_facts src{.id = 1, .type = CL_MEM_OBJECT_BUFFER, .size = 8},
      dst{.id = 2, .type = CL_MEM_OBJECT_BUFFER, .size = 4};
  const cltx::rect_arguments from{origin, 2}, to{origin};
  if (cltx::validate_copy_buffer_rect(cltx::queue_facts{}, src, dst, from, to, region)) return 1;

  const auto extent = cltx::byte_region::from(region);
  const cltx::copy_plan plan = cltx::plan_copy(extent, from.resolved(extent), to.resolved(extent));
  return cltx::host_backend{}.copy(plan, source, destination).accepted() &&
                 std::strcmp(destination, "abcd") == 0
             ? 0
             : 1;
}
