// Command buffers of many commands, on buffers and their sub-buffers.
#include "opencl/fixture.hpp"
#include "support/batch_script.hpp"

namespace recorded_batch_tests {

using test::triple;

// OpenCL fills only contiguous ranges, at a multiple of the pattern's size.
bool is_recordable(const test::batch_command& command) {
  const test::shape& s = command.where;
  return command.pattern.empty() ||
         (s.region[1] * s.region[2] == 1 && s.to.offset % command.pattern.size() == 0);
}

cl_int record(client::command_buffer& recording, const test::batch_command& command, cl_mem from, cl_mem to) {
  const test::shape& s = command.where;
  if (!command.pattern.empty())
    return recording.record("clCommandFillBufferKHR", to, command.pattern.data(), command.pattern.size(),
                            s.to.offset, s.region[0]);
  return recording.record("clCommandCopyBufferRectKHR", from, to, triple{s.from.offset}.data(),
                          triple{s.to.offset}.data(), s.region.data(), s.from.row, s.from.slice, s.to.row,
                          s.to.slice);
}

TEST_CASE_METHOD(test::fixture, "a command buffer gives the bytes of its commands in order", "[example]") {
  test::dice dice{71};
  for (int round = 0; round < 12; ++round) {
    test::batch_script script = test::any_script(dice, {.commands = 200});
    std::erase_if(script.commands, [](const test::batch_command& each) {
      const test::shape& s = each.where;
      const bool pitches_differ = s.from.row != s.to.row && s.from.slice != s.to.slice;
      return !is_recordable(each) ||
             (each.pattern.empty() && each.from.memory == each.to.memory && pitches_differ);
    });
    std::vector<client::owned<cl_mem>> buffers;
    buffers.reserve(script.memories.size());
    for (const test::byte_vector& bytes : script.memories) buffers.push_back(buffer_of(bytes));
    const auto view_of = [&](test::side at) {
      const std::size_t start = at.view * test::view_step;
      return sub_buffer(buffers[at.memory].get(), start, script.memories[at.memory].size() - start);
    };
    client::command_buffer recording{*this};
    for (const test::batch_command& each : script.commands)
      REQUIRE(record(recording, each, view_of(each.from).get(), view_of(each.to).get()) == CL_SUCCESS);
    REQUIRE((recording.finalize() == CL_SUCCESS && recording.enqueue() == CL_SUCCESS &&
             clFinish(q) == CL_SUCCESS));
    REQUIRE(recording.enqueue() == CL_SUCCESS);
    const std::vector<test::byte_vector> expected = script.after(2);
    for (std::size_t i = 0; i < buffers.size(); ++i)
      REQUIRE(test::first_difference(contents(buffers[i].get()), expected[i]) == -1);
  }
}

}  // namespace recorded_batch_tests
