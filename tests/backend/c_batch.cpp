// Batches through the C interface.
#include "support/catch.hpp"

#include <cltx/c/batch.h>

#include <memory>
#include <string>

TEST_CASE("a C batch runs in order, and shows its steps") {
  const std::unique_ptr<cltx_batch, void (*)(cltx_batch*)> owned{cltx_batch_create(), cltx_batch_destroy};
  cltx_batch* const batch = owned.get();
  std::string text = "..........";
  const cltx_plan left{{4, 1, 1}, {}, {}}, columns{{1, 2, 1}, {0, 1, 0}, {1, 3, 0}};
  REQUIRE(cltx_batch_fill(batch, &left, text.data(), "ab", 2) == CL_SUCCESS);
  REQUIRE(cltx_batch_copy(batch, &columns, text.data(), &text[4]) == CL_SUCCESS);
  CHECK(cltx_batch_fill(batch, &left, text.data(), "abc", 3) == CL_INVALID_VALUE);
  CHECK(cltx_batch_copy(batch, &left, nullptr, text.data()) == CL_INVALID_VALUE);
  CHECK(cltx_host_run_batch(nullptr, batch) == CL_INVALID_OPERATION);

  REQUIRE((cltx_batch_prepare(batch) == CL_SUCCESS && cltx_host_run_batch(nullptr, batch) == CL_SUCCESS));
  CHECK(text == "abab.a..b.");
  CHECK(cltx_batch_step_count(batch) == 2);
  cltx_batch_item item{};
  REQUIRE(cltx_batch_get(batch, 0, 0, &item));
  CHECK(std::string{static_cast<const char*>(item.pattern), item.pattern_size} == "ab");
  REQUIRE(cltx_batch_get(batch, 1, 0, &item));
  CHECK((item.src == text.data() && item.dst == &text[4] && item.pattern == nullptr));
  CHECK(item.plan.destination.row_pitch == 3);
  CHECK((!cltx_batch_get(batch, 1, 1, &item) && !cltx_batch_get(batch, 2, 0, &item)));

  cltx_batch_clear(batch);
  CHECK((cltx_batch_prepare(batch) == CL_SUCCESS && cltx_batch_step_count(batch) == 0));
}
