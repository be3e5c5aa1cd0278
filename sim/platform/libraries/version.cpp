#include "sim/platform/libraries/version.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "engine/base/text.hpp"

namespace firedrill::sim {
namespace {

bool is_version_digit(char letter) { return letter >= '0' && letter <= '9'; }

class VersionCursor {
 public:
  explicit VersionCursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  // Takes nothing unless both are there.
  std::optional<std::int64_t> number_after(std::string_view prefix) {
    if (!rest_.starts_with(prefix) || rest_.size() == prefix.size()) return std::nullopt;
    if (!is_version_digit(rest_[prefix.size()])) return std::nullopt;
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.begin() + prefix.size(), rest_.end(), value);
    if (error != std::errc()) return std::nullopt;
    rest_ = {end, rest_.end()};
    return value;
  }

  // A part such as ".post2", "-rc.1" or "a", whose number is 0 unless given.
  std::optional<std::int64_t> part(std::initializer_list<std::string_view> spellings) {
    VersionCursor ahead = *this;
    ahead.skip_separator();
    if (std::ranges::none_of(spellings, [&](std::string_view word) { return ahead.take(word); })) {
      return std::nullopt;
    }
    ahead.skip_separator();
    *this = ahead;
    return number_after("").value_or(0);
  }

 private:
  void skip_separator() { std::ignore = take(".") || take("-") || take("_"); }

  std::string_view rest_;
};

bool read_local(std::string text, Version& version) {
  std::ranges::replace_if(text, [](char letter) { return letter == '-' || letter == '_'; }, '.');
  version.local = split(text, '.');
  return !version.local.empty() && std::ranges::all_of(version.local, [](const std::string& segment) {
    return !segment.empty() &&
           segment.find_first_not_of("0123456789abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  });
}

// Trailing zeros mean nothing.
auto release_key(const Version& version) {
  std::vector<std::int64_t> release = version.release;
  while (!release.empty() && release.back() == 0) release.pop_back();
  return std::pair(version.epoch, std::move(release));
}

// 1.0.dev1 < 1.0a1.dev1 < 1.0a1 < 1.0 < 1.0.post1
auto public_key(const Version& version) {
  const char stage = version.dev && !version.post ? '0' : 'z';
  return std::tuple(release_key(version), version.pre.value_or(std::pair(stage, 0)),
                    version.post.value_or(-1), version.dev.value_or(INT64_MAX));
}

// Numbers sort after words, and by value.
auto local_key(const Version& version) {
  std::vector<std::pair<std::size_t, std::string>> key;
  for (const std::string& segment : version.local) {
    if (!std::ranges::all_of(segment, is_version_digit)) {
      key.emplace_back(0, segment);
      continue;
    }
    const std::string digits = segment.substr(std::min(segment.find_first_not_of('0'), segment.size()));
    key.emplace_back(digits.size() + 1, digits);
  }
  return key;
}

bool begins_like(const Version& candidate, const Version& prefix, std::size_t length) {
  std::vector<std::int64_t> release = candidate.release;
  release.resize(length);
  return candidate.epoch == prefix.epoch &&
         std::ranges::equal(release, std::span(prefix.release).first(length));
}

}  // namespace

std::optional<Version> Version::parse(std::string_view text) {
  Version version{.text = std::string(trim(text))};
  const std::string lower = to_lower(version.text);
  VersionCursor cursor(lower);
  cursor.take("v");
  std::optional<std::int64_t> number = cursor.number_after("");
  if (number && cursor.take("!")) version.epoch = *std::exchange(number, cursor.number_after(""));
  for (; number; number = cursor.number_after(".")) version.release.push_back(*number);
  if (version.release.empty()) return std::nullopt;

  if (const auto alpha = cursor.part({"alpha", "a"})) {
    version.pre = {'a', *alpha};
  } else if (const auto beta = cursor.part({"beta", "b"})) {
    version.pre = {'b', *beta};
  } else if (const auto candidate = cursor.part({"preview", "pre", "rc", "c"})) {
    version.pre = {'c', *candidate};
  }
  version.post = cursor.number_after("-");
  if (!version.post) version.post = cursor.part({"post", "rev", "r"});
  version.dev = cursor.part({"dev"});
  const bool whole =
      cursor.take("+") ? read_local(std::string(cursor.rest()), version) : cursor.rest().empty();
  return whole ? std::optional(std::move(version)) : std::nullopt;
}

std::strong_ordering Version::operator<=>(const Version& other) const {
  const std::strong_ordering order = public_key(*this) <=> public_key(other);
  return order != 0 ? order : local_key(*this) <=> local_key(other);
}

std::optional<Specifier> Specifier::parse(std::string_view text) {
  text = trim(text);
  for (const std::string_view op : {"===", "==", "!=", "~=", "<=", ">=", "<", ">"}) {
    if (!text.starts_with(op)) continue;
    const bool compares_equality = op == "==" || op == "!=";
    const bool wildcard = compares_equality && text.ends_with(".*");
    std::optional<Version> version =
        Version::parse(text.substr(op.size(), text.size() - op.size() - (wildcard ? 2 : 0)));
    if (!version || (op == "~=" && version->release.size() < 2)) break;
    if (wildcard && (version->is_prerelease() || version->post)) break;
    if (!version->local.empty() && (wildcard || !(compares_equality || op == "==="))) break;
    return Specifier{std::string(op), std::move(*version), wildcard};
  }
  return std::nullopt;
}

bool Specifier::admits(const Version& candidate) const {
  if (op == "===") return equals_ignoring_case(candidate.text, version.text);
  const std::strong_ordering order =
      version.local.empty() ? public_key(candidate) <=> public_key(version) : candidate <=> version;
  if (op == "==" || op == "!=") {
    return (wildcard ? begins_like(candidate, version, version.release.size()) : order == 0) == (op == "==");
  }
  if (op == "~=") return order >= 0 && begins_like(candidate, version, version.release.size() - 1);
  if (op == "<=") return order <= 0;
  if (op == ">=") return order >= 0;

  // "<2" leaves out 2.0rc1, and ">2" leaves out 2.0.post1.
  const bool same_release = release_key(candidate) == release_key(version);
  if (op == "<") {
    const bool leads_to_it =
        same_release && candidate.is_prerelease() && (!version.post || candidate.post == version.post);
    return order < 0 && (version.is_prerelease() || !leads_to_it);
  }
  const bool follows_it = same_release && candidate.post && candidate.pre == version.pre;
  return order > 0 && (version.post || version.dev || !follows_it);
}

}  // namespace firedrill::sim
