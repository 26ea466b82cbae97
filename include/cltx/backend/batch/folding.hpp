// Bounding boxes for strided bytes. The spans of two columns of a matrix overlap, but not their offsets
// modulo the row pitch. So a box has three axes: the offset, and the offset modulo each of two common
// pitches.
#pragma once

#include <cltx/backend/batch/uses.hpp>

#include <array>
#include <cstddef>
#include <span>

CLTX_BEGIN_NAMESPACE
namespace detail::batches {

// Bytes whose boxes do not meet are disjoint.
struct folded_box {
  static constexpr std::size_t axis_count = 3;

  std::array<interval, axis_count> axes;

  [[nodiscard]] constexpr bool meets(const folded_box& other) const {
    return axes[0].meets(other.axes[0]) && axes[1].meets(other.axes[1]) && axes[2].meets(other.axes[2]);
  }

  constexpr void include(const folded_box& other) {
    for (std::size_t axis = 0; axis < axis_count; ++axis) axes[axis].include(other.axes[axis]);
  }
};

class folding {
 public:
  // `bytes_of(side, span)` gives a use's footprint.
  folding(std::span<const spanned_use> cluster, const auto& bytes_of) : origin_{cluster.front().span.low} {
    for (const spanned_use& each : cluster) {
      const byte_pitch pitch = bytes_of(each.side, each.span).at.pitch;
      if (pitch.row != 0) vote_for(pitch.row);
      if (pitch.slice != 0) vote_for(pitch.slice);
    }
  }

  // Without any stride, only the first axis tells boxes apart.
  [[nodiscard]] bool is_flat() const { return leaders_[0].pitch == 0; }

  [[nodiscard]] folded_box box_of(const footprint& bytes, interval span) const {
    return {{span, residues(bytes, leaders_[0].pitch), residues(bytes, leaders_[1].pitch)}};
  }

 private:
  struct candidate {
    std::size_t pitch = 0, votes = 0;
  };

  // Misra and Gries: a pitch with over a third of the votes ends up as a leader.
  void vote_for(std::size_t pitch) {
    for (candidate& leader : leaders_) {
      if (leader.pitch != pitch) continue;
      ++leader.votes;
      return;
    }
    for (candidate& leader : leaders_) {
      if (leader.votes != 0) continue;
      leader = {pitch, 1};
      return;
    }
    for (candidate& leader : leaders_) --leader.votes;
  }

  [[nodiscard]] interval residues(const footprint& bytes, std::size_t modulus) const {
    if (modulus == 0) return {0, 1};
    const byte_pitch drift{bytes.at.pitch.row % modulus, bytes.at.pitch.slice % modulus};
    const std::size_t low = (bytes.at.offset - origin_) % modulus;
    const std::size_t size = offset_of<std::size_t>(end_of(bytes.region), drift);
    if (size > modulus - low) return {0, modulus};  // it wraps round
    return {low, low + size};
  }

  std::size_t origin_;
  std::array<candidate, 2> leaders_ = {};
};

}  // namespace detail::batches
CLTX_END_NAMESPACE
