#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/string_table.h"

namespace transartm {

using BlockId = uint32_t;
using VertexId = uint32_t;

// The type and modality of plain text.
inline constexpr std::string_view kDefaultType = "default";
inline constexpr std::string_view kDefaultModality = "word";

// The vertices of one modality that occur in one transaction type. Phi has one block for each.
struct Block {
  std::string type;  // empty in a model with shared_phi, whose blocks serve every type
  std::string modality;

  auto operator<=>(const Block&) const = default;
};

// Numbers (block, name) pairs from 0 in order of arrival. A product that is both bought and viewed
// has two ids, so any vertex of a transaction tells the transaction's type.
// Const members may be called from many threads.
class Vocabulary {
 public:
  // Each returns the existing id where there is one. They throw InvalidArgument for text that is
  // not UTF-8.
  BlockId AddBlock(const Block& block);
  VertexId Add(BlockId block, std::string_view name);

  std::optional<BlockId> FindBlock(const Block& block) const;
  std::optional<VertexId> Find(BlockId block, std::string_view name) const;

  size_t size() const { return names_.size(); }
  std::string_view name(VertexId vertex) const { return names_[vertex]; }
  BlockId block_of(VertexId vertex) const { return block_of_[vertex]; }
  const std::vector<Block>& blocks() const { return blocks_; }

  // Distinct names in order of arrival.
  std::vector<std::string> Types() const;
  std::vector<std::string> Modalities() const;

 private:
  struct Slot {
    uint32_t hash = 0;
    VertexId vertex_plus_one = 0;
  };

  size_t Probe(uint32_t hash, BlockId block, std::string_view name) const;
  void Grow();

  std::vector<Block> blocks_;
  std::map<Block, BlockId> block_ids_;
  StringTable names_;
  std::vector<BlockId> block_of_;
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace transartm
