// Catch2 2.13 has no library for its main function.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
