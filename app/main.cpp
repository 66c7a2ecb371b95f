#include "app/cli/commands.hpp"

int main(int argc, char** argv) { return warpglass::cli::run_command_line(argc, argv, nullptr); }
