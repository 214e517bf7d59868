// The data that page/data.js reads. Its type `Data` describes each key.

#include <fmt/ranges.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <geodescent/plot/scene.hpp>
#include <map>

#include "centers.hpp"
#include "checks.hpp"
#include "explorer_page.hpp"
#include "shades.hpp"
#include "stage.hpp"
#include "text.hpp"

namespace geodescent::plot {
namespace {

using detail::require;

constexpr Index most_rows_on_a_page = 2'000'000;
constexpr Index most_numbers = 4'000'000;
constexpr Index most_reduced_dimensions = 32;

/// As a JSON string in Base64. Browsers run on little-endian machines, as this program does.
template <std::regular T>
std::string packed(const std::vector<T>& numbers) {
  namespace from = boost::archive::iterators;
  using Digits = from::base64_from_binary<from::transform_width<const char*, 6, 8>>;
  const auto* bytes = reinterpret_cast<const char*>(numbers.data());
  return '"' + std::string(Digits(bytes), Digits(bytes + numbers.size() * sizeof(T))) + '"';
}

std::string listed(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ","));
}

std::string listed(const Eigen::VectorXd& v) {
  std::vector<std::string> numbers;
  for (const double number : v) numbers.push_back(fmt::format("{}", number));
  return listed(numbers);
}

/// The page's own coordinates, whose unit is the radius of curvature. A hyperboloid's lack time.
class PageSpace {
 public:
  /// It drops axes if the numbers would be too many.
  PageSpace(const Scene& scene, const Stage& stage, Index rows) : stage_(stage) {
    const Index dimensions = std::clamp<Index>(most_numbers / rows, 2, most_reduced_dimensions);
    if (rows * stage.space.n > most_numbers && stage.space.n > dimensions)
      reduction.emplace(stage.space, dimensions, point_sets(scene).front(),
                        stage.projection.base());
  }

  std::optional<Projection> reduction;

  Eigen::VectorXd operator()(const Eigen::VectorXd& point) const {
    const Space& space = stage_.space;
    if (!reduction) return point.head(space.n + (space.curvature > 0 ? 1 : 0)) / space.unit();
    Eigen::VectorXd v = reduction->coordinates(point) / space.unit();
    const double r = v.norm();
    if (space.curvature != 0 && r > 0) v *= (space.curvature < 0 ? std::sinh(r) : std::sin(r)) / r;
    if (space.curvature <= 0) return v;
    v.conservativeResize(v.size() + 1);
    v(v.size() - 1) = std::cos(r);
    return v;
  }

  /// One of the two directions that the page first shows.
  Eigen::VectorXd axis(Index j) const {
    if (!reduction) return stage_.projection.axes().col(j);
    return Eigen::VectorXd::Unit((*this)(reduction->base()).size(), j);
  }

 private:
  const Stage& stage_;
};

/// For each cluster that has a center, the words "near" and the name of its most central member.
std::map<Index, std::string> landmarks_of(const Scene& scene, const Space& space) {
  std::map<Index, std::string> landmarks;
  if (!scene.names || !centers_own_clusters(scene)) return landmarks;
  for (const auto& [cluster, member] : central_members(scene, space))
    landmarks[cluster] = "near " + shortened(scene.names(member), 100);
  return landmarks;
}

/// The row that the scene is centered on, or -1. That point is the first of the captions.
Index chosen_row(const Scene& scene, const Stage& stage) {
  if (!scene.recenter || !scene.focus || scene.captions.empty()) return -1;
  const Index row = scene.captions.front();
  const double gap = (point_at(scene.points, row) - *scene.focus).norm();
  return gap <= 1e-12 * (stage.reach + scene.focus->norm()) ? row : -1;
}

/// The keys "groups", "group", "values" and "range".
std::string colors_of(const Scene& scene, const std::map<Index, std::string>& landmarks) {
  std::vector<std::string> groups;
  const auto add = [&](std::string_view label, std::string_view shade, Shape shape = Shape::circle,
                       std::string_view landmark = {}) {
    groups.push_back(fmt::format(R"({{"label":{},"color":"{}","shape":{},"landmark":{}}})",
                                 in_json(label), shade, static_cast<int>(shape),
                                 in_json(landmark)));
    return static_cast<int>(groups.size()) - 1;
  };
  std::vector<int> group(scene.points.size());
  const Shades shades(scene.values);
  if (!scene.values.empty()) {
    for (const std::string& shade : Shades::colors()) add("", shade);
    const int gray = add("no value", color::none);
    std::ranges::transform(scene.values, group.begin(), [&](double value) {
      return std::isnan(value) ? gray : static_cast<int>(shades.place_of(value));
    });
  } else if (!scene.clusters.empty()) {
    std::map<Index, int> places;
    for (const Index cluster : scene.clusters) places[cluster] = 0;
    for (Index i = 0; centers_own_clusters(scene) && i < scene.centers.size(); ++i) places[i] = 0;
    for (auto& [cluster, place] : places) {
      if (cluster < 0) continue;
      const std::string label =
          scene.cluster_names.empty() ? std::to_string(cluster) : scene.cluster_names[cluster];
      // Crowded points are too small to show a shape, so past the palette the page adds colors.
      place = add(label, cluster < std::ssize(palette) ? palette.at(cluster) : "",
                  nth_marker(cluster, 0).shape,
                  landmarks.contains(cluster) ? landmarks.at(cluster) : "");
    }
    places[-1] = add("no label", color::none);
    std::ranges::transform(scene.clusters, group.begin(), [&](Index c) { return places[c]; });
  } else {
    add("", palette[0]);
  }
  return fmt::format(
      R"("groups":{},"group":{},"values":{},"range":{})", listed(groups), packed(group),
      packed(scene.values),
      std::isnan(shades.low()) ? "[]" : fmt::format("[{},{}]", shades.low(), shades.high()));
}

/// The keys "names" and "paths". The centers and the paths' points follow the scene's own.
std::string names_of(const Scene& scene, const std::map<Index, std::string>& landmarks) {
  std::vector<std::string> names, paths;
  for (Index i = 0; i < scene.points.size(); ++i)
    names.push_back(
        in_json(scene.names ? shortened(scene.names(i), 200) : fmt::format("row {}", i)));
  for (Index i = 0; i < scene.centers.size(); ++i) {
    std::string name = scene.centers_label;
    if (!scene.center_names.empty() && !centers_own_clusters(scene)) {
      name += " " + shortened(scene.center_names[i], 200);
    } else if (scene.centers.size() > 1) {
      name += fmt::format(" {}", i);
    }
    if (landmarks.contains(i)) name += ", " + landmarks.at(i);
    names.push_back(in_json(name));
  }
  for (const auto& [name, points, has_steps] : scene.paths) {
    paths.push_back(fmt::format("[{},{}]", names.size(), names.size() + points.size()));
    for (Index i = 0; i < points.size(); ++i)
      names.push_back(in_json(has_steps ? fmt::format("{}, step {}", name, i) : name));
  }
  return fmt::format(R"("names":{},"paths":{})", listed(names), listed(paths));
}

}  // namespace

std::string draw_html(const Scene& scene) {
  require(scene.view != View::surface && scene.view != View::ball,
          "a page has only the disk and the native view");
  Index rows = 0;
  for (const PointSet& set : point_sets(scene)) rows += set.size();
  require(rows <= most_rows_on_a_page, "a page holds at most 2 million points, not {}; draw an SVG",
          rows);
  const bool would_be_ball =
      scene.view == View::automatic && rows > 0 && point_sets(scene).front().columns() == 4;
  const Stage stage(scene, would_be_ball ? View::native : scene.view);
  const PageSpace space(scene, stage, rows);

  std::vector<double> numbers;
  for (const PointSet& set : point_sets(scene)) {
    for (Index i = 0; i < set.size(); ++i) {
      const Eigen::VectorXd x = space(point_at(set, i));
      numbers.insert(numbers.end(), x.data(), x.data() + x.size());
    }
  }
  std::vector<int> ends;
  for (const auto& [a, b] : scene.edges)
    ends.insert(ends.end(), {static_cast<int>(a), static_cast<int>(b)});
  std::vector<std::string> notes(scene.notes.size());
  std::ranges::transform(scene.notes, notes.begin(), in_json);
  if (space.reduction) notes.push_back(in_json(note_on(*space.reduction, scene)));

  // Flat data may lie far from the origin, so the page starts among them.
  const bool starts_at_focus = scene.curvature == 0 && scene.focus;
  const std::map<Index, std::string> landmarks = landmarks_of(scene, stage.space);
  const std::string traits =
      fmt::format(R"("chosen":{},"directed":{},"hasNames":{},"centersOwnGroups":{},"isGlobe":{})",
                  chosen_row(scene, stage), scene.directed, static_cast<bool>(scene.names),
                  centers_own_clusters(scene), scene.curvature > 0 && stage.space.n == 2);
  const std::string data = fmt::format(
      R"({{"title":{},"subject":{},"notes":{},"projection":{},"heading":{},"curvature":{},"unit":{},)"
      R"("disk":{},"center":{},"axes":[{},{}],"count":{},"centers":{},"captions":[{}],{},{},{},"edges":{},"points":{}}})",
      in_json(scene.title), in_json(subject_of(scene, stage.space)), listed(notes),
      in_json(stage.projection.share() ? note_on(stage.projection, scene) : ""),
      in_json(scene.color_label), scene.curvature, stage.space.unit(), stage.view == View::disk,
      listed(space(starts_at_focus ? *scene.focus : stage.projection.base())),
      listed(space.axis(0)), listed(space.axis(1)), scene.points.size(), scene.centers.size(),
      fmt::join(scene.captions, ","), traits, names_of(scene, landmarks),
      colors_of(scene, landmarks), packed(ends), packed(numbers));
  constexpr std::string_view slot = "\"DATA\"";
  return std::string(explorer_page).replace(explorer_page.find(slot), slot.size(), data);
}

}  // namespace geodescent::plot
