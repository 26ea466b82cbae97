// Reads CLTX_SIMULATE: a GPU's name, and any of xgmi, no-peers, no-atomics, small-bar and svm.
#include "driver.hpp"

#include <map>
#include <sstream>

namespace simulator {
namespace {

machine machine_named(const char* words) {
  const std::map<std::string, unsigned> versions{{"gfx803", 80003},   {"gfx90a", 90010},
                                                 {"gfx942", 90402},   {"gfx1030", 100300},
                                                 {"gfx1100", 110000}, {"gfx1201", 120001}};
  machine made;
  std::istringstream input{words != nullptr ? words : ""};
  for (std::string word; input >> word;) {
    if (versions.contains(word)) {
      made.gfx_version = versions.at(word);
    } else if (word == "xgmi") {
      made.peers = peer_link::xgmi;
    } else if (word == "no-peers") {
      made.peers = peer_link::none;
    } else if (word == "no-atomics") {
      made.atomics = false;
    } else if (word == "small-bar") {
      made.large_bar = false;
    } else if (word == "svm") {
      made.svm = true;
    } else {
      std::fprintf(stderr, "CLTX_SIMULATE has the unknown word '%s'\n", word.c_str());
      std::abort();
    }
  }
  if (made.peers == peer_link::pcie && !made.large_bar) made.peers = peer_link::none;
  return made;
}

}  // namespace

controls& control() {
  static controls only{.machine = machine_named(std::getenv("CLTX_SIMULATE"))};
  return only;
}

}  // namespace simulator

[[gnu::visibility("default")]] simulator::controls* cltx_simulator_controls() {
  return &simulator::control();
}
