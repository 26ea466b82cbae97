// Every shim, and all that an adapter does with a command short of running it. Needs Boost.Mp11, but not fmt.
#pragma once

#include <cltx/command/lower.hpp>
#include <cltx/command/opaque.hpp>
#include <cltx/command/operands.hpp>
#include <cltx/command/oriented.hpp>
#include <cltx/entry/dispatch.hpp>
#include <cltx/rows.hpp>
#include <cltx/validate.hpp>
#include <cltx/validate/map_table.hpp>
