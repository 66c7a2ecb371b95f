#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {

ExitStatus setup_command(const Arguments& args) {
  const Toolkit toolkit =
      install_toolkit({args.libraries, args.disassembler, args.numba, args.triton}, say, {});
  if (args.json) {
    print_json({{"compiler", compiler_json(toolkit)}});
  } else {
    fmt::print("Your kernels are built with {}\n", compiler_text(toolkit));
    if (args.disassembler) fmt::print("SASS comes from {}\n", printable(toolkit.disassembler));
  }
  return right;
}

}  // namespace warpglass::cli
