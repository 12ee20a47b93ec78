add_executable(transartm_wide wide.cc)
target_link_libraries(transartm_wide PRIVATE transartm::transartm)

find_package(benchmark REQUIRED)

add_executable(transartm_benchmarks kernels.cc)
target_include_directories(transartm_benchmarks PRIVATE ${PROJECT_SOURCE_DIR}/cpp/src)
target_link_libraries(transartm_benchmarks PRIVATE transartm::transartm benchmark::benchmark_main)
