// From labels as text to a scene's clusters or values.

#include <algorithm>
#include <geodescent/job/picture.hpp>
#include <map>

namespace geodescent::job {
namespace {

/// With more different whole numbers than this, they are taken for amounts.
constexpr std::size_t most_numbered_classes = 20;

/// A missing label is NaN. There is nothing if any other is no number.
std::optional<std::vector<double>> numbers_in(const io::Names& labels) {
  std::vector<double> numbers(labels.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i].empty()) continue;
    const std::optional<double> number = io::number_in(labels[i]);
    if (!number) return {};
    numbers[i] = *number;
  }
  return numbers;
}

/// Numbered classes keep their order. Their numbers are kept too, if they may be those of centers.
void color_by_numbered_classes(plot::Scene& scene, const std::vector<double>& numbers) {
  std::map<double, Index> classes;
  for (const double number : numbers) {
    if (!std::isnan(number) && number != -1) classes[number] = 0;
  }
  const bool count_centers =
      scene.centers.size() > 0 && std::ranges::all_of(classes, [](const auto& entry) {
        return entry.first >= 0 && entry.first < 2e9 && entry.first == std::floor(entry.first);
      });
  for (auto& [number, cluster] : classes) {
    cluster = count_centers ? static_cast<Index>(number) : std::ssize(scene.cluster_names);
    if (!count_centers) scene.cluster_names.push_back(fmt::format("{}", number));
  }
  for (const double number : numbers)
    scene.clusters.push_back(std::isnan(number) || number == -1 ? -1 : classes[number]);
}

/// The largest classes come first, and so get the colors that differ most.
void color_by_named_classes(plot::Scene& scene, const io::Names& labels) {
  std::map<std::string_view, Index> classes;
  for (std::size_t i = 0; i < labels.size(); ++i) ++classes[labels[i]];
  for (const char* none : {"", "-1", "nan", "NaN"}) classes.erase(none);
  for (const auto& [name, size] : classes) scene.cluster_names.emplace_back(name);
  std::ranges::stable_sort(scene.cluster_names, std::greater{},
                           [&](const std::string& name) { return classes.at(name); });
  for (Index cluster = 0; const std::string& name : scene.cluster_names)
    classes.at(name) = cluster++;
  for (std::size_t i = 0; i < labels.size(); ++i)
    scene.clusters.push_back(classes.contains(labels[i]) ? classes.at(labels[i]) : -1);
}

bool look_like_classes(std::vector<double> numbers, const std::string& heading) {
  std::erase_if(numbers, [](double x) { return std::isnan(x); });
  if (!std::ranges::all_of(numbers, [](double x) { return x >= -1 && x == std::floor(x); }))
    return false;
  std::ranges::sort(numbers);
  const std::string word = io::lowercase(heading);
  return numbers.size() - std::ranges::unique(numbers).size() <= most_numbered_classes ||
         word == "cluster" || word == "class" || word == "label";
}

}  // namespace

void color_points(plot::Scene& scene, const io::Labels& labels, ColorBy by) {
  require(std::ssize(labels.values) == scene.points.size(), "there are {} labels for {} points",
          labels.values.size(), scene.points.size());
  scene.color_label = labels.heading;
  const auto numbers = numbers_in(labels.values);
  require(numbers || by != ColorBy::numbers, "not all of the labels are numbers");
  if (!numbers) return color_by_named_classes(scene, labels.values);
  if (by == ColorBy::classes ||
      (by == ColorBy::automatic && look_like_classes(*numbers, labels.heading)))
    return color_by_numbered_classes(scene, *numbers);
  scene.values = *numbers;
}

}  // namespace geodescent::job
