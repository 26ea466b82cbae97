#include "command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstdlib>
#include <stdexcept>

namespace bench {

void parse_options(int argc, char** argv, const char* summary, const std::vector<flag>& flags) {
  CLI::App app{summary};
  for (const flag& each : flags) {
    const std::string name = std::string{"--"} + each.name;
    const auto apply = [&each, name](const std::string& text) {
      try {
        each.apply(text);
      } catch (const std::exception& problem) {
        throw CLI::ValidationError{name, problem.what()};
      }
    };
    if (each.value == nullptr)
      app.add_flag_callback(
             name, [apply] { apply(""); }, each.help)
          ->disable_flag_override()
          ->trigger_on_parse();
    else
      app.add_option_function<std::string>(name, apply, each.help)->type_name(each.value)->trigger_on_parse();
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp& request) {
    std::exit(app.exit(request));
  }
}

std::size_t parse_size(const std::string& text) {
  constexpr bool kilo_is_1000 = false;
  const CLI::Validator to_bytes = CLI::AsSizeValue{kilo_is_1000};
  std::string number = text;
  const bool negative = text.contains('-');  // CLI11 would wrap it
  if (negative || !to_bytes(number).empty())
    throw std::invalid_argument{"'" + text + "' is not a whole number such as 64, 4k or 2MiB"};
  return std::stoull(number);
}

}  // namespace bench
