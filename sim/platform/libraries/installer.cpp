#include "sim/platform/libraries/installer.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/platform/libraries/class_path.hpp"
#include "sim/platform/libraries/resolver.hpp"

namespace firedrill::sim {
namespace {

constexpr std::string_view kRuntimeRoot = "/databricks/python";
constexpr std::string_view kClusterRoot = "/local_disk0/.ephemeral_nfs/cluster_libraries/python";
constexpr std::string_view kNotebookRoot = "/local_disk0/.ephemeral_nfs/envs/pythonEnv";

PackageSet overlaid(PackageSet stronger, const PackageSet& weaker) {
  stronger.insert(weaker.begin(), weaker.end());
  return stronger;
}

std::vector<Library> in_scope(std::vector<Library> libraries, bool notebook_scoped) {
  std::erase_if(libraries,
                [&](const Library& library) { return library.notebook_scoped != notebook_scoped; });
  return libraries;
}

}  // namespace

Installer::Installer(const EventLoop& loop, const Repository& repository, RuntimeImage runtime,
                     ClusterRecord& record)
    : loop_(loop),
      repository_(repository),
      record_(record),
      runtime_{std::move(runtime.packages), std::move(runtime.jars)} {}

std::expected<Installed, std::string> Installer::install(const std::vector<Library>& of_cluster,
                                                         const std::vector<Library>& of_task, RunPass pass) {
  ready_ = std::max(ready_, loop_.now());
  if (of_cluster != cluster_libraries_) update_cluster_layer(of_cluster);
  Layer& job = jobs_[pass];
  Layer notebook;
  const auto visible = [&] { return overlaid(job.packages, overlaid(cluster_.packages, runtime_.packages)); };
  Failure failure = cluster_failure_;
  if (!failure) failure = add_to(job, in_scope(of_task, false), "job", visible());
  if (!failure) failure = add_to(notebook, in_scope(of_task, true), "notebook", visible());
  if (failure) return std::unexpected(*failure);

  Installed installed;
  std::set<std::string> taken;
  const auto expose = [&](const Layer& layer, std::string_view root) {
    for (const auto& [name, package] : layer.packages) {
      if (!taken.insert(name).second || package->files.empty()) continue;
      installed.packages.push_back({fmt::format("{}/lib/python3.12/site-packages", root),
                                    name,
                                    package->version.text,
                                    {package, &package->files}});
    }
  };
  expose(notebook, kNotebookRoot);
  expose(job, kClusterRoot);
  expose(cluster_, kClusterRoot);
  expose(runtime_, kRuntimeRoot);

  // On the JVM the order is the reverse: what was there first wins.
  ClassPath path;
  for (const Layer* layer : {&runtime_, &cluster_, &job})
    path.insert(path.end(), layer->jars.begin(), layer->jars.end());
  installed.data_sources = link_data_sources(path);
  return installed;
}

void Installer::update_cluster_layer(const std::vector<Library>& libraries) {
  const std::string scope = record_.kind == ClusterKind::Serverless ? "job" : "cluster";
  for (const Library& library : std::exchange(cluster_libraries_, libraries)) {
    if (std::ranges::contains(libraries, library)) continue;
    note({.name = library.requirement.name,
          .requested = library.requirement.text,
          .scope = scope,
          .status = "UNINSTALLED"});
  }
  cluster_ = {};
  cluster_failure_ = add_to(cluster_, libraries, scope, runtime_.packages);
}

bool Installer::is_skipped(const Library& library, const PackageSet& visible) const {
  const Requirement& wanted = library.requirement;
  if (library.kind == Library::Kind::Other) return true;
  if (!library.assumed) return false;
  if (library.kind == Library::Kind::Jar) return !repository_.jars.contains(wanted.text);
  const auto present = visible.find(wanted.name);
  return !repository_.packages.contains(wanted.name) &&
         (present == visible.end() || !wanted.admits(present->second->version));
}

Installer::Failure Installer::add_to(Layer& layer, const std::vector<Library>& libraries,
                                     const std::string& scope, PackageSet visible) {
  std::vector<Library> python;
  std::vector<Requirement> wanted;
  ClassPath jars = layer.jars;
  for (const Library& library : libraries) {
    const Requirement& requirement = library.requirement;
    if (is_skipped(library, visible)) {
      note({.name = requirement.name,
            .requested = requirement.text,
            .scope = scope,
            .status = "SKIPPED",
            .message = "The scenario does not describe it."});
    } else if (library.kind == Library::Kind::Python) {
      python.push_back(library);
      wanted.push_back(requirement);
    } else if (const auto jar = repository_.jars.find(requirement.text); jar != repository_.jars.end()) {
      add_to_class_path(jars, jar->second, repository_);
    } else {
      return refuse({library}, scope,
                    fmt::format("unresolved dependency: {}: not found\nOnly what the scenario declares under "
                                "'jars' can be installed.",
                                requirement.text));
    }
  }
  const std::expected<PackageSet, std::string> chosen = resolve_packages(wanted, visible, repository_);
  if (!chosen) return refuse(python, scope, "pip exited with code 1.\n" + chosen.error());

  for (const auto& [name, package] : *chosen) {
    const auto request = std::ranges::find(wanted, name, &Requirement::name);
    const PackagePtr before = visible[name];
    if (before != package) {
      layer.packages[name] = package;
      spend(package->takes);
    } else if (request == wanted.end()) {
      continue;
    }
    note({.name = name,
          .requested = request != wanted.end() ? request->text : "",
          .version = package->version.text,
          .scope = scope,
          .status = "INSTALLED",
          .hides = before && before != package ? before->version.text : ""});
  }
  for (const JarPtr& jar : jars | std::views::drop(layer.jars.size())) {
    const bool requested = std::ranges::any_of(
        libraries, [&](const Library& each) { return each.requirement.text == jar->coordinates(); });
    spend(costs::kInstallLibrary);
    note({.name = jar->name,
          .requested = requested ? jar->coordinates() : "",
          .version = jar->version,
          .scope = scope,
          .status = "INSTALLED"});
  }
  layer.jars = std::move(jars);
  return std::nullopt;
}

Installer::Failure Installer::refuse(const std::vector<Library>& libraries, const std::string& scope,
                                     const std::string& output) {
  spend(costs::kInstallLibrary);
  std::vector<std::string> texts;
  for (const Library& library : libraries) {
    texts.push_back(library.requirement.text);
    note({.name = library.requirement.name,
          .requested = library.requirement.text,
          .scope = scope,
          .status = "FAILED",
          .message = output});
  }
  return fmt::format("Could not install {} ({} scope) on cluster {}. DRIVER_LIBRARY_INSTALLATION_FAILURE: {}",
                     fmt::join(texts, ", "), scope, record_.key, output);
}

// Only a change is recorded, so that thirty runs with the same libraries list them once.
void Installer::note(LibraryRecord library) {
  const auto newest_first = record_.libraries | std::views::reverse;
  const auto last = std::ranges::find_if(newest_first, [&](const LibraryRecord& each) {
    return each.name == library.name && each.scope == library.scope;
  });
  if (last != newest_first.end() && last->requested == library.requested &&
      last->version == library.version && last->status == library.status)
    return;
  library.at = ready_;
  record_.libraries.push_back(std::move(library));
}

void Installer::spend(Duration duration) { ready_ = later(ready_, duration); }

}  // namespace firedrill::sim
