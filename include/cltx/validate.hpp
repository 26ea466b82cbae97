// Every validator, and the sentences for what they find. Needs only the OpenCL headers.
#pragma once

#include <cltx/validate/buffer.hpp>
#include <cltx/validate/envelope.hpp>
#include <cltx/validate/image.hpp>
#include <cltx/validate/memory.hpp>
#include <cltx/validate/message.hpp>
#include <cltx/validate/svm.hpp>
#include <cltx/validate/typed.hpp>
#include <cltx/validate/usm.hpp>
