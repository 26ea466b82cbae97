// The definitions behind <cltx/cltx.h>. Include this first, in exactly one C++20 file.
#pragma once

// Without optimisation libstdc++ adds assertions, which a C program could not link.
#ifndef _GLIBCXX_NO_ASSERTIONS
#define _GLIBCXX_NO_ASSERTIONS
#endif

#include <cltx/cltx.h>

#include <cltx/c/checks.hpp>
#include <cltx/c/host.hpp>
#include <cltx/c/maps.hpp>
#include <cltx/c/plan.hpp>
#include <cltx/c/validate.hpp>
#include <cltx/c/violation.hpp>
