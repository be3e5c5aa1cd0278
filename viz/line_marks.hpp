#pragma once

#include <map>
#include <set>

#include "sim/record/record.hpp"

namespace firedrill::viz {

// What a line of a program did in Spark.
struct LineMark {
  enum class Kind {
    Driver,  // It only asked or told the driver something.
    Lazy,    // It recorded a step. Any job that it started only listed files or read a schema.
    Action,
  };
  Kind kind = Kind::Driver;
  std::set<int> jobs;
  bool failed = false;   // The traceback ends here.
  bool culprit = false;  // It recorded the step that failed on another line.
};
std::string_view kind_name(LineMark::Kind kind);  // "driver", "lazy" or "action"

// By line number, for the lines of the attempt's program that reached Spark or failed.
std::map<int, LineMark> line_marks(const sim::AttemptRecord& attempt);

}  // namespace firedrill::viz
