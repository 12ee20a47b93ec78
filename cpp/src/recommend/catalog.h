#pragma once

#include <vector>

#include "recommend/ledger.h"
#include "recommend/rows.h"
#include "transartm/recommender.h"

namespace transartm::recommend {

// What a vertex stands for.
struct Meaning {
  enum Kind : uint8_t {
    kIgnored,  // unknown, or a parent
    kItem,
    kContext,
    kTime,
    kOther,  // of another transaction type
  };
  Kind kind = kIgnored;
  uint32_t slot = 0;      // of a context: its modality's position in the settings
  uint32_t row = kNone;   // in Phi
  uint32_t item = kNone;  // also where another type has the item
  double time = 0;
};

// Numbers the items, their parents and the rows of Phi. A longer ledger only adds to the numbers.
struct Catalog {
  // Throws InvalidArgument for a time that is neither a number nor a date.
  Catalog(const Ledger& ledger, const RecommenderSettings& settings);

  // The meaning of each vertex of another vocabulary.
  std::vector<Meaning> Translate(const Vocabulary& other) const;
  size_t num_items() const { return item_vertices.size(); }
  size_t num_rows() const { return row_blocks.size(); }
  std::string_view name(uint32_t item) const { return ledger.vertices.name(item_vertices[item]); }
  // Of a vertex of the target's type.
  Meaning Find(const std::string& modality, std::string_view name) const;

  struct Parents {
    std::vector<uint32_t> of_item;  // an item without one is its own
    size_t size = 0;
  };

  const Ledger& ledger;
  const RecommenderSettings& settings;
  size_t num_contexts;            // that get counts
  std::vector<Meaning> meanings;  // by vertex
  std::vector<VertexId> item_vertices;
  std::vector<uint32_t> item_rows;
  std::vector<BlockId> row_blocks;
  std::vector<Parents> parents;  // the finest first
};

}  // namespace transartm::recommend
