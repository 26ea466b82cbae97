// The results as CSV and JSON: one record for each workload and contestant.
#pragma once

#include "common/command_line.hpp"
#include "workloads.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace bench {

// What a record says of its workload. The pitches are resolved.
struct described_shape {
  std::string name, family;
  cltx::byte_region region = {};
  cltx::layout source = {}, destination = {};
  std::size_t pattern_size = 0;
};

inline described_shape describe(const workload& work) {
  return {work.name, work.family(), work.region, work.from(), work.to(), work.pattern_size};
}

class results {
 public:
  std::vector<flag> flags() {
    return {
        {"csv", "FILE", "also write the times as CSV", [this](auto& text) { csv_ = output_file(text); }},
        {"json", "FILE", "also write the times as JSON", [this](auto& text) { json_ = output_file(text); }}};
  }

  // A contestant without a time has a note that says why.
  void add(const described_shape& shape, const std::string& contestant, std::optional<double> microseconds,
           const std::string& note = "") {
    const auto number = [](auto value) { return cell{fmt::format("{}", value), kind::number}; };
    const cell time =
        microseconds ? cell{fmt::format("{:.6g}", *microseconds), kind::number} : cell{"", kind::missing};
    records_.push_back({cell{shape.name}, cell{shape.family}, number(shape.region.width),
                        number(shape.region.height), number(shape.region.depth), number(shape.source.offset),
                        number(shape.source.pitch.row), number(shape.source.pitch.slice),
                        number(shape.destination.offset), number(shape.destination.pitch.row),
                        number(shape.destination.pitch.slice), number(shape.pattern_size), cell{contestant},
                        time, cell{note}});
  }

  void write() const {
    if (!csv_.empty()) save(csv_, as_csv());
    if (!json_.empty()) save(json_, as_json());
  }

 private:
  static constexpr std::string_view columns[] = {
      "name",          "family",          "width",      "height",        "depth",           "src_offset",
      "src_row_pitch", "src_slice_pitch", "dst_offset", "dst_row_pitch", "dst_slice_pitch", "pattern_size",
      "contestant",    "microseconds",    "note"};

  enum class kind { text, number, missing };

  struct cell {
    std::string value;
    kind is = kind::text;
  };

  // JSON has no place for a bare control character, and a table no use for one. Bytes that are not UTF-8 are
  // dropped.
  static std::string quoted(const std::string& given, char escape) {
    std::string text = boost::locale::conv::utf_to_utf<char>(given);
    std::ranges::replace_if(text, [](unsigned char each) { return each < ' '; }, ' ');
    std::ostringstream out;
    out << std::quoted(text, '"', escape);
    return out.str();
  }

  static std::string in_csv(const cell& of) {
    if (of.is != kind::text) return of.value;
    // A spreadsheet would take such text for a formula, even in quotes.
    constexpr std::size_t after_quote = 1;
    std::string field = quoted(of.value, '"');
    if (std::string_view{"=+-@"}.contains(field[after_quote])) field.insert(after_quote, "'");
    return field;
  }

  [[nodiscard]] std::string as_csv() const {
    std::string text = fmt::format("{}\n", fmt::join(columns, ","));
    for (const std::vector<cell>& record : records_) {
      std::vector<std::string> fields(record.size());
      std::ranges::transform(record, fields.begin(), in_csv);
      text += fmt::format("{}\n", fmt::join(fields, ","));
    }
    return text;
  }

  static std::string in_json(const cell& of) {
    if (of.is == kind::missing) return "null";
    return of.is == kind::text ? quoted(of.value, '\\') : of.value;
  }

  [[nodiscard]] std::string as_json() const {
    std::vector<std::string> objects;
    for (const std::vector<cell>& record : records_) {
      std::vector<std::string> members(record.size());
      for (std::size_t i = 0; i < record.size(); ++i)
        members[i] = fmt::format("\"{}\": {}", columns[i], in_json(record[i]));
      objects.push_back(fmt::format("  {{{}}}", fmt::join(members, ", ")));
    }
    return fmt::format("[\n{}\n]\n", fmt::join(objects, ",\n"));
  }

  static void save(const std::string& path, const std::string& text) {
    std::ofstream file{path};
    file << text << std::flush;
    if (!file) throw std::runtime_error{fmt::format("cannot write '{}': {}", path, std::strerror(errno))};
  }

  std::string csv_, json_;
  std::vector<std::vector<cell>> records_;
};

}  // namespace bench
