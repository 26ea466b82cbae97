// For the faulty layer, which is C.
#include <stdexcept>

extern "C" void throw_as_a_driver_might() { throw std::out_of_range{"no such mapping"}; }
