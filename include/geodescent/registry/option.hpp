#pragma once

#include <string>
#include <vector>

namespace geodescent {

/// An option as frontends see it.
struct Option {
  enum class Type {
    integer,
    real,
    flag,
    choice,
    selection,   ///< Another entry, as in `of=[sphere:n=2]`.
    selections,  ///< Several, which need no name, as in `product:[sphere][euclidean]`.
  };

  std::string name;  ///< Words joined by underscores. A frontend may write dashes instead.
  std::string help;
  Type type;
  std::string default_value{};
  std::vector<std::string> choices{};
  bool accepts_points = false;  ///< In place of a choice.
  bool required = false;
  char letter = 0;  ///< Its short flag on the command line, if any.
};

}  // namespace geodescent
