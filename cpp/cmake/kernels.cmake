# Compiles src/simd/isa into `transartm` for one instruction set. simd/dispatch.cc chooses at run time.
function(transartm_add_kernels name vector_bytes)
  file(GLOB sources CONFIGURE_DEPENDS src/simd/isa/*.cc)
  add_library(transartm_${name} OBJECT ${sources})
  target_include_directories(transartm_${name} PRIVATE src)
  target_compile_definitions(transartm_${name} PRIVATE ISA=${name} VECTOR_BYTES=${vector_bytes})
  target_compile_options(transartm_${name} PRIVATE -ffp-contract=fast ${ARGN})
  target_sources(transartm PRIVATE $<TARGET_OBJECTS:transartm_${name}>)
endfunction()

transartm_add_kernels(baseline 16)  # SSE2 or NEON
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # There g++ spills wide vectors to a stack that it aligns to only 16 bytes.
    set(unaligned -Wa,-muse-unaligned-vector-move)
  endif()
  transartm_add_kernels(avx2 32 -mavx2 -mfma ${unaligned})
  transartm_add_kernels(avx512 64 -mavx512f -mavx512bw -mavx512dq -mavx512vl
                        -mfma -mprefer-vector-width=512 ${unaligned})
  set_source_files_properties(src/simd/dispatch.cc PROPERTIES
    COMPILE_DEFINITIONS TRANSARTM_X86_KERNELS)
endif()
