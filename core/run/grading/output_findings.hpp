// Findings about the picture that a user's kernel wrote, each with its likely cause.
#pragma once

#include "core/model/finding.hpp"
#include "core/run/grading/test_pictures.hpp"
#include "core/run/runner.hpp"

namespace warpglass {

Finding unwritten_pixels(const Result& result, const Diagnosis& diagnosis);

// To find the cause, it may run the kernel on darker pictures. `earlier` is what has been found so far.
Finding wrong_pixels(const Result& result, TestPicture::Content content, const Image& reference,
                     const Diagnosis& diagnosis, const Findings& earlier, const Services& services,
                     const std::stop_token& stop);

}  // namespace warpglass
