// The layer's environment variables.
#pragma once

#include <fmt/ranges.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace layer {

enum class backend_choice { automatic, blit, host, none };

struct settings {
  backend_choice backend = backend_choice::automatic;
  bool log = false;
  bool strict = false;  // refuse a call that breaks a waivable rule, too

  // Throws for a value that is not listed.
  static settings from_environment() {
    return {static_cast<backend_choice>(index_of("CLTX_LAYER_BACKEND", {"auto", "blit", "host", "none"})),
            is_on("CLTX_LAYER_LOG"), is_on("CLTX_LAYER_STRICT")};
  }

 private:
  static bool is_on(const char* variable) {
    return index_of(variable, {"0", "1", "off", "on", "false", "true", "no", "yes"}) % 2 == 1;
  }

  static std::ptrdiff_t index_of(const char* variable, const std::vector<std::string>& values) {
    const char* const text = std::getenv(variable);
    const std::string value =
        boost::to_lower_copy(boost::trim_copy(std::string{text != nullptr ? text : ""}));
    const auto found = value.empty() ? values.begin() : std::ranges::find(values, value);
    if (found == values.end())
      throw std::invalid_argument{
          fmt::format("{} is '{}'; use one of {}", variable, text, fmt::join(values, ", "))};
    return found - values.begin();
  }
};

inline settings current_settings;

}  // namespace layer
