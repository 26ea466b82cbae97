#include "command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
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
  std::string number = text.substr(std::min(text.find_first_not_of(' '), text.size()));
  if (number.empty()) throw std::invalid_argument{"a number is missing"};
  const bool negative = text.contains('-');  // CLI11 would wrap it
  if (negative || !to_bytes(number).empty())
    throw std::invalid_argument{"'" + text + "' is not a whole number such as 64, 4k or 2MiB"};
  return std::stoull(number);
}

std::string output_file(const std::string& path) {
  // More likely an option, after a name that was forgotten, or a wish for standard output.
  if (path.starts_with('-'))
    throw std::invalid_argument{"'" + path + "' is not a file's name; if it is, write ./" + path};
  std::error_code unknown;
  const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path, unknown));
  if (!std::ofstream{path, std::ios::app})
    throw std::invalid_argument{"cannot write '" + path + "': " + std::strerror(errno)};
  const std::filesystem::path resolved = std::filesystem::canonical(path, unknown);
  if (!existed) std::filesystem::remove(path);

  static std::set<std::filesystem::path> named;
  if (!resolved.empty() && !named.insert(resolved).second)  // a pipe has no path
    throw std::invalid_argument{"'" + path + "' is named for two outputs"};
  return path;
}

}  // namespace bench
