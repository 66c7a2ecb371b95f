// Times one load or save, for benchmarks/pictures.py. Prints the median in milliseconds.
//
// usage: picture_files load FILE | save FILE OUT.png | save-with-stb FILE OUT.png
#include <stb_image_write.h>

#include "core/base/timing.hpp"
#include "core/media/load.hpp"
#include "core/media/save.hpp"

int main(int argc, char** argv) {
  using namespace warpglass;
  const auto failure = attempt([&] {
    const std::vector<std::string> args(argv + 1, argv + argc);
    const std::string& action = args.at(0);
    const formats::Decoding plainly;
    const Image image = action == "load" ? Image() : load_image(args.at(1), plainly);
    const auto act = [&] {
      if (action == "load") {
        load_image(args.at(1), plainly);
      } else if (action == "save") {
        save_image(image, args.at(2));
      } else {
        stbi_write_png(args.at(2).c_str(), image.size().width, image.size().height, 4, image.data(), 0);
      }
    };
    fmt::print("{:.1f}\n", median(collect(Effort::exactly(5), [&] { return clock_us(act); })) / 1e3);
  });
  if (failure) std::fputs(failure->what(), stderr);
  return failure ? 2 : 0;
}
