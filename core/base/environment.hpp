// What the process can learn of itself and of the computer.
#pragma once

#include <string>

namespace warpglass {

// Empty if the variable is not set.
std::string environment(const char* name);
std::string processor_name();

int own_process_id();
// Empty if no such process runs.
std::string program_of_process(const std::string& id);

void sleep_us(unsigned microseconds);

}  // namespace warpglass
