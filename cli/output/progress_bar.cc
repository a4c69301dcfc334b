#include "cli/output/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "cli/output/console.h"

namespace regiondb::cli {
namespace {

constexpr std::chrono::milliseconds redraw_interval{200};
constexpr std::size_t bar_cells = 30;

}  // namespace

ProgressBar::ProgressBar(std::string label, bool wanted)
    : label_(std::move(label)),
      visible_(wanted && isatty(STDERR_FILENO) != 0),
      next_drawing_(std::chrono::steady_clock::now() + redraw_interval) {}

ProgressBar ProgressBar::beside_results(std::string label) {
  return {std::move(label), !prints_to_terminal()};
}

void ProgressBar::show(double done) {
  if (!visible_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_drawing_) return;
  next_drawing_ = now + redraw_interval;
  done = std::clamp(done, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(done * bar_cells), '#');
  const std::string line =
      fmt::format("\r{} [{:<{}}] {:3.0f}%", label_, filled, bar_cells, done * 100);
  std::fputs(line.c_str(), stderr);
  drawn_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace regiondb::cli
