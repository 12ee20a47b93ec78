#pragma once

#include <vector>

#include "transartm/vocabulary.h"

namespace transartm {

// The blocks of `vocabulary` that stand for a block of another vocabulary: the one of the same type
// and modality or, without one, all those of the modality.
inline std::vector<BlockId> CounterpartsOf(const Block& block, const Vocabulary& vocabulary) {
  if (const std::optional<BlockId> same = vocabulary.FindBlock(block)) return {*same};
  std::vector<BlockId> found;
  for (BlockId other = 0; other < vocabulary.blocks().size(); ++other) {
    if (vocabulary.blocks()[other].modality == block.modality) found.push_back(other);
  }
  return found;
}

}  // namespace transartm
