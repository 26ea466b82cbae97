// What the specification says of one step.
#pragma once

#include "device.hpp"
#include "footprint.hpp"
#include "rules.hpp"

namespace checker {

enum class standing {
  required,
  open,  // the specification is silent, or was for the device's version; the model expects cltx's choice
};

struct verdict {
  struct entry {
    const rule* applies;
    standing is;
  };

  std::vector<entry> entries;
  bool undefined = false;  // no correct program takes this step, and no runtime could refuse it
  std::optional<footprint> source, target;  // where they are in bounds
  const char* trait = "";                   // what is unusual about a valid call
  bool terminated = false;                  // it is accepted, but an event that it waits for fails

  // Notes the rule unless the condition holds, which it returns.
  bool require(bool holds, const rule& otherwise, standing is = standing::required) {
    if (!holds) entries.push_back({&otherwise, is});
    return holds;
  }
  void note(bool applies, const rule& choice) { require(!applies, choice, standing::open); }

  // Any code of a rule that the call breaks; CL_SUCCESS if there is none.
  [[nodiscard]] std::vector<cl_int> codes() const;
  [[nodiscard]] bool allows(cl_int code) const;
  [[nodiscard]] bool is_refusal() const { return !allows(CL_SUCCESS); }
  // The entry that settles the call: a required refusal before an open one, and that before any other.
  [[nodiscard]] const entry* decisive() const;
  [[nodiscard]] bool is_open() const { return decisive() != nullptr && decisive()->is == standing::open; }
};

// Judges all that does not depend on earlier steps.
verdict judge(const step& call, const program& whole, const device_facts& device);

// Whether a map lets the host read or write. Flags of 0 give whatever the object allows.
bool maps_for_reading(const step& map, const program& whole);
bool maps_for_writing(const step& map, const program& whole);

}  // namespace checker
