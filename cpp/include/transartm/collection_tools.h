#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "transartm/collection_builder.h"
#include "transartm/dictionary.h"
#include "transartm/monitor.h"

// Describing collections and making new ones from them. Each function holds one batch of its input
// at a time, keeps the order of containers, and throws InvalidArgument for a bad setting.
namespace transartm {

struct Summary {
  struct BlockSize {
    uint64_t vertices = 0;    // distinct ones that occur
    uint64_t edges = 0;       // that hold a vertex of the block
    uint64_t containers = 0;  // likewise
    double weight = 0;        // the summed weight of its vertices' occurrences
  };

  std::vector<BlockSize> blocks;  // by block id
  std::vector<double> lengths;    // by container: the summed weight of its transactions
  uint64_t longest_transaction = 0;
};

Summary Summarize(const Collection& data, const Monitor& monitor = {});

// Where a new collection goes. Its vocabulary holds only the vertices that are left in it.
struct Destination {
  std::unique_ptr<BatchSink> sink;  // memory, without one
  size_t batch_edges = BuildOptions().batch_edges;
};

// Some of a collection's modalities and transaction types. Without a list, all are chosen.
struct BlockChoice {
  std::optional<std::vector<std::string>> modalities;
  std::optional<std::vector<std::string>> transaction_types;

  // By block id. Throws for a name that the vocabulary lacks.
  std::vector<bool> Resolve(const Vocabulary& vocabulary) const;
};

// What to keep. A member that is left out keeps everything.
struct Selection {
  BlockChoice blocks;
  std::optional<Dictionary> dictionary;
  std::optional<std::vector<bool>> containers;  // by position
};

// A vertex that is not selected leaves its transaction, and the rest of that stays. A selected
// container stays even if nothing is left in it.
Collection Filter(const Collection& data, const Selection& selection, Destination destination = {},
                  const Monitor& monitor = {});

enum class SplitBy {
  // `share` of the containers, rounded, and at least one for each part.
  kContainers,
  // In the others both parts have every container.
  kCounts,        // each unit of a transaction's weight, with probability `share`
  kTransactions,  // each transaction with all its weight, with probability `share`
  kLast,          // the `last` transactions of each container of an ordered collection
  kVertices,      // the transactions that hold one of `vertices`, such as the latest weeks
};

struct SplitOptions {
  SplitBy by = SplitBy::kContainers;
  double share = 0.2;
  size_t last = 1;
  uint64_t seed = 0;
  // Within containers, only transactions with a vertex of these blocks are held out.
  BlockChoice blocks;
  // Within containers, only those marked here, by position, lose transactions.
  std::optional<std::vector<bool>> containers;
  // For kTransactions: those of a container with the same vertices in these modalities stay
  // together, such as a user's tags of one artist.
  std::vector<std::string> together;
  // For kVertices, by vertex id.
  std::vector<bool> vertices;
};

// Returns what is kept and what is held out. Batch sizes do not affect the draw.
std::pair<Collection, Collection> Split(const Collection& data, const SplitOptions& options,
                                        Destination kept = {}, Destination held_out = {},
                                        const Monitor& monitor = {});

// The containers of each part in turn, with vertices matched by name. Equal container ids stay
// apart. The result is ordered if every part is, and has the attributes on which all agree.
Collection Concatenate(std::span<const Collection> parts, Destination destination = {},
                       const Monitor& monitor = {});

}  // namespace transartm
