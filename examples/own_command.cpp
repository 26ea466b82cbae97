// A command that OpenCL does not have, with a rule of its own: a rect fill of SVM, after PoCL's.
#include "common/immediate_adapter.hpp"

#include <cltx/cltx.hpp>

namespace {

constexpr cl_command_type svm_fill_rect_type = 0x4FFF;  // a real one comes from the vendor's range

constexpr cltx::own_rule ragged_rows{"my.ragged_rows", CL_INVALID_VALUE,
                                     "{arg} is {0} bytes; make it a multiple of the pattern size, {1}"};

// The kind. `run` takes the command's own arguments; the generator adds and checks the queue and the wait
// list.
struct svm_fill_rect {
  static cltx::violation run(auto& call, void* svm_ptr, const std::size_t* origin, const std::size_t* region,
                             std::size_t row_pitch, std::size_t slice_pitch, const void* pattern,
                             std::size_t pattern_size) {
    namespace check = cltx::check;
    if (auto found = check::region_not_empty(region)) return found;
    const auto extent = cltx::byte_region::from(region);
    const cltx::svm_argument start = call.svm(svm_ptr);
    const cltx::rect_arguments rect{origin, row_pitch, slice_pitch};
    const check::rect_names names{"svm_ptr", "origin", "row_pitch", "slice_pitch"};
    if (auto found = check::rect_in_svm(call.queue, start, rect, extent, names)) return found;
    if (auto found = check::fill_arguments(call.queue, pattern, pattern_size, extent.width)) return found;
    if (auto found = cltx::require<ragged_rows>(call.queue, row_pitch % pattern_size == 0, "row_pitch",
                                                row_pitch, pattern_size))
      return found;

    // It ends as an ordinary fill, which the adapter already takes.
    const cltx::host_side destination =
        cltx::make_host_side(svm_ptr, rect.resolved(extent), start.allocation);
    return call.submit(cltx::fill_command<cltx::host_side>{
        svm_fill_rect_type, destination, extent, {pattern, pattern_size}});
  }
};

// cltx::record_shim makes the command-buffer form from the same kind.
constexpr cltx::enqueue_shim<immediate_adapter, "clEnqueueSVMMemFillRectMY", svm_fill_rect> fill_rect;

}  // namespace

int main() {
  char letters[] = "............";
  immediate_queue queue;
  const std::size_t origin[] = {0, 0, 0}, region[] = {2, 3, 1};

  const auto fill_at_pitch = [&](std::size_t pitch) {
    if (fill_rect(&queue, letters, origin, region, pitch, 0, "ab", 2, 0, nullptr, nullptr) == CL_SUCCESS)
      fmt::print("pitch {}: filled {}\n", pitch, letters);
    else
      fmt::print("pitch {}: {}\n", pitch, queue.last_refusal);
  };
  fill_at_pitch(5);
  queue.facts.waived_ids = "my.ragged_rows";
  fill_at_pitch(5);
}
