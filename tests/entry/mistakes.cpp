// Must not compile. mistakes.sh expects exactly one error for each of the marked lines, with those words.
#include <cltx/backend/policy.hpp>
#include <cltx/entry/buffer.hpp>
#include <cltx/entry/image.hpp>
#include <cltx/entry/svm.hpp>

using queue = const cltx::queue_facts&;

struct without_memory {
  cltx::queue_facts describe_queue(cl_command_queue);
  cltx::event_facts describe_event(cl_event);
  cl_int submit(const cltx::submission<>&, const auto&) { return CL_SUCCESS; }
  void refused(const cltx::submission<>&, const cltx::violation&);
};

struct complete : without_memory {
  cltx::memory_facts describe_memory(cl_mem);
};

struct only_fills : complete {
  cl_int submit(const cltx::submission<>&, const cltx::fill_command<cltx::buffer_side<>>&);
};

struct finds_without_queue : complete {
  cltx::allocation_facts find_svm(const void*);
};

class finds_privately : public complete {
  cltx::allocation_facts find_svm(queue, const void*);
};

struct checks_to_bool final : complete {
  bool check(queue, const auto&) { return true; }
};

struct checks_without_queue : complete {
  cltx::violation check(const auto&) { return {}; }
};

struct checks_mutable_command : complete {
  cltx::violation check(queue, const cltx::migrate_command<>&);
  cltx::violation check(queue, cltx::svm_unmap_command&);
};

struct enters_without_envelope : complete {
  void on_entry();
};

struct maps_by_value : complete {
  int map_table_of(cl_mem);
};

auto* a = cltx::enqueue_copy_buffer<without_memory>.function;  // error: the adapter needs .*describe_memory
auto* b = cltx::enqueue_copy_buffer<only_fills>.function;      // error: adapter_needs_a_submit.*copy_command
auto* c = cltx::enqueue_svm_unmap<finds_without_queue>.function;      // error: find_svm must be public, take
auto* d = cltx::enqueue_svm_unmap<finds_privately>.function;          // error: find_svm must be public, take
auto* e = cltx::enqueue_svm_unmap<checks_to_bool>.function;           // error: check must be public, take
auto* f = cltx::enqueue_svm_unmap<checks_without_queue>.function;     // error: check must be public, take
auto* g = cltx::enqueue_svm_unmap<checks_mutable_command>.function;   // error: check must be public, take
auto* h = cltx::enqueue_svm_unmap<enters_without_envelope>.function;  // error: on_entry must be public
auto* i = cltx::enqueue_unmap_mem_object<maps_by_value>.function;     // error: map_table_of must be public

// No mistake: each exported function agrees with its declaration.
struct exporting : complete {
  cltx::image_facts describe_image(queue, cl_mem);
  cl_int map(const cltx::submission<>&, const auto&, cltx::mapping&) { return CL_SUCCESS; }
};

CLTX_EXPORT_BUFFER_SHIMS(exporting)
CLTX_EXPORT_IMAGE_SHIMS(exporting)
CLTX_EXPORT_SVM_SHIMS(exporting)

struct rootless {
  int context, size, type, flags, id, offset;
};

auto j = cltx::validate_unmap(cltx::queue_facts{}, rootless{}, nullptr);  // error: no matching function

template <class Handle, class Completion>
struct naming {
  using handle = Handle;
  using completion = Completion;
};

struct own_completion : cltx::cpu_completion {
  static own_completion open();
};

using plain = naming<void*, cltx::cpu_completion>;
cltx::policy<plain, naming<cl_mem, cltx::cpu_completion>> two_handles;  // error: different types of handle
cltx::policy<plain, naming<void*, own_completion>> two_completions;  // error: different types of completion

struct synchronous {
  static constexpr const char* name = "synchronous";
  cltx::outcome copy(const cltx::copy_plan&, const cltx::operand<>&, const cltx::operand<>&);
  cltx::outcome fill(const cltx::fill_plan&, const cltx::operand<>&);
};

cltx::command<cltx::cpu_completion> current;
auto dropped = cltx::policy<synchronous>{}.fill({}, {}, current);  // error: never drops a command

constexpr cltx::own_rule toothless{"my.rule", CL_SUCCESS, "no"};
auto k = cltx::require<toothless>(cltx::queue_facts{}, false, "size");  // error: needs an error code
