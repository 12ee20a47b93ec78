#pragma once

#include <vector>

#include "recommend/counts.h"

namespace transartm::recommend {

// The ledger, parted into what a first fit sees and what it is then asked.
struct Holdout {
  // By edge: the weight that is kept, and whether some was hidden.
  std::vector<float> weights;
  std::vector<bool> hidden;
};

Holdout HoldOut(const Catalog& catalog, uint64_t seed);

struct Questions {
  std::vector<Query> queries;  // in random order
  Rows<uint32_t> answers;      // each query's hidden items; at least one
};

// Asks for the hidden items, of those that the kept transactions have too.
class Examiner {
 public:
  Examiner(const Catalog& catalog, const Holdout& holdout, const Counts& kept, uint64_t seed);

  // A query for each container or, `with_contexts`, for each of its contexts. A few have only the
  // end of their history, as new containers do. They refer to this examiner.
  Questions Ask(bool with_contexts, size_t most, ProcessorPool& pool);

 private:
  void Shorten(Query& query, size_t length, ProcessorPool& pool);

  const Catalog& catalog_;
  const Holdout& holdout_;
  const Counts& kept_;
  uint64_t seed_;
  Histories shortened_;
};

}  // namespace transartm::recommend
