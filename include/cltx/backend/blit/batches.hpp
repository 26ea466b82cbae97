// What blit_backend does with a batch.
#pragma once

#include <cltx/backend/batch.hpp>
#include <cltx/backend/blit/launcher.hpp>
#include <cltx/backend/blit/table_batch.hpp>
#include <cltx/backend/blit/table_staging.hpp>

#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace blit::detail {

template <class Handle>
bool is_on_device(const prepared_batch<Handle>& batch) {
  return std::ranges::all_of(batch.memories(), &operand<Handle>::has_handle);
}

// Declines unless the kernels can do their part of every plan.
template <class Handle>
outcome check_plans(const prepared_batch<Handle>& batch) {
  if (std::ranges::none_of(batch.memories(), &operand<Handle>::has_handle))
    return outcome::decline("no operand is within a kernel's reach");
  for (const operand<Handle>& memory : batch.memories())
    if (!memory.has_handle() && memory.host == nullptr)
      return outcome::decline("nothing can address an operand");
  constexpr outcome forbidden = outcome::decline("a buffer's flags bar a kernel from it");
  for (const batch_item& item : batch.items()) {
    const operand<Handle>& destination = batch.destination(item);
    if (!destination.kernels_write()) return forbidden;
    if (!item.is_fill() && !batch.source(item).kernels_read()) return forbidden;
    if (item.is_fill() && destination.has_handle() && !can_fill(batch.fill_of(item)))
      return outcome::decline("a pattern does not tile its buffer");
  }
  return outcome::accept();
}

template <table_launcher Launcher, class Handle>
outcome keep_tables(Launcher& runtime, prepared_batch<Handle>& batch) {
  if (!is_on_device(batch)) return outcome::decline("an operand is beyond a kernel's reach");
  if (const outcome able = check_plans(batch); !able.accepted()) return able;
  auto& tables = runtime.tables();
  if (const outcome built = tables.prepare(batch); !built.accepted()) return built;
  const auto kept = std::make_shared<kept_tables<Handle>>();
  const std::vector<std::uint64_t> words = kept->describe(batch);
  if (!words.empty()) kept->table = tables.upload(batch, words);
  if (kept->table.owner == nullptr) return outcome::decline("there is no memory for the table");
  batch.attach(tables.identity(), kept);
  return outcome::accept();
}

template <table_launcher Launcher, class Handle, class Host>
outcome stage_tables(Launcher& runtime, const Host& cpu, const prepared_batch<Handle>& batch, auto& current) {
  if constexpr (staging_launcher<Launcher> && stages_tables<Launcher>) {
    if (const outcome built = runtime.prepare(); !built.accepted()) return built;
    if (!runtime.lanes()->prepare()) return outcome::decline("there is no memory for staging");
    std::vector<decltype(runtime.keep(Handle{}))> buffers;
    for (const operand<Handle>& memory : batch.memories())
      if (memory.has_handle()) buffers.push_back(runtime.keep(memory.handle));
    return run_in_turn(
        current, cpu_work::waits_for_device,
        [batch, cpu, tables = runtime.tables(), lanes = runtime.lanes(), buffers = std::move(buffers)] {
          const staging_device<Handle, std::remove_cvref_t<decltype(tables)>, typename Launcher::lane, Host>
              device{batch, tables, *lanes, cpu};
          return cltx::detail::batches::stage_batch(batch, *lanes, cpu, device);
        });
  } else {
    return outcome::decline("the launcher cannot stage host memory");
  }
}

template <table_launcher Launcher, class Handle>
outcome run_tables(Launcher& runtime, const auto& cpu, const prepared_batch<Handle>& batch, auto& current) {
  auto& tables = runtime.tables();
  const auto* const kept =
      static_cast<const kept_tables<Handle>*>(batch.attached_by(tables.identity().get()));
  if (kept == nullptr) {
    if (const outcome able = check_plans(batch); !able.accepted()) return able;
    if (const outcome built = tables.prepare(batch); !built.accepted()) return built;
    if (!is_on_device(batch)) return stage_tables(runtime, cpu, batch, current);
  }
  return tables.launch(current, table_launches<Handle>{batch, kept, tables.argument_words()});
}

}  // namespace blit::detail
CLTX_END_NAMESPACE
