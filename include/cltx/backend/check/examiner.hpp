// Puts a backend through its trials. The backend's type is erased, so this is compiled once for many.
#pragma once

#include <cltx/backend/batch.hpp>
#include <cltx/backend/check/report.hpp>
#include <cltx/backend/check/trial.hpp>
#include <cltx/backend/thread_scheduler.hpp>

#include <condition_variable>
#include <thread>

CLTX_BEGIN_NAMESPACE
namespace detail::trials {

template <class Handle, class Completion>
struct subject {
  std::function<outcome(const copy_plan&, const operand<Handle>&, const operand<Handle>&,
                        command<Completion>&)>
      copy;
  std::function<outcome(const fill_plan&, const operand<Handle>&, command<Completion>&)> fill;
  std::function<prepared_batch<Handle>(batch<Handle>&)> prepare;
  std::function<outcome(const prepared_batch<Handle>&, command<Completion>&)> run;
};

// Calls `rescue` if `action` has not returned in time, and says whether it did.
inline bool needs_rescue(const std::function<void()>& action, std::chrono::milliseconds patience,
                         const std::function<void()>& rescue) {
  std::mutex mutex;
  std::condition_variable changed;
  bool returned = false, rescued = false;
  std::thread watchdog{[&] {
    std::unique_lock lock{mutex};
    rescued = !changed.wait_for(lock, patience, [&] { return returned; });
    if (rescued) rescue();
  }};
  action();
  {
    const std::lock_guard lock{mutex};
    returned = true;
  }
  changed.notify_one();
  watchdog.join();
  return rescued;
}

template <class Handle, class Completion>
class examiner {
 public:
  examiner(const subject<Handle, Completion>& engine, const testing::rig<Handle, Completion>& rig)
      : engine_{engine},
        rig_{rig},
        arena_{2 * dice::reach_of(std::max(rig.volume, least_volume)) + 8 * page_size()},
        dice_{rig.seed} {}

  testing::report examine() {
    if (!rig_.open && !opens<Completion>) {
      found_.broken[promise::dependencies] = "the rig needs an `open` for this type of completion";
      return found_;
    }
    for (const testing::route along : rig_.routes) {
      examine_all(along, [this] { return dice_.copy(rig_.volume); });
      examine_gaps(along, {{3, 256, 1}, {0, {0, {3, 768}}}, {1, {0, {4, 1024}}}});
      examine_batches(along);
    }
    for (const place where : rig_.fills) {
      const testing::route along{place::pageable(), where};
      examine_all(along, [this] { return dice_.fill(rig_.volume); });
      examine_gaps(along, {{3, 256, 1}, {}, {1, {0, {4, 1024}}}, dice_.noise(1)});
      examine_blindness(along);
    }
    if (found_.accepted == 0) found_.broken.emplace(promise::accepts, "every transfer was declined");
    return found_;
  }

 private:
  using promise = testing::promise;
  using order = command<Completion>;

  enum class manner { may_wait, has_scheduler, neither };
  enum class obstacle { none, late_dependency, failing_dependency, failing_predecessor };

  static constexpr std::size_t least_volume = 4096;  // of the trials with a fixed shape

  trial<Handle> set_up(std::vector<transfer> transfers, testing::route along) {
    return {std::move(transfers), along, rig_.allocate, arena_, dice_};
  }

  void note(promise broken, const std::string& what, const trial<Handle>& work) {
    found_.broken.emplace(broken, what + " (" + work.text() + ')');
  }

  Completion open() const {
    if constexpr (opens<Completion>)
      if (!rig_.open) return Completion::open();
    return rig_.open();
  }

  void examine_all(testing::route along, const std::function<transfer()>& make) {
    for (std::size_t round = 0; round < rig_.rounds; ++round)
      examine_one(set_up({make()}, along), static_cast<manner>(round % 3), obstacle::none);
    for (const obstacle kind :
         {obstacle::late_dependency, obstacle::failing_dependency, obstacle::failing_predecessor})
      for (std::size_t round = 0; round <= rig_.rounds / 16; ++round)
        examine_one(set_up({make()}, along), manner::has_scheduler, kind);
    examine_one(set_up({make()}, along), manner::neither, obstacle::late_dependency);

    transfer empty = make();
    empty.region = {0, 1, 1};
    examine_one(set_up({empty}, along), manner::may_wait, obstacle::none);
  }

  // Small plans crowd one stretch of memory, so that their order matters.
  void examine_batches(testing::route along) {
    const auto is_reverse = [&](testing::route other) {
      return other.from == along.to && other.to == along.from;
    };
    const bool goes_back = std::ranges::any_of(rig_.routes, is_reverse);
    const bool fills = std::ranges::find(rig_.fills, along.to) != rig_.fills.end();
    constexpr std::size_t most_plans = 12, plan_volume = 200;
    for (std::size_t round = 0; round < 4 + rig_.rounds / 8; ++round) {
      std::vector<transfer> plans(2 + dice_.below(most_plans));
      for (transfer& each : plans) {
        each = fills && dice_.one_in(4) ? dice_.fill(plan_volume) : dice_.copy(plan_volume);
        if (each.pattern.empty() && goes_back && dice_.one_in(3)) std::swap(each.from, each.to);
      }
      const obstacle kind = round < 4 ? static_cast<obstacle>(round) : obstacle::none;
      examine_one(set_up(std::move(plans), along), manner::has_scheduler, kind);
    }
  }

  outcome start(const trial<Handle>& work, order& current) {
    batch<Handle> plans;
    for (const transfer& each : work.transfers) {
      const bool is_alone = work.transfers.size() == 1;
      if (each.pattern.empty()) {
        const copy_plan plan = plan_copy(each.region, each.from.at, each.to.at);
        if (is_alone) return engine_.copy(plan, work.at(each.from), work.at(each.to), current);
        plans.copy(plan, {work.at(each.from), 0}, {work.at(each.to), 0});
      } else {
        const fill_plan plan = plan_fill(each.region, each.to.at, {each.pattern.data(), each.pattern.size()});
        if (is_alone) return engine_.fill(plan, work.at(each.to), current);
        plans.fill(plan, {work.at(each.to), 0});
      }
    }
    return engine_.run(dice_.one_in(2) ? plans.prepare() : engine_.prepare(plans), current);
  }

  void examine_one(const trial<Handle>& work, manner how, obstacle kind) {
    if (kind != obstacle::none && !rig_.fails_completions) kind = obstacle::late_dependency;
    order current = rig_.prototype;
    current.may_wait = how == manner::may_wait;
    current.scheduler = how == manner::has_scheduler ? &scheduler_ : nullptr;
    if (dice_.one_in(3)) current.supplied = open();
    const outcome result = kind == obstacle::none ? start(work, current) : start_behind(kind, work, current);
    const bool succeeded = result.declined() || current.done.wait();
    scheduler_.wait_until_idle();

    if (result.declined())
      judge_declined(work, current, how, result);
    else
      judge_ended(work, kind, result, succeeded);
    if (guarded_arena::was_trespassed())
      note(promise::pages, "a page without rows was touched, or the source written", work);
    if (current.supplied.empty()) return;
    if (result.declined())
      end_if_pending(current.supplied);
    else if (!ends_soon(current.supplied) || current.supplied.wait() != succeeded)
      note(promise::supplied, "the supplied completion did not end as the command did", work);
  }

  static void end_if_pending(const Completion& own) {
    if (!own.result()) own.finish(CL_SUCCESS);
  }

  // A backend may relay its own completion to the supplied one, which then ends a little later.
  bool ends_soon(const Completion& supplied) const {
    if (supplied.result()) return true;
    if (found_.broken.contains(promise::supplied)) return false;
    return !needs_rescue([&] { static_cast<void>(supplied.wait()); }, rig_.patience,
                         [&] { end_if_pending(supplied); });
  }

  outcome start_behind(obstacle kind, const trial<Handle>& work, order& current) {
    const Completion gate = open();
    const bool is_predecessor = kind == obstacle::failing_predecessor;
    (is_predecessor ? current.predecessors : current.dependencies) = {&gate, 1};
    const auto end_gate = [&] {
      gate.finish(kind == obstacle::late_dependency ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    };

    // Once a call is known to wait, there is no point in waiting long for the next.
    const auto patience =
        found_.broken.contains(promise::waiting) ? std::chrono::milliseconds{1} : rig_.patience;
    outcome result;
    if (needs_rescue([&] { result = start(work, current); }, patience, end_gate)) {
      note(promise::waiting, "a call that may not wait did not return before its dependency had ended", work);
      return result;
    }
    if (result.accepted()) {
      // The length only decides the chance of catching a device that runs ahead.
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
      if (current.done.result() || work.differs_from(work.before))
        note(is_predecessor ? promise::predecessors : promise::dependencies, "the command ran ahead", work);
    }
    end_gate();
    return result;
  }

  void judge_declined(const trial<Handle>& work, const order& current, manner how, const outcome& result) {
    ++found_.declined;
    if (const auto wrong = work.differs_from(work.before))
      note(promise::declining, wrong->text + " has changed", work);
    if (!current.supplied.empty() && current.supplied.result())
      note(promise::declining, "the supplied completion was ended", work);
    if (how == manner::neither) return;
    is_choosy_ = true;
    if (!rig_.may_decline) note(promise::accepts, std::string{"declined: "} + result.reason, work);
  }

  void judge_ended(const trial<Handle>& work, obstacle kind, const outcome& result, bool succeeded) {
    const bool is_batch = work.transfers.size() > 1;
    if (result.accepted()) {
      ++found_.accepted;
      ++found_.reasons[result.reason];
    }
    // A batch whose later plan is declined fails, perhaps after its earlier ones have run.
    const bool is_excused = is_batch && is_choosy_ && rig_.may_decline;
    if (kind == obstacle::failing_dependency) {
      if (succeeded || work.differs_from(work.before))
        note(promise::dependencies, "the command ran although its dependency failed", work);
    } else if (!succeeded || result.failed()) {
      const promise broken = kind == obstacle::failing_predecessor ? promise::predecessors : promise::accepts;
      if (!is_excused) note(broken, std::string{"the command failed: "} + result.reason, work);
    } else if (const auto wrong = work.differs_from(work.after)) {
      const promise alone = wrong->in_row ? promise::bytes : promise::gaps;
      note(is_batch ? promise::batches : alone, wrong->text + " is wrong", work);
    }
  }

  // Repeats the transfer while another thread counts in one byte of the destination, and calls `inspect`
  // after each time. Returns whether one of that thread's values was overwritten.
  bool race(const trial<Handle>& work, std::size_t offset, const std::function<void()>& inspect) {
    const std::atomic_ref<std::uint8_t> contested{work.host_destination()[offset]};
    std::atomic<bool> started = false, stop = false;
    bool lost = false;
    std::thread rival{[&] {
      for (std::uint8_t last = contested.load(); !stop; started = true) {
        const auto next = static_cast<std::uint8_t>(last + 1);
        lost |= contested.exchange(next) != last;
        last = next;
      }
    }};
    while (!started) std::this_thread::yield();
    for (std::size_t round = 0; round < rig_.rounds; ++round) {
      order current = rig_.prototype;
      current.may_wait = true;
      if (!start(work, current).accepted() || !current.done.wait()) break;
      inspect();
    }
    stop = true;
    rival.join();
    return lost;
  }

  // Writing a gap's own bytes back passes every comparison, but loses another thread's updates.
  void examine_gaps(testing::route along, const transfer& narrow_rows) {
    const trial<Handle> work = set_up({narrow_rows}, along);
    if (work.host_destination() == nullptr) return;
    const std::size_t gap = narrow_rows.row(narrow_rows.to, narrow_rows.rows() / 2) - 1;
    if (race(work, gap, [] {})) note(promise::gaps, "another thread's write to a gap was lost", work);
  }

  // A fill that copies from what it has written spreads another thread's byte.
  void examine_blindness(testing::route along) {
    const trial<Handle> work =
        set_up({{{least_volume, 1, 1}, {}, {1, {0, {least_volume, least_volume}}}, dice_.noise(4)}}, along);
    if (work.host_destination() == nullptr) return;
    race(work, 0, [&] {
      if (std::memcmp(work.host_destination() + 1, &work.after[1][1], least_volume - 1) != 0)
        note(promise::blind_fill, "another thread's write to the first byte showed in later ones", work);
    });
  }

  const subject<Handle, Completion>& engine_;
  const testing::rig<Handle, Completion>& rig_;
  guarded_arena arena_;
  dice dice_;
  thread_scheduler scheduler_;
  testing::report found_;
  bool is_choosy_ = false;  // it has declined a transfer that it had the means to wait for
};

}  // namespace detail::trials
CLTX_END_NAMESPACE
