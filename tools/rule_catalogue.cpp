// Prints docs/rules.md. It does not compile if a rule answers no condition, or answers one with another code.
#include "conditions.hpp"

#include <cltx/validate/wordings.hpp>

#include <fmt/format.h>

#include <span>
#include <string>
#include <utility>

namespace {

using catalogue::commands, catalogue::topic, catalogue::topics;

constexpr auto rules = std::span{cltx::rule_table}.subspan(1, std::size(cltx::rule_table) - 2);

// Null if the rule answers no condition, or if their codes differ.
constexpr const char* code_name(const cltx::rule_info& row) {
  const char* name = nullptr;
  for (const topic& each : topics) {
    for (const catalogue::condition& listed : each.conditions) {
      if (listed.rule != row.rule) continue;
      if (listed.code != row.code) return nullptr;
      name = listed.code_name;
    }
  }
  return name;
}

static_assert([] {
  for (const cltx::rule_info& row : rules)
    if (code_name(row) == nullptr) return false;
  return true;
}());

constexpr const char* introduction = R"(# Rules

Generated from the rule table by `ninja -C build/release rules_page`. Commands are named without `clEnqueue`. A
`clCommand` function has the conditions of its `clEnqueue` counterpart, with those under Recording in place of the
queue's and the wait list's.

When a call breaks several rules the specification allows any of their codes. cltx reports the first in this order:
the queue or command-buffer, invalid handles, each memory object in turn, the other arguments, the wait list, and the
runtime's own checks.

## Where the specification leaves room

- Overlap is decided byte by byte, in the coordinates of the root allocation, for any pitches.
- Pitches within one buffer are compared after their defaults are filled in.
- Map flags of 0 give whatever access the object allows, and never conflict with another map.
- A region may be mapped for reading and for writing at once.
- A mapping stops counting when its unmap is enqueued.
- A fill or an SVM copy of size 0 is valid, and still waits for its turn and has an event.
- The layers of a 1D image array step by the slice pitch, in host memory too.
- `CL_MEM_READ_ONLY` and `CL_MEM_WRITE_ONLY` never restrict a transfer; the `CL_MEM_HOST_` flags restrict only
  reads, writes and maps.
- A USM command of size 0 is valid, and so is a fill of plain host memory; a null pointer is not.
- RAW10 and RAW12 follow the rule of packed YUV: an origin and a width are whole blocks, of 4 and 2 pixels.
- `clEnqueueCopyBufferP2PAMD` has the conditions of CopyBuffer, but one buffer and any event may be from another
  context.
)";

// The large groups by name, and then the single commands that are left.
std::string names_of(commands set) {
  constexpr std::pair<commands, const char*> groups[] = {
      {catalogue::all, "all"},
      {catalogue::on_objects, "all on memory objects"},
      {catalogue::on_objects - catalogue::MigrateMemObjects, "all on memory objects but MigrateMemObjects"},
      {catalogue::on_objects - catalogue::UnmapMemObject, "all on memory objects but UnmapMemObject"},
      {catalogue::on_images, "the seven image commands"},
      {catalogue::on_svm, "the six SVM commands"},
      {catalogue::on_usm, "the five USM commands"},
      {catalogue::rects, "the three Rect commands"}};
  if (set == catalogue::recordable) return "the nine clCommand functions";
  std::string names;
  const auto take = [&](commands part, const char* name) {
    if (!includes(set, part)) return;
    if (!names.empty()) names += ", ";
    names += name;
    set = set - part;
  };
  for (const auto& [group, name] : groups) take(group, name);
  for (std::size_t bit = 0; bit < std::size(catalogue::command_names); ++bit)
    take(commands{1ULL << bit}, catalogue::command_names[bit]);
  return names;
}

}  // namespace

int main() {
  fmt::print("{}", introduction);
  for (const topic& each : topics) {
    fmt::print(
        "\n## {}\n\n| Commands | Condition | Code | Rule, or why it is the runtime's |\n|---|---|---|---|\n",
        each.title);
    for (const catalogue::condition& listed : each.conditions)
      fmt::print("| {} | {} | `{}` | {} |\n", names_of(listed.commands), listed.when, listed.code_name,
                 listed.rule == cltx::rule::none ? listed.why_not
                                                 : fmt::format("`{}`", cltx::info_of(listed.rule).id));
  }
  fmt::print(
      "\n## The rule table\n\n| ID | Code | Can be waived | Specification | Message "
      "|\n|---|---|---|---|---|\n");
  for (const cltx::rule_info& row : rules)
    fmt::print("| `{}` | `{}` | {} | {} | {} |\n", row.id, code_name(row),
               row.waiver == cltx::waiver::allowed ? "yes" : "no", row.section, row.message);
  fmt::print("\nWhere more can be said, a rule uses another sentence.\n\n| ID | Message |\n|---|---|\n");
  for (const cltx::wording_info& row : std::span{cltx::wording_table}.subspan(1))
    fmt::print("| `{}` | {} |\n", cltx::info_of(row.rule).id, row.message);
}
