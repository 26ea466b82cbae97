#include "shrink.hpp"

namespace checker {

namespace {

class shrinker {
 public:
  shrinker(program failing, const std::function<bool(const program&)>& still_fails)
      : best_{std::move(failing)}, still_fails_{still_fails} {}

  // An attempt that fails costs far more than one that passes, if it takes the process with it. So the
  // boldest go first.
  program shrink() {
    keep_one_call();
    do {
      has_shrunk_ = false;
      attempt([](program& p) {
        for (step& each : p.steps) each.thread = 0;
      });
      drop_steps();
      for (std::size_t i = 0; i < best_.steps.size(); ++i) simplify_step(i);
      for (const object_id id : best_.used_objects()) simplify_object(id);
    } while (has_shrunk_);
    return best_;
  }

 private:
  bool attempt(const std::function<void(program&)>& edit) {
    program smaller = best_;
    edit(smaller);
    if (smaller == best_ || !still_fails_(smaller)) return false;
    best_ = std::move(smaller);
    has_shrunk_ = true;
    return true;
  }

  // Tries the least value, and then halves the way to it for as long as that fails.
  void lower(const std::function<std::size_t&(program&)>& field, std::size_t least) {
    if (field(best_) <= least || attempt([&](program& p) { field(p) = least; })) return;
    while (attempt([&](program& p) { field(p) = least + (field(p) - least) / 2; })) continue;
  }

  // With whatever waits for them or is about them.
  static void erase(program& p, std::size_t first, std::size_t count) {
    std::vector<step> before = std::move(p.steps);
    p.steps.clear();
    for (std::size_t i = 0; i < before.size(); ++i) {
      step& each = before[i];
      const bool has_subject = each.what == action::set_user_event || each.what == action::wait ||
                               each.what == action::expect_pending || each.what == action::use_mapping ||
                               (each.what == action::call && each.form().does == effect::unmap);
      if ((i >= first && i - first < count) || (has_subject && p.find(each.subject) == nullptr)) continue;
      for (std::optional<step_id>& label : each.waits)
        if (label && p.find(*label) == nullptr) label.reset();
      p.steps.push_back(each);
    }
  }

  void keep_one_call() {
    for (std::size_t i = 0; i < best_.steps.size(); ++i)
      if (best_.steps[i].what == action::call)
        attempt([=](program& p) {
          step alone = p.steps[i];
          alone.waits = {};
          alone.thread = 0;
          alone.queue = queue_id::first;
          p.steps = {alone};
        });
  }

  void drop_steps() {
    for (std::size_t count = (best_.steps.size() + 1) / 2; count > 0; count /= 2)
      for (std::size_t first = 0; first < best_.steps.size();)
        if (!attempt([=](program& p) { erase(p, first, count); })) first += count;
  }

  void simplify_step(std::size_t i) {
    attempt([=](program& p) {
      step& call = p.steps[i];
      call.source = {call.source.object};
      call.target = {call.target.object};
      call.region = {1, 1, 1};
      call.pattern_size = 1;
    });
    attempt([=](program& p) { p.steps[i].waits = {}; });
    attempt([=](program& p) { p.steps[i].wants_event = false; });
    attempt([=](program& p) { p.steps[i].delayed = false; });
    attempt([=](program& p) { p.steps[i].queue = queue_id::first; });
    if (best_.steps[i].what != action::call) return;
    attempt([=](program& p) { p.steps[i].via = route::enqueued; });
    attempt([=](program& p) { p.steps[i].blocking = true; });
    attempt([=](program& p) { p.steps[i].pattern_size = 1; });
    for (const end which : {end::source, end::target})
      if (best_.steps[i].form().takes(which) != operand::none) simplify_side(i, which);
    for (std::size_t axis = 0; axis < 3; ++axis)
      lower([=](program& p) -> std::size_t& { return p.steps[i].region[axis]; }, 1);
  }

  void simplify_side(std::size_t i, end which) {
    // An object of its own, which shares nothing.
    attempt([=](program& p) {
      side& where = p.steps[i].at(which);
      object alone = p.objects[where.object];
      const bool is_shared =
          p.steps[i].objects().size() == 2 && p.steps[i].source.object == p.steps[i].target.object;
      if (!alone.parent && !is_shared) return;
      if (alone.kind == storage::image) {
        const bool is_1d = alone.type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
        alone =
            make_image(is_1d ? CL_MEM_OBJECT_IMAGE1D : alone.type, alone.extent, alone.format, alone.levels);
      }
      alone.parent.reset();
      alone.offset = 0;
      where.object = p.add(alone);
    });
    attempt([=](program& p) { p.steps[i].at(which).slice_pitch = 0; });
    attempt([=](program& p) { p.steps[i].at(which).row_pitch = 0; });
    lower([=](program& p) -> std::size_t& { return p.steps[i].at(which).shift; }, 0);
    for (std::size_t axis = 0; axis < 4; ++axis)
      lower([=](program& p) -> std::size_t& { return p.steps[i].at(which).origin[axis]; }, 0);
  }

  void simplify_object(object_id id) {
    attempt([=](program& p) { p.objects[id].flags = 0; });
    attempt([=](program& p) {
      object& image = p.objects[id];
      if (image.kind != storage::image || image.parent) return;
      const cl_mem_flags flags = image.flags;
      image = make_image(CL_MEM_OBJECT_IMAGE2D, image.extent);
      image.flags = flags;
    });
    // Some room is left, so that a stray write still lands in bytes that are compared.
    constexpr std::size_t roomy = 4096;
    bool has_children = false;
    for (const object_id other : best_.used_objects()) has_children |= best_.objects[other].parent == id;
    if (best_.objects[id].kind != storage::image && !has_children)
      lower([=](program& p) -> std::size_t& { return p.objects[id].size; }, roomy);
  }

  program best_;
  const std::function<bool(const program&)>& still_fails_;
  bool has_shrunk_ = false;
};

}  // namespace

program shrink(program failing, const std::function<bool(const program&)>& still_fails) {
  return shrinker{std::move(failing), still_fails}.shrink();
}

}  // namespace checker
