#pragma once

#include <pybind11/stl/filesystem.h>

#include "common.h"
#include "transartm/io.h"

namespace transartm::python {

// `text` has a `name`, a `size` and `read(count) -> bytes`, and outlives the source.
inline TextSource ToSource(py::handle text) {
  const auto read = [text](std::span<char> buffer) {
    const py::gil_scoped_acquire gil;
    const py::bytes bytes = text.attr("read")(buffer.size());
    return std::string_view(bytes).copy(buffer.data(), buffer.size());
  };
  return {text.attr("name").cast<std::filesystem::path>(), read,
          text.attr("size").cast<uint64_t>()};
}

}  // namespace transartm::python
