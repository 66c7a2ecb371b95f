// The build's tool for the recording flavour of a kernel file.
// usage: warpglass_instrument source|assembly NAME INPUT OUTPUT
#include <cstdio>
#include <fstream>
#include <iterator>

#include "cuda/instrument/assembly.hpp"
#include "cuda/instrument/shared_declarations.hpp"

int main(int argc, char** argv) {
  using namespace warpglass::emulator;
  if (argc != 5) return 2;
  const std::string name = argv[2];
  std::ifstream input(argv[3]);
  const std::string text(std::istreambuf_iterator<char>(input), {});
  std::ofstream output(argv[4]);
  if (std::string_view(argv[1]) == "source") {
    output << "#define WARPGLASS_THIS_FILE \"" << name << "\"\n#line 1 \"" << name << "\"\n"
           << rewrite_shared_declarations(text);
  } else {
    output << mark_sites(text, name);
  }
  if (input && output.flush()) return 0;
  std::perror(name.c_str());
  return 1;
}
