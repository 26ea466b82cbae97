// The objects of a sequence, and calls on them that are most often valid.
#pragma once

#include "check/model/device.hpp"
#include "choices.hpp"

namespace checker {

enum class scale { bytes, megabytes };

// Adds objects of every kind that the device has, many of which share storage.
std::vector<object_id> furnish(program& whole, const device_facts& device, scale size);
// Adds those that few calls may name.
std::vector<object_id> furnish_oddities(program& whole, const device_facts& device);

class call_maker {
 public:
  call_maker(const program& whole, choices& input, scale size) : whole_{whole}, in_{input}, scale_{size} {}

  // Nothing if no object suits it. Objects that share the storage of `recent` are preferred.
  std::optional<step> make(command function, const std::vector<object_id>& pool,
                           std::optional<object_id> recent);

  // Changes one argument to a value near a limit, or where arithmetic wraps.
  void spoil(step& call, const std::vector<object_id>& pool);

 private:
  std::optional<object_id> pick(operand kind, const std::vector<object_id>& pool,
                                std::optional<object_id> recent);
  std::size_t size_up_to(std::size_t most);
  std::size_t offset_up_to(std::size_t most, std::size_t unit);
  std::size_t near(std::size_t value);
  void shape_linear(step& call);
  void shape_rect(step& call);
  void place_rect(side& where, const triple& region);
  void shape_image(step& call);
  void place_beside_image(step& call, end which, const object& image);

  const program& whole_;
  choices& in_;
  scale scale_;
};

}  // namespace checker
