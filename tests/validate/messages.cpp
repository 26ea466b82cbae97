// What a refusal says, and the runtime's own rules.
#include "support/catch.hpp"

#include <cltx/diagnostics.hpp>
#include <cltx/validate.hpp>

namespace sentences {

using cltx::to_string;

constexpr cltx::queue_facts queue{.svm = true};
constexpr cltx::memory_facts one{.id = 1, .type = CL_MEM_OBJECT_BUFFER, .size = 256};
constexpr cltx::memory_facts other{.id = 2, .type = CL_MEM_OBJECT_BUFFER, .size = 256};

TEST_CASE("a violation becomes a sentence") {
  const cltx::violation found = cltx::check::row_fits(16, 64, "src_row_pitch");
  const std::string sentence =
      "src_row_pitch is 16, but a row has 64 bytes; pass at least 64, or 0 for packed rows "
      "[rect.row_pitch_too_small]";
  CHECK(fmt::format("{}", found) == sentence);
  CHECK(cltx::sentence_of(found).c_str() == sentence);
  CHECK(Catch::StringMaker<cltx::violation>::convert(found) == sentence);
  CHECK(fmt::format("{:.5}", cltx::check::known_map_flags(0xA1)) == "map_f");
  CHECK(to_string(cltx::check::known_map_flags(0xA1)).starts_with("map_flags has the unknown bits 0xa0;"));
  CHECK(to_string(cltx::refuse(CL_INVALID_GL_OBJECT, "texture {0} is {busy} {7} {1", 7)) ==
        "texture 7 is {busy} {7} {1 [runtime]");
  CHECK(to_string(cltx::refuse(CL_INVALID_VALUE, "{0}", -3)) == "18446744073709551613 (-3) [runtime]");

  char small[8];
  CHECK(cltx::describe(found, small, sizeof small) == sentence.size());
  CHECK(small == std::string{"src_row"});
}

TEST_CASE("every sentence fits max_message_size") {
  cltx::violation longest{.argument = "image_facts::width, height, depth or layers"};
  for (std::uint64_t& number : longest.numbers) number = 0 - std::uint64_t{UINT32_MAX};
  for (const cltx::rule_info& row : cltx::rule_table) {
    longest.rule = row.rule;
    CHECK(to_string(longest).size() < cltx::max_message_size);
  }
  for (const cltx::wording_info& row : cltx::wording_table) {
    longest.rule = row.rule;
    longest.wording = row.wording;
    CHECK(to_string(longest).size() < cltx::max_message_size);
  }
}

TEST_CASE("common mistakes get a sentence with what must change") {
  const auto says = [](const cltx::violation& found, const std::string& part) {
    UNSCOPED_INFO(found);
    return to_string(found).find(part) != std::string::npos;
  };
  const auto address = [](std::uintptr_t at) {
    return cltx::svm_argument{reinterpret_cast<const void*>(at)};
  };
  CHECK(
      says(cltx::validate_copy_buffer_rect(queue, one, other, {.pitch = {32}}, {}, cltx::byte_region{16, 32}),
           "16 bytes by 32 rows by 1 slices, at pitches of 32 and 1024 bytes, ends at byte 1008 of "
           "src_buffer, which has 256"));
  CHECK(says(cltx::validate_copy_buffer(queue, one, one, 0, 8, 16),
             "the 16 bytes of the source, from byte 0 of"));
  CHECK(says(cltx::validate_copy_buffer(queue, one, one, 8, 8, 16),
             "16 bytes would be copied onto themselves"));
  CHECK(says(cltx::validate_fill_buffer(queue, one, "abcd", 4, 3, 8), "offset is 3 bytes"));
  CHECK(says(cltx::validate_svm_fill(queue, address(0x1002), "abcd", 4, 8), "svm_ptr is 0x1002"));
  CHECK(says(cltx::validate_svm_memcpy(queue, address(0x1004), address(0x1000), 8),
             "the 8 bytes at src_ptr, 0x1000, overlap those at dst_ptr, 0x1004"));
  CHECK(says(cltx::validate_svm_map(queue, 0, address(UINTPTR_MAX - 3), 8), "beyond the address space"));
  if constexpr (sizeof(std::size_t) == 8) {
    CHECK(says(cltx::validate_copy_buffer(queue, one, other, SIZE_MAX - 2, 0, 8), "(-3) and size 8"));
    CHECK(says(cltx::validate_copy_buffer_rect(queue, one, other, {}, {.origin = {1, SIZE_MAX}},
                                               cltx::byte_region{4}),
               "origin (1, 18446744073709551615 (-1), 0) and region (4, 1, 1)"));
  }
}

constexpr cltx::own_rule odd_width{"yuv.odd_width", CL_INVALID_VALUE, "{arg} is {0}; make it even"};
constexpr cltx::own_rule protected_memory{"drm.protected", CL_INVALID_OPERATION, "no", cltx::waiver::refused};

template <const cltx::own_rule& Rule>
constexpr cltx::violation broken_with(const char* waived_ids) {
  return cltx::require<Rule>(cltx::queue_facts{.waived_ids = waived_ids}, false, "region[0]", 7);
}

TEST_CASE("a runtime's own rule has an ID, a sentence and a waiver") {
  CHECK(to_string(broken_with<odd_width>(nullptr)) == "region[0] is 7; make it even [yuv.odd_width]");
  static_assert(broken_with<odd_width>("").code == CL_INVALID_VALUE);
  static_assert(!cltx::require<odd_width>(queue, true, "region[0]", 8));
  static_assert(!broken_with<odd_width>("map.empty, yuv.odd_width x") &&
                !broken_with<odd_width>("a,yuv.odd_width"));
  static_assert(!broken_with<odd_width>("a\tyuv.odd_width\r\n"));
  static_assert(broken_with<odd_width>("yuv.odd yuv.odd_width2 my_yuv.odd_width"));
  static_assert(broken_with<protected_memory>("drm.protected"));
  static_assert(is_waivable(broken_with<odd_width>("")) && !is_waivable(broken_with<protected_memory>("")));
  static_assert(is_waivable(cltx::check::known_map_flags(8)) && !is_waivable(cltx::check::pattern_size(3)));
}

}  // namespace sentences
