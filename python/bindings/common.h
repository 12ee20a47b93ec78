#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <span>
#include <vector>

#include "transartm/matrix.h"
#include "transartm/monitor.h"
#include "transartm/parameters.h"

namespace transartm::python {

namespace py = pybind11;
using namespace py::literals;

// A contiguous NumPy argument, converted where the caller's has another layout or type.
template <typename T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <typename T>
std::span<const T> AsSpan(const Array<T>& array) {
  return {array.data(), static_cast<size_t>(array.size())};
}

template <typename T>
py::array_t<T> ToArray(const std::vector<T>& values) {
  return py::array_t<T>(static_cast<py::ssize_t>(values.size()), values.data());
}

// Hands the matrix to NumPy without copying it.
py::array_t<float> ToArray(Matrix matrix);
Matrix ToMatrix(const Array<float>& array);

// Values are numbers, strings or sequences of either. None leaves the parameter out.
Parameters ToParameters(const py::dict& values);
py::dict ToDict(const Parameters& parameters);

// A monitor that answers Ctrl-C, turns warnings into Python's, and calls
// `progress(task, done, total)` unless that is None. Create and destroy it with the GIL held.
Monitor PythonMonitor(const py::object& progress);

// Returns work(monitor), run without the GIL.
template <typename Work>
auto Monitored(const py::object& progress, Work work) {
  const Monitor monitor = PythonMonitor(progress);
  const py::gil_scoped_release released;
  return work(monitor);
}

}  // namespace transartm::python
