#include "transartm/vocabulary.h"

#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "transartm/error.h"
#include "transartm/limits.h"

namespace transartm {
namespace {

void RequireUtf8(std::string_view name) {
  if (!IsUtf8(name)) throw InvalidArgument("the name " + Quote(name) + " is not UTF-8");
}

std::vector<std::string> Distinct(const std::vector<Block>& blocks, std::string Block::* field) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const Block& block : blocks) {
    if (seen.insert(block.*field).second) names.push_back(block.*field);
  }
  return names;
}

}  // namespace

BlockId Vocabulary::AddBlock(const Block& block) {
  if (const auto found = FindBlock(block)) return *found;
  RequireUtf8(block.type);
  RequireUtf8(block.modality);
  blocks_.push_back(block);
  return block_ids_[block] = static_cast<BlockId>(blocks_.size() - 1);
}

std::optional<BlockId> Vocabulary::FindBlock(const Block& block) const {
  const auto found = block_ids_.find(block);
  return found == block_ids_.end() ? std::nullopt : std::optional(found->second);
}

VertexId Vocabulary::Add(BlockId block, std::string_view name) {
  const auto hash = static_cast<uint32_t>(HashText(block, name));
  Slot& slot = slots_[Probe(hash, block, name)];
  if (slot.vertex_plus_one != 0) return slot.vertex_plus_one - 1;

  if (block >= blocks_.size()) throw InvalidArgument("no block " + std::to_string(block));
  if (size() == kMaxVertices) {
    throw InvalidArgument("more than " + std::to_string(kMaxVertices) + " distinct vertices");
  }
  RequireUtf8(name);
  const auto vertex = static_cast<VertexId>(size());
  names_.push_back(name);
  block_of_.push_back(block);
  slot = {hash, vertex + 1};
  if (2 * size() > slots_.size()) Grow();
  return vertex;
}

std::optional<VertexId> Vocabulary::Find(BlockId block, std::string_view name) const {
  const Slot& slot = slots_[Probe(static_cast<uint32_t>(HashText(block, name)), block, name)];
  return slot.vertex_plus_one == 0 ? std::nullopt : std::optional(slot.vertex_plus_one - 1);
}

std::vector<std::string> Vocabulary::Types() const { return Distinct(blocks_, &Block::type); }

std::vector<std::string> Vocabulary::Modalities() const {
  return Distinct(blocks_, &Block::modality);
}

size_t Vocabulary::Probe(uint32_t hash, BlockId block, std::string_view name) const {
  const size_t mask = slots_.size() - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.vertex_plus_one == 0) return at;
    const VertexId vertex = slot.vertex_plus_one - 1;
    if (slot.hash == hash && block_of_[vertex] == block && names_[vertex] == name) return at;
  }
}

void Vocabulary::Grow() {
  std::vector<Slot> larger(2 * slots_.size());
  const size_t mask = larger.size() - 1;
  for (const Slot& slot : slots_) {
    if (slot.vertex_plus_one == 0) continue;
    size_t at = slot.hash & mask;
    while (larger[at].vertex_plus_one != 0) at = (at + 1) & mask;
    larger[at] = slot;
  }
  slots_ = std::move(larger);
}

}  // namespace transartm
