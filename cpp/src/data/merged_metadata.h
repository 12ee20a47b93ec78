#pragma once

#include <span>

#include "transartm/collection.h"

namespace transartm {

// Of at least one part. Attributes stay where all agree, and ids whose dtypes disagree become text.
Metadata MergedMetadata(std::span<const Collection> parts);

}  // namespace transartm
