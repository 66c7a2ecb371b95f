// Every variant on every back end, for the conformance suites.
#pragma once

#include "tests/unit/support.hpp"

namespace warpglass::test {

struct Subject {
  const Variant* variant;
  std::string backend;
  bool interpreted = false;  // from its PTX, in the emulator's place
};

std::vector<Subject> subjects_of(bool array_operations);
std::string subject_name(const testing::TestParamInfo<Subject>& test);

class SubjectTest : public testing::TestWithParam<Subject> {
 protected:
  void SetUp() override;

  static const Variant& variant() { return *GetParam().variant; }
  static const Operation& operation() { return find_operation(variant().op); }
  static Result check(const RunRequest& job);
};

}  // namespace warpglass::test
