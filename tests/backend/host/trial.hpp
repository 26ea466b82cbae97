// One transfer on the host backend, between guard pages and against the byte oracle.
#pragma once

#include "backend/host/emulated_vectors.hpp"
#include "support/guarded.hpp"
#include "support/plans.hpp"

#include <cltx/backend/host.hpp>

namespace test {

enum class loops { native, emulated };

// Runs the parts backwards, which exposes one that writes into its successor.
struct backwards_executor {
  std::size_t threads = 3;

  [[nodiscard]] std::size_t concurrency() const { return threads; }
  static void for_each(std::size_t count, const auto& task) {
    while (count > 0) task(--count);
  }
};

template <class Executor = backwards_executor>
struct trial {
  cltx::host::machine machine;
  loops kind = loops::native;
  Executor threads = {};
  cltx::host::dma next = cltx::host::dma::none;

  // `pattern` is empty for a copy.
  bool is_right(dice& random, const shape& s, const byte_vector& pattern) const {
    const guarded source{s.from.end(s.region), random.one_in(3)};
    const guarded destination{s.to.end(s.region), random.one_in(3)};
    random.scramble(source.bytes);
    random.scramble(destination.bytes);
    byte_vector expected(destination.with_margins().begin(), destination.with_margins().end());
    std::uint8_t* const expected_start =
        expected.data() + (destination.bytes.data() - destination.with_margins().data());

    source.keep_only_rows(s.region, s.from, PROT_READ);
    destination.keep_only_rows(s.region, s.to, PROT_READ | PROT_WRITE);
    const auto* const from = reinterpret_cast<const std::byte*>(source.bytes.data());
    auto* const to = reinterpret_cast<std::byte*>(destination.bytes.data());
    if (pattern.empty()) {
      oracle_copy(s, source.bytes.data(), expected_start);
      copy(copy_plan_of(s), from, to);
    } else {
      oracle_fill(s, pattern, expected_start);
      fill(fill_plan_of(s, pattern), to);
    }
    destination.protect(PROT_READ);
    return first_difference(destination.with_margins(), expected) == -1;
  }

  void copy(const cltx::copy_plan& plan, const std::byte* from, std::byte* to) const {
    if (kind == loops::emulated)
      return cltx::host::detail::transfer<emulated_loops>(machine, threads, plan, next, from, to);
    insist(cltx::host_backend{machine, threads}.copy(plan, from, to, next).accepted(), "a copy was refused");
  }

  void fill(const cltx::fill_plan& plan, std::byte* to) const {
    if (kind == loops::emulated)
      return cltx::host::detail::transfer<emulated_loops>(machine, threads, plan, cltx::host::dma::none, to);
    insist(cltx::host_backend{machine, threads}.fill(plan, to).accepted(), "a fill was refused");
  }
};

}  // namespace test
