// Orders a batch's plans into steps. Each goes into the earliest step that its hazards allow, so there are no
// more steps than its longest chain of hazards has plans.
#pragma once

#include <cltx/backend/batch/hazards.hpp>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE
namespace detail::batches {

// It keeps its working memory for the next batch.
class step_sorter {
 public:
  // `batch` views `items`, which keep their order within a step.
  void sort(const batch_view& batch, std::vector<batch_item>& items, std::vector<std::size_t>& step_ends) {
    hazards_.start(batch);
    sieve_.for_each_contested_cluster(batch, [this](auto cluster) { hazards_.add_tree(cluster); });
    step_ends.clear();
    if (hazards_.empty()) {
      if (!items.empty()) step_ends.push_back(items.size());
      return;
    }
    number_steps(items);
    step_ends.resize(std::ranges::max(steps_));
    for (const step_number step : steps_) ++step_ends[step - 1];
    if (std::ranges::is_sorted(steps_))
      std::inclusive_scan(step_ends.begin(), step_ends.end(), step_ends.begin());
    else
      move_into_steps(items, step_ends);
  }

  [[nodiscard]] bool was_exact() const { return hazards_.is_exact(); }

 private:
  void number_steps(std::span<const batch_item> items) {
    steps_.resize(items.size());
    for (std::size_t item = 0; item < items.size(); ++item) {
      const use read = use::read_by(item), write = use::write_by(item);
      steps_[item] = hazards_.last_conflict(write, hazards_.last_conflict(read, 0)) + 1;
      hazards_.place(read, steps_[item]);
      hazards_.place(write, steps_[item]);
    }
  }

  // A counting sort, which turns the steps' sizes into their ends.
  void move_into_steps(std::vector<batch_item>& items, std::vector<std::size_t>& sizes) {
    sorted_.resize(items.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), sizes.begin(), std::size_t{0});
    for (std::size_t item = 0; item < items.size(); ++item) sorted_[sizes[steps_[item] - 1]++] = items[item];
    std::ranges::copy(sorted_, items.begin());
  }

  use_sieve sieve_;
  hazard_forest hazards_;
  std::vector<step_number> steps_;
  std::vector<batch_item> sorted_;
};

}  // namespace detail::batches
CLTX_END_NAMESPACE
