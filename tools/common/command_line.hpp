// A program's options, as a table. CLI11 is slow to compile, so only command_line.cpp includes it.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench {

struct flag {
  const char* name;
  const char* value;  // its name in the help; null if the flag takes none
  const char* help;
  std::function<void(const std::string&)> apply;  // throws for a bad value
};

// Applies the flags in the order given. Throws on a mistake, and exits after --help.
void parse_options(int argc, char** argv, const char* summary, const std::vector<flag>& flags);

// A number with an optional binary unit: 64, 4k, 2 MiB.
std::size_t parse_size(const std::string& text);

// Refuses a file that cannot be written, or that another option names, now and not after a run of minutes.
// Leaves the file as it is.
std::string output_file(const std::string& path);

}  // namespace bench
