#include "run.hpp"

#include <geodescent/bundled.hpp>
#include <geodescent/detail/store/ranks.hpp>
#include <geodescent/job/container.hpp>
#include <geodescent/job/version.hpp>
#include <geodescent/manifolds/detail/packed_rows.hpp>
#include <geodescent/plugins/load.hpp>
#include <geodescent/threads.hpp>
#include <new>
#include <sstream>

#include "commands.hpp"
#include "signals.hpp"

namespace geodescent::cli {
namespace {

/// Plug-ins add subcommands and options, so they load before the rest is parsed. Returns that rest.
std::vector<std::string> load_plugins(Registry& registry, const std::vector<std::string>& words) {
  std::vector<std::string> rest;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      rest.insert(rest.end(), word, words.end());
      break;
    }
    if (*word == "--plugin") {
      ++word;
      require(word != words.end() && !word->starts_with("--"), "--plugin needs a file");
      load_plugin(registry, *word);
    } else if (word->starts_with("--plugin=")) {
      load_plugin(registry, word->substr(word->find('=') + 1));
    } else {
      rest.push_back(*word);
    }
  }
  return rest;
}

/// While it lives, the packed rows have this budget.
class PackingLimit {
 public:
  explicit PackingLimit(double megabytes) {
    require(megabytes >= 0 && megabytes <= 1e12, "--packed-memory must be from 0 to 1e12, not {}",
            megabytes);
    detail::PackedRows::budget = static_cast<std::size_t>(megabytes * 1e6);
  }

  PackingLimit(const PackingLimit&) = delete;
  PackingLimit& operator=(const PackingLimit&) = delete;
  ~PackingLimit() { detail::PackedRows::budget = before_; }

 private:
  std::size_t before_ = detail::PackedRows::budget;
};

/// Refuses a command that cannot run on MPI ranks, and ranks that use different instruction sets.
/// The kernels' last digits depend on the instruction set, and every rank must make the same
/// choices from them.
void check_ranks(const Context& context) {
  const auto& problems = context.registry.problems();
  const auto entry =
      std::ranges::find(problems, context.arguments.command, &RegisteredProblem::name);
  require(entry != problems.end() && entry->scales_out && entry->takes == Takes::points,
          "{} does not run on ranks; use the plain program for it", context.arguments.command);
  const std::string_view own = job::instruction_set();
  detail::Listed<std::vector<char>> all{{{own.begin(), own.end()}}};
  detail::add_over(context.ranks.get(), all);
  require(std::ranges::equal(own, all.items[0]),
          "rank {} uses {} and rank 0 uses {}; choose machines of one kind", context.ranks->own(),
          own, std::string(all.items[0].begin(), all.items[0].end()));
}

int dispatch(const std::vector<std::string>& words, std::ostream& out, std::ostream& err,
             const std::shared_ptr<detail::Ranks>& ranks) {
  Registry registry = bundled_registry();
  const std::vector<std::string> rest = load_plugins(registry, words);
  const std::optional<Arguments> arguments = parse_arguments(registry, rest, out);
  if (!arguments) return 0;
  std::optional<ThreadLimit> limit = job::obey(job::container_limits());
  if (arguments->threads) limit.emplace(*arguments->threads);
  std::optional<PackingLimit> packing;
  if (arguments->packed_megabytes) packing.emplace(*arguments->packed_megabytes);
  const Context context{registry, *arguments, out, err, ranks};
  if (ranks) check_ranks(context);
  if (is_registered(registry, arguments->command)) return solve(context);
  if (arguments->command == "plot") return plot_points(context);
  return arguments->command == "list" ? list(context) : check(context);
}

}  // namespace

int run(const std::vector<std::string>& words, std::ostream& out, std::ostream& err,
        const std::shared_ptr<detail::Ranks>& ranks) {
  std::ostringstream unheard;
  const bool speaks = !ranks || ranks->own() == 0;
  std::string error;
  try {
    const int code = dispatch(words, speaks ? out : unheard, speaks ? err : unheard, ranks);
    require(out.flush().good(),
            "standard output: cannot be written; is the disk full, or the pipe closed? Any output "
            "files were written");
    if (ranks) ranks->meet();  // A late failure is every rank's too.
    return code;
  } catch (const detail::Interrupted&) {
    end_by_signal();
  } catch (const std::bad_alloc&) {
    error = "out of memory; try fewer rows, or a machine with more";
  } catch (const std::exception& thrown) {
    error = thrown.what();
  }
  if (ranks) error = ranks->fail(error);
  if (speaks) err << error << '\n';
  return 2;
}

}  // namespace geodescent::cli
