// The one C++20 file of a C project.
#include <cltx/c_definitions.hpp>
