#include "case_book.hpp"

namespace checker {

namespace {

void add_cases_of(command function, route via, const device_facts& device, std::vector<test_case>& cases) {
  case_book book{draft{function, via, CL_MEM_OBJECT_IMAGE2D}, device, cases};
  add_envelope_cases(book);
  add_buffer_cases(book);
  add_map_cases(book);
  if (!book.form.takes(operand::image)) return;
  for (const cl_mem_object_type type : image_types) {
    case_book of_type{draft{function, via, type}, device, cases};
    add_image_cases(of_type);
  }
}

}  // namespace

std::vector<test_case> rule_cases(const device_facts& device) {
  std::vector<test_case> cases;
  for (const signature& form : signatures()) {
    add_cases_of(form.id, route::enqueued, device, cases);
    if (form.is_recordable()) add_cases_of(form.id, route::recorded, device, cases);
  }
  return cases;
}

std::span<const untried_rule> untried_rules() {
  static constexpr untried_rule table[] = {
      {"buffer.misaligned", "a context of unlike devices"},
      {"image.size_unsupported", "a context of unlike devices"},
      {"image.format_unsupported", "a context of unlike devices"},
      {"image.kernel_only", "an OpenGL context"},
  };
  return table;
}

}  // namespace checker
