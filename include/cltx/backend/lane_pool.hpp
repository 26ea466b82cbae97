// The bound on staging memory. A transfer has a lane, which is a ring of pinned slots, only while it runs:
// however many are queued, no more lanes exist than the pool allows.
#pragma once

#include <cltx/version.h>

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

CLTX_BEGIN_NAMESPACE

// Thread-safe. Lanes are made as they are needed, and last as long as the pool.
template <class Lane>
class lane_pool {
  struct giver {
    lane_pool* pool;

    void operator()(Lane* lane) const {
      const std::lock_guard lock{pool->mutex_};
      pool->idle_.push_back(lane);
      pool->returned_.notify_one();
    }
  };

 public:
  using lease = std::unique_ptr<Lane, giver>;

  // `make` returns null if there is no memory for a lane.
  lane_pool(std::size_t most, std::function<std::unique_ptr<Lane>()> make)
      : most_{most}, make_{std::move(make)} {
    lanes_.reserve(most);
    idle_.reserve(most);
  }

  // Whether there is a lane at all, after making the first if need be. A transfer asks while it can still
  // decline.
  [[nodiscard]] bool prepare() {
    const std::lock_guard lock{mutex_};
    return !lanes_.empty() || add_lane();
  }

  // After `prepare` has succeeded. It waits only for transfers that are running.
  [[nodiscard]] lease take() {
    std::unique_lock lock{mutex_};
    if (idle_.empty() && lanes_.size() < most_) add_lane();
    returned_.wait(lock, [this] { return !idle_.empty(); });
    // The one used last is the likeliest to be in a cache.
    lease taken{idle_.back(), giver{this}};
    idle_.pop_back();
    return taken;
  }

 private:
  bool add_lane() {
    std::unique_ptr<Lane> made = make_();
    if (!made) return false;
    idle_.push_back(made.get());
    lanes_.push_back(std::move(made));
    return true;
  }

  std::size_t most_;
  std::function<std::unique_ptr<Lane>()> make_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::vector<Lane*> idle_;
};

CLTX_END_NAMESPACE
