// The format is that of numpy.lib.format: a magic string, a version, the header's length in
// little-endian order (2 bytes in version 1, then 4), a Python dictionary, and the numbers.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <geodescent/detail/store/buffer.hpp>
#include <geodescent/detail/store/owning_rows.hpp>

#include "limits.hpp"
#include "table.hpp"

namespace geodescent::io {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t most_axes = 64;  // NumPy allows no more.

template <std::regular Stored>
double decode_npy_item(const char* at, bool swapped) {
  std::array<char, sizeof(Stored)> bytes;
  std::memcpy(bytes.data(), at, bytes.size());
  if (swapped) std::ranges::reverse(bytes);
  return static_cast<double>(std::bit_cast<Stored>(bytes));
}

/// The numbers of one row.
template <std::regular Stored>
void decode_npy_row(const char* row, std::span<const Index> offsets, bool swapped, double* out) {
  for (const Index offset : offsets) *out++ = decode_npy_item<Stored>(row + offset, swapped);
}

struct NpyType {
  std::string_view code;  ///< The kind, and the size in bytes.
  std::string_view name;
  void (*decode)(const char* row, std::span<const Index> offsets, bool swapped, double* out);

  std::size_t size() const { return static_cast<std::size_t>(code[1] - '0'); }
};

constexpr std::array<NpyType, 11> npy_types{{{"f8", "float64", decode_npy_row<double>},
                                             {"f4", "float32", decode_npy_row<float>},
                                             {"f2", "float16", decode_npy_row<Eigen::half>},
                                             {"i8", "int64", decode_npy_row<std::int64_t>},
                                             {"i4", "int32", decode_npy_row<std::int32_t>},
                                             {"i2", "int16", decode_npy_row<std::int16_t>},
                                             {"i1", "int8", decode_npy_row<std::int8_t>},
                                             {"u8", "uint64", decode_npy_row<std::uint64_t>},
                                             {"u4", "uint32", decode_npy_row<std::uint32_t>},
                                             {"u2", "uint16", decode_npy_row<std::uint16_t>},
                                             {"u1", "uint8", decode_npy_row<std::uint8_t>}}};

/// Whether numbers with this mark of their byte order have the other one than this machine.
bool is_swapped(char order) { return (order == '>') != (std::endian::native == std::endian::big); }

struct NpyHeader {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Index> shape;  ///< Of one row.
  NpyType type;
  bool swapped = false;
  bool fortran_order = false;
  bool is_complex = false;  ///< Each entry is then two columns, which lie side by side.
  /// Where the numbers start.
  std::size_t offset = 0;
};

[[noreturn]] void refuse_npy_header(const Source& source) {
  refuse("{}: the .npy header is damaged or cut short; write the file again with numpy.save",
         source.name());
}

/// What follows the key in a dictionary that has no blanks and only single quotes.
std::string_view npy_entry(std::string_view dictionary, std::string_view key,
                           const Source& source) {
  const std::string quoted = fmt::format("'{}':", key);
  const std::size_t at = dictionary.find(quoted);
  if (at == std::string_view::npos) refuse_npy_header(source);
  return dictionary.substr(at + quoted.size());
}

std::vector<std::size_t> npy_shape(std::string_view text, const Source& source) {
  if (!text.starts_with('(')) refuse_npy_header(source);
  std::vector<std::size_t> shape;
  for (text.remove_prefix(1); !text.starts_with(')');) {
    if (shape.size() == most_axes) refuse_npy_header(source);
    const auto read = std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (read.ec != std::errc{}) refuse_npy_header(source);
    text.remove_prefix(static_cast<std::size_t>(read.ptr - text.data()));
    if (text.starts_with('L')) text.remove_prefix(1);  // Python 2's long integers
    if (text.starts_with(',')) text.remove_prefix(1);
  }
  return shape;
}

NpyHeader read_npy_header(const Source& source, bool takes_vector) {
  const std::string start = source.excerpt(0, 12);
  if (start.size() < 12) refuse_npy_header(source);
  const auto byte = [&](std::size_t i) -> std::size_t {
    return static_cast<std::uint8_t>(start[i]);
  };
  if (byte(6) < 1 || byte(6) > 3 || byte(7) != 0) {
    refuse("{}: this is version {}.{} of .npy; save it as version 1.0, 2.0 or 3.0", source.name(),
           byte(6), byte(7));
  }
  const std::size_t prefix = byte(6) == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = prefix; i-- > 8;) length = length << 8 | byte(i);
  if (length > std::min(longest_npy_header, source.size() - prefix)) refuse_npy_header(source);
  std::string dictionary = source.excerpt(prefix, length);
  std::erase_if(dictionary, [](unsigned char c) { return c <= ' '; });
  std::ranges::replace(dictionary, '"', '\'');

  // A type is spelled as in '<f8'. A complex one is two floats.
  std::string_view spelled = npy_entry(dictionary, "descr", source);
  spelled = spelled.starts_with('\'') ? spelled.substr(1, spelled.find('\'', 1) - 1) : "";
  const std::string_view code = spelled.substr(std::min<std::size_t>(spelled.size(), 1));
  const bool is_complex = code == "c8" || code == "c16";
  const auto* type = std::ranges::find(npy_types,
                                       !is_complex    ? code
                                       : code == "c8" ? "f4"
                                                      : "f8",
                                       &NpyType::code);
  if (type == npy_types.end()) {
    refuse("{}: the array holds neither floats nor integers; save array.astype(float) instead",
           source.name());
  }
  const std::string_view order = npy_entry(dictionary, "fortran_order", source);
  if (!order.starts_with("True") && !order.starts_with("False")) refuse_npy_header(source);
  const auto shape = npy_shape(npy_entry(dictionary, "shape", source), source);
  if (shape.size() < (takes_vector ? 1 : 2)) {
    refuse("{}: the array has {}, but needs at least 2; reshape it to one point a row",
           source.name(), counted(shape.size(), "dimension"));
  }
  std::size_t columns = is_complex ? 2 : 1;
  for (const std::size_t length_of_axis : std::span(shape).subspan(1)) {
    columns *= std::min(length_of_axis, most_columns + 1);
    if (columns > most_columns) {
      refuse(
          "{}: a row of the array has more than {} numbers, which is the limit; is it transposed?",
          source.name(), most_columns);
    }
  }
  return {.rows = shape[0],
          .columns = columns,
          .shape = {shape.begin() + 1, shape.end()},
          .type = *type,
          .swapped = is_swapped(spelled[0]),
          .fortran_order = order.starts_with("True"),
          .is_complex = is_complex,
          .offset = prefix + length};
}

void check_npy_size(const NpyHeader& header, const Source& source) {
  if (header.columns == 0) refuse("{}: the array is empty", source.name());
  const std::size_t held = source.size() - header.offset;
  const std::size_t row_size = header.columns * header.type.size();
  if (header.rows > held / row_size) {
    refuse("{}: the header promises {}, but the file holds {}; it was cut short, so copy it again",
           source.name(), counted(header.rows, "row"), held / row_size);
  }
  if (held > header.rows * row_size) {
    refuse("{}: the file goes on for {} after its array; save one array to a file", source.name(),
           counted(held - header.rows * row_size, "byte"));
  }
}

/// Where each entry of a flattened row lies among the file's columns. In Fortran order, a matrix's
/// first index runs fastest.
std::vector<std::size_t> stored_places(const NpyHeader& header) {
  std::vector<std::size_t> places(header.columns / (header.is_complex ? 2 : 1));
  for (std::size_t j = 0; j < places.size(); ++j) {
    std::size_t rest = j;
    for (std::size_t axis = header.shape.size(); axis-- > 0; rest /= header.shape[axis]) {
      places[j] = places[j] * header.shape[axis] + rest % header.shape[axis];
    }
    if (!header.fortran_order) places[j] = j;
  }
  return places;
}

/// Reads a block of rows at a time, so that the file is never in memory beside the table.
template <std::floating_point Stored>
void gather_npy(const Source& source, const NpyHeader& header, const ChosenColumns& selection,
                Dataset& table, Stored* out) {
  const std::size_t size = header.type.size();
  const bool whole = selection.coordinates.size() == header.columns &&
                     std::ranges::is_sorted(selection.coordinates);
  const bool as_stored = header.type.code[0] == 'f' && size == sizeof(Stored);
  if (whole && as_stored && !selection.weights && !selection.labels && !header.swapped &&
      !header.fortran_order) {
    return source.read(header.offset, source.size() - header.offset, out);
  }
  const std::vector<std::size_t> places = stored_places(header);
  const std::size_t block_rows = std::max<std::size_t>(1, (std::size_t{1} << 18) / header.columns);
  std::vector<char> block(std::min(block_rows, header.rows) * header.columns * size);
  for (std::size_t first = 0; first < header.rows; first += block_rows) {
    const std::size_t count = std::min(block_rows, header.rows - first);
    if (header.fortran_order) {
      for (std::size_t j = 0; j < header.columns; ++j) {
        source.read(header.offset + (j * header.rows + first) * size, count * size,
                    block.data() + j * count * size);
      }
    } else {
      source.read(header.offset + first * header.columns * size, count * header.columns * size,
                  block.data());
    }
    const std::size_t down = header.fortran_order ? size : header.columns * size;
    const std::size_t across = header.fortran_order ? count * size : size;
    for (std::size_t i = 0; i < count; ++i) {
      const auto item = [&](std::size_t j) {
        const auto offset = static_cast<Index>(places[j] * across);
        double value = 0;
        header.type.decode(block.data() + i * down, {&offset, 1}, header.swapped, &value);
        return value;
      };
      for (const std::size_t j : selection.coordinates) *out++ = static_cast<Stored>(item(j));
      if (selection.labels) table.labels.push_back(fmt::format("{}", item(*selection.labels)));
      if (selection.weights) table.weights[first + i] = item(*selection.weights);
    }
  }
}

/// The table has no rows yet.
std::pair<Dataset, ChosenColumns> start_npy_table(const Source& source, const NpyHeader& header,
                                                  const ReadOptions& request) {
  check_npy_size(header, source);
  if (header.is_complex &&
      !(request.columns.empty() && request.weights.empty() && request.labels.empty()))
    refuse("{}: a complex array is read whole, so no column of it can be chosen", source.name());
  const Schema schema{std::vector(header.columns, Content::numbers)};
  const ChosenColumns selection = select_columns(schema, request, source.name());
  Dataset table = start_table(
      schema, selection, source.name(),
      fmt::format("an array of {}{}", header.is_complex ? "pairs of " : "", header.type.name));
  table.description.is_complex = header.is_complex;
  table.description.is_file = true;
  if (header.shape.size() > 1 && request.columns.empty() && request.weights.empty() &&
      !selection.labels) {
    table.description.shape = header.shape;
  }
  return {std::move(table), selection};
}

/// Some columns of a file that lies in memory.
PointSet columns_in_place(const std::shared_ptr<const char>& file, const NpyHeader& header,
                          std::span<const std::size_t> columns) {
  const std::vector<std::size_t> places = stored_places(header);
  const std::size_t parts = header.is_complex ? 2 : 1;
  const std::size_t size = header.type.size();
  StridedNumbers numbers{
      {file, file.get() + header.offset},
      (header.swapped == is_swapped('>') ? '>' : '<') + std::string(header.type.code),
      static_cast<Index>(header.rows),
      static_cast<Index>((header.fortran_order ? parts : header.columns) * size)};
  const std::size_t across = parts * size * (header.fortran_order ? header.rows : 1);
  for (const std::size_t j : columns)
    numbers.offsets.push_back(static_cast<Index>(places[j / parts] * across + j % parts * size));
  return rows_in_place(std::move(numbers));
}

}  // namespace

bool is_npy(const Source& source) { return source.excerpt(0, npy_magic.size()) == npy_magic; }

PointSet rows_in_place(StridedNumbers numbers) {
  const std::string_view spelled = numbers.type;
  const auto* type = std::ranges::find(npy_types, spelled.substr(1), &NpyType::code);
  if (type == npy_types.end())
    refuse("an array of the type {} holds neither floats nor integers", spelled);
  const bool swapped = is_swapped(spelled[0]);
  const Index rows = numbers.rows;
  const Index columns = std::ssize(numbers.offsets);
  const auto size = static_cast<Index>(type->size());
  bool is_plain = !swapped && numbers.row_step == columns * size &&
                  reinterpret_cast<std::uintptr_t>(numbers.data.get()) % size == 0;
  for (Index j = 0; j < columns; ++j) is_plain = is_plain && numbers.offsets[j] == j * size;
  const void* const start = numbers.data.get();
  if (is_plain && type->code == "f4")
    return {std::shared_ptr<const float>(numbers.data, static_cast<const float*>(start)), rows,
            columns};
  if (is_plain && type->code == "f8")
    return {std::shared_ptr<const double>(numbers.data, static_cast<const double*>(start)), rows,
            columns};
  const auto decode = [type, swapped, all = std::move(numbers)](detail::RowPlaces some,
                                                                double* out) {
    for (Index i = 0; i < some.count; ++i, out += all.offsets.size())
      type->decode(all.data.get() + some[i] * all.row_step, all.offsets, swapped, out);
  };
  return detail::PointSetAccess::encoded(rows, columns, decode);
}

Shard map_npy(const Source& source, const ReadOptions& request) {
  const NpyHeader header = read_npy_header(source, false);
  auto [table, selection] = start_npy_table(source, header, request);
  const std::shared_ptr<const char> file = source.mapped();
  table.points = columns_in_place(file, header, selection.coordinates);
  return {std::move(table), selection.weights
                                ? columns_in_place(file, header, {&*selection.weights, 1})
                                : PointSet()};
}

Dataset parse_npy(const Source& source, const ReadOptions& request, bool takes_vector) {
  const NpyHeader header = read_npy_header(source, takes_vector);
  if (header.rows == 0) refuse("{}: the array is empty", source.name());
  auto [table, selection] = start_npy_table(source, header, request);
  const auto rows = static_cast<Index>(header.rows);
  const Index width = std::ssize(table.columns);
  table.weights.resize(selection.weights ? rows : 0);
  if (header.is_complex) {
    detail::copy_rows(columns_in_place(source.mapped(), header, selection.coordinates), {0, rows},
                      table.allocate(rows, width));
  } else if (header.type.code == "f4" || header.type.size() < sizeof(float)) {
    const auto floats = detail::allocate_buffer<float>(rows * width);  // They hold these exactly.
    gather_npy(source, header, selection, table, floats.get());
    table.points = {floats, rows, width};
  } else {
    gather_npy(source, header, selection, table, table.allocate(rows, width));
  }
  return std::move(table);
}

/// Version 1.0, with the header padded so that the numbers start at byte 128.
void write_npy(OutputFile& file, const PointSet& rows) {
  const std::string dictionary = fmt::format(
      "{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}, {}), }}",
      std::endian::native == std::endian::little ? '<' : '>', rows.size(), rows.columns());
  file.write(
      fmt::format("{}{}{:<117}\n", npy_magic, std::string_view("\1\0\x76\0", 4), dictionary));
  const Index block = 1 + (Index{1} << 19) / std::max<Index>(rows.columns(), 1);
  for (Index first = 0; first < rows.size(); first += block) {
    const detail::OwningRows some =
        detail::rows_from(rows, first, std::min(block, rows.size() - first));
    file.write({reinterpret_cast<const char*>(some.data),
                static_cast<std::size_t>(some.size * some.columns) * sizeof(double)});
  }
}

}  // namespace geodescent::io
