// A rung's PTX, with a script that loads it as Matlab's CUDAKernel.
#include <bit>
#include <cstring>

#include "core/base/embedded.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/documents/reports/export.hpp"

namespace warpglass {
namespace {

struct Entry {
  std::string symbol;
  std::vector<std::string> parameter_types{};  // such as ".u64"
};

Entry entry_for(std::string_view ptx, std::string_view name) {
  std::vector<Entry> found;
  constexpr std::string_view mark = ".entry ";
  for (std::size_t at = ptx.find(mark); at != nowhere; at = ptx.find(mark, at + 1)) {
    const std::size_t open = ptx.find('(', at);
    Entry entry{std::string(ptx.substr(at + mark.size(), open - at - mark.size()))};
    if (entry.symbol.find(fmt::format("{}{}", name.size(), name)) == nowhere) continue;
    for (const std::string_view parameter :
         split_list(ptx.substr(open + 1, closing_bracket(ptx, open) - open - 1)))
      entry.parameter_types.emplace_back(
          parameter.substr(parameter.find('.', parameter.find(".param") + 1), 4));
    found.push_back(std::move(entry));
  }
  if (found.size() != 1) fail(Cause::bad_request, "its kernel is a template.");
  return found[0];
}

// Sees the one launch, with made-up addresses for the two pictures.
class ArgumentReader final : public Launcher {
 public:
  static constexpr std::uint64_t input = 1 << 20;
  static constexpr std::uint64_t output = 2 << 20;

  explicit ArgumentReader(std::string_view ptx) : ptx_(ptx) {}

  Entry entry;
  std::vector<std::string> declarations;
  std::vector<std::string> values;

  void* scratch(std::size_t /*bytes*/) override { refuse(); }
  const void* upload(const void* /*data*/, std::size_t /*bytes*/) override { refuse(); }
  void copy_to_symbol(void* /*symbol*/, const void* /*data*/, std::size_t /*bytes*/) override { refuse(); }
  void zero(void* /*memory*/, std::size_t /*bytes*/) override { refuse(); }

  void launch(const Launch& launch, void** arguments) override {
    entry = entry_for(ptx_, launch.name);
    // The emulator's own call comes first.
    for (const std::string& type : entry.parameter_types) take(type, *++arguments);
  }

 private:
  [[noreturn]] static void refuse() {
    fail(Cause::bad_request, "it needs more than the two pictures and numbers.");
  }

  void take(std::string_view type, const void* value) {
    if (!type.ends_with("32") && !type.ends_with("64")) refuse();
    std::uint64_t bits = 0;
    std::memcpy(&bits, value, type.ends_with("64") ? 8 : 4);
    const auto add = [&](const char* declaration, std::string text) {
      declarations.emplace_back(declaration);
      values.push_back(std::move(text));
    };
    if (type == ".f32") {
      add("float", fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits))));
    } else if (type == ".f64") {
      add("double", fmt::format("{}", std::bit_cast<double>(bits)));
    } else if (type.ends_with("32")) {
      add("int", std::to_string(static_cast<std::int32_t>(bits)));
    } else {
      if (bits != input && bits != output) refuse();
      add(bits == input ? "const unsigned char *" : "unsigned char *", bits == input ? "in" : "out");
    }
  }

  std::string_view ptx_;
};

}  // namespace

MatlabFiles matlab_files(const Plan& plan, const std::string& ptx_name) {
  const Variant& variant = *plan.variant;
  MatlabFiles files{std::string(embedded_file("ptx/" + variant.path)), ""};
  ArgumentReader reader(files.ptx);
  const auto failure = attempt([&] {
    if (files.ptx.empty() || !variant.takes_launch())
      fail(Cause::bad_request, "this build has no PTX of it.");
    if (plan.launches.size() != 1) fail(Cause::bad_request, "it makes more than one launch.");
    if (!plan.operation->takes_picture() || !plan.operation->yields_picture())
      fail(Cause::bad_request, "it does not work on pictures.");
    variant.host_code.at("emulator")(reader, plan.work(std::bit_cast<void*>(ArgumentReader::input),
                                                       std::bit_cast<void*>(ArgumentReader::output)));
  });
  if (failure)
    fail(Cause::bad_request, "{} {} cannot be exported as PTX: {} Export it as a .cu program.", plan.job.op,
         variant.name, failure->message());

  const Launch& launch = plan.launches[0];
  const std::string& symbol = reader.entry.symbol;
  // The kernel is private to its file, under a name that Matlab cannot look for.
  for (std::size_t at = 0; (at = files.ptx.find(symbol, at)) != nowhere;)
    files.ptx.replace(at, symbol.size(), launch.name);
  if (const std::size_t at = files.ptx.find(fmt::format("\n.entry {}(", launch.name)); at != nowhere)
    files.ptx.insert(at + 1, ".visible ");
  // These hold the folder in which the program was built.
  for (std::size_t at = 0; (at = files.ptx.find(".file", at)) != nowhere; ++at) {
    const std::size_t open = files.ptx.find('"', at) + 1;
    const std::size_t slash = files.ptx.rfind('/', files.ptx.find('"', open));
    if (slash != nowhere && slash >= open) files.ptx.erase(open, slash + 1 - open);
  }
  std::string quoted_name;
  for (const char c : printable(ptx_name)) quoted_name.append(c == '\'' ? 2 : 1, c);
  files.script = fmt::format(
      R"(% {0} {1}, exported from Warpglass (MIT licence). It needs the Parallel Computing Toolbox.
% This script has not been run: Warpglass has no Matlab to try it with.
kernel = parallel.gpu.CUDAKernel('{2}', '{3}', '{4}');
kernel.ThreadBlockSize = [{5} {6} {7}];
kernel.GridSize = [{8} {9} {10}];
kernel.SharedMemorySize = {11};

rgb = imresize(imread('peppers.png'), [{13} {12}]);
% The kernel wants the four channels of a pixel side by side, and the pixels row by row.
in = gpuArray(permute(cat(3, rgb, 255 * ones({13}, {12}, 'uint8')), [3 2 1]));
out = zeros([4 {14} {15}], 'uint8', 'gpuArray');
out = feval(kernel, {16});
imshow(permute(gather(out(1:3, :, :)), [3 2 1]));
)",
      plan.job.op, variant.name, quoted_name, joined(reader.declarations), launch.name, launch.block.x,
      launch.block.y, launch.block.z, launch.grid.x, launch.grid.y, launch.grid.z, launch.shared_bytes,
      plan.size.width, plan.size.height, plan.output_size.width, plan.output_size.height,
      joined(reader.values));
  return files;
}

}  // namespace warpglass
