find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
pybind11_add_module(_core NO_EXTRAS ${sources})
target_link_libraries(_core PRIVATE transartm::transartm)
# The bindings hold no hot loops, and take most of the build time at -O3.
target_compile_options(_core PRIVATE -O1)
transartm_precompile(_core <pybind11/numpy.h> <pybind11/pybind11.h> <pybind11/stl.h>)
install(TARGETS _core DESTINATION transartm)
