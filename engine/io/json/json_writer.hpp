#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/io/json/json_cursor.hpp"
#include "engine/io/text/value_formats.hpp"
#include "engine/values/text_buffer.hpp"

namespace firedrill {

void write_json_string(std::string_view text, std::string& out);
// Consumes the cursor's next value and writes it as Jackson would: without spaces, and fractions as doubles.
void copy_json(JsonCursor& cursor, std::string& out);

// Writes values as JSON. Each task needs a copy of its own.
class JsonWriter {
 public:
  JsonWriter(const Options& options, const Conf& conf);

  void load(const Column& values);  // Spells out a batch's values, column by column.
  void write_row(std::int64_t row, TextBuffer& out) const { write(root_, row, 0, out); }

 private:
  struct Node {
    Column values;
    Column texts;                   // Unless it is nested.
    bool may_need_escapes = false;  // In the texts.
    std::vector<Node> children;
    std::vector<std::string> names;  // Of a struct's fields, in quotes.
  };

  Node spell(const Column& values);
  void write(const Node& node, std::int64_t row, int depth, TextBuffer& out) const;
  static void write_plain(const Node& node, std::int64_t row, TextBuffer& out);
  void write_array(const Node& node, std::int64_t row, int depth, TextBuffer& out) const;
  void write_object(const Node& node, std::int64_t row, int depth, TextBuffer& out) const;

  ValueFormats formats_;
  Conf conf_;
  bool omit_nulls_;
  bool pretty_;
  Node root_;
};

}  // namespace firedrill
