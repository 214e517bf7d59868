#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

namespace geodescent::detail {
class Ranks;
}

namespace geodescent::cli {

/// The whole program. Returns its exit code: 0 when done, 1 when a solver did not converge or a
/// check failed, and 2 for bad usage or input.
int run(const std::vector<std::string>& words, std::ostream& out, std::ostream& err,
        const std::shared_ptr<detail::Ranks>& ranks = nullptr);

}  // namespace geodescent::cli
