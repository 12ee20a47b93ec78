find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc)
list(FILTER sources EXCLUDE REGEX "/simd/isa/")
add_library(transartm ${sources})
add_library(transartm::transartm ALIAS transartm)
target_compile_features(transartm PUBLIC cxx_std_20)
target_include_directories(transartm PRIVATE src PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(transartm PUBLIC Threads::Threads)
set_source_files_properties(src/base/version.cc PROPERTIES
  COMPILE_DEFINITIONS TRANSARTM_VERSION="${PROJECT_VERSION}")
include(cmake/kernels.cmake)
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()
