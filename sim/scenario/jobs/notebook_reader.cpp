#include "sim/scenario/jobs/notebook_reader.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include "engine/base/text.hpp"
#include "engine/sql/parser.hpp"
#include "sim/scenario/program.hpp"

namespace firedrill::sim {
namespace {

using CellKind = Notebook::Cell::Kind;

constexpr int kMaxNotebookRuns = 200;
constexpr int kMaxNotebookDepth = 16;

// A cell as it is written, without the comments that a source file wraps its magics in.
struct WrittenCell {
  int line = 1;
  std::vector<std::string> lines;
};
struct WrittenNotebook {
  std::string language;  // Of a cell that names none.
  std::vector<WrittenCell> cells;
};

std::optional<WrittenNotebook> source_format_cells(const std::string& source) {
  const std::string comment = source.starts_with("--") ? "--" : "#";
  if (!source.starts_with(comment + " Databricks notebook source")) return std::nullopt;
  WrittenNotebook notebook{comment == "#" ? "python" : "sql", {{}}};
  const std::string magic = comment + " MAGIC";
  for (int number = 0; const std::string& line : split(source, '\n')) {
    std::vector<std::string>& lines = notebook.cells.back().lines;
    if (++number == 1 || line.starts_with(comment + " DBTITLE")) {
      lines.emplace_back();
    } else if (line.starts_with(comment + " COMMAND ---")) {
      notebook.cells.push_back({number + 1});
    } else {
      lines.push_back(line.starts_with(magic) ? line.substr(std::min(line.size(), magic.size() + 1)) : line);
    }
  }
  return notebook;
}

std::string jupyter_cell_text(simdjson::dom::element source) {
  if (source.is_string()) return std::string(std::string_view(source));
  std::string text;
  for (const simdjson::dom::element line : simdjson::dom::array(source)) text += std::string_view(line);
  return text;
}

// Replaces `source` with the code cells' text, with a blank line between two.
WrittenNotebook jupyter_cells(std::string& source, const Place& place) {
  WrittenNotebook notebook{"python"};
  std::vector<std::string> all_lines;
  try {
    simdjson::dom::parser parser;
    const simdjson::dom::element root = parser.parse(source);
    if (std::string_view language; root["metadata"]["application/vnd.databricks.v1+notebook"]["language"].get(
                                       language) == simdjson::SUCCESS) {
      notebook.language = to_lower(language);
    }
    for (const simdjson::dom::element cell : simdjson::dom::array(root["cells"])) {
      if (std::string_view(cell["cell_type"]) != "code") continue;
      std::string text = jupyter_cell_text(cell["source"]);
      std::erase(text, '\r');
      notebook.cells.push_back({static_cast<int>(all_lines.size()) + 1, split(text, '\n')});
      std::ranges::copy(notebook.cells.back().lines, std::back_inserter(all_lines));
      if (!text.ends_with('\n')) all_lines.emplace_back();
    }
  } catch (const simdjson::simdjson_error&) {
    reject(place,
           "this is not a Jupyter notebook: JSON with 'cells', each with a 'cell_type' and a 'source'");
  }
  source = fmt::format("{}", fmt::join(all_lines, "\n"));
  return notebook;
}

std::optional<WrittenNotebook> written_cells(Program& program, const Place& place) {
  return to_lower(program.file).ends_with(".ipynb") ? jupyter_cells(program.source, place)
                                                    : source_format_cells(program.source);
}

// "%%sql x" is "sql" and "x". The name is empty if the line is no magic.
std::pair<std::string, std::string> split_magic(const std::string& line) {
  if (!line.starts_with('%') && !line.starts_with("!pip ")) return {};
  const std::size_t begin = std::min(line.find_first_not_of("%!"), line.size());
  const std::size_t end = std::min(line.find_first_of(" \t", begin), line.size());
  return {line.substr(begin, end - begin), std::string(trim(std::string_view(line).substr(end)))};
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

class CellCollector {
 public:
  explicit CellCollector(const Confinement& confinement) : confinement_(confinement) {}

  void add(const Program& program, WrittenNotebook written, const Place& place) {
    notebook_.sources[program.file] = program.source;
    for (WrittenCell& cell : written.cells) add_cell(cell, written.language, program.file, place);
  }
  Notebook take() { return std::move(notebook_); }

 private:
  void add_cell(WrittenCell& cell, std::string language, const std::string& file, const Place& place) {
    const auto first =
        std::ranges::find_if(cell.lines, [](const std::string& line) { return !trim(line).empty(); });
    if (first == cell.lines.end()) return;
    cell.line += static_cast<int>(first - cell.lines.begin());
    cell.lines.erase(cell.lines.begin(), first);
    const auto [magic, rest] = split_magic(cell.lines.front());
    if (is_one_of(magic, {"pip", "load_ext", "autoreload", "matplotlib"})) {
      language = "python";
    } else if (!magic.empty()) {
      language = magic;
      cell.lines.front() = rest;
    }
    if (language == "python") blank_line_magics(cell);
    Notebook::Cell made{
        .file = file, .line = cell.line, .text = fmt::format("{}\n", fmt::join(cell.lines, "\n"))};
    if (language == "sql") return add_sql(made);
    if (language == "run") return add_run(made, place);
    if (is_one_of(language, {"md", "md-sandbox", "markdown", "skip", "environment"})) return;
    if (language != "python") {
      made.kind = language == "restart_python" ? CellKind::Restart : CellKind::Unsupported;
      made.text = fmt::format("a %{} cell", language);
    }
    notebook_.cells.push_back(std::move(made));
  }

  // Those that only tune an interactive session have no effect in a job.
  void blank_line_magics(WrittenCell& cell) {
    for (std::string& line : cell.lines) {
      const auto [magic, rest] = split_magic(line);
      if (magic == "pip") notebook_.pip_commands.push_back(rest);
      if (is_one_of(magic, {"pip", "load_ext", "autoreload", "matplotlib"})) line.clear();
      if (magic == "restart_python") line = "dbutils.library.restartPython()";
    }
  }

  void add_sql(const Notebook::Cell& cell) {
    const std::vector<sql::ScriptStatement> statements = sql::split_script(cell.text);
    for (const sql::ScriptStatement& statement : statements) {
      notebook_.cells.push_back({CellKind::Sql, cell.file, cell.line + statement.line - 1, statement.text,
                                 &statement == &statements.back()});
    }
  }

  void add_run(Notebook::Cell cell, const Place& place) {
    std::string path(trim(cell.text));
    std::erase_if(path, [](char letter) { return letter == '"' || letter == '\''; });
    const std::optional<std::filesystem::path> file = find_notebook(path, place, confinement_);
    if (!file) {
      cell.kind = path.contains(" $") ? CellKind::Unsupported : CellKind::Missing;
      cell.text = path.contains(" $") ? "%run with arguments" : path;
      return notebook_.cells.push_back(std::move(cell));
    }
    if (++runs_ > kMaxNotebookRuns || ++depth_ > kMaxNotebookDepth) {
      reject({place.file, cell.line},
             fmt::format("%run goes round in a circle, or beyond the limit of {} levels or {} notebooks",
                         kMaxNotebookDepth, kMaxNotebookRuns));
    }
    Program other = read_program(*file);
    other.file = (std::filesystem::path(cell.file).parent_path() / std::filesystem::path(path).parent_path() /
                  file->filename())
                     .lexically_normal();
    if (path.starts_with('/')) other.file = file->filename();
    const Place start = Place::start_of(*file);
    std::optional<WrittenNotebook> written = written_cells(other, start);
    if (!written)
      written = {other.language == Program::Language::Sql ? "sql" : "python",
                 {{1, split(other.source, '\n')}}};
    add(other, std::move(*written), start);
    --depth_;
  }

  const Confinement& confinement_;
  Notebook notebook_;
  int runs_ = 0;
  int depth_ = 0;
};

}  // namespace

std::optional<std::filesystem::path> find_notebook(const std::string& path, const Place& place,
                                                   const Confinement& confinement) {
  for (const char* extension : {"", ".py", ".ipynb", ".sql"}) {
    if (auto file = confinement.find_file(path + extension, place)) return file;
  }
  return std::nullopt;
}

void read_cells(Program& program, const Place& place, const Confinement& confinement) {
  std::optional<WrittenNotebook> written = written_cells(program, place);
  if (!written) return;
  CellCollector collector(confinement);
  collector.add(program, std::move(*written), place);
  program.language = Program::Language::Python;
  program.notebook = std::make_shared<const Notebook>(collector.take());
}

}  // namespace firedrill::sim
