#include <catch2/catch_test_macros.hpp>

#include "sim/platform/libraries/requirement.hpp"

namespace firedrill::sim {
namespace {

Version version_of(std::string_view text) {
  const std::optional<Version> version = Version::parse(text);
  REQUIRE(version.has_value());
  return version.value_or(Version());
}

bool selects(const std::string& specifiers, std::string_view version) {
  return Requirement::parse("kit" + specifiers).value().admits(version_of(version));
}

TEST_CASE("versions are ordered as PEP 440 says") {
  const std::vector<std::string_view> rising{"0.9",   "1.0.dev3",    "1.0a1.dev1",     "1.0a1",     "1.0a10",
                                             "1.0b2", "1.0b2.post1", "1.0rc1",         "1.0",       "1.0+abc",
                                             "1.0+5", "1.0+10",      "1.0.post1.dev2", "1.0.post1", "1.9",
                                             "1.10",  "1!0.1"};
  for (std::size_t at = 1; at < rising.size(); ++at) {
    CAPTURE(rising[at]);
    CHECK(version_of(rising[at - 1]) < version_of(rising[at]));
  }
}

TEST_CASE("a version has several spellings") {
  CHECK(version_of("1") == version_of("v1.0.0"));
  CHECK(version_of("1.0-ALPHA.1") == version_of("1.0a1"));
  CHECK(version_of("1.0c1") == version_of("1.0rc1"));
  CHECK(version_of("1.0-2") == version_of("1.0.post2"));
  for (const char* text : {"", "1.", "1..2", "one", "1.0+", "1.0x", "99999999999999999999"})
    CHECK_FALSE(Version::parse(text));
}

TEST_CASE("specifiers select versions") {
  CHECK(selects("", "3"));
  CHECK(selects("==1.4", "1.4.0+local"));
  CHECK(selects("==1.4.*", "1.4.9"));
  CHECK_FALSE(selects("==1.4.*", "1.40"));
  CHECK_FALSE(selects("!=1.4.*", "1.4"));
  CHECK(selects("~=1.4", "1.9"));
  CHECK_FALSE(selects("~=1.4", "2.0"));
  CHECK_FALSE(selects("~=1.4.2", "1.5"));
  CHECK(selects(" >= 1.4, <2", "1.10"));
  CHECK_FALSE(selects("<2", "2.0rc1"));
  CHECK(selects("<2.0rc2", "2.0rc1"));
  CHECK_FALSE(selects(">1.7", "1.7.post1"));
  CHECK(selects(">1.7.post1", "1.7.post2"));
  CHECK_FALSE(selects("===1.0", "1.0.0"));
}

TEST_CASE("requirements have names, extras and markers") {
  CHECK(Requirement::parse("Table_Kit[io] (>=1)").value().name == "table-kit");
  CHECK(Requirement::parse("kit; python_version >= '3.9' and os_name == 'posix'").value().applies);
  CHECK_FALSE(Requirement::parse("kit; python_version < '3.9' or sys_platform == 'win32'").value().applies);
  for (const char* text : {"", "kit=1", "kit~=1", "kit>=1.*", "kit==1,", "kit; moon == 'full'"})
    CHECK_FALSE(Requirement::parse(text));
}

}  // namespace
}  // namespace firedrill::sim
