#pragma once

#include "core/analysis/replay/replay_painter.hpp"
#include "core/run/result.hpp"

namespace warpglass {

ReplayPictures pictures_of(const Result& result);

// Fails unless the name ends in .json, for Chrome's trace format, or in .gif or .png, for an animation.
void check_export_name(const std::string& path);
bool exports_animation(const std::string& path);

// A failure names the file and the cause, and leaves any old file as it was.
void export_trace(const std::shared_ptr<const Trace>& trace, const ReplayPictures& pictures,
                  ColourBy colouring, const std::string& path, const Progress& progress = {});

// A JSON string, quotes included.
std::string json_text(std::string_view text);

}  // namespace warpglass
