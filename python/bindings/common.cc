#include "common.h"

#include <algorithm>

#include "transartm/error.h"

namespace transartm::python {

py::array_t<float> ToArray(Matrix matrix) {
  auto* owned = new Matrix(std::move(matrix));
  const py::capsule owner(owned, [](void* pointer) { delete static_cast<Matrix*>(pointer); });
  return py::array_t<float>({owned->rows(), owned->columns()},
                            {owned->stride() * sizeof(float), sizeof(float)}, owned->data(), owner);
}

Matrix ToMatrix(const Array<float>& array) {
  if (array.ndim() != 2) throw InvalidArgument("expected a matrix with two dimensions");
  Matrix matrix(array.shape(0), array.shape(1));
  for (size_t row = 0; row < matrix.rows(); ++row) {
    std::copy_n(array.data() + row * matrix.columns(), matrix.columns(), matrix.data(row));
  }
  return matrix;
}

Parameters ToParameters(const py::dict& values) {
  Parameters parameters;
  for (const auto& [key, value] : values) {
    if (value.is_none()) continue;
    const auto name = key.cast<std::string>();
    py::detail::make_caster<std::vector<std::string>> strings;
    if (py::isinstance<py::str>(value)) {
      parameters.Set(name, value.cast<std::string>());
    } else if (strings.load(value, true)) {
      parameters.Set(name, py::detail::cast_op<std::vector<std::string>&&>(std::move(strings)));
    } else if (const auto numbers = Array<double>::ensure(value)) {
      parameters.Set(name, std::vector<double>(numbers.data(), numbers.data() + numbers.size()));
    } else {
      throw py::type_error(name + " takes a number, a string or a list of either, not " +
                           py::repr(value).cast<std::string>());
    }
  }
  return parameters;
}

py::dict ToDict(const Parameters& parameters) { return py::cast(parameters.values()); }

Monitor PythonMonitor(const py::object& progress) {
  Monitor monitor;
  monitor.should_stop = [] {
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    return false;
  };
  monitor.on_warning = [](const std::string& message) {
    const py::gil_scoped_acquire gil;
    if (PyErr_WarnEx(PyExc_UserWarning, message.c_str(), 2) != 0) throw py::error_already_set();
  };
  if (!progress.is_none()) {
    monitor.on_progress = [callback = py::handle(progress)](const Progress& step) {
      const py::gil_scoped_acquire gil;
      callback(step.task, step.done, step.total);
    };
  }
  return monitor;
}

}  // namespace transartm::python
