// The parts that the pages share.
#pragma once

#include "core/model/finding.hpp"

namespace warpglass {

std::string escaped(std::string_view text);
// Up to and with the heading. The page may load nothing from elsewhere.
std::string page_start(std::string_view title);
std::string finding_html(const Finding& finding);
std::string listing_html(std::string_view source);

}  // namespace warpglass
