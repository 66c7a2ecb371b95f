#pragma once

#include "core/model/operation.hpp"

namespace warpglass {

// Of numbers, names, + - * /, brackets, ceil() and floor(). A failure gives the cause alone.
double evaluate(std::string_view expression, const Settings& values);

}  // namespace warpglass
