// The host backend on the executor that the build chose with CLTX_EXECUTOR.
#pragma once

#include <cltx/backend/host.hpp>

#if defined(CLTX_EXECUTOR_TBB)
#include <cltx/backend/host/tbb_executor.hpp>
using threaded_host = cltx::host_backend<cltx::host::tbb_executor>;
#elif defined(CLTX_EXECUTOR_OPENMP)
#include <cltx/backend/host/openmp_executor.hpp>
using threaded_host = cltx::host_backend<cltx::host::openmp_executor>;
#else
using threaded_host = cltx::host_backend<>;
#endif
