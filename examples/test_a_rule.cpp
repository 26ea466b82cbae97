// Tests one rule in isolation: no runtime, no device, and most of it at compile time.
#include <cltx/validate.hpp>

#include <cstdio>

// A rule takes any struct with the members that it reads.
struct buffer {
  std::size_t size;
};

static_assert(!cltx::check::in_bounds(buffer{16}, 8, 8, "buffer"));
static_assert(cltx::check::in_bounds(buffer{16}, 8, 9, "buffer").rule == cltx::rule::buffer_out_of_bounds);

// A whole command takes facts.
constexpr cltx::queue_facts queue{};
constexpr cltx::memory_facts small{.type = CL_MEM_OBJECT_BUFFER, .size = 64};
constexpr cltx::violation found = cltx::validate_copy_buffer(queue, small, small, 0, 8, 16);
static_assert(found.code == CL_MEM_COPY_OVERLAP);

int main() {
  char sentence[cltx::max_message_size];
  cltx::describe(found, sentence, sizeof sentence);
  std::puts(sentence);
}
