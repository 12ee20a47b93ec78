#include "data/target_block.h"

#include <algorithm>
#include <set>
#include <vector>

#include "base/text.h"
#include "transartm/error.h"

namespace transartm {

BlockId TargetBlock(const Vocabulary& vocabulary, const std::string& target,
                    const std::string& transaction_type, std::span<const std::string> contexts) {
  if (!target.empty()) IndexOfName("target", "modality", target, vocabulary.Modalities());
  if (!transaction_type.empty()) {
    IndexOfName("transaction_type", "transaction type", transaction_type, vocabulary.Types());
  }
  std::vector<BlockId> found;
  std::set<std::string> modalities, types;
  for (BlockId block = 0; block < vocabulary.blocks().size(); ++block) {
    const auto& [type, modality] = vocabulary.blocks()[block];
    if (target.empty() ? std::ranges::count(contexts, modality) > 0 : modality != target) continue;
    if (!transaction_type.empty() && type != transaction_type) continue;
    found.push_back(block);
    modalities.insert(modality);
    types.insert(type);
  }
  if (found.size() == 1) return found[0];
  if (found.empty()) {
    throw InvalidArgument(target.empty() ? "target: no modality is left beside the context"
                                         : "target: no transaction of the type " +
                                               Quote(transaction_type) + " has a " + Quote(target));
  }
  const auto& choice = modalities.size() > 1 ? modalities : types;
  throw InvalidArgument((modalities.size() > 1 ? "target" : "transaction_type") +
                        std::string(" must say what to recommend: one of ") +
                        QuoteList(std::vector(choice.begin(), choice.end())));
}

}  // namespace transartm
