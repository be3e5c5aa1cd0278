// The code finds another version of a library than the one that it was written for. A misspelled import
// raises the same errors, so there must be a sign that a library is involved.
#include <algorithm>
#include <array>

#include "lab/diagnosis/failures/failure.hpp"

namespace firedrill::lab {
namespace {

// The module that "No module named 'a.b'", "module 'a' has no" or "cannot import name 'f' from 'a'" is about.
std::string module_named_in(std::string_view text) {
  for (const std::string_view lead : {"No module named '", "' from '", "module '"}) {
    const std::size_t at = text.find(lead);
    if (at == std::string_view::npos) continue;
    text.remove_prefix(at + lead.size());
    return std::string(text.substr(0, text.find('\'')));
  }
  return "";
}

bool is_built_in(std::string_view package) {
  constexpr auto kBuiltIn = std::to_array<std::string_view>(
      {"pyspark", "collections", "datetime", "decimal", "functools", "itertools", "json", "math", "os",
       "posixpath", "random", "re", "sys", "time", "typing"});
  return std::ranges::contains(kBuiltIn, package);
}

// Those that the error names, or else all that take another version's place.
std::string libraries_text(const Failure& failure) {
  if (failure.cluster == nullptr) return "";
  std::string named;
  std::string hiding;
  const std::int64_t end_ms = whole_ms(failure.attempt->start) + whole_ms(failure.attempt->duration);
  for (const sim::LibraryRecord& library : failure.cluster->libraries) {
    if (library.version.empty() || whole_ms(library.at) > end_ms) continue;
    const std::string sentence =
        fmt::format(" {} {} was installed with {} scope{}.", library.name, library.version, library.scope,
                    library.hides.empty() ? "" : ", and hides version " + library.hides);
    if (mentions(failure.error != nullptr ? failure.error->message : failure.text, {library.name}) &&
        !named.contains(sentence))
      named += sentence;
    if (!library.hides.empty() && !hiding.contains(sentence)) hiding += sentence;
  }
  return named.empty() ? hiding : named;
}

}  // namespace

std::optional<Finding> explain_library_conflict(const Failure& failure) {
  const bool not_installed = failure.says({"LibraryInstallationError"});
  const bool in_jvm = failure.says({"NoSuchMethodError", "NoSuchFieldError", "NoClassDefFoundError",
                                    "AbstractMethodError", "IncompatibleClassChangeError"});
  const bool in_python =
      failure.says({"ModuleNotFoundError", "ImportError", "AttributeError", "unexpected keyword argument"});
  if (!not_installed && !in_jvm && !in_python) return std::nullopt;
  const std::string libraries = libraries_text(failure);
  if (!not_installed && !in_jvm) {
    const std::string module = module_named_in(failure.text);
    const bool is_present = !module.empty() && (module.contains('.') || !failure.says({"No module named"}));
    const bool has_sign = is_present || !libraries.empty() || (failure.worked_before && !module.empty());
    if (!has_sign || is_built_in(module.substr(0, module.find('.'))) ||
        failure.says({"'DataFrame' object", "'NoneType' object"}))
      return std::nullopt;
  }
  Finding finding{
      .cause = "library_conflict",
      .title = not_installed ? "The libraries that were asked for cannot be installed"
                             : "A library is not the version that the code needs",
      .evidence =
          failure.quoted() + libraries + (failure.worked_before ? " The same code worked before." : ""),
      .fixes = {not_installed
                    ? "Change the pins to versions that exist and agree with each other, then repair the run."
                    : "Remove the pin that hides the version that the code needs, then repair the run.",
                "Declare the job's libraries on the job, with pinned versions, and leave the shared cluster "
                "as the runtime has it.",
                "Reproduce it in a clean environment, and change one library at a time."},
      .false_fixes = {"Retries, or a restart of the cluster: the same versions are installed again.",
                      "A whole new run after the fix: a repair keeps the tasks that succeeded."},
  };
  return finding;
}

}  // namespace firedrill::lab
