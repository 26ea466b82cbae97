// The validators, the shims, the policy and the host backend. The blit and HSA backends and the threaded
// executors have dependencies of their own, and are included by name.
#pragma once

#include <cltx/backend/host.hpp>
#include <cltx/backend/policy.hpp>
#include <cltx/diagnostics.hpp>
#include <cltx/info.hpp>
#include <cltx/shims.hpp>
