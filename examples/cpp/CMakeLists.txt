cmake_minimum_required(VERSION 3.20)
project(shop LANGUAGES CXX)

find_package(transartm 0.1 REQUIRED)
foreach(program train serve)
  add_executable(${program} ${program}.cc)
  target_link_libraries(${program} PRIVATE transartm::transartm)
endforeach()

enable_testing()
set(purchases ${CMAKE_CURRENT_SOURCE_DIR}/purchases.vw)
add_test(NAME train COMMAND train ${purchases} models)
add_test(NAME cancel COMMAND train ${purchases} cancelled 0)
add_test(NAME serve COMMAND serve models wipes crisps seeds)
set_tests_properties(train PROPERTIES FIXTURES_SETUP models)
set_tests_properties(cancel PROPERTIES PASS_REGULAR_EXPRESSION "Stopped")
set_tests_properties(serve PROPERTIES FIXTURES_REQUIRED models PASS_REGULAR_EXPRESSION
  "wipes: baby, offer (nappies|formula|rusks|bib).*crisps: party.*seeds: garden")
# A test that passes by its output would otherwise hide what a sanitizer says.
set_tests_properties(cancel serve PROPERTIES FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
