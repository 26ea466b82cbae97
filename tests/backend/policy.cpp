#include "support/catch.hpp"

#include <cltx/backend/host.hpp>
#include <cltx/backend/policy.hpp>
#include <cltx/diagnostics.hpp>

#include <string>

namespace {

struct dma_backend {
  static constexpr const char* name = "dma";

  // `submitted` is this backend's context: anything that the adopter passes after the operands.
  static cltx::outcome copy(const cltx::copy_plan& plan, void* source, void* destination, int& submitted) {
    if (plan.region.height > 1) return cltx::outcome::decline("the engine has no strides");
    if (plan.region.width > 16) return cltx::outcome::fail(CL_OUT_OF_RESOURCES, "the ring is full");
    std::memcpy(static_cast<char*>(destination) + plan.destination.offset,
                static_cast<char*>(source) + plan.source.offset, plan.region.width);
    ++submitted;
    return cltx::outcome::accept("linear");
  }

  static cltx::outcome fill(const cltx::fill_plan&, void*, int&) {
    return cltx::outcome::decline("the engine cannot fill");
  }
};

static_assert(cltx::backend<dma_backend, void*, int>);
using my_policy = cltx::policy<dma_backend, cltx::host_backend<>>;

}  // namespace

TEST_CASE("a policy takes the first backend that does not decline, and says why") {
  my_policy policy;
  std::string from = "abcdefghijklmnopqrstuvwxyz", to(26, '.');
  void *source = from.data(), *destination = to.data();
  int submitted = 0;

  CHECK(fmt::format("{}", policy.copy({{2}}, source, destination, submitted)) == "dma accepted: linear");
  const auto strided = policy.copy({{1, 2}, {4, {2}}, {2, {1}}}, source, destination, submitted);
  CHECK(strided.backend() == std::string{"host"});
  CHECK(cltx::to_string(strided) ==
        "dma declined: the engine has no strides; host accepted: the CPU addresses every operand");

  const auto failure = policy.copy({{20}}, source, destination, submitted);
  CHECK(failure.code == CL_OUT_OF_RESOURCES);
  CHECK(cltx::to_string(failure) == "dma failed: the ring is full");

  const auto nobody = policy.fill({{1}}, static_cast<void*>(nullptr), submitted);
  CHECK(nobody.declined());
  CHECK(nobody.code != CL_SUCCESS);
  CHECK(submitted == 1);
  CHECK(to.substr(0, 6) == "abeg..");
}
