// Runs the checker's programs in this process, where sanitizers see them. Unlike cltx_check, it holds the
// runtime to cltx's choices where the specification leaves room.
#pragma once

#include "check/cases/cases.hpp"
#include "check/run/describe.hpp"
#include "check/run/diagnosis.hpp"
#include "check/run/runner.hpp"
#include "check/run/shrink.hpp"

namespace test {

class model_trial {
 public:
  explicit model_trial(const std::vector<cl_device_id>& devices)
      : device{checker::query_device(devices.front())},
        is_example_{client::text_info(clGetDeviceInfo, devices.front(), CL_DEVICE_VENDOR) == "cltx"},
        session_{devices.front(), devices.back()} {}

  // Whether the device can run it, and cltx rather than a driver below the layer decides its outcome.
  [[nodiscard]] bool covers(const checker::script& prepared) const {
    for (std::size_t i = 0; i < prepared.verdicts.size(); ++i) {
      const checker::verdict& foreseen = prepared.verdicts[i];
      if (!limits.admits_call(prepared.whole.steps[i], foreseen.trait)) return false;
      if (foreseen.is_open() && !limits.admits_open(foreseen.decisive()->applies->id)) return false;
    }
    return device.lacks(prepared.whole).empty();
  }

  // Empty if the runtime agrees with the model; or else the smallest program for which it does not.
  std::string disagreement(const checker::program& given) {
    const checker::script original = checker::prepare(given, device).value();
    std::optional<checker::failure> found = checker::run(original, device, session_);
    if (!found) return {};
    const checker::program smallest = checker::shrink(given, [&](const checker::program& smaller) {
      const std::optional<checker::script> prepared = checker::prepare(smaller, device);
      if (!prepared || !covers(*prepared) || !checker::keeps_verdicts(*prepared, original)) return false;
      const std::optional<checker::failure> again = checker::run(*prepared, device, session_);
      if (!again || again->what != found->what) return false;
      found = again;
      return true;
    });
    const checker::script prepared = checker::prepare(smallest, device).value();
    std::string text = checker::diagnose(prepared, *found).cause + '\n';
    for (const std::string& line : checker::outline(prepared)) text += line + '\n';
    return text + "expected " + checker::expected_text(prepared, *found) + ", got " +
           checker::got_text(*found);
  }

  const checker::device_facts device;
  // PoCL 3.1 corrupts its heap when it terminates a command whose event nobody holds, as one of the layer's.
  const bool survives_failure = !std::string_view{device.name.data()}.ends_with("driver 3.1+debian");
  const checker::sequence_limits limits{
      [this](const checker::step& call, std::string_view trait) {
        // The layer leaves these to the driver, and some drivers get them wrong.
        const bool is_left = trait == "layer_pitch" || trait == "image_from_buffer" || trait == "empty_list";
        const bool migrates_to_host =
            call.function == checker::command::migrate && (call.flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0;
        return is_example_ || (call.via == checker::route::enqueued && !is_left && !migrates_to_host);
      },
      [this](std::string_view matter) {
        return is_example_ || !(matter.starts_with("event.") || matter == "memory.invalid" ||
                                matter == "image.short_layer_pitch" || matter == "host.pending_memory");
      }};

 private:
  bool is_example_;
  checker::session session_;
};

}  // namespace test
