#include <tbb/parallel_for.h>

#include <cmath>
#include <geodescent/detail/store/buffer.hpp>
#include <geodescent/detail/store/shared_rows.hpp>

#include "limits.hpp"
#include "table.hpp"

namespace geodescent::io {
namespace {

Dataset table_from(const Array& array, const ReadOptions& options) {
  const PointSet& rows = array.rows;
  if (rows.size() == 0 || rows.columns() == 0) refuse("{}: the array is empty", array.name);
  Schema schema{std::vector(rows.columns(), Content::numbers), array.labels};
  std::string declaration;
  schema.take_declaration(declaration);
  const ChosenColumns selection = select_columns(schema, options, array.name);
  Dataset table = start_table(schema, selection, array.name, "an array");
  table.description.declaration = std::move(declaration);
  table.description.shape = array.shape;
  table.points = rows;
  if (options.columns.empty() && std::ssize(table.columns) == rows.columns()) return table;
  double* out = table.allocate(rows.size(), std::ssize(table.columns));
  for (Index i = 0; i < rows.size(); ++i) {
    for (const std::size_t j : selection.coordinates) *out++ = rows.row(i)[j];
    if (selection.labels) table.labels.push_back(fmt::format("{}", rows.row(i)[*selection.labels]));
    if (selection.weights) table.weights.push_back(rows.row(i)[*selection.weights]);
  }
  return table;
}

/// The rows of a Matrix Market file, with a zero wherever it lists nothing.
Dataset densified(const Dataset& sparse, const ReadOptions& options) {
  const PointSet& rows = sparse.points;
  const std::string& name = sparse.provenance.source();
  if (std::cmp_greater(rows.size() * rows.columns(), most_densified) ||
      std::cmp_greater(rows.columns(), most_columns)) {
    refuse("{}: as points, {} rows of {} numbers are past the limit of {} numbers, and {} in a row",
           name, rows.size(), rows.columns(), most_densified, most_columns);
  }
  RowMatrix dense(rows.size(), rows.columns());
  detail::copy_rows(rows, {0, rows.size()}, dense.data());
  Dataset table = table_from(Array{std::move(dense), name}, options);
  table.description.is_file = true;
  table.provenance = sparse.provenance;
  table.summary = "a Matrix Market file";
  return table;
}

Dataset table_from(Source& source, const ReadOptions& options) try {
  if (is_matrix_market(source))
    return densified(parse_matrix_market(source, options.text), options);
  return is_npy(source) ? parse_npy(source, options) : parse_text_table(source, options);
} catch (const std::bad_alloc&) {
  refuse("{}: there is not enough memory to read it; use fewer rows, or a .npy file",
         source.name());
}

/// A column of labels is text, so a file that has one is read.
Shard shard_from(const std::variant<File, Array>& part, const ReadOptions& options) {
  Shard shard;
  if (const auto* array = std::get_if<Array>(&part)) {
    if (array->rows.size() > 0) shard.table = table_from(*array, options);
  } else if (Source source(std::get<File>(part)); is_npy(source) && options.labels.empty()) {
    return map_npy(source, options);
  } else {
    shard.table = table_from(source, options);
  }
  shard.weights = Eigen::VectorXd::Map(shard.table.weights.data(), std::ssize(shard.table.weights));
  return shard;
}

Dataset table_from(const Shards& shards, const ReadOptions& options) {
  std::vector<Shard> all;
  all.reserve(shards.parts.size());
  for (const auto& part : shards.parts) all.push_back(shard_from(part, options));
  return join_shards(std::move(all), shards.ranks);
}

/// Floats are widened, and converted from their model, on every pass over them. That is not worth
/// the time for a few megabytes.
void widen_if_small(Dataset& table) {
  const PointSet rows = table.points;
  if (!detail::is_encoded(rows) || detail::share_of(rows).is_shared() ||
      rows.size() * rows.columns() * sizeof(double) > most_widened)
    return;
  detail::copy_rows(rows, {0, rows.size()}, table.allocate(rows.size(), rows.columns()));
}

void check_weights(const Dataset& table) {
  const Provenance& from = table.provenance;
  const detail::Share share = detail::share_of(table.points);
  double total = 0;
  for (std::size_t i = 0; i < table.weights.size(); ++i) {
    const double weight = table.weights[i];
    if (!std::isfinite(weight) || weight < 0) {
      from.blame(share.first + i,
                 fmt::format("the weight is {}; make it finite and at least 0", weight));
    }
    total += weight;
  }
  if (!table.weights.empty() && !share.is_shared() && (total == 0 || !std::isfinite(total))) {
    refuse("{}: the weights add up to {}; their sum must be positive and finite", from.source(),
           total);
  }
}

std::string summarize_table(const Dataset& table) {
  const auto& labels = table.columns;
  return fmt::format("{}: {}{}, from column{} {} of {}", table.provenance.source(),
                     counted(table.points.size(), table.names.empty() ? "row" : "named row"),
                     table.weights.empty() ? "" : " with weights", labels.size() == 1 ? "" : "s",
                     labels.size() <= 6 ? fmt::format("{}", fmt::join(labels, ", "))
                                        : fmt::format("{}, {}, ..., {} ({})", labels[0], labels[1],
                                                      labels.back(), labels.size()),
                     table.summary);
}

Dataset completed(Dataset table) {
  if (table.points.size() == 0)
    refuse("{}: there are no rows below the header", table.provenance.source());
  check_weights(table);
  widen_if_small(table);
  table.summary = summarize_table(table);
  return table;
}

}  // namespace

double* Dataset::allocate(Index rows, Index width) {
  writable = detail::allocate_buffer<double>(rows * (width + 1));
  points = {writable, rows, width};
  return writable.get();
}

Dataset start_table(const Schema& schema, const ChosenColumns& selection, const std::string& source,
                    std::string format) {
  Dataset table{.summary = std::move(format),
                .warnings = selection.warnings,
                .provenance = Provenance(source)};
  for (const std::size_t j : selection.coordinates) {
    table.origins.push_back(schema.mention_of(j));
    table.columns.push_back(ErrorMessage{table.origins.back()}.text());
    if (!schema.labels.empty() && !schema.tentative)
      table.description.labels.push_back(schema.labels[j]);
  }
  return table;
}

Dataset sparse_table(Index rows, Index columns, std::vector<MatrixEntry> given) {
  const auto entries = std::make_shared<const std::vector<MatrixEntry>>(std::move(given));
  const auto fill = [entries, columns](detail::RowPlaces some, double* out) {
    std::fill_n(out, some.count * columns, 0.0);
    const Index run = some.list != nullptr ? 1 : some.count;  // So many rows are consecutive.
    for (Index i = 0; i < some.count; i += run) {
      for (const auto [row, column, value] : *entries) {
        if (row >= some[i] && row < some[i] + run)
          out[(i + row - some[i]) * columns + column] += value;
      }
    }
  };
  return {.points = detail::PointSetAccess::encoded(rows, columns, fill), .entries = entries};
}

Dataset read_table(const Input& input, const ReadOptions& options) {
  if (const auto* array = std::get_if<Array>(&input)) return completed(table_from(*array, options));
  if (const auto* shards = std::get_if<Shards>(&input))
    return completed(table_from(*shards, options));
  Source source(std::get<File>(input));
  if (source.size() > most_read_whole && is_npy(source) && options.labels.empty())
    return completed(join_shards({map_npy(source, options)}, nullptr));
  return completed(table_from(source, options));
}

void check_finite(const Dataset& table) {
  const detail::Share share = detail::share_of(table.points);
  const PointSet own = detail::own_rows(table.points);
  const Index block = 1 + (Index{1} << 16) / own.columns();  // It stays in the cache.
  std::vector<detail::Flagged> blocks((own.size() + block - 1) / block);
  tbb::parallel_for(Index{0}, own.size(), block, [&](Index first) {
    const detail::OwningRows rows =
        detail::rows_from(own, first, std::min(block, own.size() - first));
    const Eigen::Map<const RowMatrix> numbers(rows.data, rows.size, rows.columns);
    if (detail::all_finite(numbers)) return;
    for (Index i = 0; i < rows.size; ++i) {
      if (!numbers.row(i).allFinite()) blocks[first / block] += {1, share.first + first + i};
    }
  });
  detail::Flagged bad;
  for (const detail::Flagged& found : blocks) bad += found;
  share.add_up(bad);
  if (bad.count == 0) return;
  const detail::OwningRows row = detail::rows_from(table.points, bad.first, 1);
  const auto j =
      std::ranges::find_if(row[0], [](double x) { return !std::isfinite(x); }) - row[0].begin();
  table.provenance.blame(
      bad.first, {"column ", table.origins[j],
                  fmt::format(" is {}, not a finite number; mend or remove the row ({} of {})",
                              std::isnan(row.data[j]) ? "NaN" : fmt::format("{}", row.data[j]),
                              counted(bad.count, "such row"), share.rows)});
}

Dataset read_rows(const Input& input, const ReadOptions& options) {
  std::optional<Source> source;  // Standard input can be read only once.
  if (const auto* file = std::get_if<File>(&input)) source.emplace(*file);
  if (source && is_matrix_market(*source)) {
    if (!options.columns.empty())
      throw InputError(
          {source->name() + ": a Matrix Market file is read whole; leave out ", Flag{"columns"}});
    return parse_matrix_market(*source, options.text);
  }
  if (source && !is_npy(*source) && options.columns.empty()) {
    if (std::optional<Dataset> matrix = parse_phylip(*source, options.text))
      return std::move(*matrix);
  }
  Dataset table = source ? completed(table_from(*source, options)) : read_table(input, options);
  if (table.description.is_complex)
    refuse("{}: the array is complex, but a real matrix is needed", table.provenance.source());
  if (!table.description.shape.empty())
    refuse("{}: this is a stack of matrices, but one is needed", table.provenance.source());
  check_finite(table);
  return table;
}

}  // namespace geodescent::io
