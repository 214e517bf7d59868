#include <array>
#include <geodescent/io/labels.hpp>
#include <set>
#include <unordered_map>

#include "table.hpp"
#include "text.hpp"

namespace geodescent::io {
namespace {

bool is_heading_of_labels(const Field& field) {
  const std::string word = lowercase(field.text);
  return word == "cluster" || word == "class" || word == "label" || word == "color";
}

/// Calls visit(record) for each that is no comment, blank ones too.
template <std::invocable<const Record&> Visitor>
void for_each_record(const Text& text, const Visitor& visit) {
  Scanner scanner(text.all, text.dialect, text.source);
  for (Record record; scanner.next(record);) {
    if (!record.is_comment()) visit(record);
  }
}

/// Whether a line too many or too few could explain the count as well: a header that is a number or
/// comes again, or a first label that is the only one of its kind.
bool is_first_in_doubt(std::span<const std::string> lines, bool is_header) {
  std::unordered_map<std::string_view, std::size_t> counts;
  for (const std::string& line : lines) ++counts[line];
  const bool is_number = parse_number(lines[0], '.').has_value();
  if (is_header) return is_number || counts[lines[0]] > 1;
  const auto is_single = [](const auto& entry) { return entry.second == 1; };
  return !is_number && counts[lines[0]] == 1 && std::ranges::count_if(counts, is_single) == 1;
}

/// A blank line between the labels is a missing one, unless they are enough without it.
Labels labels_in_order(const Text& text, std::size_t count, bool is_strict) {
  std::vector<std::string> lines, filled;
  for_each_record(text, [&](const Record& record) {
    // A lone label may have spaces or a decimal comma in it.
    const Field whole{record.text, parse_number(record.text, ',')};
    const bool is_blank = record.fields.empty();
    if (is_blank && !record.is_empty_row() && lines.empty()) return;
    lines.push_back(is_blank ? ""
                             : label_of(record.fields.size() == 1 ? record.fields[0] : whole,
                                        {.decimal_mark = ','}));
    if (!is_blank || record.is_empty_row()) filled.push_back(lines.back());
  });
  const std::optional<bool> header = text.stated.header;
  const auto fits = [&](const std::vector<std::string>& all) {
    return (all.size() == count && header != true) || (all.size() == count + 1 && header != false);
  };
  const bool has_inner_blank = !std::ranges::equal(filled, std::span(lines).first(filled.size()));
  while (lines.size() > count + 1 && lines.back().empty()) lines.pop_back();
  if (has_inner_blank && fits(lines) && fits(filled) && lines.size() != filled.size())
    text.refuse_doubtful_header(text.records[0].line,
                                "with the blank line below, this could be a header");
  if (fits(filled) || !fits(lines)) lines = std::move(filled);
  if (const auto named = std::ranges::find_if(text.comments, &Record::starts_like_hashtag);
      named != text.comments.end())
    text.settle_doubtful_comment(named->line);
  const std::size_t above = header.value_or(lines.size() == count + 1) ? 1 : 0;
  if (!fits(lines)) {
    refuse("{}: there are {} for {}; give one a line, with NA for none, or a name and a label",
           text.source, counted(lines.size() - above, "label"), counted(count, "point"));
  }
  if (is_strict && !header && is_first_in_doubt(lines, above > 0)) {
    text.refuse_doubtful_header(
        text.records[0].line, fmt::format("there are {} for {}, and this one could be a header",
                                          counted(lines.size(), "line"), counted(count, "point")));
  }
  Labels found{.heading = above > 0 ? lines[0] : "", .warnings = text.warnings};
  for (const std::string& line : std::span(lines).subspan(above)) found.values.push_back(line);
  return found;
}

/// The labels of a table in which one column has the points' names.
class NamedLabels {
 public:
  NamedLabels(const Text& text, const Dataset& points)
      : text_(text), labels_(points.points.size()) {
    for (std::size_t i = 0; i < labels_.size(); ++i)
      rows_.emplace(points.names.empty() ? std::to_string(i) : std::string(points.names[i]), i);
    key_ = column_of_names();
    column_ = key_ == 0 ? 1 : 0;
  }

  /// Whether the file looks like such a table.
  bool fits() const {
    return std::ranges::any_of(text_.records, [&](const Record& record) {
      return record.fields.size() > 1 && rows_.contains(name_in(record));
    });
  }

  Labels read(const std::string& option) && {
    Labels found{.warnings = text_.warnings};
    // The header is the first line that is as wide as the rows. Any above it are titles.
    const auto is_whole = [&](const Record& r) {
      const std::size_t last = std::max(key_, column_);
      return r.fields.size() > last && !r.fields[last].text.empty();
    };
    const auto top = std::ranges::find_if(text_.records, is_whole);
    std::size_t first_line = 0;
    if (top != text_.records.end() &&
        text_.stated.header.value_or(!rows_.contains(name_in(*top)))) {
      for (std::size_t j = top->fields.size(); j-- > 0;) {
        if (j != key_ && is_heading_of_labels(top->fields[j])) column_ = j;
      }
      for (std::size_t j = 0; j < top->fields.size() && !option.empty(); ++j) {
        if (j != key_ && lowercase(top->fields[j].text) == option) column_ = j;
      }
      append_unquoted(found.heading, top->fields[column_]);
      first_line = top->line + 1;
    }
    const bool is_chosen = first_line > 0 && (lowercase(found.heading) == option ||
                                              is_heading_of_labels(top->fields[column_]));
    if (!option.empty() && top != text_.records.end() && top->fields.size() > 2 && !is_chosen) {
      refuse("{}several columns could be meant; keep one beside the names, or label it {}",
             text_.at(top->line), in_quotes(option));
    }
    for_each_record(text_, [&](const Record& record) {
      if (record.line >= first_line && !record.fields.empty()) take(record);
    });
    for (const auto& label : labels_) found.values.push_back(label.value_or(""));
    if (strangers_ > 0) {
      found.warnings.emplace_back(fmt::format("{}: left out {} that no point has", text_.source,
                                              counted(strangers_, "name")));
    }
    if (const auto lacking = std::count(labels_.begin(), labels_.end(), std::nullopt);
        lacking > 0) {
      found.warnings.emplace_back(
          fmt::format("{}: there is no line for {}", text_.source, counted(lacking, "point")));
    }
    return found;
  }

 private:
  /// The first of the columns that have the most of the points' names.
  std::size_t column_of_names() const {
    // With spaces between fields, a later one may be only a word of a label.
    if (text_.dialect.separator == ' ') return 0;
    std::vector<std::set<std::string>> found(1);
    for (const Record& record : text_.records) {
      found.resize(std::max(found.size(), record.fields.size()));
      for (std::size_t j = 0; j < record.fields.size(); ++j) {
        const std::string name = name_in(record, j);
        if (rows_.contains(name)) found[j].insert(name);
      }
    }
    return std::ranges::max_element(found, {}, &std::set<std::string>::size) - found.begin();
  }

  static std::string name_in(const Record& record, std::size_t column) {
    std::string name;
    if (column < record.fields.size()) append_name(name, record.fields[column]);
    return name;
  }

  std::string name_in(const Record& record) const { return name_in(record, key_); }

  void take(const Record& record) {
    if (text_.dialect.separator == ' ' && record.fields.size() > text_.records[0].fields.size())
      refuse("{}this line has more fields than the first; put a label with spaces in quotes",
             text_.at(record.line));
    const auto row = rows_.find(name_in(record));
    if (row == rows_.end()) {
      ++strangers_;
      return;
    }
    const std::string label =
        column_ < record.fields.size() ? label_of(record.fields[column_], text_.dialect) : "";
    if (labels_[row->second].value_or(label) != label)
      refuse("{}{} has another label above", text_.at(record.line), in_quotes(row->first));
    labels_[row->second] = label;
  }

  const Text& text_;
  std::unordered_map<std::string, std::size_t> rows_;
  std::vector<std::optional<std::string>> labels_;
  std::size_t key_ = 0;  ///< The column of the names.
  std::size_t column_ = 1;
  std::size_t strangers_ = 0;
};

}  // namespace

std::string label_of(const Field& field, Dialect dialect) {
  std::string label;
  constexpr std::array missing{"na", "n/a", "#n/a", "null", "<na>"};  // "none" may be a class.
  if (std::ranges::count(missing, lowercase(field.text)) == 0) append_name(label, field);
  if (parse_number(label, dialect.decimal_mark)) std::ranges::replace(label, ',', '.');
  return label;
}

std::optional<double> number_in(std::string_view label) { return parse_number(label, '.'); }

Labels read_labels(const File& file, const TextFormat& format, const Dataset& points,
                   const std::string& option) {
  Source source(file);
  const Index count = points.points.size();
  if (is_npy(source)) {
    const Dataset table = parse_npy(source, {}, true);
    if (table.description.is_complex) refuse("{}: the array is complex", source.name());
    const PointSet& rows = table.points;
    if (rows.size() != count)
      refuse("{}: there are {} for {}", source.name(), counted(rows.size(), "label"),
             counted(count, "point"));
    Labels found;
    for (Index i = 0; i < count; ++i) found.values.push_back(fmt::format("{}", rows.row(i)[0]));
    return found;
  }
  // A line that starts with a point's name is no comment.
  TextFormat stated = format;
  for (std::size_t i = 0; i < points.names.size() && !stated.comments; ++i) {
    if (points.names[i].starts_with('#')) stated.comments = false;
  }
  const Text text(source, stated, Holds::edges);
  NamedLabels named(text, points);
  const bool is_table = std::ranges::all_of(text.records, [&](const Record& record) {
    return record.fields.size() > 1 && text.dialect.separator != ' ' &&
           !parse_number(record.text, ',');
  });
  if (named.fits()) return std::move(named).read(option);
  if (is_table) refuse("{}: no column has the name of a point", text.source);
  return labels_in_order(text, count, !option.empty());
}

}  // namespace geodescent::io
