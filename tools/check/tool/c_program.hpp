// The text of a C program, as it is being written.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <set>
#include <string>
#include <utility>

namespace checker {

class c_program {
 public:
  // Adds a line to the function that is being written.
  template <class... Values>
  void line(fmt::format_string<Values...> form, Values&&... values) {
    body_ += "  " + fmt::format(form, std::forward<Values>(values)...) + '\n';
  }
  void blank_line() { body_ += '\n'; }

  // Adds a global variable.
  void declare(const char* type, const std::string& name) { globals_ += fmt::format("{} {};\n", type, name); }

  // Starts a function with the lines that `write_body` writes, in a thread called `name`.
  void start_thread(const std::string& name, const std::function<void()>& write_body);

  // The name by which to call an extension's function. The headers may declare another version of it, or
  // none.
  std::string extension(const char* result, const std::string& name, const std::string& parameters);

  // The whole program, with the helpers that its lines may call.
  [[nodiscard]] std::string text() const;

 private:
  std::string globals_, functions_, body_;
  std::set<std::string> declared_;
};

}  // namespace checker
