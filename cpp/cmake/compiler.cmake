# How our own targets are compiled. All of it is scoped to our folders, so that none of it reaches
# a project that adds us with add_subdirectory.

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" OR MSVC)
  message(FATAL_ERROR "transartm needs g++ or clang++, for their vector extensions. On Windows, "
                      "configure with -G Ninja -DCMAKE_CXX_COMPILER=clang++.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(BUILD_SHARED_LIBS)
  set(CMAKE_CXX_VISIBILITY_PRESET default)
else()
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
endif()

if(is_top_level)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  # g++ 12 gives false -Wrestrict alarms on std::string concatenation.
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                      $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
else()
  # A host's -ffast-math would remove the checks for NaN, and its -Werror fail on its own warnings.
  # One that names no build type would get a library too slow to use.
  add_compile_options(-fno-fast-math -w "$<$<CONFIG:>:-O3>")
endif()

# Parses the common standard headers, and any given after the target, once for all its sources.
# A compiler cache such as ccache does better without.
function(transartm_precompile target)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <functional> <map>
      <memory> <numeric> <optional> <set> <span> <string> <variant> <vector> ${ARGN})
  endif()
endfunction()
