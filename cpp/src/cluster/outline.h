#pragma once

#include <string>
#include <string_view>

#include "io/collection_codec.h"

namespace transartm {

// Throws FormatError, with this name, for a damaged one.
Manifest DecodeOutline(std::string_view outline, const std::string& name);

}  // namespace transartm
