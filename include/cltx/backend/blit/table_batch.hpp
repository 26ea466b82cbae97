// From a batch to its launches.
#pragma once

#include <cltx/backend/batch/prepared.hpp>
#include <cltx/backend/blit/table.hpp>
#include <cltx/backend/command.hpp>
#include <cltx/backend/pieces.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace blit {

// Fills tables, and hands each to `send(launch)`. Once that has returned false, it gets no more.
template <class Handle, class Send>
class table_writer {
 public:
  table_writer(std::span<std::uint64_t> space, Send send) : table_{space}, send_{std::move(send)} {}

  void add(const copy_plan& plan, Handle from, Handle to) {
    if (plan.region.volume() <= largest_table_entry) return put(plan, from, to);
    const pieces cut{plan, largest_table_entry};
    for (std::size_t index = 0; index < cut.count(); ++index) put(cut.direct(index), from, to);
  }

  void add(const fill_plan& plan, Handle to) {
    if (plan.region.volume() <= largest_table_entry) return put(plan, to);
    const pieces cut{{plan.region, plan.destination, plan.destination}, largest_table_entry};
    for (std::size_t index = 0; index < cut.count(); ++index) {
      const copy_plan piece = cut.direct(index);
      put(fill_plan{piece.region, piece.destination, plan.pattern}, to);
    }
  }

  // Its operands have handles.
  void add(const prepared_batch<Handle>& batch, const batch_item& item) {
    if (item.is_fill())
      add(batch.fill_of(item), batch.destination(item).handle);
    else
      add(item.plan, batch.source(item).handle, batch.destination(item).handle);
  }

  // Returns whether every launch so far has been taken.
  bool flush() {
    if (table_.empty()) return is_taken_;
    const table_launch<Handle> made = table_.take();
    is_taken_ = is_taken_ && send_(made);
    return is_taken_;
  }

 private:
  void put(const auto& plan, auto... buffers) {
    while (!table_.add(plan, buffers...)) flush();
  }

  table_builder<Handle> table_;
  Send send_;
  bool is_taken_ = true;
};

template <class Handle, class Send>
bool write_tables(const prepared_batch<Handle>& batch, std::span<std::uint64_t> space, Send send) {
  table_writer<Handle, Send> writer{space, std::move(send)};
  for (std::size_t step = 0; step < batch.step_count(); ++step) {
    for (const batch_item& item : batch.step(step)) writer.add(batch, item);
    if (!writer.flush()) return false;
  }
  return true;
}

// Memory that `owner` keeps; that is null if there was none.
template <class Handle>
struct device_table {
  Handle memory = {};
  std::shared_ptr<const void> owner = nullptr;
};

// A batch's tables in a device's memory.
template <class Handle>
struct kept_tables {
  struct one_launch {
    table_head head;
    std::size_t first_buffer, buffer_count;
  };

  std::vector<one_launch> launches;
  std::vector<Handle> buffers;
  device_table<Handle> table;

  // Returns the words, which are to be put into `table`. None if there are too many.
  std::vector<std::uint64_t> describe(const prepared_batch<Handle>& batch) {
    using builder = table_builder<Handle>;
    std::size_t longest_step = 1;
    for (std::size_t step = 0; step < batch.step_count(); ++step)
      longest_step = std::max(longest_step, batch.step(step).size());
    const std::size_t room =
        std::clamp(longest_step * builder::most_words_of_entry, most_argument_words, builder::most_words);
    const auto space = std::make_unique_for_overwrite<std::uint64_t[]>(room);
    std::vector<std::uint64_t> words;
    const bool fits = write_tables(batch, {space.get(), room}, [&](table_launch<Handle> made) {
      made.head.first_word = static_cast<std::uint32_t>(words.size());
      launches.push_back({made.head, buffers.size(), made.buffers.size()});
      buffers.insert(buffers.end(), made.buffers.begin(), made.buffers.end());
      words.insert(words.end(), made.words.begin(), made.words.end());
      return words.size() < UINT32_MAX;
    });
    if (!fits) words.clear();
    return words;
  }
};

// What a launcher gets to run. It may be kept, and keeps the batch.
template <class Handle>
struct table_launches {
  prepared_batch<Handle> batch;
  const kept_tables<Handle>* kept;  // attached to `batch`; if null, the tables travel as arguments
  std::size_t argument_words;

  // Calls `send(launch)` for each in its order, while that returns true. Takes no heap.
  bool for_each(const auto& send) const {
    if (kept == nullptr) {
      std::array<std::uint64_t, most_argument_words> space{};
      return write_tables(batch, std::span{space}.first(argument_words), send);
    }
    return std::ranges::all_of(kept->launches, [&](const auto& each) {
      const auto buffers = std::span{kept->buffers}.subspan(each.first_buffer, each.buffer_count);
      return send(table_launch<Handle>{each.head, buffers, kept->table.memory});
    });
  }
};

// A launcher's `tables()`. With it, a batch takes one launch for each step.
template <class Tables, class Handle, class Command>
concept table_runner =
    requires(Tables& tables, const prepared_batch<Handle>& batch, Command& current,
             std::span<const std::uint64_t> words, const table_launches<Handle>& launches) {
      // Declines if the batch is better run by other means.
      { tables.advice(batch) } -> std::same_as<outcome>;
      // Has the kernels built for the batch's device, or declines.
      { tables.prepare(batch) } -> std::same_as<outcome>;
      // How many words of a table fit among a kernel's arguments.
      { tables.argument_words() } -> std::same_as<std::size_t>;
      // Any object that is this runner's alone.
      { tables.identity() } -> std::convertible_to<std::shared_ptr<const void>>;
      { tables.upload(batch, words) } -> std::same_as<device_table<Handle>>;
      // Runs them one after another, as the whole command.
      { tables.launch(current, launches) } -> std::same_as<outcome>;
    };

template <class Launcher>
concept table_launcher = table_runner<std::remove_reference_t<decltype(std::declval<Launcher&>().tables())>,
                                      typename Launcher::handle, command<typename Launcher::completion>>;

// With this too, a staging launcher takes batches with host memory.
template <class Launcher>
concept stages_tables = requires(Launcher& runtime, typename Launcher::lane& lane, std::size_t slot,
                                 const table_launch<typename Launcher::handle>& what) {
  { runtime.tables().launch_on(lane, slot, what) } -> std::same_as<outcome>;
};

}  // namespace blit
CLTX_END_NAMESPACE
