#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <geodescent/job/keywords.hpp>
#include <geodescent/job/picture.hpp>
#include <geodescent/job/version.hpp>
#include <stdexcept>

#include "commands.hpp"

namespace geodescent::cli {
namespace {

template <detail::Named Entry>
std::string entry_names(const std::vector<Entry>& entries) {
  std::vector<std::string> names(entries.size());
  std::ranges::transform(entries, names.begin(), &Entry::name);
  return detail::join(names);
}

/// A character that is no part of a number, or the name of one that is hard to type.
char parse_separator(const std::string& word) {
  if (word == "tab" || word == "\\t" || word == "\t") return '\t';
  if (word == "space" || word == " ") return ' ';
  const bool usable = word.size() == 1 && std::ispunct(static_cast<unsigned char>(word[0])) != 0 &&
                      word.find_first_of("\"#.+-") == std::string::npos;
  require(usable, "--separator takes tab, space or a mark such as , ; or |, and not '{}'", word);
  return word[0];
}

bool is_numbers(Takes takes) {
  return takes == Takes::points || takes == Takes::matrix || takes == Takes::nodes;
}

/// Adds options to one subcommand.
class Subcommand {
 public:
  Subcommand(CLI::App& program, const std::string& name, const std::string& help,
             Arguments& arguments)
      : app_(*program.add_subcommand(name, help)), arguments_(arguments) {
    app_.callback([name, &arguments] { arguments.command = name; });
    app_.allow_extras();
  }

  void add_problem(const Registry& registry, const RegisteredProblem& problem) {
    const bool points = problem.takes == Takes::points;
    const bool edges = job::is_edges(problem.takes);
    const bool poses = problem.takes == Takes::poses;
    if (points) {
      app_.add_option("POINTS", "the files to read, as one data set; - is standard input")
          ->expected(1, -1)
          ->allow_extra_args()
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
          ->each([&inputs = arguments_.inputs](const std::string& path) {
            require(!path.empty(), "POINTS needs a value");
            inputs.push_back(path);
          })
          ->required();
    } else if (problem.takes != Takes::nothing) {
      on(edges   ? "EDGES"
         : poses ? "FILE.g2o"
                 : "MATRIX",
         "", "the file to read; - is standard input",
         [&inputs = arguments_.inputs](const std::string& path) { inputs = {path}; })
          ->required(problem.takes_one_of.empty());
    }
    for (const Option& option : problem.options)
      add_own_option(option, job::names_input(problem, option.name));
    for (const Output& output : problem.gives) add_output(output);
    for (const job::Keyword& keyword : job::keywords_of(registry, problem)) add_keyword(keyword);
    group_ = "Input";
    if (points) text("--weights", "COLUMN", arguments_.reading.weights, "the column of weights");
    const bool chooses = !problem.takes_one_of.empty();
    if (problem.takes != Takes::nothing || !problem.also_takes.empty() || chooses)
      add_table_options(problem);
    group_ = "Solving";
    if (!problem.run) add_solving(registry, problem);
    add_seed();
    number<int>("--threads", arguments_.threads,
                "how many threads to use (default all cores); the result does not depend on it");
    group_ = "Output";
    if (!problem.run &&
        (points || job::gives_points(problem) || (edges && problem.takes != Takes::network)))
      add_picture();
    if (poses)
      text("--plot", "FILE", arguments_.plot, "draw the poses before and after, as .svg or .html");
    if (!problem.run) text("--trace", "FILE", arguments_.trace, "write a row for each iteration");
    add_printing();
  }

  void add_plot(const Registry& registry) {
    Arguments::Drawing& drawing = arguments_.drawing;
    text("-o,--output", "FILE", arguments_.plot,
         "a picture (.svg), or a page to move through (.html)")
        ->required();
    CLI::Option* color = text("--color", "COLUMN|FILE", drawing.color,
                              "a class or a number for each point; -1 and an empty label are gray");
    text("--color-as", "KIND", drawing.color_as,
         "take the labels as classes or as numbers (by default, judged from them)")
        ->needs(color);
    text("--focus", "NAME", drawing.focus, "the point to put in the middle");
    text("--view", "NAME", arguments_.view,
         "how to show the space: " + detail::join(job::view_names()));
    text("--title", "TEXT", drawing.title, "the heading (default the file's name)");
    app_.add_flag("--all", drawing.all, "draw every point and edge in an SVG, however many")
        ->group(group_);
    add_problem(registry, job::inputs_of_plot());
  }

  void add_check(const Registry& registry) {
    text("MANIFOLD", "NAME[:k=v]", arguments_.manifold,
         "the manifold to test: " + entry_names(registry.manifolds()))
        ->required();
    add_seed();
    add_printing();
  }

  void add_printing() {
    app_.add_flag("--json", arguments_.json, "print one JSON object")->group(group_);
    app_.add_flag("--quiet", arguments_.quiet, "print no summary and no progress")->group(group_);
  }

 private:
  static std::string flag_of(const std::string& name) {
    return ErrorMessage{io::Flag{name}}.text();
  }

  void add_output(const Output& output) {
    if (output.file_option.empty()) return;
    keyed(output.file_option == "output" ? "-o,--output" : "--" + output.file_option, "FILE",
          arguments_.files, output.name, "write " + output.help)
        ->required(output.needs_file || output.kind == Output::Kind::nodes);
  }

  void add_keyword(const job::Keyword& keyword) {
    using enum job::Keyword::Kind;
    const auto& [name, kind, help, required] = keyword;
    group_ = kind == input || kind == column || kind == point ? "Options" : "Input";
    if (kind == flag) {
      add_flag(flag_of(name), name, help)->group(group_);
    } else if (kind == point) {
      text(flag_of(name), "X,Y,...", arguments_.start, help);
    } else if (kind == input || kind == column) {
      keyed(flag_of(name), kind == column ? "COLUMN|FILE" : "FILE", arguments_.others, name, help)
          ->required(required);
    } else {
      keyed(flag_of(name),
            kind == manifold ? "NAME[:k=v]"
            : kind == model  ? "MODEL"
                             : "X",
            arguments_.words, name, help);
    }
  }

  CLI::Option* add_flag(const std::string& flags, const std::string& name,
                        const std::string& help) {
    return app_.add_flag_callback(
        flags, [&words = arguments_.words, name] { words[name] = "true"; }, help);
  }

  /// If it is an input too, a value that is none of its choices names the file.
  void add_own_option(const Option& option, bool is_input) {
    std::string flags = flag_of(option.name);
    if (option.letter != 0) flags = std::string{'-', option.letter, ','} + flags;
    if (option.type == Option::Type::flag) {
      add_flag(flags, option.name, option.help);
      return;
    }
    std::string help = option.help;
    if (!option.choices.empty()) help += ": " + detail::join(option.choices);
    if (is_input) help += ", or a file of points";
    if (!option.required) help += " (default " + option.default_value + ")";
    const char* type = option.type == Option::Type::integer ? "N"
                       : option.type == Option::Type::real  ? "X"
                                                            : "NAME";
    on(flags, type, help, [&arguments = arguments_, option, is_input](const std::string& value) {
      const bool is_file = is_input && std::ranges::count(option.choices, value) == 0;
      require(!is_file || value == "-" || std::filesystem::exists(value),
              "{}: '{}' is neither a file nor one of {}", flag_of(option.name), value,
              detail::join(option.choices));
      (is_file ? arguments.others : arguments.words)[option.name] = value;
    })->required(option.required);
  }

  /// A plug-in's own option keeps its name, even if one of these has it too.
  void add_table_options(const RegisteredProblem& problem) {
    const auto is_free = [&](const char* flag) {
      return app_.get_option_no_throw(flag) == nullptr;
    };
    const auto add = [&](const char* flag, const char* type, const std::string& help,
                         const std::function<void(const std::string&)>& take) {
      if (is_free(flag)) on(flag, type, help, take);
    };
    const auto into = [](std::vector<std::string>& columns) {
      return [&columns](std::string_view rest) {
        while (!rest.empty()) columns.emplace_back(detail::take_until(rest, ','));
      };
    };
    const std::string of_edges =
        std::string("the columns of an edge's child, parent and any weight") +
        (problem.takes_one_of.empty() ? "" : ", or else of numbers");
    const bool is_table = problem.takes != Takes::poses || !problem.also_takes.empty();
    if (is_table) {
      add("--columns", "A,B,...",
          (problem.takes == Takes::network ? "the columns of an edge's ends and any weight"
           : job::is_edges(problem.takes)  ? of_edges
                                           : "the columns of numbers") +
              ", by name or by number from 1",
          into(arguments_.reading.columns));
    }
    if (std::ranges::any_of(problem.also_takes, job::is_edges, &ProblemDescription::Other::takes)) {
      add("--edge-columns", "A,B,...", of_edges, into(arguments_.edge_columns));
    }
    io::TextFormat& format = arguments_.reading.text;
    const auto add_pair = [&](const std::string& yes, const std::string& no,
                              std::optional<bool>& target, const char* if_yes, const char* if_no) {
      if (!is_table || !is_free(yes.c_str()) || !is_free(no.c_str())) return;
      CLI::Option* first = app_.add_flag_callback(
          yes, [&target] { target = true; }, if_yes);
      app_.add_flag_callback(
              no, [&target] { target = false; }, if_no)
          ->excludes(first->group(group_))
          ->group(group_);
    };
    add_pair("--header", "--no-header", format.header, "the first row holds labels",
             "the first row is data");
    add_pair("--comments", "--no-comments", format.comments, "a line such as #a,1,2 is a comment",
             "such a line is a row, whose name starts with #");
    if (job::may_take(problem, is_numbers) && is_free("--skip-empty-rows")) {
      app_.add_flag("--skip-empty-rows", format.skips_empty_rows,
                    "leave out lines of separators alone, though that renumbers the rows")
          ->group(group_);
    }
    add("--separator", "C", "the character between fields, or tab or space",
        [&](const std::string& word) { format.separator = parse_separator(word); });
    add("--decimal", "C", "the decimal mark: a point or a comma", [&](const std::string& word) {
      require(word == "." || word == ",", "--decimal takes a point or a comma, and not '{}'", word);
      format.decimal_mark = word[0];
    });
    add("--encoding", "NAME", "the text's encoding, such as windows-1252 (default UTF-8)",
        [&](const std::string& name) { format.encoding = name; });
  }

  void add_solving(const Registry& registry, const RegisteredProblem& problem) {
    text("--solver", "NAME[:k=v]", arguments_.solver,
         "the method: " + entry_names(registry.solvers()) +
             (problem.solver.empty() ? "" : " (default " + problem.solver + ")"));
    text("--step", "NAME[:k=v]", arguments_.step,
         "how the solver chooses each step's size: " + entry_names(registry.steps()));
    number<double>("--tolerance", arguments_.tolerance,
                   "stop at this gradient norm (by default, when it is negligible in any units)");
    number<Index>(
        "--max-iterations", arguments_.max_iterations,
        fmt::format("the most iterations of one run (default {})", arguments_.max_iterations));
    app_.add_flag("--unchecked", arguments_.unchecked,
                  "let the stop rule alone decide, with no check of the answer")
        ->group(group_);
    // An empty group hides them. A plug-in's solver may still be able to resume.
    using enum ProblemDescription::Resumes;
    const std::string group = problem.resumes == never ? "" : group_;
    CLI::Option* checkpoint =
        text("--checkpoint", "FILE", arguments_.checkpoint,
             problem.resumes == from_point ? "save the run as it goes"
                                           : "save a stochastic run as it goes");
    app_.add_flag("--resume", arguments_.resume, "go on from the checkpoint")
        ->needs(checkpoint->group(group))
        ->group(group);
    if (problem.packs_points && app_.get_option_no_throw("--packed-memory") == nullptr) {
      number<double>(
          "--packed-memory", arguments_.packed_megabytes,
          "the most megabytes for a 16-bit copy of the points, which speeds up the search "
          "(default half of the memory); the result does not depend on it");
    }
  }

  void add_seed() {
    number<std::uint64_t>("--seed", arguments_.seed, "the seed of all random choices (default 0)");
  }

  void add_picture() {
    CLI::Option* plot = text("--plot", "FILE", arguments_.plot,
                             "draw a picture (.svg), or a page to move through (.html)");
    text("--view", "NAME", arguments_.view,
         "how to show the space: " + detail::join(job::view_names()))
        ->needs(plot);
  }

  CLI::Option* on(const std::string& flags, const std::string& type, const std::string& help,
                  const std::function<void(const std::string&)>& take) {
    const auto checked = [=](const std::string& value) {
      require(!value.empty(), "{} needs a value", flags);
      take(value);
    };
    return app_.add_option_function<std::string>(flags, checked, help)
        ->type_name(type)
        ->group(group_);
  }

  CLI::Option* text(const std::string& flags, const std::string& type, std::string& target,
                    const std::string& help) {
    return on(flags, type, help, [&target](const std::string& value) { target = value; });
  }

  CLI::Option* keyed(const std::string& flags, const std::string& type,
                     std::map<std::string, std::string>& target, const std::string& key,
                     const std::string& help) {
    return on(flags, type, help, [&target, key](const std::string& value) { target[key] = value; });
  }

  template <std::regular T, std::constructible_from<T> Target>
  void number(const std::string& flag, Target& target, const std::string& help) {
    on(flag, std::integral<T> ? "N" : "X", help,
       [flag, &target](const std::string& value) { target = detail::parse<T>(flag, value); });
  }

  CLI::App& app_;
  Arguments& arguments_;
  std::string group_ = "Options";
};

/// Names what was not understood, and lists what would have been.
void refuse_extras(const CLI::App& app) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  std::vector<std::string> valid;
  for (const CLI::App* command : app.get_subcommands({})) valid.push_back(command->get_name());
  for (const CLI::Option* option : app.get_options()) {
    if (option->nonpositional() && !option->get_group().empty())
      valid.push_back(option->get_name());
  }
  require(false, "{} does not understand '{}'; it takes {}", app.get_name(), extras.front(),
          detail::join(valid));
}

/// The parser would take the flag after an option for its value, and write a file of that name.
void refuse_missing_values(const CLI::App& program, const std::vector<std::string>& words) {
  const auto is_asked_for = [&](const CLI::App* command) {
    return !words.empty() && command->get_name() == words.front();
  };
  for (const CLI::App* command : program.get_subcommands(is_asked_for)) {
    const auto option = [&](const std::string& word) {
      return word.starts_with('-') ? command->get_option_no_throw(word) : nullptr;
    };
    for (std::size_t i = 0; i + 1 < words.size() && words[i] != "--"; ++i) {
      if (option(words[i]) == nullptr || option(words[i])->get_items_expected_max() == 0) continue;
      const std::string& next = words[i + 1];
      require(!next.starts_with("--") && option(next) == nullptr,
              "{} needs a value, but {} follows it", words[i], next);
    }
  }
}

}  // namespace

std::optional<Arguments> parse_arguments(const Registry& registry,
                                         const std::vector<std::string>& words, std::ostream& out) {
  Arguments arguments;
  CLI::App program("Optimization on Riemannian manifolds", "geodescent");
  program.allow_extras()->require_subcommand(0, 1);
  program.set_version_flag(
      "--version", fmt::format("geodescent {}, using {}", job::version(), job::instruction_set()));
  program.footer(
      "With any command, --plugin FILE loads more manifolds, problems, solvers or steps.");
  // Declaring the options of every command would take longer than solving a small problem.
  const auto is_named = [&](const std::string& name) {
    return std::ranges::count(words, name) > 0;
  };
  for (const auto& problem : registry.problems()) {
    Subcommand command(program, problem.name, problem.help, arguments);
    if (is_named(problem.name)) command.add_problem(registry, problem);
  }
  if (const auto plot = job::inputs_of_plot(); !is_registered(registry, plot.name)) {
    Subcommand command(program, plot.name, plot.help, arguments);
    if (is_named(plot.name)) command.add_plot(registry);
  }
  if (!is_registered(registry, "check")) {
    Subcommand(program, "check", "test a manifold's laws", arguments).add_check(registry);
  }
  if (!is_registered(registry, "list")) {
    Subcommand(program, "list", "the manifolds, solvers, steps and problems", arguments)
        .add_printing();
  }

  refuse_missing_values(program, words);
  try {
    program.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    program.exit(request, out);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(fmt::format("{}; see --help", error.what()));
  }
  refuse_extras(program);
  if (arguments.command.empty()) throw std::invalid_argument(program.help());
  refuse_extras(*program.get_subcommand(arguments.command));
  require(!arguments.json || !arguments.writes_to_standard_output(),
          "--json and an output to - cannot share standard output");
  return arguments;
}

}  // namespace geodescent::cli
