#pragma once

#include <span>
#include <string>

#include "sim/record/json_writer.hpp"
#include "viz/html/page.hpp"

namespace firedrill::viz {

// The JSON that the page's scripts read. Unlike the record's, it keeps a stage's tasks by column, and it has
// what the reports work out: baselines, line marks and where to look first. Times are milliseconds.
std::string page_data(std::span<const Exhibit> exhibits, Spoilers spoilers);

void write_page_application(sim::JsonWriter& json, const sim::ApplicationRecord& application,
                            Spoilers spoilers);
void write_page_span(sim::JsonWriter& json, sim::Instant start, Duration duration);
void write_page_pairs(sim::JsonWriter& json, std::string_view key, const auto& pairs) {
  json.objects(key, pairs, [&](sim::JsonWriter&, const auto& pair) {
    json.field("key", pair.first).field("value", pair.second);
  });
}

}  // namespace firedrill::viz
