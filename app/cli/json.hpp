#pragma once

#include <nlohmann/json.hpp>

#include "core/run/result.hpp"
#include "cuda/toolkit/toolkit.hpp"

namespace warpglass::cli {

using Json = nlohmann::ordered_json;

Json compiler_json(const Toolkit& toolkit);
// The fields of a result, as docs/command-line.md lists them.
Json result_json(const TimedResult& result);
// Those of them that say what was run.
Json job_json(const Plan& plan, const std::vector<Launch>& launches);
inline Json job_json(const Result& result) { return job_json(*result.plan, result.launches()); }
// To three decimals, and null for zero.
Json figure_json(double figure);
// Null for no samples.
Json median_json(const Samples& samples);
Json shape_json(Dim3 shape);
// Null for empty text.
Json text_json(const std::string& text);

void print_json(const Json& document);

}  // namespace warpglass::cli
