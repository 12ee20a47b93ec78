find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(transartm_tests ${sources})
target_include_directories(transartm_tests PRIVATE . ${PROJECT_SOURCE_DIR}/cpp/src)
target_compile_definitions(transartm_tests PRIVATE TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
target_compile_options(transartm_tests PRIVATE -O0)
target_link_libraries(transartm_tests PRIVATE transartm::transartm GTest::gtest_main)
add_test(NAME transartm_tests COMMAND transartm_tests)
