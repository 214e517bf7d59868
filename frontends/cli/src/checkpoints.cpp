#include "checkpoints.hpp"

#include <bit>
#include <geodescent/detail/mixing.hpp>
#include <geodescent/detail/shared_chunks.hpp>
#include <geodescent/detail/shared_rows.hpp>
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

/// The "owner" of a checkpoint: a checksum of the data as read, and of every option that affects
/// the result. `is_shared` says that ranks may share the main input, now or when it is resumed.
std::uint64_t owner_of(const Arguments& arguments, const Inputs& inputs, bool is_shared) {
  const job::Data& data = inputs.main();
  const auto curvature = data.coordinates() ? data.coordinates()->drawn_curvature() : std::nullopt;
  std::string options = fmt::format(
      "{}|{}|{}|{}|{}|{}|{}|{}", arguments.command, arguments.manifold, curvature.value_or(-1),
      arguments.solver, arguments.step, arguments.start, arguments.seed, arguments.undirected);
  for (const auto& [key, value] : arguments.options) options += fmt::format("|{}={}", key, value);
  std::uint64_t sum = is_shared ? with_shared_rows(io::checksum(options), data.dataset())
                                : with_data(io::checksum(options), data);
  for (const auto& [name, other] : inputs.others()) sum = with_data(sum, *other);
  return sum;
}

}  // namespace

Checkpointing::Checkpointing(AnySolver solver, const Context& context,
                             const Registry::ProblemEntry& problem, const Inputs& inputs)
    : solver_(std::move(solver)),
      path_(context.arguments.checkpoint),
      writes_(context.writes()),
      saves_point_(problem.resumes == ProblemDescription::Resumes::from_point) {
  if (path_.empty()) return;
  const Arguments& arguments = context.arguments;
  const bool is_shared = saves_point_ || context.ranks || arguments.inputs.size() > 1;
  // The same command means a different run after the problem's defaults change, so each version of
  // the defaults has its own checksum. A checkpoint of any version can be resumed.
  std::vector<std::uint64_t> owners{owner_of(arguments, inputs, is_shared)};
  while (owners.size() <= problem.earlier_defaults.size())
    owners.push_back(io::checksum("new defaults", owners.back()));
  owner_ = owners.back();
  if (!arguments.resume) return;
  io::Checkpoint saved = io::read_checkpoint(path_, owners);
  if (saved.owner != owner_)
    earlier_defaults_ =
        problem.earlier_defaults[std::ranges::find(owners, saved.owner) - owners.begin()];
  owner_ = saved.owner;
  saved_ = std::move(saved.state);
}

std::optional<Eigen::VectorXd> Checkpointing::saved_point() const {
  if (!saves_point_ || saved_.empty()) return std::nullopt;
  return Eigen::VectorXd::Map(saved_.data(), std::ssize(saved_));
}

Checkpointing::Run Checkpointing::start(const AnyProblem& problem, const Eigen::VectorXd& x) const {
  require(path_.empty() || !saves_point_ || detail::start_count(problem) == 1,
          "--checkpoint holds one run, but this would make {}; pass --restarts 1",
          detail::start_count(problem));
  return {solver_.start(problem, x), *this};
}

Checkpointing::Run::Run(detail::AnyRun run, const Checkpointing& parent)
    : run_(std::move(run)), parent_(parent) {
  if (parent_.path_.empty()) return;
  if (parent_.saves_point_) {
    save();  // Finding the start may have taken long.
    return;
  }
  require(!run_.state().empty(), "--checkpoint needs a solver that can be resumed, such as sgd");
  if (!parent_.saved_.empty()) run_.restore(parent_.saved_);
}

std::optional<Status> Checkpointing::Run::advance() {
  const std::optional<Status> status = run_.advance();
  if (!parent_.path_.empty() && (status || std::chrono::steady_clock::now() >= due_)) save();
  return status;
}

/// `minimize` calls this as a run ends, for whatever reason.
void Checkpointing::Run::refine(detail::Exactly) {
  if (!parent_.path_.empty() && parent_.saves_point_) save();
  detail::refine(run_);
}

/// Saving takes at most about 2% of the time, however large the state or slow the disk.
void Checkpointing::Run::save() {
  if (!parent_.writes_) return;
  const auto began = std::chrono::steady_clock::now();
  io::Outputs outputs;
  const Eigen::VectorXd x = parent_.saves_point_ ? run_.point() : Eigen::VectorXd();
  io::write_checkpoint(outputs.declare(parent_.path_), parent_.owner_,
                       parent_.saves_point_ ? detail::numbers_of(x) : run_.state());
  outputs.commit();
  due_ = began + 50 * (std::chrono::steady_clock::now() - began);
}

}  // namespace geodescent::cli
