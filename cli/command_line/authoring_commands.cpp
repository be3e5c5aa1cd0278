#include "cli/authoring_commands.hpp"

#include "cli/command_line/options.hpp"

namespace firedrill::cli {

void add_authoring_commands(CommandLine& line) {
  line.start_group("AUTHORING");
  auto [command, options] = line.add({"new",
                                      "Write a commented scenario, or an editable copy of a drill",
                                      {"firedrill new sales", "firedrill new my-skew --from stuck-at-199"}},
                                     new_scenario);
  add_path(command, "name", options.name, "It becomes NAME.yaml; no file is ever replaced")
      ->type_name("NAME")
      ->required();
  command.add_option("--from", options.drill, "Copy this drill or exercise, with its programs as files")
      ->type_name(kScenarioValue);
  line.add({"schema",
            "Print the JSON Schema of scenarios, for editors",
            {"firedrill schema > firedrill.schema.json"}},
           schema);
}

}  // namespace firedrill::cli
