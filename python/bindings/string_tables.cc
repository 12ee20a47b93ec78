// Lists of ids cross to Python and back as one table, since millions of `str` objects would cost
// more than the work that the ids label.

#include "string_tables.h"

#include <pybind11/typing.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_map>

#include "transartm/error.h"
#include "transartm/text_coder.h"

namespace transartm::python {
namespace {

StringTable OfIntegers(const Array<int64_t>& values) {
  StringTable table;
  char digits[20];
  for (const int64_t value : AsSpan(values)) {
    table.push_back({digits, std::to_chars(digits, std::end(digits), value).ptr});
  }
  return table;
}

// Nothing, unless OfIntegers would give these very texts back.
std::optional<py::array_t<int64_t>> Integers(const StringTable& table) {
  py::array_t<int64_t> array(static_cast<py::ssize_t>(table.size()));
  int64_t* values = array.mutable_data();
  for (size_t i = 0; i < table.size(); ++i) {
    const std::string_view text = table[i];
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), values[i]);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    if (text.size() > 1 && text[text[0] == '-'] == '0') return std::nullopt;
  }
  return array;
}

// These two speak Arrow's layout: string i is bytes[offsets[i]:offsets[i + 1]].
StringTable OfBuffers(const Array<int64_t>& offset_array, const Array<uint8_t>& bytes) {
  const auto offsets = AsSpan(offset_array);
  if (offsets.empty() || offsets[0] < 0 || offsets.back() > bytes.size() ||
      !std::ranges::is_sorted(offsets)) {
    throw InvalidArgument("the offsets of the strings are out of range");
  }
  const char* start = reinterpret_cast<const char*>(bytes.data());
  StringTable table;
  for (size_t i = 1; i < offsets.size(); ++i) {
    table.push_back({start + offsets[i - 1], start + offsets[i]});
  }
  return table;
}

std::pair<py::array_t<int64_t>, py::bytes> Buffers(const StringTable& table) {
  py::array_t<int64_t> array(static_cast<py::ssize_t>(table.size() + 1));
  int64_t* offsets = array.mutable_data();
  offsets[0] = 0;
  for (size_t i = 0; i < table.size(); ++i) offsets[i + 1] = offsets[i] + std::ssize(table[i]);
  return {array, py::bytes(table.size() == 0 ? "" : table[0].data(), table.total_bytes())};
}

py::typing::List<py::str> ToList(const StringTable& table) {
  py::typing::List<py::str> list(table.size());
  for (size_t i = 0; i < table.size(); ++i) list[i] = table[i];
  return list;
}

py::typing::Iterator<std::string_view> Iterate(const StringTable& table) {
  struct Cursor {
    std::string_view operator*() const { return (*table)[at]; }
    void operator++() { ++at; }
    bool operator==(const Cursor&) const = default;

    const StringTable* table;
    size_t at;
  };
  return py::make_iterator(Cursor{&table, 0}, Cursor{&table, table.size()});
}

std::string_view At(const StringTable& table, int64_t position) {
  if (static_cast<size_t>(position) >= table.size()) throw py::index_error();
  return table[position];
}

StringTable Take(const StringTable& table, const Array<int64_t>& positions) {
  StringTable taken;
  for (const int64_t position : AsSpan(positions)) taken.push_back(At(table, position));
  return taken;
}

StringTable Slice(const StringTable& table, const py::slice& range) {
  size_t start = 0, stop = 0, step = 0, length = 0;
  if (!range.compute(table.size(), &start, &stop, &step, &length)) throw py::error_already_set();
  StringTable part;
  for (size_t i = 0; i < length; ++i) part.push_back(table[start + i * step]);
  return part;
}

py::array_t<int64_t> PositionsIn(const StringTable& table, const StringTable& wanted) {
  std::unordered_map<std::string_view, int64_t> places(2 * wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) places.emplace(wanted[i], i);
  std::vector<int64_t> positions(table.size(), -1);
  for (size_t i = 0; i < table.size(); ++i) {
    if (const auto found = places.find(table[i]); found != places.end()) {
      positions[i] = found->second;
    }
  }
  return ToArray(positions);
}

bool IsPlain(const StringTable& table) {
  unsigned char bits = 0;
  for (const char byte : std::span(table.size() ? table[0].data() : "", table.total_bytes())) {
    bits |= byte;
  }
  for (size_t i = 0; i < table.size() && bits < 128; ++i) {
    if (!table[i].empty() && std::min(table[i].front(), table[i].back()) <= ' ') return false;
  }
  return bits < 128;
}

// Numbers texts in order of first appearance, and keeps them.
struct IdCoder {
  py::array_t<int32_t> Code(const StringTable& cells) {
    constexpr size_t kRun = 4096;
    py::array_t<int32_t> array(static_cast<py::ssize_t>(cells.size()));
    int32_t* codes = array.mutable_data();
    std::vector<std::string_view> filled;
    std::vector<int32_t> found;
    for (size_t first = 0; first < cells.size(); first += kRun) {
      const size_t end = std::min(first + kRun, cells.size());
      filled.clear();
      for (size_t i = first; i < end; ++i) {
        if (!IsMissing(cells[i])) filled.push_back(cells[i]);
      }
      found.resize(filled.size());
      coder.Code(filled, found);
      for (size_t i = first, next = 0; i < end; ++i) {
        codes[i] = IsMissing(cells[i]) ? -1 : found[next++];
        if (codes[i] == std::ssize(texts)) texts.push_back(cells[i]);
      }
    }
    return array;
  }

  bool IsMissing(std::string_view cell) const { return empty_is_missing && cell.empty(); }

  bool empty_is_missing;  // and has the number -1
  TextCoder coder;
  StringTable texts;
};

}  // namespace

// Asking a str for its UTF-8 would make it keep a copy for good, so this encodes it on the side.
StringTable ToTable(const py::list& strings, const char* errors) {
  StringTable table;
  for (const py::handle string : strings) {
    if (PyUnicode_Check(string.ptr()) && PyUnicode_IS_ASCII(string.ptr())) {
      table.push_back({static_cast<const char*>(PyUnicode_DATA(string.ptr())),
                       static_cast<size_t>(PyUnicode_GET_LENGTH(string.ptr()))});
      continue;
    }
    PyObject* bytes = PyUnicode_AsEncodedString(string.ptr(), "utf-8", errors);
    if (bytes == nullptr) throw py::error_already_set();
    table.push_back(py::reinterpret_steal<py::bytes>(bytes));
  }
  return table;
}

void BindStrings(py::module_& module) {
  py::class_<StringTable>(module, "Strings")
      .def(py::init([](const py::list& texts) { return ToTable(texts, "strict"); }), "texts"_a)
      .def_static("of_integers", &OfIntegers, "values"_a)
      .def_static("of_buffers", &OfBuffers, "offsets"_a, "bytes"_a)
      .def("__len__", &StringTable::size)
      .def("__getitem__", &Slice, "range"_a)
      .def("__getitem__", &At, "position"_a)
      .def("__iter__", &Iterate, py::keep_alive<0, 1>())
      .def("tolist", &ToList)
      .def("integers", &Integers)
      .def("buffers", &Buffers)
      .def("take", &Take, "positions"_a)
      .def("positions_in", &PositionsIn, "wanted"_a, "For each string its first place, or -1.")
      .def("is_plain", &IsPlain, "Whether all are ASCII, with no white space at either end.");

  py::class_<IdCoder>(module, "IdCoder")
      .def(py::init<bool>(), "empty_is_missing"_a = true)
      .def("code", &IdCoder::Code, "cells"_a)
      .def(
          "release", [](IdCoder& ids) { ids.coder = {}; }, "Frees all but the texts.")
      .def_readonly("texts", &IdCoder::texts);
}

}  // namespace transartm::python
