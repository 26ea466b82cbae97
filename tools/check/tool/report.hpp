// A survey for a reader, and for other programs.
#pragma once

#include "survey.hpp"

namespace checker {

std::vector<std::string> account_of(const group& cause);  // in lines

enum class verbosity { summary, full };
std::string text_report(const survey& done, verbosity how_much);
std::string json_report(const survey& done);
std::string junit_report(const survey& done);
std::string known_failures(const survey& done);  // in the form that --known reads

}  // namespace checker
