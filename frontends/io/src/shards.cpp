// Several inputs as one table, whose rows are decoded from their own shards whenever they are read.

#include <geodescent/detail/store/row_views.hpp>
#include <geodescent/detail/store/shared_rows.hpp>

#include "table.hpp"

namespace geodescent::io {
namespace {

void check_agreement(const Dataset& first, const Dataset& other) {
  const auto differ = [&](const std::string& theirs, const std::string& ours) {
    refuse("{}: it has {}, but {} has {}; all the shards must be alike", other.provenance.source(),
           theirs, first.provenance.source(), ours);
  };
  if (other.points.columns() != first.points.columns())
    differ(counted(other.points.columns(), "column"), std::to_string(first.points.columns()));
  const Description& a = other.description;
  const Description& b = first.description;
  if (!a.declaration.empty() && !b.declaration.empty() && a.declaration != b.declaration)
    differ(a.declaration, b.declaration);
  if (!a.shape.empty() && !b.shape.empty() && a.shape != b.shape) {
    differ(fmt::format("rows of the shape ({})", fmt::join(a.shape, ", ")),
           fmt::format("({})", fmt::join(b.shape, ", ")));
  }
  if (!a.labels.empty() && !b.labels.empty() &&
      !std::ranges::equal(a.labels, b.labels, {}, lowercase, lowercase)) {
    differ(fmt::format("the columns {}", fmt::join(a.labels, ", ")),
           fmt::format("{}", fmt::join(b.labels, ", ")));
  }
  if (a.is_complex != b.is_complex)
    differ(a.is_complex ? "complex numbers" : "real numbers",
           b.is_complex ? "complex ones" : "real ones");
  if (other.names.empty() != first.names.empty())
    differ(other.names.empty() ? "no names" : "names", first.names.empty() ? "none" : "some");
}

}  // namespace

Dataset join_shards(std::vector<Shard> shards, const std::shared_ptr<detail::Ranks>& ranks) {
  const std::string source = shards[0].table.provenance.source();
  const std::size_t given = shards.size();
  std::erase_if(shards, [](const Shard& shard) { return shard.table.points.size() == 0; });
  if (shards.empty()) refuse("{}: there are no rows{}", source, given > 1 ? " in any shard" : "");

  Dataset& first = shards[0].table;
  Dataset all{.columns = first.columns, .origins = first.origins, .summary = first.summary};
  all.provenance = Provenance(
      given == 1 ? source : fmt::format("{} and {}", source, counted(given - 1, "more shard")));
  std::vector<PointSet> points, weights;
  for (Index rows = 0; Shard & shard : shards) {
    Dataset& table = shard.table;
    check_agreement(first, table);
    // What any shard states holds for all, and the later ones must agree with it.
    Description& stated = first.description;
    if (stated.declaration.empty()) stated.declaration = table.description.declaration;
    if (stated.shape.empty()) stated.shape = table.description.shape;
    if (stated.labels.empty()) stated.labels = table.description.labels;
    if (table.summary != first.summary) all.summary = "several formats";
    all.provenance.add_shard(rows, table.provenance);
    all.names.append(table.names);
    all.labels.append(table.labels);
    std::ranges::copy(table.warnings, std::back_inserter(all.warnings));
    rows += points.emplace_back(table.points).size();
    if (shard.weights.size() > 0) weights.push_back(shard.weights);
  }
  all.description = first.description;

  const PointSet whole = detail::concatenated(std::move(points));
  const auto share = detail::Share::even(ranks, whole.size());
  all.points = ranks ? joined(share, detail::sliced(whole, share.first, share.size)) : whole;
  if (weights.empty()) return all;
  all.weights.resize(share.size);
  detail::copy_rows(detail::concatenated(std::move(weights)), {share.first, share.size},
                    all.weights.data());
  return all;
}

}  // namespace geodescent::io
