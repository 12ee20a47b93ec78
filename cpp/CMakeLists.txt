find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc)
list(FILTER sources EXCLUDE REGEX "/simd/isa/")
add_library(transartm ${sources})
add_library(transartm::transartm ALIAS transartm)
target_compile_features(transartm PUBLIC cxx_std_20)
target_include_directories(transartm PRIVATE src PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(transartm PUBLIC Threads::Threads)
# Before 1.0, a minor release may change the interface.
set_target_properties(transartm PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
transartm_precompile(transartm)
set_source_files_properties(src/base/version.cc PROPERTIES
  COMPILE_DEFINITIONS TRANSARTM_VERSION="${PROJECT_VERSION}")
include(cmake/kernels.cmake)
if(TRANSARTM_INSTALL)
  include(cmake/install.cmake)
endif()
