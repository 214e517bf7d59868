#include "owner.hpp"

#include <bit>
#include <geodescent/detail/mixing.hpp>
#include <geodescent/detail/store/shared_chunks.hpp>
#include <geodescent/detail/store/shared_rows.hpp>
#include <geodescent/io/checkpoint.hpp>

namespace geodescent::cli {
namespace {

template <class T>
  requires std::is_standard_layout_v<T>
std::string_view bytes_of(const T* values, std::size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

/// Extends the checksum by a hash of every coordinate and weight with its place in the table. The
/// hashes are added modulo 2⁶⁴, so threads and ranks can share the work and get the same total.
std::uint64_t with_shared_rows(std::uint64_t sum, const io::Dataset& input) {
  const PointSet own = detail::own_rows(input.points);
  const detail::Share share = detail::share_of(input.points);
  const detail::SharedChunks chunks(share, detail::Chunks::usual_size(own.columns()));
  const std::uint64_t total = chunks.sum([&](Index, Index first, Index size) {
    const auto rows = detail::rows_from(own, first - share.first, size);
    std::uint64_t hashes = 0;
    auto place = static_cast<std::uint64_t>(first * (rows.columns + 1));
    const auto add = [&](double number) {
      hashes += detail::mixed(std::bit_cast<std::uint64_t>(number) + detail::mixing_step * place++);
    };
    for (Index i = 0; i < size; ++i) {
      std::ranges::for_each(rows[i], add);
      add(input.weights.empty() ? 1 : input.weights[first - share.first + i]);
    }
    return hashes;
  });
  return io::checksum(fmt::format("{}|{}|{}", share.rows, own.columns(), total), sum);
}

std::uint64_t with_data(std::uint64_t sum, const job::Data& data) {
  const io::Dataset& input = data.dataset();
  if (input.entries)
    sum = io::checksum(bytes_of(input.entries->data(), input.entries->size()), sum);
  constexpr Index block = 1024;
  for (Index first = 0; !input.entries && first < input.points.size(); first += block) {
    const auto rows =
        detail::rows_from(input.points, first, std::min(block, input.points.size() - first));
    sum = io::checksum(bytes_of(rows.data, rows.size * rows.columns), sum);
  }
  sum = io::checksum(bytes_of(input.weights.data(), input.weights.size()), sum);
  sum = io::checksum(bytes_of(data.graph().edges.data(), data.graph().edges.size()), sum);
  return io::checksum(bytes_of(data.graph().weights.data(), data.graph().weights.size()), sum);
}

/// The words that affect a result.
struct Wording {
  std::string manifold;
  std::string solver;
  std::string step;
  std::map<std::string, std::string> options;

  bool operator==(const Wording&) const = default;
};

Wording as_typed(const Arguments& arguments, const RegisteredProblem& problem) {
  Wording typed{"", arguments.solver, arguments.step, {}};
  for (const auto& [name, value] : arguments.words) {
    if (std::ranges::count(problem.options, name, &Option::name) > 0) {
      typed.options[name] = value;
    } else if (name == "manifold") {
      typed.manifold = value;
    }
  }
  // A file that stands for a choice counts by its name.
  for (const Option& option : problem.options) {
    if (option.accepts_points && arguments.others.contains(option.name))
      typed.options[option.name] = arguments.others.at(option.name);
  }
  return typed;
}

/// A number in its shortest form, and any other text as it is.
std::string shortest(const std::string& text) {
  double number = 0;
  constexpr double exact = 0x1p53;  // A seed may have more digits.
  return detail::read_number(text, number) && std::abs(number) < exact ? fmt::format("{}", number)
                                                                       : text;
}

/// The selection without the options that have their defaults: those of `usual` if that has the
/// same name, and otherwise its entry's. It is empty if nothing tells it from `usual`.
template <detail::Named Entry>
std::string without_defaults(const std::string& text, Selection usual,
                             const std::vector<Entry>& entries) {
  Selection chosen(text);
  const auto entry = std::ranges::find(entries, chosen.name, &Entry::name);
  if (entry == entries.end()) return text;
  if (chosen.name != usual.name) usual.options.clear();
  for (const Option& option : entry->options) {
    const auto given = chosen.options.find(option.name);
    if (given == chosen.options.end()) continue;
    const auto& standard = usual.options.emplace(option.name, option.default_value).first->second;
    given->second = shortest(std::get<std::string>(given->second));
    if (std::get<std::string>(given->second) == shortest(std::get<std::string>(standard)))
      chosen.options.erase(given);
  }
  return to_string(chosen) == usual.name ? "" : to_string(chosen);
}

/// The wording of the same run with every default left out.
Wording plainest(const Wording& typed, const Context& context, const job::Binding& bound) {
  const Registry& registry = context.registry;
  const RegisteredProblem& problem = bound.problem;
  Wording plain;
  if (const auto& coordinates = bound.main.coordinates()) {
    Selection chosen(job::spelled(coordinates->manifold()));
    chosen.options.erase("n");  // The data give that, and the curvature is counted by itself.
    if (coordinates->drawn_curvature()) chosen.options.erase("curvature");
    plain.manifold =
        without_defaults(to_string(chosen), job::default_manifold, registry.manifolds());
  }
  const Selection own(problem.solver);
  Selection solver(typed.solver.empty() ? problem.solver : typed.solver);
  Selection usual = solver.name == own.name ? own : Selection(solver.name);
  usual.options["seed"] = std::to_string(context.arguments.seed);
  plain.solver = without_defaults(to_string(solver), usual, registry.solvers());
  if (plain.solver.empty() && solver.name != own.name) plain.solver = solver.name;

  const auto entry = std::ranges::find(registry.solvers(), solver.name, &Registry::Entry::name);
  Selection step(entry == registry.solvers().end() ? "" : entry->step);
  if (solver.name == own.name && !problem.step.empty()) {
    Selection preferred(problem.step);
    if (preferred.name == step.name) preferred.options.merge(step.options);
    step = preferred;
  }
  plain.step = without_defaults(typed.step, step, registry.steps());

  for (const Option& option : problem.options) {
    if (!typed.options.contains(option.name)) continue;
    const std::string& given = typed.options.at(option.name);
    const std::string value =
        option.name == "manifold" && option.type == Option::Type::selection
            ? without_defaults(given, option.default_value, registry.manifolds())
            : shortest(given);
    if (!value.empty() && (option.required || value != shortest(option.default_value)))
      plain.options[option.name] = value;
  }
  return plain;
}

std::uint64_t checksum_of(const Wording& wording, const Context& context,
                          const job::Binding& bound) {
  const Arguments& arguments = context.arguments;
  const job::Data& data = bound.main;
  const auto curvature = data.coordinates() ? data.coordinates()->drawn_curvature() : std::nullopt;
  std::string options =
      fmt::format("{}|{}|{}|{}|{}|{}|{}|{}", arguments.command, wording.manifold,
                  curvature.value_or(-1), wording.solver, wording.step, arguments.start,
                  arguments.seed, arguments.words.contains("undirected"));
  for (const auto& [key, value] : wording.options) options += fmt::format("|{}={}", key, value);
  // Ranks may share such an input, now or when it is resumed.
  const bool is_shared = bound.problem.resumes == ProblemDescription::Resumes::from_point ||
                         context.ranks || arguments.inputs.size() > 1;
  std::uint64_t sum = is_shared ? with_shared_rows(io::checksum(options), data.dataset())
                                : with_data(io::checksum(options), data);
  for (const auto& [name, other] : bound.others) sum = with_data(sum, other);
  return sum;
}

}  // namespace

/// The same command means a different run after the problem's defaults change, so the checksum is
/// chained once for each change. A stored one may also be that of the words as they were typed.
std::vector<Owner> owners_of(const Context& context, const job::Binding& bound) {
  const Wording typed = as_typed(context.arguments, bound.problem);
  std::vector<Wording> wordings{plainest(typed, context, bound)};
  if (context.arguments.resume && typed != wordings[0]) wordings.push_back(typed);
  std::vector<Owner> owners;
  for (const Wording& wording : wordings) {
    const auto is_overruled = [&](const auto& option) {
      return typed.options.contains(option.first) && !wording.options.contains(option.first);
    };
    const std::size_t current = owners.size();
    owners.push_back({checksum_of(wording, context, bound)});
    for (const auto& defaults : bound.problem.earlier_defaults) {
      const std::uint64_t earlier = owners[current].checksum;
      owners[current].checksum = io::checksum("new defaults", earlier);
      if (std::ranges::none_of(defaults, is_overruled)) owners.push_back({earlier, defaults});
    }
  }
  return owners;
}

}  // namespace geodescent::cli
