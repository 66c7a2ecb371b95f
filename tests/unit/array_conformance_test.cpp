// One suite for every variant of the array operations, on every back end.
#include <algorithm>
#include <cmath>
#include <random>

#include "core/base/half.hpp"
#include "core/base/text.hpp"
#include "core/model/array_inputs.hpp"
#include "tests/unit/subjects.hpp"

namespace warpglass::test {
namespace {

template <class T>
std::string bytes_of_cells(const std::vector<T>& cells) {
  return {reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(T)};
}

// Rows of every kind: empty, short, and longer than a block's share.
InputArray ragged_matrix(int rows, int columns, int longest) {
  std::vector<int> starts{0};
  std::vector<int> indices;
  std::vector<float> values;
  for (int row = 0; row < rows; ++row) {
    const int length =
        row % 97 == 5 || row == rows - 1 ? longest : std::min(longest, row % 11 * (row / 300 % 2));
    for (int i = 0; i < length; ++i) {
      indices.push_back(i * (columns / length));
      values.push_back(static_cast<float>((row + i) % 7 - 2));
    }
    starts.push_back(static_cast<int>(indices.size()));
  }
  InputArray matrix{"ragged", {static_cast<std::size_t>(rows), static_cast<std::size_t>(columns)}};
  matrix.add_part(bytes_of_cells(starts));
  matrix.add_part(bytes_of_cells(indices));
  matrix.add_part(bytes_of_cells(values));
  return matrix;
}

class ArrayConformance : public SubjectTest {
 protected:
  // Three numbers say the size of any of them.
  static RunRequest job_of(int columns, int rows, int depth, LaunchRequest launch = {}) {
    const std::string& op = variant().op;
    Settings settings{{"n", columns * rows}};
    if (op.starts_with("matmul")) settings = {{"n", columns}, {"m", rows}, {"k", depth}};
    if (op == "softmax") settings = {{"n", columns}, {"rows", rows}};
    if (op == "heat") settings = {{"steps", depth % 19 + 1}};
    if (op == "spmv") settings = {{"n", std::ceil(std::sqrt(columns * rows) / 2)}};
    return {noise({columns, rows}), op, variant().name, GetParam().backend, settings, launch};
  }

  static Result expect_right(const RunRequest& job) {
    Result result = check(job);
    EXPECT_TRUE(result.correct()) << size_text(job.picture.size()) << ", block "
                                  << shape_text(result.plan->block()) << ": "
                                  << (result.failure ? result.failure->message()
                                                     : verdict_text(result.verdict, operation()));
    return result;
  }

  // Every dense input gets cell(random number, index).
  static RunRequest with_cells(RunRequest job, const std::function<double(unsigned, std::size_t)>& cell) {
    std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a failure has to repeat
    const PlanPtr seeded = make_plan(job, services());
    for (const Buffer& input : seeded->inputs.buffers()) {
      const BufferType& type = input.type();
      if (type.name.size() > 1) continue;
      std::string bytes;
      for (std::size_t i = 0; i < type.count(); ++i) {
        const double value = cell(static_cast<unsigned>(random()), i);
        if (type.element == ElementType::float32)
          bytes += bytes_of_cells(std::vector{static_cast<float>(value)});
        if (type.element == ElementType::float16) bytes += bytes_of_cells(std::vector{to_half(value)});
        if (type.element == ElementType::int32) bytes += bytes_of_cells(std::vector{static_cast<int>(value)});
        if (type.element == ElementType::uint8) bytes += static_cast<char>(static_cast<int>(value));
      }
      (job.arrays[type.name] = {"cells", type.shape}).add_part(bytes);
    }
    return job;
  }
};

TEST_P(ArrayConformance, IsRightAtAwkwardSizes) {
  for (const auto& [columns, rows, depth] : std::initializer_list<std::array<int, 3>>{{1, 1, 1},
                                                                                      {2, 1, 3},
                                                                                      {1, 3, 2},
                                                                                      {5, 1, 8},
                                                                                      {7, 5, 7},
                                                                                      {31, 1, 33},
                                                                                      {16, 16, 16},
                                                                                      {33, 31, 15},
                                                                                      {257, 1, 4},
                                                                                      {1, 257, 9},
                                                                                      {64, 64, 64},
                                                                                      {127, 129, 17},
                                                                                      {136, 130, 104},
                                                                                      {132, 67, 20},
                                                                                      {1025, 9, 5}})
    expect_right(job_of(columns, rows, depth));
}

TEST_P(ArrayConformance, IsRightWithManyBlocks) { expect_right(job_of(701, 403, 2)); }

// Such sums are exact in any order, so one lost or repeated term shows, however small it is.
TEST_P(ArrayConformance, IsExactOnSmallWholeNumbers) {
  const Result result = expect_right(
      with_cells(job_of(211, 150, 70), [](unsigned random, std::size_t) { return random % 9 + 1; }));
  if (!is_listed("softmax heat", variant().op)) {
    EXPECT_EQ(result.verdict.inexact, 0U);
  }
}

TEST_P(ArrayConformance, IsRightOnExtremeValues) {
  const RunRequest job = job_of(70, 41, 24);
  expect_right(with_cells(job, [](unsigned, std::size_t) { return 0; }));
  expect_right(with_cells(job, [](unsigned, std::size_t) { return 255; }));
  const ElementType element = operation().inputs[0].element;
  if (element == ElementType::int32 || element == ElementType::uint8) {
    expect_right(with_cells(job, [](unsigned random, std::size_t) { return static_cast<int>(random); }));
    return;
  }
  expect_right(with_cells(job, [](unsigned random, std::size_t) { return random % 2001 - 1000.0; }));
  expect_right(with_cells(
      job, [](unsigned random, std::size_t i) { return i % 401 == 77 ? std::nan("") : random % 5; }));
  // As in a mask before a softmax.
  if (variant().op == "softmax")
    expect_right(with_cells(
        job, [](unsigned random, std::size_t i) { return i % 70 > i / 70 ? -HUGE_VAL : random % 5; }));
}

TEST_P(ArrayConformance, IsRightWithEveryBlockThatItAccepts) {
  int accepted = 0;
  for (const Dim3 block : std::initializer_list<Dim3>{variant().spec.block,
                                                      {1},
                                                      {2},
                                                      {7, 3},
                                                      {33},
                                                      {32},
                                                      {32, 4},
                                                      {64},
                                                      {96},
                                                      {13, 5, 2},
                                                      {32, 32},
                                                      {1024},
                                                      {224}}) {
    const RunRequest job = job_of(101, 37, 5, {.block = block});
    const Result result = check(job);
    if (result.failure && result.failure->cause() == Cause::invalid_launch) continue;
    ++accepted;
    EXPECT_TRUE(result.correct()) << shape_text(block);
  }
  const LaunchRules& rules = variant().spec.rules;
  EXPECT_GE(accepted, rules.min_block == rules.max_block ? 1 : 3);
}

TEST_P(ArrayConformance, StaysInItsMemoryWithAnyGrid) {
  RunRequest job = job_of(300, 140, 3);
  const PlanPtr automatic = make_plan(job, services());
  if (automatic->main_launch() != nullptr) {
    const Dim3 grid = automatic->main_launch()->grid;
    job.launch.grid = Dim3{grid.x + 2, std::min(grid.y + 1, variant().spec.rules.max_grid.y)};
  }
  expect_right(job);
  job.launch.grid = Dim3{};
  const Result result = check(job);
  ASSERT_FALSE(result.failure) << result.failure->message();
  EXPECT_EQ(result.verdict.stray_writes, 0U);
  EXPECT_EQ(result.correct(), variant().spec.strides || !variant().takes_launch());
}

INSTANTIATE_TEST_SUITE_P(All, ArrayConformance, testing::ValuesIn(subjects_of(true)), subject_name);

class SparseConformance : public ArrayConformance {};

TEST_P(SparseConformance, IsRightOnRaggedMatrices) {
  for (const auto& [rows, columns, longest] : std::initializer_list<std::array<int, 3>>{
           {1, 1, 0}, {5000, 3, 0}, {1, 9000, 9000}, {700, 6000, 5000}, {9000, 50, 40}}) {
    RunRequest job = job_of(1, 1, 1);
    job.arrays["a"] = ragged_matrix(rows, columns, longest);
    ASSERT_TRUE(are_sound(operation(), job.arrays));
    EXPECT_EQ(expect_right(with_cells(job, [](unsigned random, std::size_t) { return random % 9; }))
                  .verdict.inexact,
              0U);
  }
}

std::vector<Subject> sparse_subjects() {
  std::vector<Subject> subjects = subjects_of(true);
  std::erase_if(subjects, [](const Subject& subject) { return subject.variant->op != "spmv"; });
  return subjects;
}

INSTANTIATE_TEST_SUITE_P(All, SparseConformance, testing::ValuesIn(sparse_subjects()), subject_name);

TEST(InputArrays, OfALabAreCheckedForEveryIndex) {
  const Operation& spmv = find_operation("spmv");
  const InputArray good = ragged_matrix(400, 30, 20);
  const auto with_index = [&](std::size_t part, std::size_t at, int value) {
    std::string bytes = *good.parts[part];
    bytes.replace(at * sizeof value, sizeof value, bytes_of_cells(std::vector{value}));
    InputArray damaged = good;
    damaged.parts[part] = std::make_shared<const std::string>(bytes);
    return are_sound(spmv, {{"a", damaged}});
  };
  EXPECT_TRUE(with_index(1, 3, 29));
  EXPECT_FALSE(with_index(1, 3, 30));
  EXPECT_FALSE(with_index(1, 3, -1));
  EXPECT_FALSE(with_index(0, 0, -1));
  EXPECT_FALSE(with_index(0, 7, 1'000'000));
  EXPECT_FALSE(with_index(0, 400, 1'000'000));
  EXPECT_FALSE(are_sound(spmv, {{"x", good}}));
}

TEST(Half, ConvertsEveryValueAndEveryTieBack) {
  for (std::uint16_t bits = 0; bits < 0x7C00; ++bits) {
    const auto next = static_cast<std::uint16_t>(bits + 1);
    ASSERT_EQ(to_half(-from_half(bits)), bits | 0x8000U);
    const double tie = (from_half(bits) + (next == 0x7C00 ? 65'536.0 : from_half(next))) / 2;
    ASSERT_EQ(to_half(tie), bits % 2 == 0 ? bits : next);
    ASSERT_EQ(to_half(std::nextafter(tie, 0)), bits);
  }
  EXPECT_EQ(from_half(0x3C00), 1);
  EXPECT_EQ(from_half(1), 0x1p-24);
  EXPECT_TRUE(std::isnan(from_half(to_half(std::nan("")))));
}

}  // namespace
}  // namespace warpglass::test
