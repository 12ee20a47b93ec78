#pragma once

#include <span>
#include <string>

#include "transartm/vocabulary.h"

namespace transartm {

// The block whose vertices are to be ranked. Either name may be empty where the rest leaves one
// block; an empty `target` is never one of `contexts`. Throws InvalidArgument, listing the choices.
BlockId TargetBlock(const Vocabulary& vocabulary, const std::string& target,
                    const std::string& transaction_type,
                    std::span<const std::string> contexts = {});

}  // namespace transartm
