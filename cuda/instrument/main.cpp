// The build's tool for the recording flavour of a kernel file.
// usage: warpglass_instrument source|assembly NAME INPUT OUTPUT
#include "core/base/failure.hpp"
#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "cuda/instrument/assembly.hpp"
#include "cuda/instrument/shared_declarations.hpp"

int main(int argc, char** argv) {
  using namespace warpglass;
  if (argc != 5) return 2;
  const auto failure = attempt([&] {
    const std::string text = InputFile(argv[3]).read_all();
    put_file(argv[4], std::string_view(argv[1]) == "source"
                          ? fmt::format("#define WARPGLASS_THIS_FILE \"{0}\"\n#line 1 \"{0}\"\n{1}", argv[2],
                                        emulator::rewrite_shared_declarations(text))
                          : emulator::mark_sites(text, argv[2]));
  });
  if (failure) std::fprintf(stderr, "%s: %s\n", argv[2], failure->what());
  return failure ? 1 : 0;
}
