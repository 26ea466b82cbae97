/* cltx for C99 and older C++. Include <cltx/c_definitions.hpp> in one C++20 file. Compiled with
 * -fno-exceptions, its object needs no C++ runtime, only libm. */
#ifndef CLTX_H
#define CLTX_H

#include <cltx/c/checks.h>
#include <cltx/c/host.h>
#include <cltx/c/maps.h>
#include <cltx/c/plan.h>
#include <cltx/c/validate.h>
#include <cltx/c/violation.h>

#endif
