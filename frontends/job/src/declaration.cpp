#include "declaration.hpp"

#include <algorithm>

namespace geodescent::job {
namespace {

using io::Flag;

constexpr std::array geometry_keys{"model", "manifold", "scales", "columns"};

bool has_model(const AnyManifold& m, const std::string& name) {
  return name == m.name() || m.models().find(name) != nullptr;
}

/// The name of the first manifold that has this model, or else an empty one.
std::string owner_of(const std::string& model, const Registry& registry) {
  for (const auto& entry : registry.manifolds()) {
    if (entry.name == model || std::ranges::count(model_names(registry, entry), model) > 0)
      return entry.name;
  }
  return "";
}

ErrorMessage advice_to_name(const std::string& manifold) {
  return manifold.empty() ? ErrorMessage() : ErrorMessage{"; pass ", Flag{"manifold", manifold}};
}

/// The words of the rows' declaration that apply to this manifold. Those of another manifold keep
/// only their facts and parameters, if they are advisory.
Facts applicable_words(io::Description& rows, const AnyManifold& m, const Registry* registry) {
  Facts words = words_in(rows.declaration);
  if (!words.contains("model") || has_model(m, words["model"])) return words;
  // Two manifolds with the same parameters are the same space, in models that must not be confused.
  const auto is_declared = [&](const auto& parameter) { return words.contains(parameter.first); };
  if (!rows.is_advisory || std::ranges::any_of(words_in(m.models().parameters), is_declared)) {
    throw InvalidInput(
        fmt::format("the points declare the model '{}', which {} does not have", words["model"],
                    m.name()) +
        advice_to_name(registry != nullptr ? owner_of(words["model"], *registry) : ""));
  }
  for (const char* key : geometry_keys) words.erase(key);
  rows.declaration.clear();
  return words;
}

/// The declared model, by the name that the manifold has for it, or else an empty name.
std::string declared_model(const Facts& words, const AnyManifold& m) {
  if (!words.contains("model")) return "";
  const std::string& name = words.at("model");
  return m.models().find(name) != nullptr ? name : m.models().all.front().name;
}

std::optional<Selection> declared_manifold(const Facts& words) {
  if (!words.contains("manifold")) return std::nullopt;
  std::string text = words.at("manifold");
  std::ranges::replace(text, '|', ',');
  return Selection(text);
}

/// Gives the selection each option that it lacks and the declared one has, and lists their names.
/// It returns false if the two contradict each other.
bool merge(Selection& chosen, const Selection& declared, std::vector<std::string>& adopted) {
  if (chosen.name != declared.name) return false;
  for (const auto& [key, value] : declared.options) {
    const auto [given, is_new] = chosen.options.emplace(key, value);
    if (is_new) adopted.push_back(key);
    const auto* text = std::get_if<std::string>(&given->second);
    if (text == nullptr || !are_same_value(*text, std::get<std::string>(value))) return false;
  }
  if (chosen.nested.empty() && !declared.nested.empty()) {
    chosen.nested = declared.nested;
    adopted.emplace_back("factors");
  }
  if (declared.nested.empty()) return true;
  if (chosen.nested.size() != declared.nested.size()) return false;
  for (std::size_t i = 0; i < chosen.nested.size(); ++i) {
    if (!merge(chosen.nested[i], declared.nested[i], adopted)) return false;
  }
  return true;
}

[[noreturn]] void refuse_other_manifold(const std::string& declared, const std::string& given) {
  throw InvalidInput({fmt::format("the points lie on {}, not on {}; pass ", declared, given),
                      Flag{"manifold", declared}});
}

[[noreturn]] void refuse_other_value(const std::string& key, const std::string& declared,
                                     const std::string& given, const Flag& advice) {
  throw InvalidInput(
      {fmt::format("the points say that their {} is {}, not {}; pass ", key, declared, given),
       advice});
}

/// The flag that names the manifold with this scale.
Flag with_scale(Selection chosen, const std::string& scale) {
  chosen.options["scale"] = scale;
  return {"manifold", to_string(chosen)};
}

/// The manifold's parameters are those of its options on which its models depend.
void adopt_parameters(const Facts& words, const AnyManifold& m, Geometry& geometry) {
  for (const auto& [key, current] : words_in(m.models().parameters)) {
    if (!words.contains(key) || are_same_value(words.at(key), current)) continue;
    const Flag flag{key, words.at(key)};
    if (!geometry.manifold.options.emplace(key, flag.value).second)
      refuse_other_value(key, flag.value, current, flag);
    geometry.unstated.push_back(flag);
  }
}

}  // namespace

Facts words_in(std::string_view text) {
  Facts words;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(" \t"), text.size());
    std::string_view value = text.substr(0, end);
    const std::string_view key = detail::take_until(value, '=');
    if (!value.empty()) words.emplace(key, value);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

std::string as_declared(std::string selection) {
  std::ranges::replace(selection, ',', '|');
  return selection;
}

bool are_same_value(std::string_view a, std::string_view b) {
  double x = 0;
  double y = 0;
  return a == b || (detail::read_number(a, x) && detail::read_number(b, y) && x == y);
}

/// A file's facts are written out again, so one that is no plain word is dropped.
Facts facts_in(std::string_view declaration, const AnyManifold& m) {
  Facts facts = words_in(declaration);
  for (const char* key : geometry_keys) facts.erase(key);
  for (const auto& [key, value] : words_in(m.models().parameters)) facts.erase(key);
  std::erase_if(facts, [](const auto& fact) {
    return (fact.first + fact.second)
               .find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.-") != std::string::npos;
  });
  return facts;
}

bool is_any_model(const Registry& registry, const std::string& name) {
  return !owner_of(name, registry).empty();
}

Flag without_curvature_flag(const Flag& flag) {
  if (flag.name != "curvature") return flag;
  return {"manifold",
          flag.value.empty() ? "" : fmt::format("{}:curvature={}", default_manifold, flag.value)};
}

Selection stated_manifold(const Registry& registry, const Space& space) {
  Selection chosen = space.manifold.value_or(default_manifold);
  if (space.curvature) {
    require(!chosen.object.has_value(),
            "the manifold has its curvature already, so do not give it twice");
    require(chosen.options.emplace("curvature", fmt::format("{}", *space.curvature)).second,
            "the curvature is given twice");
  }
  const AnyManifold m = registry.make_manifold(chosen);
  if (space.model.empty() || m.models().find(space.model) != nullptr) return chosen;
  const std::string owner = owner_of(space.model, registry);
  if (owner.empty()) m.models().at(space.model);
  if (!space.manifold && !space.curvature) return owner;
  throw InvalidInput(
      fmt::format("{} has no model '{}'", m.name(), space.model) + advice_to_name(owner), {},
      "model");
}

Geometry reconciled(const Registry& registry, const Space& space, io::Description& rows) {
  Geometry geometry{stated_manifold(registry, space), space.model};
  Selection& chosen = geometry.manifold;
  AnyManifold m = registry.make_manifold(chosen);
  bool is_adopted = false;
  if (const std::string model = words_in(rows.declaration)["model"];
      !space.manifold && space.model.empty() && !model.empty() && !has_model(m, model)) {
    if (const std::string owner = owner_of(model, registry); !owner.empty()) {
      chosen.name = owner;
      m = registry.make_manifold(chosen);
      is_adopted = true;
    }
  }
  const Facts words = applicable_words(rows, m, &registry);
  adopt_parameters(words, m, geometry);

  if (const auto declared = declared_manifold(words); declared && !space.keeps_metric) {
    const std::string given = to_string(chosen);
    std::vector<std::string> adopted;
    if (!merge(chosen, *declared, adopted)) refuse_other_manifold(to_string(*declared), given);
    if (!adopted.empty()) chosen = Selection(to_string(chosen));  // Any objects in it are outdated.
    is_adopted |= !adopted.empty();
  }
  if (words.contains("scales") && !space.keeps_metric) {
    const std::string& scale = words.at("scales");
    if (scale_of(m).empty()) {
      geometry.scale = scale;
    } else if (!are_same_value(scale, scale_of(m))) {
      refuse_other_value("scale", scale, scale_of(m), with_scale(chosen, scale));
    }
  }
  if (!geometry.scale.empty()) {
    geometry.unstated = {with_scale(chosen, geometry.scale)};
  } else if (is_adopted) {
    geometry.unstated = {{"manifold", to_string(chosen)}};
  }

  const std::string model = declared_model(words, m);
  if (model.empty()) return geometry;
  if (!space.model.empty() && space.model != model) {
    throw InvalidInput({fmt::format("the points say that their model is {}, not {}; leave out ",
                                    model, space.model),
                        Flag{"model"}, ", or convert them"});
  }
  geometry.model = model;
  if (space.model.empty() && model != m.models().all.front().name &&
      !m.models().at(model).is_recognized)
    geometry.unstated.push_back({"model", model});
  return geometry;
}

std::string model_beside(const AnyManifold& m, io::Description& rows) {
  const Facts words = applicable_words(rows, m, nullptr);
  for (const auto& [key, current] : words_in(m.models().parameters)) {
    if (!words.contains(key) || are_same_value(words.at(key), current)) continue;
    throw InvalidInput(
        {fmt::format("these points say that their {} is {}, but that of the others is {}; both "
                     "must lie in one space, so if the others declare none, pass ",
                     key, words.at(key), current),
         Flag{key, words.at(key)}});
  }
  if (!m.specification().empty()) {
    Selection chosen(m.specification());
    const auto declared = declared_manifold(words);
    std::vector<std::string> adopted;
    const auto is_size = [](const std::string& key) {  // The width of the rows checks those.
      return key == "n" || key == "rows" || key == "count";
    };
    if (declared && !(merge(chosen, *declared, adopted) && std::ranges::all_of(adopted, is_size)))
      refuse_other_manifold(to_string(*declared), m.specification());
    const std::string scale = scale_of(m).empty() ? "1" : scale_of(m);
    if (words.contains("scales") && !are_same_value(words.at("scales"), scale))
      refuse_other_value("scale", words.at("scales"), scale,
                         with_scale(chosen, words.at("scales")));
  }
  return declared_model(words, m);
}

}  // namespace geodescent::job
