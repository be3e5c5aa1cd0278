#include "sim/platform/libraries/resolver.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace firedrill::sim {
namespace {

constexpr int kMaxBacktracks = 2000;

class Resolver {
 public:
  Resolver(const PackageSet& installed, const Repository& repository)
      : installed_(installed), repository_(repository) {}

  std::expected<PackageSet, std::string> resolve(const std::vector<Requirement>& wanted) {
    demand(wanted, nullptr);
    if (choose_from(0)) return std::move(chosen_);
    if (backtracks_ > kMaxBacktracks) {
      return std::unexpected(fmt::format(
          "ERROR: ResolutionTooDeep: gave up after {} dead ends. Pin more versions.", kMaxBacktracks));
    }
    return std::unexpected(conflict_.size() == 1 ? not_found(conflict_.front()) : impossible());
  }

 private:
  struct Demand {
    const Requirement* requirement;
    const Package* parent;  // Null for the user.
  };

  void demand(const std::vector<Requirement>& requirements, const Package* parent) {
    for (const Requirement& requirement : requirements) {
      if (requirement.applies) demands_.push_back({&requirement, parent});
    }
  }

  [[nodiscard]] std::vector<Demand> demands_on(const std::string& name) const {
    std::vector<Demand> found;
    std::ranges::copy_if(demands_, std::back_inserter(found),
                         [&](const Demand& each) { return each.requirement->name == name; });
    return found;
  }

  [[nodiscard]] const std::vector<PackagePtr>& published(const std::string& name) const {
    static const std::vector<PackagePtr> none;
    const auto found = repository_.packages.find(name);
    return found == repository_.packages.end() ? none : found->second;
  }

  // Best first. A pre-release comes last unless it was asked for.
  [[nodiscard]] std::vector<PackagePtr> candidates(const std::vector<Demand>& demands) const {
    const std::string& name = demands.front().requirement->name;
    std::vector<PackagePtr> found = published(name);
    if (std::ranges::none_of(demands, &Requirement::names_a_prerelease, &Demand::requirement)) {
      std::ranges::stable_partition(found,
                                    [](const PackagePtr& each) { return !each->version.is_prerelease(); });
    }
    if (const auto present = installed_.find(name); present != installed_.end()) {
      const bool upgrade = std::ranges::any_of(demands, &Requirement::upgrade, &Demand::requirement);
      std::erase(found, present->second);
      const auto is_better = [&](const PackagePtr& each) {
        return upgrade && each->version > present->second->version;
      };
      found.insert(std::ranges::find_if_not(found, is_better), present->second);
    }
    for (const Demand& each : demands) {
      std::erase_if(found,
                    [&](const PackagePtr& package) { return !each.requirement->admits(package->version); });
    }
    return found;
  }

  // Meets the demands from `next` on, or leaves all as it was.
  bool choose_from(std::size_t next) {
    for (; next < demands_.size(); ++next) {
      const auto made = chosen_.find(demands_[next].requirement->name);
      if (made == chosen_.end()) break;
      if (!demands_[next].requirement->admits(made->second->version)) return dead_end(made->first);
    }
    if (next == demands_.size()) return true;

    const std::string& name = demands_[next].requirement->name;
    const std::vector<PackagePtr> options = candidates(demands_on(name));
    if (options.empty()) return dead_end(name);
    const std::size_t earlier_demands = demands_.size();
    for (const PackagePtr& package : options) {
      if (backtracks_ > kMaxBacktracks) break;
      chosen_[name] = package;
      demand(package->dependencies, package.get());
      if (choose_from(next + 1)) return true;
      demands_.resize(earlier_demands);
    }
    chosen_.erase(name);
    return false;
  }

  // The one to report is the first that no choice of that package could have avoided.
  bool dead_end(const std::string& name) {
    ++backtracks_;
    if (conflict_is_final_) return false;
    std::vector<Demand> demands = demands_on(name);
    conflict_is_final_ = candidates(demands).empty();
    const auto hopeless =
        std::ranges::find_if(demands, [&](const Demand& each) { return candidates({each}).empty(); });
    conflict_ = hopeless != demands.end() ? std::vector{*hopeless} : demands;
    return false;
  }

  [[nodiscard]] std::string not_found(const Demand& demand) const {
    const Requirement& requirement = *demand.requirement;
    std::vector<std::string> versions;
    for (const PackagePtr& package : published(requirement.name) | std::views::reverse)
      versions.push_back(package->version.text);
    return fmt::format(
        "ERROR: Could not find a version that satisfies the requirement {0}{1} (from versions: {2})\n"
        "ERROR: No matching distribution found for {0}{3}",
        requirement.text, demand.parent != nullptr ? fmt::format(" (from {})", demand.parent->name) : "",
        versions.empty() ? "none" : fmt::format("{}", fmt::join(versions, ", ")),
        versions.empty() ? "\nOnly what the scenario declares under 'packages' can be installed." : "");
  }

  [[nodiscard]] std::string impossible() const {
    std::vector<std::string> parties;
    std::string causes;
    for (const auto& [requirement, parent] : conflict_) {
      if (parent == nullptr) {
        parties.push_back(requirement->text);
        causes += fmt::format("    The user requested {}\n", requirement->text);
      } else {
        parties.push_back(fmt::format("{}=={}", parent->name, parent->version.text));
        causes +=
            fmt::format("    {} {} depends on {}\n", parent->name, parent->version.text, requirement->text);
      }
    }
    return fmt::format(
        "ERROR: Cannot install {} because these package versions have conflicting dependencies.\n"
        "The conflict is caused by:\n{}ERROR: ResolutionImpossible",
        fmt::join(parties, " and "), causes);
  }

  const PackageSet& installed_;
  const Repository& repository_;
  std::vector<Demand> demands_;
  PackageSet chosen_;
  std::vector<Demand> conflict_;
  bool conflict_is_final_ = false;
  int backtracks_ = 0;
};

}  // namespace

std::expected<PackageSet, std::string> resolve_packages(const std::vector<Requirement>& wanted,
                                                        const PackageSet& installed,
                                                        const Repository& repository) {
  return Resolver(installed, repository).resolve(wanted);
}

}  // namespace firedrill::sim
