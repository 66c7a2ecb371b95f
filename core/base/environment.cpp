#include "core/base/environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace warpglass {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (const std::size_t colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos)
      return line.substr(colon + 2);
  }
  return "CPU";
}

int own_process_id() { return getpid(); }

std::string program_of_process(const std::string& id) {
  std::string program;
  std::ifstream("/proc/" + id + "/comm") >> program;
  return program;
}

void sleep_us(unsigned microseconds) { usleep(microseconds); }

}  // namespace warpglass
