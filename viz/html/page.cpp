#include "viz/html/page.hpp"

#include <fmt/format.h>

#include "viz/html/assets.hpp"
#include "viz/html/page_data.hpp"

namespace firedrill::viz {
namespace {

// Inside a script element only "<" can end the data early, and in JSON it only occurs within strings.
std::string inert_json(std::string_view json) {
  std::string inert;
  inert.reserve(json.size());
  for (const char letter : json) {
    if (letter == '<') {
      inert += "\\u003c";
    } else {
      inert += letter;
    }
  }
  return inert;
}

}  // namespace

// The policy lets the page load nothing and send nothing.
std::string html_page(std::span<const Exhibit> exhibits, Spoilers spoilers) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>firedrill</title>
<style>
{}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="data">{}</script>
<script type="module">
{}</script>
</body>
</html>
)",
                     page_style(), inert_json(page_data(exhibits, spoilers)), page_script());
}

std::string html_page(const sim::Record& record, const Caption& caption, Spoilers spoilers) {
  const Exhibit exhibit{&record, caption};
  return html_page({&exhibit, 1}, spoilers);
}

}  // namespace firedrill::viz
