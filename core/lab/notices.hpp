#pragma once

#include "core/base/overloaded.hpp"
#include "core/lab/commands.hpp"
#include "core/lab/snapshot.hpp"

namespace warpglass {

// Owns the one message that the window shows. A new one replaces it.
class Notices {
 public:
  explicit Notices(std::optional<Notice>& notice) : notice_(&notice) {}

  void note(std::string text) { *notice_ = {false, std::move(text), now_us()}; }
  void error(std::string text) { *notice_ = {true, std::move(text), now_us()}; }
  void dismiss() { notice_->reset(); }
  void dismiss_error() {
    if (*notice_ && (*notice_)->is_error) dismiss();
  }

  void apply(const command::ForNotices& any) {
    std::visit(Overloaded{[&](const command::ShowNote& show) { note(show.text); },
                          [&](const command::ShowError& show) { error(show.text); },
                          [&](command::DismissNotice) { dismiss(); }},
               any);
  }

 private:
  std::optional<Notice>* notice_;
};

}  // namespace warpglass
