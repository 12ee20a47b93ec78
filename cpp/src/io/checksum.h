#pragma once

#include <cstdint>
#include <string_view>

namespace transartm {

// XXH64, as Yann Collet's xxHash specification defines it. In portable code it is several times
// faster than a CRC, which matters because every pass over streamed batches checks them again.
uint64_t Checksum(std::string_view bytes, uint64_t seed = 0);

}  // namespace transartm
