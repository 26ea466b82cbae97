// The first place where a runtime departed from the model.
#pragma once

#include "check/model/script.hpp"

namespace checker {

enum class symptom {
  accepted,     // an invalid call
  wrong_code,   // for an invalid call
  refused,      // a valid call
  wrong_bytes,  // `got` is the byte
  wrong_pointer,
  missing_event,
  stray_event,       // from a call that failed
  wrong_status,      // `got` is the event's status
  wrong_event_type,  // `got` is the type
  crash,             // `got` is the signal, or 0 if the driver called exit
  hang,
  unavailable,  // an object could not be created
};

struct failure {
  symptom what = symptom::crash;
  std::size_t step = 0;  // an index into the script; one past the last stands for releasing everything
  std::int64_t got = 0;
  std::size_t offset = 0;  // of a wrong byte
  std::uint8_t expected_byte = 0;
};

}  // namespace checker
