#pragma once

#include "common.h"
#include "transartm/string_table.h"

namespace transartm::python {

// `errors` says what becomes of a lone surrogate.
StringTable ToTable(const py::list& strings, const char* errors);

}  // namespace transartm::python
