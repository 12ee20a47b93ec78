#include "transartm/model_state.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "transartm/error.h"

namespace transartm {
namespace {

std::vector<std::string> ListOf(std::string_view name) {
  return name.empty() ? std::vector<std::string>{} : std::vector{std::string(name)};
}

bool Allows(const std::vector<std::string>& names, const std::string& name) {
  return names.empty() || std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace

bool Scope::Includes(const Block& block) const {
  return Allows(modalities, block.modality) &&
         (block.type.empty() || Allows(transaction_types, block.type));
}

std::optional<BlockId> Layout::BlockFor(const Block& block) const {
  return vocabulary->FindBlock({shared_phi ? "" : block.type, block.modality});
}

BlockId Layout::OnlyBlock(std::string_view modality, std::string_view transaction_type) const {
  const std::vector<BlockId> found = Blocks(
      {.modalities = ListOf(modality), .transaction_types = ListOf(transaction_type)}, "Phi");
  if (found.size() == 1) return found[0];
  std::string choices;
  for (const BlockId block : found) choices += (choices.empty() ? "" : "; ") + Describe(block);
  throw InvalidArgument("Phi has several blocks, so name one by modality and transaction_type: " +
                        choices);
}

std::vector<BlockId> Layout::Blocks(const Scope& scope, std::string_view owner) const {
  for (const std::string& name : scope.modalities) {
    IndexOfName(owner, "modality", name, vocabulary->Modalities());
  }
  for (const std::string& name : scope.transaction_types) {
    IndexOfName(owner, "transaction type", name,
                std::vector(transaction_types.begin(), transaction_types.end()));
  }
  std::vector<BlockId> found;
  for (BlockId block = 0; block < block_rows.size(); ++block) {
    if (scope.Includes(vocabulary->blocks()[block])) found.push_back(block);
  }
  if (found.empty()) {
    throw InvalidArgument(std::string(owner) + ": the types " + QuoteList(scope.transaction_types) +
                          " have no vertex of the modalities " + QuoteList(scope.modalities));
  }
  return found;
}

std::vector<float> Layout::TopicMask(const Scope& scope, std::string_view owner) const {
  std::vector<float> mask(Matrix::StrideFor(num_topics()));
  if (scope.topics.empty()) {
    std::fill_n(mask.begin(), num_topics(), 1.f);
    return mask;
  }
  std::map<std::string_view, size_t> positions;
  for (size_t t = 0; t < num_topics(); ++t) positions[topic_names[t]] = t;
  for (const std::string& name : scope.topics) {
    if (const auto group = topic_groups.find(name); group != topic_groups.end()) {
      for (const std::string& member : group->second) mask[positions.at(member)] = 1;
    } else if (const auto topic = positions.find(name); topic != positions.end()) {
      mask[topic->second] = 1;
    } else {
      std::vector<std::string> known = topic_names;
      for (const auto& [group_name, members] : topic_groups) known.push_back(group_name);
      IndexOfName(owner, "topic", name, known);
    }
  }
  return mask;
}

bool Layout::IsUnseen(VertexId row) const {
  const auto found = unseen.find(vocabulary->block_of(row));
  return found != unseen.end() && std::binary_search(found->second.begin(), found->second.end(),
                                                     row - block_rows[found->first].begin);
}

std::string Layout::Describe(BlockId block) const {
  const auto& [type, modality] = vocabulary->blocks()[block];
  return "modality " + Quote(modality) +
         (shared_phi || transaction_types.size() < 2 ? "" : " of type " + Quote(type));
}

std::vector<double> ModelState::TopicSizes() const {
  std::vector<double> sizes(num_topics());
  for (size_t block = 0; block < topic_mass->rows(); ++block) {
    for (size_t t = 0; t < sizes.size(); ++t) sizes[t] += (*topic_mass)[block][t];
  }
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  for (double& size : sizes) size = total > 0 ? size / total : 0;
  return sizes;
}

}  // namespace transartm
