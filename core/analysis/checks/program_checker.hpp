#pragma once

#include "core/model/capture.hpp"

namespace warpglass {

// `source` is all of the program's own text.
std::unique_ptr<LaunchChecker> make_program_checker(std::string_view source,
                                                    std::vector<SourceFlaw> source_flaws);

}  // namespace warpglass
