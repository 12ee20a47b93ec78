#include "common.h"
#include "transartm/error.h"
#include "transartm/version.h"

namespace transartm::python {

void BindStrings(py::module_& module);
void BindRows(py::module_& module);
void BindCollection(py::module_& module);
void BindIo(py::module_& module);
void BindCluster(py::module_& module);
void BindDictionary(py::module_& module);
void BindTexts(py::module_& module);
void BindTables(py::module_& module);
void BindModel(py::module_& module);
void BindModelParts(py::module_& module);
void BindScores(py::module_& module);
void BindAnalysis(py::module_& module);
void BindUserDefined(py::module_& module);
void BindPrediction(py::module_& module);
void BindBigArtm(py::module_& module);
void BindExperiments(py::module_& module);
void BindRecommender(py::module_& module);
void BindOverview(py::module_& module);
void BindStreams(py::module_& module);

namespace {

void BindErrors(py::module_& module) {
  py::register_exception<FormatError>(module, "FormatError", PyExc_ValueError);
  py::register_exception<NotFitted>(module, "NotFittedError", PyExc_RuntimeError);
  py::register_exception<FitError>(module, "FitError", PyExc_RuntimeError);
  py::register_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InvalidArgument& error) {
      py::set_error(PyExc_ValueError, error.what());
    } catch (const OutOfMemory& error) {
      py::set_error(PyExc_MemoryError, error.what());
    } catch (const IoError& error) {
      // OSError picks the subclass that matches the code, such as FileNotFoundError.
      py::set_error(PyExc_OSError, py::make_tuple(error.code(), error.what()));
    }
  });
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  module.doc() = "The C++ library. Private: use the transartm package.";
  module.def("version", &Version);
  BindErrors(module);
  BindStrings(module);
  BindRows(module);
  BindCollection(module);
  BindIo(module);
  BindDictionary(module);
  BindTexts(module);
  BindTables(module);
  BindModelParts(module);
  BindModel(module);
  BindCluster(module);
  BindScores(module);
  BindAnalysis(module);
  BindUserDefined(module);
  BindPrediction(module);
  BindBigArtm(module);
  BindExperiments(module);
  BindRecommender(module);
  BindOverview(module);
  BindStreams(module);
}

}  // namespace transartm::python
