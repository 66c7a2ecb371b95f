// The interpreter's arithmetic against a GPU's. With WARPGLASS_RECORD=FILE, the test that has a GPU writes
// the fixture.
#include <fmt/ranges.h>
#include <zlib.h>

#include <cmath>
#include <fstream>

#include "core/base/dynamic_library.hpp"
#include "core/base/environment.hpp"
#include "core/base/text.hpp"
#include "cuda/ptx/floats.hpp"
#include "tests/unit/ptx_forms.hpp"
#include "tests/unit/ptx_support.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

using Words = std::vector<std::uint64_t>;

constexpr unsigned cases = InstructionForm::cases;
// Of an approximate instruction, the fixture has the answers themselves, for one case in so many.
constexpr std::size_t sampled_every = 43;

Words interpreted(const InstructionForm& form) {
  Words inputs = form.inputs();
  Words outputs(cases * form.results.size());
  Words spare(std::size_t{4} * cases);
  interpret<std::uint64_t>(std::string(ptx_header) + form.kernel("k"), {cases / warp_size}, {warp_size},
                           {inputs, outputs, spare});
  return outputs;
}

// Which NaN a sum of two double NaNs gives depends on the order in which the assembler puts them.
Words with_one_double_nan(const InstructionForm& form, Words answers) {
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (form.results[i % form.results.size()] == ptx::Type::f64 &&
        std::isnan(std::bit_cast<double>(answers[i])))
      answers[i] = ~std::uint64_t{0};
  }
  return answers;
}

bool agree(const InstructionForm& form, std::uint64_t input, std::uint64_t ours, std::uint64_t theirs) {
  if (form.bound.exact() || ours == theirs) return ours == theirs;
  const auto number = [&](std::uint64_t bits) { return ptx::decode_float(form.results[0], bits); };
  return std::abs(number(input)) > form.bound.largest_input ||
         (std::isnan(number(ours)) && std::isnan(number(theirs))) ||
         std::abs(number(ours) - number(theirs)) <=
             form.bound.relative * std::abs(number(theirs)) + form.bound.absolute;
}

// A checksum for each family of exact forms, and some answers of each approximate one.
class Summary : public std::map<std::string, Words> {
 public:
  void add(const InstructionForm& form, const Words& answers) {
    if (!form.bound.exact()) {
      for (std::size_t i = 0; i < answers.size(); i += sampled_every)
        (*this)[form.text].push_back(answers[i]);
      return;
    }
    Words& sum = try_emplace(key_of(form), 1).first->second;
    sum[0] =
        crc32_z(sum[0], reinterpret_cast<const Bytef*>(answers.data()), answers.size() * sizeof answers[0]);
  }

  // A long pattern is known by its own checksum.
  static std::string key_of(const InstructionForm& form) {
    const std::string& name = form.family;
    return name.size() <= 80
               ? name
               : fmt::format("pattern {:x}",
                             crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()));
  }
};

Summary read_fixture() {
  Summary summary;
  std::ifstream file(WARPGLASS_FIXTURES "/h100-answers.tsv");
  for (std::string key, values; std::getline(file, key, '\t') && std::getline(file, values);) {
    for (const std::string_view word : words_of(values))
      summary[key].push_back(std::stoull(std::string(word), nullptr, 16));
  }
  return summary;
}

// Through the driver, which compiles the PTX.
class Driver {
 public:
  Driver() {
    void* context = nullptr;
    call("cuInit", 0);
    call("cuDevicePrimaryCtxRetain", &context, 0);
    call("cuCtxSetCurrent", context);
  }

  void load(const std::string& text) {
    call("cuModuleLoadData", &module_, text.c_str());
    for (std::uint64_t& buffer : buffers_) call("cuMemAlloc_v2", &buffer, std::size_t{1} << 20U);
  }

  Words run(const InstructionForm& form, const std::string& name) {
    const Words inputs = form.inputs();
    Words outputs(cases * form.results.size());
    void* kernel = nullptr;
    std::array<void*, 3> arguments{buffers_.data(), &buffers_[1], &buffers_[2]};
    call("cuModuleGetFunction", &kernel, module_, name.c_str());
    call("cuMemcpyHtoD_v2", buffers_[0], inputs.data(), 8 * inputs.size());
    call("cuMemcpyHtoD_v2", buffers_[1], outputs.data(), 8 * outputs.size());
    call("cuLaunchKernel", kernel, cases / warp_size, 1, 1, warp_size, 1, 1, 0, nullptr, arguments.data(),
         nullptr);
    call("cuMemcpyDtoH_v2", outputs.data(), buffers_[1], 8 * outputs.size());
    return outputs;
  }

 private:
  template <class... Arguments>
  void call(const char* function, Arguments... arguments) {
    if (const int error =
            reinterpret_cast<int (*)(Arguments...)>(find_function(library_, function))(arguments...))
      fail(Cause::failed, "{} gives error {}.", function, error);
  }

  void* library_ = open_library("libcuda.so.1");
  void* module_ = nullptr;
  std::array<std::uint64_t, 3> buffers_{};
};

TEST(InstructionForms, GiveTheAnswersThatAnH100Gave) {
  const Summary recorded = read_fixture();
  const std::vector<InstructionForm> forms = instruction_forms();
  Summary ours;
  for (const InstructionForm& form : forms) ours.add(form, with_one_double_nan(form, interpreted(form)));
  ASSERT_EQ(ours.size(), recorded.size());
  for (const InstructionForm& form : forms) {
    const std::string key = form.bound.exact() ? Summary::key_of(form) : form.text;
    const Words inputs = form.bound.exact() ? Words(1) : form.inputs();
    for (std::size_t i = 0; i < ours.at(key).size(); ++i)
      EXPECT_TRUE(agree(form, inputs[i * sampled_every * form.sources.size()], ours.at(key)[i],
                        recorded.at(key).at(i)))
          << form.family;
  }
}

TEST(InstructionForms, AgreeWith_cuda) {
  if (const std::string reason = why_unavailable("cuda"); !reason.empty()) GTEST_SKIP() << reason;
  if (services().backends.gpu_architecture() != 90)
    GTEST_SKIP() << "The tensor cores of other GPUs round in other ways.";
  const std::vector<InstructionForm> forms = instruction_forms();
  std::string text(ptx_header);
  for (std::size_t i = 0; i < forms.size(); ++i) text += forms[i].kernel(fmt::format("k{}", i));
  Driver driver;
  driver.load(text);
  Summary summary;
  for (std::size_t number = 0; const InstructionForm& form : forms) {
    const Words theirs = with_one_double_nan(form, driver.run(form, fmt::format("k{}", number++)));
    const Words ours = with_one_double_nan(form, interpreted(form));
    const Words inputs = form.inputs();
    summary.add(form, theirs);
    for (std::size_t i = 0; i < ours.size(); ++i) {
      const auto sources =
          std::span(inputs).subspan(i / form.results.size() * form.sources.size(), form.sources.size());
      if (agree(form, sources[0], ours[i], theirs[i])) continue;
      ADD_FAILURE() << fmt::format("{} of {:x} gives {:x}, not {:x}", form.text, fmt::join(sources, " "),
                                   ours[i], theirs[i]);
      break;
    }
  }
  fmt::print("{} forms, with {} cases each\n", forms.size(), cases);
  std::ofstream file(environment("WARPGLASS_RECORD"));
  for (const auto& [key, values] : summary) file << fmt::format("{}\t{:x}\n", key, fmt::join(values, " "));
}

}  // namespace
}  // namespace warpglass::test
