#include "recommend/catalog.h"

#include <algorithm>

#include "base/text.h"
#include "recommend/roles.h"
#include "transartm/error.h"

namespace transartm::recommend {
namespace {

Meaning TimeOf(const std::string& modality, std::string_view name) {
  const std::optional<double> time = ParseTime(name);
  if (!time) {
    throw InvalidArgument("time: the " + modality + " " + Quote(name) +
                          " is neither a number nor a date such as 2024-03-31");
  }
  return {.kind = Meaning::kTime, .time = *time};
}

bool IsTime(const Block& block, const RecommenderSettings& settings) {
  return !settings.time.empty() && block.modality == settings.time;
}

// An item that has had several parents keeps the last.
Catalog::Parents ParentsOf(const Catalog& catalog, const std::string& modality) {
  const Ledger& ledger = catalog.ledger;
  const auto block = ledger.vertices.FindBlock({catalog.settings.transaction_type, modality});
  std::vector<VertexId> vertices = catalog.item_vertices;
  for (size_t x = 0; x < ledger.edges.num_edges(); ++x) {
    const std::span<const VertexId> edge = ledger.edges.edge(x);
    const auto parent = std::ranges::find_if(
        edge, [&](VertexId v) { return ledger.vertices.block_of(v) == block; });
    if (parent == edge.end()) continue;
    for (const VertexId v : edge) {
      if (catalog.meanings[v].kind == Meaning::kItem) vertices[catalog.meanings[v].item] = *parent;
    }
  }
  Catalog::Parents parents;
  std::vector<uint32_t> numbers(ledger.vertices.size(), kNone);
  for (const VertexId v : vertices) {
    if (numbers[v] == kNone) numbers[v] = static_cast<uint32_t>(parents.size++);
    parents.of_item.push_back(numbers[v]);
  }
  return parents;
}

}  // namespace

Catalog::Catalog(const Ledger& ledger, const RecommenderSettings& settings)
    : ledger(ledger),
      settings(settings),
      num_contexts(std::min(settings.contexts.size(), kMostContexts)),
      meanings(ledger.vertices.size()) {
  const Vocabulary& vertices = ledger.vertices;
  for (VertexId v = 0; v < vertices.size(); ++v) {
    const Block& block = vertices.blocks()[vertices.block_of(v)];
    const size_t slot =
        std::ranges::find(settings.contexts, block.modality) - settings.contexts.begin();
    Meaning& meaning = meanings[v];
    if (IsTime(block, settings)) {
      meaning = TimeOf(block.modality, vertices.name(v));
      continue;
    }
    if (block.type != settings.transaction_type) {
      meaning.kind = Meaning::kOther;
    } else if (block.modality == settings.target) {
      meaning = {.kind = Meaning::kItem, .item = static_cast<uint32_t>(num_items())};
      item_vertices.push_back(v);
      item_rows.push_back(static_cast<uint32_t>(num_rows()));
    } else if (slot < settings.contexts.size()) {
      meaning = {Meaning::kContext, static_cast<uint32_t>(slot)};
    } else {
      continue;
    }
    meaning.row = static_cast<uint32_t>(num_rows());
    row_blocks.push_back(vertices.block_of(v));
  }
  for (VertexId v = 0; v < vertices.size(); ++v) {
    if (meanings[v].kind == Meaning::kOther &&
        vertices.blocks()[vertices.block_of(v)].modality == settings.target) {
      meanings[v].item = Find(settings.target, vertices.name(v)).item;
    }
  }
  for (const std::string& modality : settings.parents) {
    if (parents.size() < kMostParents) parents.push_back(ParentsOf(*this, modality));
  }
  std::ranges::stable_sort(parents, std::greater(), &Parents::size);
}

Meaning Catalog::Find(const std::string& modality, std::string_view name) const {
  const auto block = ledger.vertices.FindBlock({settings.transaction_type, modality});
  const auto vertex = block ? ledger.vertices.Find(*block, name) : std::nullopt;
  return vertex ? meanings[*vertex] : Meaning{};
}

std::vector<Meaning> Catalog::Translate(const Vocabulary& other) const {
  std::vector<std::optional<BlockId>> blocks;
  for (const Block& block : other.blocks()) blocks.push_back(ledger.vertices.FindBlock(block));
  std::vector<Meaning> translated(other.size());
  for (VertexId v = 0; v < other.size(); ++v) {
    const BlockId block = other.block_of(v);
    if (IsTime(other.blocks()[block], settings)) {
      translated[v] = TimeOf(settings.time, other.name(v));
    } else if (blocks[block]) {
      const std::optional<VertexId> known = ledger.vertices.Find(*blocks[block], other.name(v));
      if (known) translated[v] = meanings[*known];
    }
  }
  return translated;
}

}  // namespace transartm::recommend
