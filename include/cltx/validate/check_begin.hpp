// Private macros. A header includes this after all its other includes, and check_end.hpp at its end.

// Returns the violation, unless there is none or the `queue` in scope waives it.
// `found` is not const, because GCC would then keep it in memory.
#define CLTX_CHECK(...)                                                            \
  if (::cltx::violation found = (__VA_ARGS__);                                     \
      found.code != CL_SUCCESS && !::cltx::waives(queue, found.rule)) [[unlikely]] \
  return found

// The same for a run of rules that has honoured the waivers itself. Asking again would only add code.
#define CLTX_CHECK_GROUP(...)                                                         \
  if (::cltx::violation found = (__VA_ARGS__); found.code != CL_SUCCESS) [[unlikely]] \
  return found
