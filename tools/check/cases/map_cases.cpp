// Map flags, mappings beside each other, and unmapping.
#include "case_book.hpp"

namespace checker {

namespace {

void add_flags(case_book& book) {
  const auto set_flags = [](draft& d, std::size_t flags) { d.call.flags = flags; };
  constexpr std::size_t invalidate = CL_MAP_WRITE_INVALIDATE_REGION;
  book.limit(rules::map_unknown_flags, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_READ | 1 << 12, set_flags);
  book.limit(rules::map_conflicting_flags, invalidate, invalidate | CL_MAP_READ, set_flags);
  book.limit(rules::map_conflicting_flags, CL_MAP_WRITE, invalidate | CL_MAP_WRITE, set_flags);
  book.limit(rules::map_no_flags, CL_MAP_READ, 0, set_flags);
}

void add_second_mapping(case_book& book) {
  const auto map_twice = [](draft& d, cl_map_flags first, cl_map_flags second) {
    d.map_first(first);
    d.call.flags = second;
  };
  const std::size_t width = book.plain.call.region[0];
  book.limit(rules::map_overlapping_write, width, width - 1, [=](draft& d, std::size_t x) {
    map_twice(d, CL_MAP_WRITE, CL_MAP_WRITE);
    d.call.target.origin[0] = x;
  });
  book.passes(rules::map_overlapping_write, [=](draft& d) { map_twice(d, CL_MAP_READ, CL_MAP_READ); });
  book.breaks(rules::map_read_and_write, [=](draft& d) { map_twice(d, CL_MAP_READ, CL_MAP_WRITE); });
  if (book.form.id != command::map_buffer) return;
  book.limit(rules::map_overlapping_write, width, width - 1, [=](draft& d, std::size_t x) {
    map_twice(d, CL_MAP_WRITE, CL_MAP_WRITE);
    d.call.target = {d.whole.add_sub_buffer(d.call.target.object, 0, draft::buffer_size / 2), {x}};
  });
}

// The pointer must then be the region's own address in that memory.
void add_borrowed_memory(case_book& book) {
  book.passes(book.form.takes(operand::image) ? rules::image_out_of_bounds : rules::buffer_out_of_bounds,
              [](draft& d) {
                d.object_at(end::target).flags = CL_MEM_USE_HOST_PTR;
                d.call.target.origin[0] = 1;
                if (d.call.form().takes(operand::image)) d.call.target.origin[1] = 2;
              });
}

void add_unmapping(case_book& book) {
  book.passes(rules::map_not_mapped);
  book.breaks(rules::map_not_mapped, [](draft& d) { d.call.mistake = flaw::stray_mapped_pointer; });
  book.breaks(rules::map_not_mapped, [](draft& d) {
    d.call.target.object = d.whole.add(object{storage::buffer, draft::buffer_size});
  });
  book.breaks(rules::map_not_mapped, [](draft& d) {
    d.whole.add(d.call);
    d.whole.add(step{.what = action::finish});
  });
}

}  // namespace

void add_map_cases(case_book& book) {
  if (book.form.does == effect::map) add_flags(book);
  if (book.form.returns_pointer()) {
    add_second_mapping(book);
    add_borrowed_memory(book);
  }
  if (book.form.id == command::unmap) add_unmapping(book);
}

}  // namespace checker
