#pragma once

#include <geodescent/detail/store/buffer.hpp>
#include <geodescent/types.hpp>

namespace geodescent::detail {

/// A matrix with no values yet. As a Buffer does, it asks for huge pages where whole ones fit.
inline RowMatrix large_rows(Index rows, Index columns) {
  RowMatrix matrix(rows, columns);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = BufferAllocator<double>::huge_page;
  void* start = matrix.data();
  std::size_t bytes = matrix.size() * sizeof(double);
  if (std::align(page, page, start, bytes) != nullptr)
    ::madvise(start, bytes / page * page, MADV_HUGEPAGE);
#endif
  return matrix;
}

}  // namespace geodescent::detail
