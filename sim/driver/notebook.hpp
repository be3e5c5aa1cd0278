#pragma once

#include <map>
#include <string>
#include <vector>

namespace firedrill::sim {

// A program as the cells that run, in order. Those of the notebooks that it takes in by %run are among them.
struct Notebook {
  struct Cell {
    enum class Kind { Python, Sql, Restart, Unsupported, Missing };
    Kind kind = Kind::Python;
    std::string file;
    int line = 1;        // Where its text starts in that file's source.
    std::string text;    // Code; or one SQL statement; or the name of what is unsupported or missing.
    bool shown = false;  // Only the last statement of a SQL cell shows its rows.
  };
  std::vector<Cell> cells;
  std::map<std::string, std::string> sources;  // By file, for tracebacks.
  std::vector<std::string> pip_commands;       // What follows each %pip.
};

}  // namespace firedrill::sim
