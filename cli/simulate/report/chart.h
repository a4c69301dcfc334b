#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace regiondb::cli::simulate {

/// Safe as HTML text and in a quoted attribute.
std::string html_escaped(std::string_view text);

struct Tick {
  double value = 0;
  std::string label{};
};

struct Axis {
  double min = 0;
  double max = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks{};
  std::string title{};

  /// From 0 to `max`, with ticks at round multiples of `unit`.
  static Axis linear(double max, const std::function<std::string(double)>& label, double unit = 1);
  /// Powers of ten that take in both durations.
  static Axis durations(double min_seconds, double max_seconds);
  /// Where `value` lies along it, from 0 to 1.
  [[nodiscard]] double part(double value) const;
};

struct Point {
  double x = 0;
  double y = 0;
};

/// An SVG picture with two axes. The page's style sheet gives the classes their looks.
class Chart {
 public:
  /// Its size is in pixels, margins included.
  struct Frame {
    double width = 0;
    double height = 0;
    double left_margin = 64;
  };

  Chart(Frame frame, Axis x, Axis y);

  /// From values to pixels.
  [[nodiscard]] double x(double value) const;
  [[nodiscard]] double y(double value) const;

  /// `data` is SVG path data, in pixels. Later ones lie on top.
  void path(std::string_view style, std::string_view data);
  void line(std::string_view style, const std::vector<Point>& points);
  void text(std::string_view style, Point pixel, std::string_view text);
  /// Path data for the box between two corners, given as values.
  [[nodiscard]] std::string box(Point from, Point to) const;

  /// `description` is for those who cannot see it.
  [[nodiscard]] std::string svg(std::string_view id, std::string_view description) const;

 private:
  Frame frame_;
  Axis x_;
  Axis y_;
  std::string elements_;
};

}  // namespace regiondb::cli::simulate
