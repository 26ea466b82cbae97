// Must not compile: the adapter lacks describe_memory. tests/entry/missing_member.sh checks the error.
#include <cltx/entry/buffer.hpp>

struct forgetful {
  cltx::queue_facts describe_queue(cl_command_queue);
  cltx::event_facts describe_event(cl_event);
  cl_int submit(const cltx::submission<>&, const auto&) { return CL_SUCCESS; }
  void refused(const cltx::submission<>&, const cltx::violation&);
};

decltype(&clEnqueueCopyBuffer) entry = cltx::enqueue_copy_buffer<forgetful>;
