#pragma once

#include <cstdint>
#include <cstdlib>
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
