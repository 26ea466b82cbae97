// With SVM the thunk pins by granting GPUs access to the process's own addresses, and never takes it back.
#pragma once

#include "driver.hpp"

namespace simulator {

error set_svm_attributes(const kfd_ioctl_svm_args& arguments);

bool svm_grants(gpu_id gpu, std::uint64_t address, std::uint64_t size);

}  // namespace simulator
