// Sentences that take the place of a rule's usual one where more can be said.
#pragma once

#include <cltx/validate/rules.hpp>

#include <cstdint>

CLTX_BEGIN_NAMESPACE

enum class wording : std::uint8_t {
  usual,
  range_overflow,
  rect_overflow,
  rect_out_of_bounds,
  onto_itself,
  addresses_overlap,
  address_misaligned,
};

struct wording_info {
  cltx::wording wording;
  cltx::rule rule;
  const char* message;
};

inline constexpr wording_info wording_table[] = {
    {wording::usual, rule::none, ""},
    {wording::range_overflow, rule::argument_overflow,
     "offset {0} and size {1} reach beyond the address space in {arg}; check them for a negative value"},
    {wording::rect_overflow, rule::argument_overflow,
     "origin ({0}, {1}, {2}) and region ({3}, {4}, {5}) reach beyond the address space in {arg}; check them "
     "and "
     "the pitches for a negative value"},
    {wording::rect_out_of_bounds, rule::buffer_out_of_bounds,
     "a region of {0} bytes by {1} rows by {2} slices, at pitches of {3} and {4} bytes, ends at byte {5} of "
     "{arg}, which has {6}; move or shrink it, and count bytes only in the first element of an origin or "
     "region"},
    {wording::onto_itself, rule::copy_overlap,
     "{arg} is also the source, so {0} bytes would be copied onto themselves; skip the call"},
    {wording::addresses_overlap, rule::copy_overlap,
     "the {2} bytes at src_ptr, {0:#x}, overlap those at {arg}, {1:#x}; move them apart or copy through a "
     "temporary"},
    {wording::address_misaligned, rule::fill_misaligned,
     "{arg} is {0:#x}; make it a multiple of the pattern size, {1} bytes"},
};

constexpr const wording_info& info_of(wording which) { return wording_table[static_cast<int>(which)]; }

static_assert(
    [] {
      for (const wording_info& row : wording_table)
        if (&info_of(row.wording) != &row) return false;
      return true;
    }(),
    "the table follows the enumeration");

CLTX_END_NAMESPACE
