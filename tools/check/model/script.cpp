#include "script.hpp"

#include "timeline.hpp"

#include <cstring>
#include <utility>

namespace checker {

namespace {

class script_writer {
 public:
  script_writer(const program& given, const device_facts& device)
      : given_{given}, line_{made_.whole, device} {
    made_.whole.objects = given.objects;
    made_.whole.outlives_failure = given.outlives_failure;
    for (const step& each : given.steps) next_label_ = std::max(next_label_, each.label + 1);
  }

  std::optional<script> write() {
    const std::vector<object_id> used = given_.used_objects();
    for (const object_id id : used) load(id);
    made_.first = made_.whole.steps.size();
    for (const step& each : given_.steps)
      if (!take(each)) return {};
    made_.last = made_.whole.steps.size();

    end_events();
    if (line_.has_terminated() && !given_.outlives_failure) return std::move(made_);
    finish_queues();
    end_mappings();
    finish_queues();
    for (const object_id id : used) read_back(id);
    if (!defined_) return {};
    return std::move(made_);
  }

 private:
  bool take(const step& next) {
    verdict foreseen = line_.foresee(next);
    if (foreseen.undefined) return false;
    line_.take(next, foreseen);
    made_.whole.steps.push_back(next);
    made_.verdicts.push_back(std::move(foreseen));
    return true;
  }

  bool offer(step next) {
    next.label = next_label_++;
    return take(next);
  }

  void append(const step& next) { defined_ = offer(next) && defined_; }

  // Moves all of an object to or from host memory, or to a buffer.
  void transfer_whole(command function, object_id id, object_id other) {
    const object whole = made_.whole.objects[id];
    const bool loads = function == command::write_image;
    for (std::size_t level = 0; level < whole.levels; ++level) {
      step call{
          .queue = queue_of(whole), .function = function, .region = {whole.size, 1, 1}, .blocking = true};
      side own{id}, beside{other};
      if (whole.kind == storage::image) {
        call.region = whole.extent_at(level);
        own.origin[whole.axes()] = level;
        (function == command::image_to_buffer ? beside.origin[0] : beside.shift) = whole.start_of(level);
      }
      call.source = loads ? beside : own;
      call.target = loads ? own : beside;
      append(call);
    }
  }

  static queue_id queue_of(const object& memory) {
    return memory.foreign ? queue_id::foreign : queue_id::first;
  }

  object_id add_host(std::size_t size) { return made_.whole.add(object{storage::host, size}); }

  // Others get their contents when they are created.
  void load(object_id id) {
    const object& loaded = given_.objects[id];
    if (loaded.kind == storage::svm) transfer_whole(command::svm_copy, add_host(loaded.size), id);
    if (loaded.levels > 1) transfer_whole(command::write_image, id, add_host(loaded.size));
  }

  void end_events() {
    for (const step& each : given_.steps)
      if (each.what == action::create_user_event && line_.is_unset(each.label))
        append({.what = action::set_user_event, .subject = each.label});
    for (std::size_t i = made_.first; i < made_.last; ++i) {
      const step earlier = made_.whole.steps[i];
      if (earlier.wants_event && made_.verdicts[i].terminated)
        offer({.what = action::wait, .subject = earlier.label});
    }
  }

  void finish_queues() {
    for (const queue_id queue :
         {queue_id::first, queue_id::second, queue_id::out_of_order, queue_id::foreign})
      if (line_.is_busy(queue)) append({.what = action::finish, .queue = queue});
    if (std::exchange(events_checked_, true)) return;
    for (const step& each : given_.steps)
      if (each.wants_event) offer({.what = action::wait, .subject = each.label});
  }

  void end_mappings() {
    for (const step& map : given_.steps) {
      if (!line_.is_mapped(map.label)) continue;
      offer({.what = action::use_mapping, .subject = map.label});
      append({.subject = map.label,
              .function = map.function == command::svm_map ? command::svm_unmap : command::unmap,
              .target = {.object = map.target.object, .shift = map.target.shift}});
    }
  }

  void read_back(object_id id) {
    const object whole = made_.whole.objects[id];
    const bool seen_through_parent = whole.parent && line_.is_usable(given_.root_of(id));
    if (!line_.is_usable(id) || seen_through_parent) return;
    if (whole.kind == storage::host) return append({.what = action::verify, .target = {id}});
    if (!whole.is_memory() && whole.kind != storage::svm) return;

    const bool is_image = whole.kind == storage::image;
    if ((made_.whole.flags_of(id) & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) != 0) {
      const object_id readable = made_.whole.add(object{.size = whole.size, .foreign = whole.foreign});
      transfer_whole(is_image ? command::image_to_buffer : command::copy_buffer, id, readable);
      return read_back_from(readable, command::read_buffer);
    }
    if (whole.kind == storage::svm) return read_back_from(id, command::svm_copy);
    read_back_from(id, is_image ? command::read_image : command::read_buffer);
  }

  void read_back_from(object_id id, command function) {
    const object_id copy = add_host(made_.whole.objects[id].size);
    transfer_whole(function, id, copy);
    append({.what = action::verify, .target = {copy}});
  }

  const program& given_;
  script made_;
  timeline line_;
  step_id next_label_ = 0;
  bool defined_ = true, events_checked_ = false;
};

// The model proper: every object's bytes, changed by one step after another.
class memory {
 public:
  explicit memory(const program& whole) : whole_{whole}, roots_(whole.objects.size()) {}

  byte_vector& of(object_id root) {
    if (roots_[root].empty()) roots_[root] = noise_of(whole_.objects[root].size, root);
    return roots_[root];
  }

  byte_vector gather(const footprint& from) {
    const std::size_t width = from.shape[0];
    byte_vector packed(width * from.rows());
    const std::uint8_t* const bytes = of(from.root).data();
    for (std::size_t i = 0; width != 0 && i < from.rows(); ++i)
      std::memcpy(&packed[i * width], bytes + from.row(i), width);
    return packed;
  }

  void scatter(const footprint& to, const byte_vector& packed) {
    const std::size_t width = to.shape[0];
    std::uint8_t* const bytes = of(to.root).data();
    for (std::size_t i = 0; width != 0 && i < to.rows(); ++i)
      std::memcpy(bytes + to.row(i), &packed[i * width], width);
  }

  void fill(const step& call, const footprint& to) {
    byte_vector packed = call.function == command::fill_image
                             ? pack(call.color, whole_.objects[call.target.object].format).pixel
                             : noise_of(call.pattern_size, seed_of(call));
    while (packed.size() < to.shape[0] * to.rows()) {
      const byte_vector so_far = packed;
      packed.insert(packed.end(), so_far.begin(), so_far.end());
    }
    scatter(to, packed);
  }

  static byte_vector noise_of(std::size_t size, std::size_t seed) {
    byte_vector made(size);
    noise(made.data(), size, seed);
    return made;
  }

 private:
  const program& whole_;
  std::vector<byte_vector> roots_;
};

}  // namespace

bool script::terminates_a_command() const {
  for (const verdict& each : verdicts)
    if (each.terminated) return true;
  return false;
}

const rule* script::open_matter(std::size_t index) const {
  for (std::size_t i = 0; i <= index && i < verdicts.size(); ++i)
    if (verdicts[i].is_open()) return verdicts[i].decisive()->applies;
  return index == verdicts.size() && terminates_a_command() ? &rules::event_after_failure : nullptr;
}

std::optional<script> prepare(const program& given, const device_facts& device) {
  return script_writer{given, device}.write();
}

std::vector<byte_vector> expected_bytes(const script& prepared) {
  const program& whole = prepared.whole;
  memory model{whole};
  std::vector<byte_vector> expected(whole.steps.size());
  for (std::size_t i = 0; i < whole.steps.size(); ++i) {
    const step& next = whole.steps[i];
    const verdict& foreseen = prepared.verdicts[i];
    const object_id target = next.target.object;
    if (next.what == action::call && !foreseen.is_refusal() && !foreseen.terminated) {
      if (next.form().does == effect::copy) model.scatter(*foreseen.target, model.gather(*foreseen.source));
      if (next.form().does == effect::fill) model.fill(next, *foreseen.target);
    } else if (next.what == action::verify) {
      expected[i] = model.of(target);
    } else if (next.what == action::overwrite) {
      model.of(target) = memory::noise_of(whole.objects[target].size, seed_of(next));
    } else if (next.what == action::use_mapping) {
      const std::size_t map = prepared.index_of(next.subject);
      const footprint& mapped = *prepared.verdicts[map].target;
      expected[i] = model.gather(mapped);
      if (maps_for_writing(whole.steps[map], whole))
        model.scatter(mapped, memory::noise_of(expected[i].size(), seed_of(next)));
    }
  }
  return expected;
}

}  // namespace checker
