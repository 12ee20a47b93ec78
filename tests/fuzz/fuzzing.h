#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "transartm/error.h"
#include "transartm/io.h"

namespace transartm {

// Each target defines it. Input is either refused in the documented way, or passes the target's
// checks; any other exception ends the run.
void Fuzz(std::string_view input);

inline void Require(bool holds) {
  if (!holds) std::abort();
}

// Returns whether the call got through without this exception.
template <typename Refusal, typename Call>
bool Accepts(Call call) {
  try {
    call();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

// A file in memory, which holds the input until the next call.
inline std::filesystem::path AsFile(std::string_view input) {
  static const int file = memfd_create("input", 0);
  Require(ftruncate(file, 0) == 0 &&
          pwrite(file, input.data(), input.size(), 0) == std::ssize(input));
  return "/proc/self/fd/" + std::to_string(file);
}

// Decoding validates every batch, and the statistics.
inline void RequireStorable(const Collection& data) {
  const std::string bytes = EncodeCollection(data);
  Require(EncodeCollection(DecodeCollection(bytes)) == bytes);
}

}  // namespace transartm

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  transartm::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
