#include "cli/simulate/report/chart.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "cli/output/text.h"
#include "cli/simulate/report/units.h"

namespace regiondb::cli::simulate {
namespace {

constexpr double top_margin = 24;
constexpr double right_margin = 20;
constexpr double bottom_margin = 26;

}  // namespace

std::string html_escaped(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    const bool special = std::string_view("&<>\"").find(letter) != std::string_view::npos;
    html += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return html;
}

Axis Axis::linear(double max, const std::function<std::string(double)>& label, double unit) {
  constexpr double max_intervals = 6;
  const double power = std::pow(10, std::floor(std::log10(max / unit / max_intervals))) * unit;
  double interval = 0;
  for (const double multiple : {10, 5, 2, 1}) {
    if (multiple * power * max_intervals >= max) interval = multiple * power;
  }
  Axis axis{.max = max};
  for (int tick = 0; tick * interval <= max; ++tick) {
    axis.ticks.push_back({tick * interval, label(tick * interval)});
  }
  return axis;
}

Axis Axis::durations(double min_seconds, double max_seconds) {
  const auto first = static_cast<int>(std::floor(std::log10(min_seconds)));
  const auto last = static_cast<int>(std::floor(std::log10(max_seconds))) + 1;
  Axis axis{.min = std::pow(10, first), .max = std::pow(10, last), .logarithmic = true};
  for (int power = first; power <= last; ++power) {
    axis.ticks.push_back({std::pow(10, power), duration_text(std::pow(10, power))});
  }
  return axis;
}

double Axis::part(double value) const {
  return logarithmic ? std::log(value / min) / std::log(max / min) : (value - min) / (max - min);
}

Chart::Chart(Frame frame, Axis x_axis, Axis y_axis)
    : frame_(frame), x_(std::move(x_axis)), y_(std::move(y_axis)) {
  for (const Tick& tick : y_.ticks) {
    line("grid", {{x_.min, tick.value}, {x_.max, tick.value}});
    text("end", {x(x_.min) - 8, y(tick.value) + 4}, tick.label);
  }
  line("axis", {{x_.min, y_.min}, {x_.max, y_.min}});
  for (const Tick& tick : x_.ticks) {
    path("axis", fmt::format("M{:.1f} {:.1f}v5", x(tick.value), y(y_.min)));
    text("middle", {x(tick.value), y(y_.min) + 19}, tick.label);
  }
  if (!y_.title.empty()) text("title", {0, 12}, y_.title);
}

double Chart::x(double value) const {
  return std::lerp(frame_.left_margin, frame_.width - right_margin, x_.part(value));
}

double Chart::y(double value) const {
  return std::lerp(frame_.height - bottom_margin, top_margin, y_.part(value));
}

void Chart::path(std::string_view style, std::string_view data) {
  if (!data.empty()) elements_ += fmt::format("<path class=\"{}\" d=\"{}\"/>\n", style, data);
}

void Chart::line(std::string_view style, const std::vector<Point>& points) {
  std::string data;
  for (const Point& point : points) {
    data += fmt::format("{}{:.1f} {:.1f}", data.empty() ? 'M' : 'L', x(point.x), y(point.y));
  }
  // With round ends, this shows a lone point as a dot.
  path(style, points.size() == 1 ? data + "h0" : data);
}

void Chart::text(std::string_view style, Point pixel, std::string_view text) {
  elements_ += fmt::format("<text class=\"{}\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", style,
                           pixel.x, pixel.y, html_escaped(text));
}

std::string Chart::box(Point from, Point to) const {
  return fmt::format("M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z", x(from.x), y(from.y), x(to.x),
                     y(to.y));
}

std::string Chart::svg(std::string_view id, std::string_view description) const {
  return fmt::format(
      "<svg id=\"{}\" viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{}\">\n{}</svg>\n", id,
      frame_.width, frame_.height, html_escaped(description), elements_);
}

}  // namespace regiondb::cli::simulate
