// The set and order of backends, fixed at compile time. Each command goes to the first that does not decline;
// a backend judges placement, size and shape for itself.
#pragma once

#include <cltx/backend/backend.hpp>

#include <boost/mp11/algorithm.hpp>

#include <array>
#include <cstddef>
#include <tuple>
#include <utility>

CLTX_BEGIN_NAMESPACE

// The last answer that a policy got, who gave it, and why the backends before it declined.
template <std::size_t Count>
struct [[nodiscard]] choice : outcome {
  struct answer {
    const char* backend = "";
    const char* reason = "";
  };

  std::array<answer, Count> answers{};  // in the policy's order
  std::size_t asked = 0;

  [[nodiscard]] constexpr const char* backend() const { return answers[asked - 1].backend; }
};

template <class... Backends>
class policy {
 public:
  using backends = boost::mp11::mp_list<Backends...>;
  static_assert(sizeof...(Backends) > 0 && boost::mp11::mp_is_set<backends>::value,
                "cltx: a policy lists one or more backends, each once");

  policy() = default;
  // Each argument constructs the backend in its position, so backends need not be movable.
  template <class... Arguments>
    requires(sizeof...(Arguments) == sizeof...(Backends) &&
             (std::constructible_from<Backends, Arguments> && ...))
  explicit policy(Arguments&&... arguments) : backends_{std::forward<Arguments>(arguments)...} {}

  template <class Backend>
  Backend& get() {
    return std::get<Backend>(backends_);
  }

  template <class Memory, class... Context>
  auto copy(const copy_plan& plan, const Memory& source, const Memory& destination, Context&... context) {
    return choose<Memory>(
        [&](auto& engine, auto&... extra) { return engine.copy(plan, source, destination, extra...); },
        context...);
  }

  template <class Memory, class... Context>
  auto fill(const fill_plan& plan, const Memory& destination, Context&... context) {
    return choose<Memory>(
        [&](auto& engine, auto&... extra) { return engine.fill(plan, destination, extra...); }, context...);
  }

 private:
  template <class Memory, class Operation, class... Context>
  choice<sizeof...(Backends)> choose(Operation operation, Context&... context) {
    choice<sizeof...(Backends)> made;
    boost::mp11::mp_for_each<boost::mp11::mp_iota_c<sizeof...(Backends)>>([&](auto index) {
      using candidate = boost::mp11::mp_at<backends, decltype(index)>;
      if (made.asked > 0 && !made.declined()) return;
      outcome& last = made;
      // A synchronous backend has no use for the context.
      if constexpr (backend<candidate, Memory, Context...>) {
        last = operation(get<candidate>(), context...);
      } else {
        static_assert(backend<candidate, Memory>, "cltx: a listed backend does not take this memory type");
        last = operation(get<candidate>());
      }
      made.answers[made.asked++] = {candidate::name, last.reason};
    });
    return made;
  }

  std::tuple<Backends...> backends_;
};

CLTX_END_NAMESPACE
