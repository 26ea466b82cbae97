// A large block comes fresh from the kernel, and clearing its pages takes many times longer than copying into
// them. So the blocks that were released last are kept, for a program that creates buffers in a loop.
#include "host_memory.hpp"

#include "common/large_pages.hpp"

#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <mutex>

namespace icd {

namespace {

struct large_block {
  std::shared_ptr<std::byte> storage;
  std::size_t size;
};

class spare_blocks {
 public:
  // The latest of that size, which is the likeliest to be in the cache; or null.
  std::shared_ptr<std::byte> take(std::size_t size) {
    const std::lock_guard lock{mutex_};
    const auto found = std::ranges::find(blocks_, size, &large_block::size);
    if (found == blocks_.end()) return nullptr;
    std::shared_ptr<std::byte> storage = std::move(found->storage);
    blocks_.erase(found);
    bytes_ -= size;
    return storage;
  }

  void keep(large_block block) {
    if (block.size > most_bytes) return;
    const std::lock_guard lock{mutex_};
    for (bytes_ += block.size; bytes_ > most_bytes; blocks_.pop_back()) bytes_ -= blocks_.back().size;
    blocks_.insert(blocks_.begin(), std::move(block));
  }

  void clear() {
    const std::lock_guard lock{mutex_};
    blocks_.clear();
    bytes_ = 0;
  }

 private:
  // As much as glibc's malloc may keep for the same reason.
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;

  std::mutex mutex_;
  boost::container::static_vector<large_block, most_bytes / huge_page> blocks_;  // latest first
  std::size_t bytes_ = 0;
};

std::shared_ptr<std::byte> allocate_large(std::size_t size, std::size_t alignment) {
  // Never destroyed: a client may release a buffer from its own static destructors.
  static spare_blocks& spares = *new spare_blocks;
  large_block block{.storage = nullptr, .size = in_whole_huge_pages(size)};
  block.storage = spares.take(block.size);
  if (!block.storage) block.storage = allocate_on_large_pages(size, alignment);
  if (!block.storage) {
    spares.clear();
    block.storage = allocate_on_large_pages(size, alignment);
  }
  if (!block.storage) return nullptr;
  return {block.storage.get(), [block](std::byte*) mutable { spares.keep(std::move(block)); }};
}

}  // namespace

engine::allocation allocate_on_host(std::size_t size, std::size_t alignment) {
  const auto owner =
      size < huge_page ? allocate_on_large_pages(size, alignment) : allocate_large(size, alignment);
  return {owner, owner.get()};
}

}  // namespace icd
