// Collects the cases of one command. Each is the plain call with one edit.
#pragma once

#include "cases.hpp"
#include "check/model/rules.hpp"
#include "draft.hpp"

namespace checker {

class case_book {
 public:
  using edit = std::function<void(draft&)>;

  case_book(const draft& start, const device_facts& facts, std::vector<test_case>& cases)
      : plain{start}, form{start.call.form()}, device{facts}, cases_{cases} {}

  // For a matter that the specification leaves open, too.
  void breaks(const rule& which, const edit& change) { add(which, intent::breaks, change); }
  void passes(const rule& which, const edit& change = [](draft&) {}) { add(which, intent::passes, change); }

  // For a rule with a limit: `set` is given a value on each side of it.
  void limit(const rule& which, std::size_t passing, std::size_t breaking,
             const std::function<void(draft&, std::size_t)>& set) {
    passes(which, [&](draft& d) { set(d, passing); });
    breaks(which, [&](draft& d) { set(d, breaking); });
  }

  draft plain;
  const signature& form;
  const device_facts& device;

 private:
  void add(const rule& which, intent meant, const edit& change) {
    draft edited = plain;
    change(edited);
    cases_.push_back({which.id, meant, edited.finished()});
  }

  std::vector<test_case>& cases_;
};

void add_envelope_cases(case_book& book);  // the queue, the wait list and the objects
void add_buffer_cases(case_book& book);    // and those of SVM
void add_image_cases(case_book& book);     // once for each type of image
void add_map_cases(case_book& book);

}  // namespace checker
