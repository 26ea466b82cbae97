// The definitions behind <cltx/cltx.h>. Include this in exactly one C++20 file.
#pragma once

#include <cltx/cltx.h>

#include <cltx/c/checks.hpp>
#include <cltx/c/host.hpp>
#include <cltx/c/maps.hpp>
#include <cltx/c/plan.hpp>
#include <cltx/c/validate.hpp>
#include <cltx/c/violation.hpp>
