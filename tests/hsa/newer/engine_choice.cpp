// Built with the headers of the newer runtime, which has calls that the system's may lack.
#include "hsa/fixture.hpp"

#include <cltx/backend/hsa_policy.hpp>  // only to see that it compiles with them

namespace hsa_tests {

TEST_CASE("the adopter chooses the engine, and the runtime does if that one cannot") {
  test::dice dice{38};
  const hsa_amd_sdma_engine_id_t choice = GENERATE(HSA_AMD_SDMA_ENGINE_2, HSA_AMD_SDMA_ENGINE_15);
  cltx::hsa_backend<> backend{machine(), {.choose_engine = [=](hsa_agent_t, hsa_agent_t) { return choice; }}};
  transfer work{one_row(64), pinned, gpu0, dice};
  const std::size_t before = simulated().xgmi_sdma_bytes;
  check(backend, std::move(work));
  // The engines after the first two are the xGMI ones, which the runtime would not choose for an upload.
  const bool exists =
      choice == HSA_AMD_SDMA_ENGINE_2 && simulated().machine.peers == simulator::peer_link::xgmi;
  CHECK(simulated().xgmi_sdma_bytes - before == (exists ? 64 : 0));
}

}  // namespace hsa_tests
