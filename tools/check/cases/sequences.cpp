// Sequences are made by offering steps to the timeline, which turns down any that would race or deadlock.
#include "cases.hpp"
#include "check/model/timeline.hpp"
#include "random_calls.hpp"

#include <random>

namespace checker {

namespace {

using enum command;
// What a runtime may hold back and merge comes up twice.
constexpr command transfers[] = {read_buffer, write_buffer, copy_buffer, copy_buffer,     fill_buffer,
                                 read_rect,   write_rect,   copy_rect,   read_image,      write_image,
                                 copy_image,  fill_image,   svm_copy,    image_to_buffer, buffer_to_image,
                                 svm_copy,    svm_fill,     copy_rect,   migrate,         svm_migrate};
constexpr command buffer_transfers[] = {copy_buffer, copy_buffer, copy_rect, fill_buffer};
constexpr command host_transfers[] = {read_buffer, write_buffer, read_rect, write_rect,
                                      read_image,  write_image,  svm_copy};
constexpr command read_commands[] = {read_buffer, read_rect, read_image, svm_copy};
constexpr command map_commands[] = {map_buffer, map_buffer, map_image, svm_map};

class composer {
 public:
  composer(theme kind, std::span<const std::uint8_t> bytes, const device_facts& device,
           const sequence_limits& limits)
      : theme_{kind},
        scale_{kind == theme::large ? scale::megabytes : scale::bytes},
        device_{device},
        limits_{limits},
        in_{bytes},
        line_{whole_, device},
        maker_{whole_, in_, scale_} {}

  program compose() {
    whole_.outlives_failure = limits_.admits_open(rules::event_after_failure.id);
    pool_ = furnish(whole_, device_, scale_);
    if (theme_ == theme::arbitrary) oddities_ = furnish_oddities(whole_, device_);
    const std::size_t episodes = theme_ == theme::runs || theme_ == theme::arbitrary ? 4 : 2;
    // The rest of the labels are for reading everything back.
    constexpr std::size_t enough_steps = timeline::most_steps / 4;
    for (std::size_t i = 0; i < episodes && !in_.exhausted() && whole_.steps.size() < enough_steps; ++i) {
      constexpr theme small[] = {theme::runs, theme::runs, theme::events, theme::failure, theme::release};
      const theme next = theme_ == theme::arbitrary ? in_.among(small) : theme_;
      // A failure would cut the other kinds short, unless the program may go on after it.
      add_episode(next == theme::failure && next != theme_ && !whole_.outlives_failure ? theme::runs : next);
    }
    return whole_;
  }

 private:
  void add_episode(theme kind) {
    switch (kind) {
      case theme::events: return add_late_event();
      case theme::failure: return add_failing_event();
      case theme::release: return add_release();
      case theme::threads: return add_threads();
      default:
        if (kind == theme::large && in_.one_in(3)) return add_late_event();
        add_run();
        end_run();
    }
  }

  [[nodiscard]] bool is_admitted(const step& next, const verdict& foreseen) const {
    if (foreseen.undefined || (foreseen.is_refusal() && theme_ != theme::arbitrary)) return false;
    for (const verdict::entry& each : foreseen.entries)
      if (each.is == standing::open && !limits_.admits_open(each.applies->id)) return false;
    return next.what != action::call || next.form().does == effect::unmap ||
           limits_.admits_call(next, foreseen.trait);
  }

  std::optional<step_id> offer(step next) {
    next.label = whole_.steps.size();
    next.thread = thread_;
    if (!device_.lacks(next).empty()) return {};
    const verdict foreseen = line_.foresee(next);
    if (!is_admitted(next, foreseen)) return {};
    line_.take(next, foreseen);
    whole_.steps.push_back(next);
    return next.label;
  }

  // `envelope` gives the queue, the wait list, and whether the call blocks and has an event.
  std::optional<step_id> add_call(std::span<const command> functions, const step& envelope) {
    constexpr int attempts = 6;
    for (int i = 0; i < attempts && !in_.exhausted(); ++i) {
      std::optional<step> call = maker_.make(in_.among(functions), pool_, recent_);
      if (!call) continue;
      call->queue = envelope.queue;
      call->waits = envelope.waits;
      call->blocking = envelope.blocking;
      call->wants_event = envelope.wants_event;
      if (call->form().is_recordable() && device_.command_buffers && in_.one_in(16))
        call->via = route::recorded;
      if (theme_ == theme::arbitrary) spoil(*call);
      if (const std::optional<step_id> label = offer(*call)) {
        if (whole_.objects[call->target.object].kind != storage::host) recent_ = call->target.object;
        return label;
      }
    }
    return {};
  }

  void spoil(step& call) {
    if (call.function == copy_buffer && device_.peer_to_peer && in_.one_in(4)) call.via = route::peer_to_peer;
    for (int i = 0; i < 3 && in_.one_in(2); ++i) maker_.spoil(call, in_.one_in(2) ? pool_ : oddities_);
  }

  void add_run(queue_id queue = queue_id::first) {
    const bool on_device = in_.one_in(2);
    const std::size_t length = 1 + in_.below(scale_ == scale::bytes ? 12 : 4);
    for (std::size_t i = 0; i < length; ++i) {
      if (scale_ == scale::megabytes && !in_.one_in(3))
        add_call(host_transfers, {.queue = queue});
      else if (on_device)
        add_call(buffer_transfers, {.queue = queue});
      else
        add_call(transfers, {.queue = queue});
    }
  }

  // Each way for the host to learn that a run has ended, and then a look at what it did.
  void end_run() {
    enum ending { finish, flush_and_marker, blocking_read, map, other_queue, ending_count };
    switch (in_.below(ending_count)) {
      case finish:
        offer({.what = action::finish});
        add_call(read_commands, {.queue = queue_id::second, .blocking = true});
        break;
      case flush_and_marker:
        offer({.what = action::flush});
        wait_for(offer({.what = action::marker, .wants_event = true}));
        add_call(read_commands, {.queue = queue_id::second, .blocking = true});
        break;
      case blocking_read: add_call(host_transfers, {.blocking = true}); break;
      case map: add_mapping(); break;
      default: add_on_other_queue();
    }
    look_at_host_memory();
  }

  void wait_for(std::optional<step_id> label) {
    if (label) offer({.what = action::wait, .subject = *label});
  }

  void add_mapping() {
    const bool blocking = in_.one_in(2);
    const std::optional<step_id> label =
        add_call(map_commands, {.blocking = blocking, .wants_event = !blocking});
    if (!label) return;
    const step map = whole_.steps[*label];
    if (!blocking) wait_for(label);
    offer({.what = action::use_mapping, .subject = *label});
    if (line_.is_mapped(*label))
      offer({.subject = *label,
             .function = map.function == svm_map ? svm_unmap : unmap,
             .target = {.object = map.target.object, .shift = map.target.shift}});
  }

  void add_on_other_queue() {
    const std::optional<step_id> last = in_.one_in(2) ? offer({.what = action::marker, .wants_event = true})
                                                      : add_call(transfers, {.wants_event = true});
    offer({.what = action::flush});
    const queue_id other =
        device_.out_of_order_queues && in_.one_in(2) ? queue_id::out_of_order : queue_id::second;
    const std::optional<step_id> next =
        add_call(transfers, {.queue = other, .waits = {last}, .wants_event = true});
    wait_for(add_call(read_commands, {.queue = other, .waits = {next, last}, .wants_event = true}));
  }

  // What the host may now read it compares, and what it may reuse it sometimes does.
  void look_at_host_memory() {
    for (const object_id id : whole_.used_objects()) {
      if (whole_.objects[id].kind != storage::host || !std::ranges::contains(pool_, id)) continue;
      offer({.what = action::verify, .target = {id}});
      if (in_.one_in(2)) offer({.what = action::overwrite, .target = {id}});
    }
  }

  void add_late_event() {
    if (in_.one_in(2)) add_run();
    const std::optional<step_id> gate = offer({.what = action::create_user_event});
    if (!gate) return;
    const bool during_a_call = in_.one_in(3);
    if (during_a_call) offer({.what = action::set_user_event, .subject = *gate, .delayed = true});
    const std::optional<step_id> held =
        add_call(scale_ == scale::megabytes ? std::span<const command>{host_transfers} : transfers,
                 {.blocking = during_a_call, .waits = {gate}, .wants_event = in_.one_in(2)});
    add_run();
    if (in_.one_in(2)) {
      offer({.what = action::flush});
      add_call(transfers, {.queue = queue_id::second, .waits = {held}});
      if (held) offer({.what = action::expect_pending, .subject = *held});
    }
    offer({.what = action::set_user_event, .subject = *gate, .delayed = in_.one_in(3)});
    end_run();
  }

  void add_failing_event() {
    add_run();
    end_run();
    for (const queue_id queue : {queue_id::first, queue_id::second, queue_id::out_of_order})
      if (line_.is_busy(queue) && !whole_.outlives_failure) offer({.what = action::finish, .queue = queue});
    const std::optional<step_id> gate = offer({.what = action::create_user_event, .status = -1});
    if (!gate) return;
    const std::optional<step_id> doomed = add_call(transfers, {.waits = {gate}, .wants_event = true});
    if (in_.one_in(2)) offer({.what = action::flush});
    offer({.what = action::set_user_event, .subject = *gate, .delayed = in_.one_in(3)});
    wait_for(doomed);
  }

  void add_release() {
    const queue_id queue = in_.one_in(3) ? queue_id::second : queue_id::first;
    const std::size_t first = whole_.steps.size();
    add_run(queue);
    const std::size_t last = whole_.steps.size();
    for (std::size_t i = first; i < last; ++i)
      for (const object_id id : whole_.steps[i].objects()) {
        if (!in_.one_in(3)) continue;
        if (whole_.objects[id].kind == storage::svm)
          offer({.queue = queue, .function = svm_free, .target = {id}});
        else
          offer({.what = action::release, .target = {in_.one_in(3) ? whole_.root_of(id) : id}});
      }
    if (queue == queue_id::first) return end_run();
    const std::optional<step_id> marker =
        offer({.what = action::marker, .queue = queue, .wants_event = true});
    if (marker) offer({.what = action::release_queue, .queue = queue});
    wait_for(marker);
  }

  void add_threads() {
    constexpr std::size_t thread_count = 3;
    for (thread_ = 1; thread_ <= thread_count; ++thread_) {
      pool_ = furnish(whole_, device_, scale_);
      recent_.reset();
      add_episode(in_.one_in(3) ? theme::events : theme::runs);
    }
    thread_ = 0;
    offer({.what = action::finish});
  }

  theme theme_;
  scale scale_;
  const device_facts& device_;
  const sequence_limits& limits_;
  choices in_;
  program whole_;
  timeline line_;
  call_maker maker_;
  std::vector<object_id> pool_, oddities_;
  std::optional<object_id> recent_;  // the object last written
  std::size_t thread_ = 0;
};

}  // namespace

const char* theme_name(theme kind) {
  constexpr const char* names[] = {"sequence.runs",     "sequence.events",  "sequence.failure",
                                   "sequence.release",  "sequence.threads", "sequence.large",
                                   "sequence.arbitrary"};
  return names[std::to_underlying(kind)];
}

program make_sequence(theme kind, std::span<const std::uint8_t> choices, const device_facts& device,
                      const sequence_limits& limits) {
  return composer{kind, choices, device, limits}.compose();
}

program make_sequence(theme kind, std::uint64_t seed, const device_facts& device,
                      const sequence_limits& limits) {
  std::mt19937_64 random{seed * std::size(valid_themes) + static_cast<std::uint64_t>(kind)};
  std::vector<std::uint8_t> bytes(4096);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return make_sequence(kind, bytes, device, limits);
}

}  // namespace checker
