#include <charconv>
#include <cmath>
#include <variant>

#include "common.h"
#include "transartm/error.h"
#include "transartm/string_table.h"

namespace transartm::python {
namespace {

using Column = std::variant<const StringTable*, Array<float>, Array<double>>;

// As Python spells a float, with the fewest digits that tell it apart. NaN is an empty cell.
template <typename Real>
void Append(const Array<Real>& column, size_t row, std::string& text) {
  const Real value = column.data()[row], size = std::abs(value);
  if (std::isnan(value)) return;
  const bool is_fixed = size == 0 || (size >= Real(1e-4) && size < Real(1e16));
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  char digits[32];
  text.append(digits, std::to_chars(digits, std::end(digits), value, format).ptr);
  if (is_fixed && std::trunc(value) == value) text += ".0";
}

void Append(const StringTable* column, size_t row, std::string& text) { text += (*column)[row]; }

std::string JoinRows(const py::list& cells, size_t rows) {
  std::vector<Column> columns;
  for (const py::handle each : cells) {
    if (py::len(each) != rows) throw InvalidArgument("a column has the wrong length");
    if (py::isinstance<StringTable>(each)) {
      columns.emplace_back(each.cast<const StringTable*>());
    } else if (py::isinstance<py::array_t<float>>(each)) {
      columns.emplace_back(each.cast<Array<float>>());
    } else {
      columns.emplace_back(each.cast<Array<double>>());
    }
  }
  std::string text;
  for (size_t row = 0; row < rows; ++row) {
    for (const Column& column : columns) {
      std::visit([&](const auto& values) { Append(values, row, text); }, column);
      text += &column == &columns.back() ? '\n' : ',';
    }
  }
  return text;
}

}  // namespace

void BindRows(py::module_& module) {
  module.def("join_rows", &JoinRows, "columns"_a, "rows"_a,
             "Lines of CSV from columns of Strings or floats. It quotes nothing.");
}

}  // namespace transartm::python
