#pragma once

#include <string>
#include <vector>

namespace firedrill::viz {

// A row of bars for each case, and a panel for each measure.
struct BarChart {
  struct Bar {
    double value = 0;  // Not negative.
    std::string text;
  };
  struct Row {
    std::string label;
    std::vector<Bar> bars;  // One for each measure.
    std::string note;
    bool failed = false;
  };
  std::string title;
  std::string label_heading;
  std::vector<std::string> measures;
  std::vector<Row> rows;
};

std::string bar_chart_svg(const BarChart& chart);

}  // namespace firedrill::viz
