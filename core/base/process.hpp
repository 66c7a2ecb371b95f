// Other programs, started without a shell.
#pragma once

#include <sys/types.h>

#include <functional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

namespace warpglass {

inline constexpr const char* own_program = "/proc/self/exe";

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

// A file with no name, which leaves nothing behind. Another program can get it as a channel.
Descriptor file_in_memory(std::string_view contents = {});
// By which a program opens one of its channels, from 0.
inline std::string channel_path(int channel) { return "/proc/self/fd/" + std::to_string(3 + channel); }

struct Spawned {
  pid_t pid = 0;
  Descriptor output;  // its standard output and error
};

// Its input is empty, and `channels` become its descriptors from 3 on. Fails if it cannot be started.
Spawned spawn(const std::vector<std::string>& arguments, bool own_group,
              const std::vector<int>& channels = {});

// A program that answers each line on its first channel with a line. It ends when this does.
class Conversation {
 public:
  explicit Conversation(const std::vector<std::string>& arguments);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  // Fails, with the last of what it printed, if it has ended.
  std::string ask(std::string line);

 private:
  Descriptor socket_;
  Spawned program_;
};

struct ProgramOutput {
  bool succeeded = false;
  std::string text;  // the start of it
};

// Runs it to its end. A GPU's driver reserves more addresses than the cap on memory allows.
ProgramOutput run_program(const std::vector<std::string>& arguments, bool cap_memory = true,
                          const std::vector<int>& channels = {});

// Runs it to its end, and hands over each line as it is printed. A stop asks it to end, with SIGTERM.
void follow_program(const std::vector<std::string>& arguments,
                    const std::function<void(std::string_view)>& take_line, const std::stop_token& stop,
                    const std::vector<int>& channels = {});

// Starts this program again in the same process. Returns only if that fails.
void replace_process(const std::vector<std::string>& arguments);

// The first of these that can be run, each a path or a name on the PATH; empty if there is none.
std::string find_program(const std::vector<std::string>& candidates);

}  // namespace warpglass
