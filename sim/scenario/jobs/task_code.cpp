#include "sim/scenario/jobs/task_code.hpp"

#include <fmt/format.h>

#include "sim/scenario/format/format.hpp"
#include "sim/scenario/jobs/notebook_reader.hpp"
#include "sim/scenario/jobs/settings.hpp"
#include "sim/scenario/mistakes.hpp"
#include "sim/scenario/program.hpp"
#include "sim/scenario/yaml/quantities.hpp"

namespace firedrill::sim {
namespace {

// What a task's kind says about its code.
struct NamedCode {
  const yaml::Node* path = nullptr;  // Null if it is not a file that could be run here.
  std::vector<std::string> arguments;
  TextMap parameters;
};

NamedCode read_named_code(const yaml::Entry& kind) {
  const std::string& name = kind.key->scalar;
  NamedCode named;
  const auto read_arguments = [&](const yaml::Fields& fields) {
    for (const yaml::NodePtr& argument : fields.items("parameters"))
      named.arguments.push_back(argument->text());
  };
  if (name == "notebook_task") {
    const yaml::Fields fields(*kind.value, name);
    named = {.path = fields.find("notebook_path"),
             .parameters = read_text_map(fields.find("base_parameters"))};
  } else if (name == "spark_python_task") {
    const yaml::Fields fields(*kind.value, name);
    named.path = fields.find("python_file");
    read_arguments(fields);
  } else if (name == "python_wheel_task") {
    const yaml::Fields fields(*kind.value, name);
    read_arguments(fields);
    for (const auto& [key, value] : read_text_map(fields.find("named_parameters")))
      named.arguments.push_back(fmt::format("--{}={}", key, value));
  } else if (name == "sql_task") {
    const yaml::Fields fields(*kind.value, name);
    named.parameters = read_text_map(fields.find("parameters"));
    if (const auto* file = fields.find("file")) named.path = &yaml::Fields(*file, "the file").need("path");
  }
  return named;
}

[[noreturn]] void reject_missing_code(const std::string& key, const yaml::Entry* kind, const yaml::Node* path,
                                      const Place& place) {
  if (kind == nullptr)
    reject(place,
           fmt::format(
               "task {} has nothing to do; give it 'program', 'takes', or a kind such as 'notebook_task'",
               in_quotes(key)));
  const std::string fix = fmt::format("give it a stand-in, as in 'stand_ins: {{{}: {{takes: 5m}}}}'", key);
  if (path != nullptr) {
    reject(
        path->place,
        fmt::format(
            "there is no file {} in the scenario's folder for task {}; add it, pass --allow-path DIR, or {}",
            in_quotes(path->text()), in_quotes(key), fix));
  }
  reject(kind->key->place,
         fmt::format("the {} of task {} cannot be run here; {}", kind->key->scalar, in_quotes(key), fix));
}

yaml::Fields stand_in_fields(const yaml::Node& node) {
  yaml::Fields fields(node, "a stand-in");
  if (fields.find("takes") == nullptr && fields.find("program") == nullptr)
    reject(node.place, "a stand-in needs 'takes' or 'program'");
  return fields;
}

}  // namespace

TaskCode::TaskCode(const yaml::Fields& scenario, Confinement confinement)
    : confinement_(std::move(confinement)) {
  confinement_.allow_folder_of(scenario.place());  // A notebook in a subfolder may %run one above it.
  scenario.with("stand_ins", [&](const yaml::Node& stand_ins) {
    yaml::Node present = stand_ins;
    present.map = stand_ins.present_entries();
    for (const yaml::Entry& entry : present.map) attempt([&] { stand_in_fields(*entry.value); });
    stand_ins_ = std::make_shared<const yaml::Node>(std::move(present));
  });
  scenario.with("python_path", [&](const yaml::Node& folders) {
    for (const yaml::NodePtr& folder : folders.items()) {
      const std::filesystem::path path = confinement_.resolve(folder->text(), folder->place);
      std::ignore = confinement_.files_below(path, folder->place);  // Checks the links in it.
      python_path_.push_back(std::filesystem::canonical(path));
    }
  });
}

yaml::NodePtr TaskCode::stand_in(const std::string& key) const {
  return stand_ins_ ? stand_ins_->at(has_own_stand_in(key) ? key : "*") : nullptr;
}

Program TaskCode::program_in(const std::filesystem::path& file) const {
  Program program = read_program(file);
  program.file = file.filename().string();  // The record holds no path of the host.
  read_cells(program, Place::start_of(file), confinement_);
  return program;
}

Program TaskCode::written_program(const yaml::Node& node, const std::string& key, bool is_sql) const {
  const yaml::Node* text = &node;
  if (node.at("file") || node.at("sql")) {
    const yaml::Entry* form = yaml::Fields(node, "the program").one_of(forms::kProgram.kinds());
    if (form == nullptr) reject(node.place, "the program needs a value for 'file' or 'sql'");
    text = form->value.get();
    if (form->key->scalar == "file") return program_in(confinement_.resolve(text->text(), text->place));
    is_sql = true;
  }
  const std::string& source = text->text();
  if (source.find_first_of(" \n(") == std::string::npos &&
      (source.ends_with(".py") || source.ends_with(".sql") || source.ends_with(".ipynb")))
    reject(text->place,
           fmt::format("this is a file's name, not a program; write {{file: {}}}", source.substr(0, 200)));
  Program program{.language = is_sql ? Program::Language::Sql : Program::Language::Python,
                  .source = source,
                  .file = key + (is_sql ? ".sql" : ".py")};
  read_cells(program, text->place, confinement_);
  return program;
}

void TaskCode::read_given(const yaml::Fields& fields, const std::string& key, bool is_sql,
                          task::Code& code) const {
  fields.with("takes", [&](const yaml::Node& takes) { code.takes = yaml::read_duration(takes); });
  if (const auto* program = fields.find("program")) code.program = written_program(*program, key, is_sql);
}

task::Code TaskCode::read(const std::string& key, const yaml::Fields& task, const yaml::Entry* kind,
                          const Place& place) const {
  const NamedCode named = kind != nullptr ? read_named_code(*kind) : NamedCode();
  const bool is_notebook = kind != nullptr && kind->key->scalar == "notebook_task";
  const bool is_sql = kind != nullptr && kind->key->scalar == "sql_task";
  task::Code code;
  if (is_notebook && named.path != nullptr) code.notebook_path = named.path->text();

  read_given(task, key, is_sql, code);
  if (!code.program && named.path != nullptr && !has_own_stand_in(key)) {
    if (const auto file = is_notebook ? find_notebook(named.path->text(), named.path->place, confinement_)
                                      : confinement_.find_file(named.path->text(), named.path->place))
      code.program = program_in(*file);
  }
  const bool is_replaced = replacements_.contains(key);
  const bool only_takes_time = task.find("takes") != nullptr && !has_own_stand_in(key);
  if (!code.program && !only_takes_time) {
    if (const yaml::NodePtr other = stand_in(key)) {
      read_given(stand_in_fields(*other), key, is_sql, code);
    } else if (!is_replaced) {
      reject_missing_code(key, kind, named.path, place);
    }
  }
  if (is_replaced) code.program = program_in(replacements_.at(key));

  if (code.program) {
    code.program->in_scenario = true;
    code.program->arguments = named.arguments;
    code.program->parameters = named.parameters;
    code.program->python_path = python_path_;
  }
  return code;
}

}  // namespace firedrill::sim
