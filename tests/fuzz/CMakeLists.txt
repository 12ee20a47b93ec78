# The parsers are compiled apart from the library: instrumented, and blind to checksums.
set(source ${PROJECT_SOURCE_DIR}/cpp/src)
file(GLOB parser_sources CONFIGURE_DEPENDS ${source}/base/*.cc ${source}/io/*.cc
     ${source}/parallel/processor_pool.cc)
list(FILTER parser_sources EXCLUDE REGEX "version.cc$")
foreach(name batch batch_reader collection collection_builder cooccurrences dictionary vocabulary)
  list(APPEND parser_sources ${source}/data/${name}.cc)
endforeach()

find_package(Threads REQUIRED)
add_library(fuzzed_parsers STATIC ${parser_sources})
target_include_directories(fuzzed_parsers PUBLIC ${source} ${PROJECT_SOURCE_DIR}/cpp/include)
target_compile_definitions(fuzzed_parsers PUBLIC
  FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION _GLIBCXX_ASSERTIONS)
target_compile_options(fuzzed_parsers PUBLIC
  -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzzed_parsers PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzzed_parsers PUBLIC Threads::Threads)

foreach(name batch bigartm_batch bigartm_dictionary bigartm_matrix bigartm_text dictionary manifest
             model uci vowpal_wabbit)
  add_executable(fuzz_${name} ${name}.cc)
  target_link_libraries(fuzz_${name} PRIVATE fuzzed_parsers)
endforeach()
