// A kernel that runs in a child process.
#pragma once

#include "app/worker/child.hpp"

namespace warpglass::worker {

// `architecture` is the GPU's, such as 90; zero if there is none. The child has loaded the build.
std::shared_ptr<UserKernel> make_remote_kernel(user::Build build, Description description, int architecture,
                                               std::unique_ptr<Child> child);
std::unique_ptr<VariantIsolator> make_isolator(int architecture);

}  // namespace warpglass::worker
