#include "tests/unit/subjects.hpp"

#include <algorithm>

#include "app/wiring.hpp"

namespace warpglass::test {

std::vector<Subject> subjects_of(bool array_operations) {
  register_ports();
  std::vector<Subject> subjects;
  for (const Operation* operation : operations()) {
    for (const Variant* variant : variants_of(operation->name)) {
      if (variant->spec.kind == Kind::trap || operation->takes_arrays() != array_operations) continue;
      for (const std::string& backend : variant->backends()) subjects.push_back({variant, backend});
      // Only nvcc makes PTX of these.
      const bool needs_nvcc = variant->spec.nested || variant->spec.least_architecture != 0;
      if (variant->runs_on("emulator") && (!needs_nvcc || variant->runs_on("cuda")))
        subjects.push_back({variant, "emulator", true});
    }
  }
  return subjects;
}

std::string subject_name(const testing::TestParamInfo<Subject>& test) {
  std::string name = fmt::format("{}_{}_{}", test.param.variant->op, test.param.variant->name,
                                 test.param.interpreted ? "interpreter" : test.param.backend);
  std::ranges::replace(name, '-', '_');
  return name;
}

void SubjectTest::SetUp() {
  if (const std::string reason = why_unavailable(GetParam().backend); !reason.empty()) GTEST_SKIP() << reason;
  if (const std::string reason = variant().why_unavailable(); !reason.empty()) GTEST_SKIP() << reason;
}

Result SubjectTest::check(const RunRequest& job) {
  static const Services with_interpreter = make_child_services(false);
  const Services& used = GetParam().interpreted ? with_interpreter : services();
  return Runner(services()).check(make_plan(job, used), {});
}

}  // namespace warpglass::test
