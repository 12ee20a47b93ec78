#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace transartm {

// Zeroed memory on a 64-byte boundary. Large blocks come straight from the system, on huge pages
// where it has them: the E-step reads rows at random, and would otherwise wait on the TLB.
std::shared_ptr<void> AllocateZeroed(size_t bytes);

// Throws OutOfMemory, naming `purpose` and the size, unless the process can take this much more.
void RequireMemory(double bytes, std::string_view purpose);

}  // namespace transartm
