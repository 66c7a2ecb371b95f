// An operation that is made at run time, with two inputs and two outputs of different types.
#include <numeric>

#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

Shape n_numbers(Size /*picture*/, const Settings& settings) {
  return {static_cast<std::size_t>(settings.at("n"))};
}

template <class T>
auto counting_from(T first) {
  return [first](void* elements, const BufferType& type, const Image& /*picture*/) {
    std::iota(static_cast<T*>(elements), static_cast<T*>(elements) + type.count(), first);
  };
}

void reference(Launcher& /*host*/, const Work& work) {
  const auto* x = static_cast<const float*>(work.buffer("x"));
  const auto* k = static_cast<const int*>(work.buffer("k"));
  for (int i = 0; i < work.width; ++i) {
    static_cast<double*>(work.buffer("sum"))[i] = x[i] + static_cast<float>(k[i]);
    static_cast<int*>(work.buffer("product"))[i] = k[i] * k[i];
  }
}

const Operation& mix() {
  static const Operation* const added = &add_operation(
      {.name = "mix",
       .summary = "Sums and squares.",
       .parameters = {{"n", "How many", 1, 1000, true, [](const Settings&) { return 101.0; }},
                      {"flaw", "Which mistake", 0, 3, true, [](const Settings&) { return 0.0; }}},
       .inputs = {{"x", ElementType::float32, n_numbers, counting_from(0.5f)},
                  {"k", ElementType::int32, n_numbers, counting_from(-3)}},
       .outputs = {{"sum", ElementType::float64, n_numbers}, {"product", ElementType::int32, n_numbers}},
       .reference = reference});
  return *added;
}

class Buffers : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (const std::string reason = why_unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
  }

  static Result run(double flaw) {
    return check({noise({4, 4}), mix().name, "flawed", GetParam(), {{"flaw", flaw}}});
  }
};

TEST_P(Buffers, KeepTheirNamesTypesAndShapes) {
  const Result result = run(0);
  ASSERT_TRUE(result.correct());
  const std::vector<Buffer>& outputs = result.outputs.buffers();
  ASSERT_EQ(outputs.size(), 2U);
  EXPECT_EQ(outputs[1].type().name, "product");
  EXPECT_EQ(outputs[1].type().shape, Shape{101});
  EXPECT_EQ(outputs[0].elements<double>()[100], 197.5);
  EXPECT_EQ(outputs[1].elements<int>()[100], 97 * 97);
  EXPECT_FALSE(result.outputs.picture());
}

TEST_P(Buffers, AreAllChecked) {
  EXPECT_EQ(run(1).verdict.unwritten, 1U);
  const Verdict wrong = run(2).verdict;
  ASSERT_TRUE(wrong.first_wrong_number);
  EXPECT_EQ(wrong.first_wrong_number->buffer, "product");
  EXPECT_EQ(wrong.first_wrong_number->index, 7U);
  EXPECT_EQ(wrong.first_wrong_number->expected, 16);
  EXPECT_EQ(run(3).verdict.stray_writes, 2U);  // the two words of a double, in the gap after `sum`
}

INSTANTIATE_TEST_SUITE_P(All, Buffers, testing::Values("emulator", "cuda"),
                         [](const auto& test) { return test.param; });

TEST(Operations, CannotShareAName) {
  EXPECT_TRUE(contains(failure_of([] { add_operation(mix()); }), "already"));
}

}  // namespace
}  // namespace warpglass::test
