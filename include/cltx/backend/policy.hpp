// A backend made of others, whose set and order are fixed at compile time. A transfer goes to the first that
// it suits and that does not decline it; after those, to the ones that had preferred another.
#pragma once

#include <cltx/backend/backend.hpp>
#include <cltx/backend/command.hpp>
#include <cltx/backend/cpu_completion.hpp>

#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/bind.hpp>
#include <boost/mp11/tuple.hpp>

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

CLTX_BEGIN_NAMESPACE

// The last answer that a policy got, who gave it, and why the backends before it declined.
template <std::size_t Count>
struct [[nodiscard]] choice : outcome {
  struct answer {
    const char* backend = "";
    const char* reason = "";
  };

  std::array<answer, 2 * Count> answers{};  // in the order of asking; a backend may be asked twice
  std::size_t asked = 0;

  [[nodiscard]] constexpr const char* backend() const { return answers[asked - 1].backend; }

  // Whether a backend has taken the transfer, well or not.
  [[nodiscard]] constexpr bool is_made() const { return asked > 0 && !declined(); }

  constexpr void note(const char* name, const outcome& given) {
    static_cast<outcome&>(*this) = given;
    answers[asked++] = {name, given.reason};
  }
};

namespace detail {

namespace mp = boost::mp11;

template <class Backend>
using named_handle = typename Backend::handle;
template <class Backend>
using named_completion = typename Backend::completion;

// The different types that the backends name. One that takes any, as the host backend does, names none.
template <template <class> class Named, class Backends>
using types_named = mp::mp_unique<mp::mp_transform<
    Named, mp::mp_copy_if_q<Backends, mp::mp_bind_front<mp::mp_valid_q, mp::mp_quote<Named>>>>>;

template <class List, class Default>
using only_or = mp::mp_front<mp::mp_push_back<List, Default>>;

// Base classes, so that a policy in which no backend names a type names none itself.
template <class Handles>
struct names_handle {};
template <class Handle>
struct names_handle<mp::mp_list<Handle>> {
  using handle = Handle;
};

template <class Completions>
struct names_completion {};
template <class Completion>
struct names_completion<mp::mp_list<Completion>> {
  using completion = Completion;
};

template <class... Backends>
struct policy_types {
  using backends = mp::mp_list<std::remove_cvref_t<Backends>...>;
  using handles = types_named<named_handle, backends>;
  using completions = types_named<named_completion, backends>;

  static_assert(sizeof...(Backends) > 0 && mp::mp_is_set<backends>::value,
                "cltx: a policy lists one or more backends, each once");
  static_assert(mp::mp_size<handles>::value <= 1,
                "cltx: these backends name different types of handle, so no operand serves them all");
  static_assert(mp::mp_size<completions>::value <= 1,
                "cltx: these backends name different types of completion, so none could wait for another");
};

}  // namespace detail

// A backend may be listed as a reference, if the policy is not to own it.
template <class... Backends>
class policy : public detail::names_handle<typename detail::policy_types<Backends...>::handles>,
               public detail::names_completion<typename detail::policy_types<Backends...>::completions> {
  using types = detail::policy_types<Backends...>;

 public:
  static constexpr const char* name = "policy";
  static constexpr bool thread_safe = (thread_safe_backend<std::remove_cvref_t<Backends>> && ...);

  using backends = typename types::backends;
  using operand = cltx::operand<detail::only_or<typename types::handles, void*>>;
  using command = cltx::command<detail::only_or<typename types::completions, cpu_completion>>;

  policy() = default;
  // Each argument constructs the backend in its position, so backends need not be movable.
  template <class... Arguments>
    requires(sizeof...(Arguments) == sizeof...(Backends) &&
             (std::constructible_from<Backends, Arguments> && ...))
  explicit policy(Arguments&&... arguments) : backends_{std::forward<Arguments>(arguments)...} {}

  template <class Backend>
  auto& get() {
    return std::get<boost::mp11::mp_find<backends, Backend>::value>(backends_);
  }

  // It suits the policy if it suits any of its backends.
  outcome suits(const auto& plan, const auto&... operands) {
    outcome best = outcome::decline("");
    boost::mp11::tuple_for_each(backends_, [&](auto& engine) {
      if (!best.accepted()) best = suitability(engine, plan, operands...);
    });
    return best;
  }

  template <class Operand = operand, class... Command>
  choice<sizeof...(Backends)> copy(const copy_plan& plan, const Operand& source, const Operand& destination,
                                   Command&... current) {
    return choose<Operand, Command...>(
        [&](auto& engine) { return suitability(engine, plan, source, destination); },
        [&](auto& engine) { return engine.copy(plan, source, destination, current...); });
  }

  template <class Operand = operand, class... Command>
  choice<sizeof...(Backends)> fill(const fill_plan& plan, const Operand& destination, Command&... current) {
    return choose<Operand, Command...>(
        [&](auto& engine) { return suitability(engine, plan, destination); },
        [&](auto& engine) { return engine.fill(plan, destination, current...); });
  }

  // A batch goes whole to the first backend that it suits and that takes it. If one that knows only plans
  // comes first and wants some of them, the policy declines, and cltx::run places each plan by itself.
  template <class Handle, class... Command>
  choice<sizeof...(Backends)> run_batch(const prepared_batch<Handle>& plans, Command&... current) {
    choice<sizeof...(Backends)> made;
    bool goes_by_plans = false;
    for_each_until(made, [&]<class Backend>(Backend& engine, std::size_t) {
      if (goes_by_plans) return;
      if constexpr (batch_backend<Backend, Handle, Command...>) {
        const outcome advice = plans.suitability_for(engine);
        made.note(engine.name, advice.accepted() ? outcome{engine.run_batch(plans, current...)} : advice);
      } else {
        goes_by_plans = plans.has_plan_for(engine);
        made.note(engine.name, outcome::decline("it knows nothing of batches"));
      }
    });
    return made;
  }

  template <class Handle>
  outcome keep_batch(prepared_batch<Handle>& plans) {
    outcome kept = outcome::decline("no backend has anything to keep");
    boost::mp11::tuple_for_each(backends_, [&](auto& engine) {
      if constexpr (requires { engine.keep_batch(plans); })
        if (!kept.accepted()) kept = engine.keep_batch(plans);
    });
    return kept;
  }

 private:
  template <class Operand, class... Command>
  choice<sizeof...(Backends)> choose(auto suits_engine, auto hand_to) {
    constexpr bool all_take_it = (backend<std::remove_reference_t<Backends>, Operand, Command...> && ...);
    static_assert(all_take_it,
                  "cltx: a listed backend does not take this operand and command; a policy never drops a "
                  "command, so pass policy::operand and policy::command");
    choice<sizeof...(Backends)> made;
    if constexpr (all_take_it) {
      std::array<bool, sizeof...(Backends)> passed_over{};
      for_each_until(made, [&](auto& engine, std::size_t index) {
        const outcome advice = suits_engine(engine);
        passed_over[index] = !advice.accepted();
        made.note(engine.name,
                  passed_over[index] ? outcome::decline(advice.reason) : outcome{hand_to(engine)});
      });
      for_each_until(made, [&](auto& engine, std::size_t index) {
        if (passed_over[index]) made.note(engine.name, hand_to(engine));
      });
    }
    return made;
  }

  void for_each_until(const choice<sizeof...(Backends)>& made, auto ask) {
    boost::mp11::mp_for_each<boost::mp11::mp_iota_c<sizeof...(Backends)>>([&](auto index) {
      if (!made.is_made()) ask(std::get<index>(backends_), index);
    });
  }

  std::tuple<Backends...> backends_;
};

CLTX_END_NAMESPACE
