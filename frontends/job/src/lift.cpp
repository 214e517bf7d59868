#include "lift.hpp"

#include <cstring>
#include <geodescent/detail/store/shared_chunks.hpp>
#include <geodescent/detail/store/shared_rows.hpp>

namespace geodescent::job {
namespace {

/// The models that a table's rows may be in, and the one that they are said to be in, if any.
struct Reading {
  const CoordinateModels& models;
  const std::string& model;
};

/// At most `count` of the rows from `first` up to `end`, evenly spread.
RowMatrix sample_rows(const PointSet& all, Index first, Index end, Index count) {
  std::vector<Index> rows(std::min(count, end - first));
  for (Index k = 0; k < std::ssize(rows); ++k)
    rows[k] = first + k * (end - first) / std::ssize(rows);
  return detail::fetch_rows(all, rows);
}

/// Estimates how finely the input was rounded, from the most digits that any number in a sample
/// needs. A short number such as 0.5 was probably typed and not rounded, so at least four
/// significant digits are assumed.
RoundingError estimate_rounding(const PointSet& rows) {
  constexpr int most_digits = std::numeric_limits<double>::max_digits10;
  double settled = detail::infinity;  // From this size up, no number can raise either count.
  int digits = 4;
  int decimals = 3;
  bool single = true;
  const RowMatrix sample = sample_rows(rows, 0, rows.size(), 256);
  for (const auto& row : sample.rowwise()) {
    for (const double value : row.tail(std::min<Index>(row.size(), 8))) {
      if (value == 0 || !std::isfinite(value)) continue;
      single = single && std::abs(value) < 1e38 && static_cast<float>(value) == value;
      if (std::abs(value) >= settled) continue;
      std::string text = fmt::format("{}", value);
      text.resize(std::min(text.size(), text.find('e')));
      std::erase(text, '.');
      const auto own = static_cast<int>(text.find_last_not_of('0') - text.find_first_not_of("-0"));
      digits = std::max(digits, own + 1);
      decimals =
          std::max(decimals, own - static_cast<int>(std::floor(std::log10(std::abs(value)))));
      if (digits == most_digits) settled = std::pow(10.0, most_digits - 1 - decimals);
    }
  }
  // Nine digits are how single precision is printed.
  const double format = single || digits <= 9 ? 0x1p-24 : 0x1p-53;
  return {std::max(format, 5 * std::pow(10.0, -digits)), 0.5 * std::pow(10.0, -decimals)};
}

/// How many rows got a message, and the first of those. The message does not go between ranks.
struct Remarks {
  detail::Flagged rows{};
  ErrorMessage message{};

  auto parts() { return std::tie(rows); }

  void add(const Remarks& later) {
    if (rows.count == 0) message = later.message;
    rows += later.rows;
  }

  ErrorMessage among(Index all) const {
    return message + fmt::format(" ({} of {})", io::counted(rows.count, "such row"), all);
  }
};

struct Verdicts {
  Remarks refused;
  Remarks doubted;

  auto parts() { return std::tie(refused, doubted); }

  void operator+=(const Verdicts& later) {
    refused.add(later.refused);
    doubted.add(later.doubted);
  }
};

/// Gives each row room for `width` numbers, in memory that is ours. It returns the rows as they
/// were given, each at the start of a row that may be wider.
PointSet make_room(io::Dataset& table, Index width) {
  PointSet old = table.points;
  const Index given = old.columns();
  if (table.writable == nullptr || width < given || width > given + 1) {
    table.allocate(old.size(), width);
    return old;
  }
  for (Index i = old.size(); width > given && i-- > 0;) {
    std::memmove(table.writable.get() + i * width, old.data() + i * given, given * sizeof(double));
  }
  return table.points = {table.writable, old.size(), width};
}

/// For each place in a row of the model, the column whose label says that it belongs there. It is
/// empty unless all the labels are the model's.
std::vector<std::size_t> columns_by_label(const io::Dataset& table, const CoordinateModel& model) {
  const std::vector<std::string>& labels = table.description.labels;
  if (!model.place_of || labels.empty()) return {};
  std::vector<std::size_t> columns(labels.size(), labels.size());
  for (std::size_t j = 0; j < labels.size(); ++j) {
    const std::optional<Index> place = model.place_of(io::lowercase(labels[j]));
    if (!place || *place >= std::ssize(labels) || columns[*place] < labels.size()) return {};
    columns[*place] = j;
  }
  return has_width(model, std::ssize(labels)) ? columns : std::vector<std::size_t>();
}

/// Labels name a model, but do not say all that it does: r could be a radius in the Poincaré disk.
void refuse_unstated_model(const io::Dataset& table, const CoordinateModels& models) {
  const CoordinateModel* named = nullptr;
  for (const CoordinateModel& model : models.all) {
    const std::vector<std::size_t> columns = columns_by_label(table, model);
    if (!columns.empty() && (named == nullptr || std::ranges::is_sorted(columns))) named = &model;
  }
  if (named == nullptr) return;
  throw InvalidInput({fmt::format("the columns {} are labeled as in the {} model; pass ",
                                  fmt::join(table.description.labels, ", "), named->name),
                      io::Flag{"model", named->name}, " if they are in it, or name another"});
}

/// The model, for rows whose columns are in the order of their labels. The table's labels are put
/// in the model's order, which is that of every answer.
CoordinateModel read_by_label(io::Dataset& table, CoordinateModel model) {
  const std::vector<std::size_t> columns = columns_by_label(table, model);
  if (std::ranges::is_sorted(columns)) return model;
  const auto in_order = [columns](const auto& given) {
    std::vector<std::ranges::range_value_t<decltype(given)>> ordered;
    ordered.reserve(columns.size());
    for (const std::size_t j : columns) ordered.push_back(given[j]);
    return ordered;
  };
  table.columns = in_order(table.columns);
  table.description.labels = in_order(table.description.labels);
  model.to_point = [=, own = model.to_point](CoordinateModel::In row, CoordinateModel::Out point) {
    return own(in_order(row), point);
  };
  if (!model.doubt) return model;
  model.doubt = [=, own = model.doubt](CoordinateModel::In row, const auto&... rest) {
    return own(in_order(row), rest...);
  };
  return model;
}

/// Checks every row against the coordinate model, and returns its errors (`refused`) and warnings
/// (`doubted`). If `converts` is false, the rows are in the manifold's own coordinates already.
/// Otherwise rows stored as doubles are converted here, while encoded ones, such as floats, are
/// only checked, and are converted later whenever they are read.
Verdicts visit_rows(io::Dataset& table, const CoordinateModel& model, RoundingError rounding,
                    bool converts) {
  const Index given = table.points.columns();
  const Index width = converts ? given + model.numbers_saved : 0;
  const bool stores = converts && !detail::is_encoded(table.points);
  const PointSet source = stores ? make_room(table, width) : table.points;
  const auto judge = [&](const Rows& some, Index first) {
    Verdicts found;
    if (!converts && model.all_ordinary && model.all_ordinary(some, rounding)) return found;
    std::vector<double> row(given);
    std::vector<double> trial(width);
    for (Index i = first; i < first + some.size; ++i) {
      std::copy_n(some[i - first].begin(), given, row.begin());
      const std::span<double> point(stores ? table.writable.get() + i * width : trial.data(),
                                    width);
      if (ErrorMessage refusal = model.to_point(row, point); !refusal.empty()) {
        found.refused.add({{1, i}, std::move(refusal)});
      } else if (model.doubt) {
        if (ErrorMessage doubt = model.doubt(row, converts ? point : row, rounding); !doubt.empty())
          found.doubted.add({{1, i}, std::move(doubt)});
      }
    }
    return found;
  };
  const detail::Share share = detail::share_of(source);
  const PointSet own = detail::own_rows(source);
  // Chunks of half the usual size stay in the cache between passes.
  const detail::SharedChunks chunks(share, detail::Chunks::usual_size(given) / 2);
  Verdicts all = chunks.sum([&](Index, Index first, Index size) {
    return judge(detail::rows_from(own, first - share.first, size), first);
  });
  for (Remarks Verdicts::*kind : {&Verdicts::refused, &Verdicts::doubted}) {
    const auto [count, first] = (all.*kind).rows;
    if (share.is_shared() && count > 0)
      (all.*kind).message = (judge(detail::rows_from(source, first, 1), first).*kind).message;
  }
  return all;
}

/// Rows that the model is known to accept, which are converted whenever they are read.
PointSet converted_on_demand(const PointSet& all, const CoordinateModel& model) {
  const PointSet rows = detail::own_rows(all);
  const Index width = rows.columns() + model.numbers_saved;
  const auto convert = [rows, width, to_point = model.to_point](detail::RowPlaces places,
                                                                double* out) {
    RowMatrix some(places.count, rows.columns());
    detail::copy_rows(rows, places, some.data());
    for (Index i = 0; i < places.count; ++i)
      to_point(detail::numbers_of(some.row(i)), std::span(out + i * width, width));
  };
  return joined(detail::share_of(all),
                detail::PointSetAccess::encoded(rows.size(), width, convert));
}

/// Recognizes the coordinate model from a sample of each shard, and refuses shards that disagree. A
/// shard whose sample fits no model is skipped, since the later check of every row will judge it.
/// If no shard fits a model, the first one's error is thrown.
std::string recognized_in_shards(const io::Dataset& table, const Reading& reading,
                                 RoundingError rounding) {
  const auto& shards = table.provenance.shards();
  const Index count = std::max<Index>(4096 / std::ssize(shards), 16);
  std::string model, source;
  std::exception_ptr first_refusal;
  for (std::size_t i = 0; i < shards.size(); ++i) {
    const auto end =
        i + 1 < shards.size() ? static_cast<Index>(shards[i + 1].first_row) : table.points.size();
    const PointSet some =
        sample_rows(table.points, static_cast<Index>(shards[i].first_row), end, count);
    std::string own;
    try {
      own = shards[i].rows->blaming(
          [&] { return reading.models.recognize(rows_of(some), rounding, reading.model); });
    } catch (const io::InputError&) {
      if (!first_refusal) first_refusal = std::current_exception();
      continue;
    }
    if (!model.empty() && own != model) {
      io::refuse(
          "{}: its rows are in the {} model, but those of {} are in the {} model; convert one of "
          "them",
          shards[i].rows->source(), own, source, model);
    }
    model = own;
    if (source.empty()) source = shards[i].rows->source();
  }
  if (!model.empty()) return model;
  check_finite(table);
  std::rethrow_exception(first_refusal);
}

std::string recognized(const io::Dataset& table, const Reading& reading, RoundingError rounding) {
  if (!table.provenance.shards().empty()) return recognized_in_shards(table, reading, rounding);
  const PointSet& all = table.points;
  const auto recognize = [&](const Rows& rows) {
    return reading.models.recognize(rows, rounding, reading.model);
  };
  // Most large inputs are points as they stand, and one pass shows that. So a number that is not
  // finite is looked for only where it may be the true cause of a refusal.
  try {
    if (!detail::is_encoded(all)) return recognize(detail::rows_from(all, 0, all.size()));
    try {
      const PointSet sample = sample_rows(all, 0, all.size(), 4096);
      return recognize(rows_of(sample));
    } catch (const std::invalid_argument&) {  // The other rows may settle what these could not.
      return recognize(detail::rows_from(all, 0, all.size()));
    }
  } catch (const std::invalid_argument&) {
    check_finite(table);
    throw;
  }
}

}  // namespace

void lift_rows(io::Dataset& table, const CoordinateModels& models, const std::string& stated) {
  const RoundingError rounding = estimate_rounding(table.points);
  const Index rows = table.points.size();
  const Index given = table.points.columns();
  if (stated.empty()) refuse_unstated_model(table, models);
  std::string& name = table.model = stated;
  if (models.recognize) name = recognized(table, {models, stated}, rounding);
  for (const CoordinateModel& model : models.all) {
    if (name.empty() && model.is_recognized && has_width(model, given)) name = model.name;
  }
  if (name.empty()) name = models.all.front().name;
  const CoordinateModel model = read_by_label(table, models.at(name));
  if (model.labels) model.labels(given);
  require(given + model.numbers_saved > 0, "rows of the {} model need more numbers than {}", name,
          given);
  const bool converts = name != models.all.front().name;
  if (converts || !model.to_point) check_finite(table);
  if (!model.to_point) return;

  const auto [refused, doubted] = visit_rows(table, model, rounding, converts);
  if (refused.rows.count > 0) {
    if (!converts) check_finite(table);
    table.provenance.blame(refused.rows.first, refused.among(rows));
  }
  if (doubted.rows.count > 0) {
    table.warnings.push_back(table.provenance.where(doubted.rows.first) + ": " +
                             doubted.among(rows));
  }
  if (converts && detail::is_encoded(table.points))
    table.points = converted_on_demand(table.points, model);
}

}  // namespace geodescent::job
