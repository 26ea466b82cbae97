// What check_backend found.
#pragma once

#include <cltx/version.h>

#include <cstddef>
#include <map>
#include <ostream>
#include <string>

CLTX_BEGIN_NAMESPACE
namespace testing {

enum class promise {
  accepts,       // something, or everything if the rig says so
  bytes,         // those of the oracle, once the command has ended
  gaps,          // between rows are never written, not even with their own bytes
  pages,         // that hold no row are never touched, and the source is never written
  blind_fill,    // a fill never reads its destination
  declining,     // touches nothing
  dependencies,  // hold a command up, and fail it if they fail
  predecessors,  // hold a command up, and do not fail it
  waiting,       // only in a call that may
  supplied,      // a completion of the adopter's is ended
  batches,       // give the bytes of their plans in order
};

constexpr const char* name_of(promise which) {
  constexpr const char* names[] = {"accepts",    "bytes",     "gaps",         "pages",
                                   "blind_fill", "declining", "dependencies", "predecessors",
                                   "waiting",    "supplied",  "batches"};
  return names[static_cast<std::size_t>(which)];
}

struct [[nodiscard]] report {
  std::map<promise, std::string> broken;       // each with the first transfer that broke it
  std::map<std::string, std::size_t> reasons;  // how often each was given for accepting
  std::size_t accepted = 0, declined = 0;

  explicit operator bool() const { return broken.empty(); }

  friend std::ostream& operator<<(std::ostream& out, const report& found) {
    out << found.accepted << " accepted, " << found.declined << " declined";
    for (const auto& [which, account] : found.broken) out << '\n' << name_of(which) << ": " << account;
    return out;
  }
};

}  // namespace testing
CLTX_END_NAMESPACE
