#pragma once

namespace geodescent::detail {

/// Neighboring rows below a supernode's triangle that are neighbors in its parent too.
struct RowRun {
  int first;
  int in_parent;
  int size;
};

}  // namespace geodescent::detail
