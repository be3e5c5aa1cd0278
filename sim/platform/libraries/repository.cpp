#include "sim/platform/libraries/repository.hpp"

#include <algorithm>
#include <array>

#include "engine/base/text.hpp"

namespace firedrill::sim {
namespace {

constexpr std::array kReleases{"7.3",  "9.1",  "10.4", "11.0", "11.1", "11.2", "11.3", "12.0",
                               "12.1", "12.2", "13.0", "13.1", "13.2", "13.3", "14.0", "14.1",
                               "14.2", "14.3", "15.0", "15.1", "15.2", "15.3", "15.4", "16.0",
                               "16.1", "16.2", "16.3", "16.4", "17.0", "17.1", "17.2", "17.3"};
constexpr std::array kFlavours{"photon", "aarch64", "cpu", "gpu", "ml"};

// From the images in github.com/databricks/containers, which mirror the long-term releases.
struct ShippedPackages {
  std::string_view release;
  std::array<std::string_view, 4> versions;
};
constexpr std::array kShippedNames{"pyarrow", "pandas", "numpy", "protobuf"};
constexpr std::array<ShippedPackages, 6> kShipped{{{"12.2", {"7.0.0", "1.4.2", "1.21.5", ""}},
                                                   {"13.3", {"8.0.0", "1.4.4", "1.21.5", "3.19.4"}},
                                                   {"14.3", {"8.0.0", "1.5.3", "1.23.5", "4.24.0"}},
                                                   {"15.4", {"14.0.1", "1.5.3", "1.23.5", "4.24.1"}},
                                                   {"16.4", {"15.0.2", "1.5.3", "1.26.4", "4.24.1"}},
                                                   {"17.3", {"19.0.1", "2.2.3", "2.1.3", "5.29.4"}}}};

// "15.4" for "15.4.x-photon-scala2.12".
std::optional<std::string> release_of(const std::string& spark_version) {
  const std::vector<std::string> parts = split(spark_version, '-');
  if (parts.size() < 2 || !parts.front().ends_with(".x")) return std::nullopt;
  if (parts.back() != "scala2.12" && parts.back() != "scala2.13") return std::nullopt;
  const auto is_flavour = [](const std::string& part) { return std::ranges::contains(kFlavours, part); };
  if (!std::all_of(parts.begin() + 1, parts.end() - 1, is_flavour)) return std::nullopt;
  std::string release = parts.front().substr(0, parts.front().size() - 2);
  return std::ranges::contains(kReleases, release) ? std::optional(std::move(release)) : std::nullopt;
}

}  // namespace

PackagePtr Repository::find_package(const std::string& name, const Version& version) const {
  const auto versions = packages.find(name);
  if (versions == packages.end()) return nullptr;
  const auto found = std::ranges::find(versions->second, version, &Package::version);
  return found == versions->second.end() ? nullptr : *found;
}

std::optional<RuntimeImage> Repository::find_runtime(const std::string& spark_version) const {
  if (const auto own = runtimes.find(spark_version); own != runtimes.end()) return own->second;
  const std::optional<std::string> release = release_of(spark_version);
  if (!release) return std::nullopt;
  RuntimeImage image;
  const auto* const shipped = std::ranges::find(kShipped, *release, &ShippedPackages::release);
  for (std::size_t index = 0; shipped != kShipped.end() && index < kShippedNames.size(); ++index) {
    const std::string name = kShippedNames[index];
    const std::optional<Version> version = Version::parse(shipped->versions[index]);
    if (!version) continue;
    const PackagePtr described = find_package(name, *version);
    image.packages[name] = described ? described : std::make_shared<const Package>(name, *version);
  }
  return image;
}

}  // namespace firedrill::sim
