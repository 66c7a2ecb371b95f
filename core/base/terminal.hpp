// This process's own standard input, and Ctrl+C.
#pragma once

#include <optional>
#include <string>

namespace warpglass {

// What has arrived, without waiting; nothing once it has ended.
std::optional<std::string> take_standard_input();
bool errors_go_to_terminal();

// From now on, the first Ctrl+C only makes was_interrupted() true.
void catch_interrupt();
bool was_interrupted();

}  // namespace warpglass
