#include "verdict.hpp"

#include <algorithm>

namespace checker {

std::vector<cl_int> verdict::codes() const {
  std::vector<cl_int> found;
  for (const entry& each : entries) {
    const cl_int code = each.applies->code;
    if (code != CL_SUCCESS && !std::ranges::contains(found, code)) found.push_back(code);
  }
  if (found.empty()) found.push_back(CL_SUCCESS);
  return found;
}

bool verdict::allows(cl_int code) const {
  bool refused = false;
  for (const entry& each : entries) {
    if (each.applies->code == CL_SUCCESS) continue;
    if (each.applies->code == code) return true;
    refused = true;
  }
  return code == CL_SUCCESS && !refused;
}

const verdict::entry* verdict::decisive() const {
  for (const entry& each : entries)
    if (each.is == standing::required) return &each;
  for (const entry& each : entries)
    if (each.applies->code != CL_SUCCESS) return &each;
  return entries.empty() ? nullptr : &entries.front();
}

}  // namespace checker
