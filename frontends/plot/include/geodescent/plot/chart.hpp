#pragma once

#include <geodescent/detail/build/eigen_abi.hpp>
#include <string>
#include <vector>

namespace geodescent::plot {

/// One of a chart's two axes.
struct Axis {
  std::string label;  ///< The text beside it.
  bool log = false;   ///< Whether its scale is logarithmic.
};

/// A curve. It has a gap at each value that is not finite, or not positive on a log axis.
struct Series {
  std::string name;  ///< Its entry in the legend.
  /// Empty means 0, 1, 2, ...
  std::vector<double> x;
  std::vector<double> y;  ///< A value for each x.
};

/// Curves on shared axes, such as gradient norms against iterations.
struct Chart {
  std::string title;           ///< The text above the chart.
  Axis x;                      ///< The horizontal axis.
  Axis y;                      ///< The vertical axis.
  std::vector<Series> series;  ///< The curves.
};

/// The chart as an SVG document. Throws std::invalid_argument if a series' x and y differ in size.
std::string draw(const Chart& chart);

}  // namespace geodescent::plot
