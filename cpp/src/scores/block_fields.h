#pragma once

#include <algorithm>

#include "interfaces/score_fields.h"
#include "transartm/score.h"

namespace transartm {

// Gathers measure(block) over the scope. Where that has several blocks, the fields of each start
// with its modality, or with "type/modality" if another block has that modality too.
template <typename Measure>
NamedValues ForEachBlock(const ScoreContext& context, Measure measure) {
  const std::vector<Block>& named = context.model.layout->vocabulary->blocks();
  NamedValues values;
  for (const BlockId block : context.blocks) {
    const auto& [type, modality] = named[block];
    const bool is_ambiguous = std::ranges::any_of(context.blocks, [&](BlockId other) {
      return other != block && named[other].modality == named[block].modality;
    });
    std::string label;
    if (context.blocks.size() > 1) label = is_ambiguous ? type + "/" + modality : modality;
    for (const auto& [field, value] : measure(block)) {
      values.emplace_back(JoinFields(label, field), value);
    }
  }
  return values;
}

}  // namespace transartm
