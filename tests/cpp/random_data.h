#pragma once

#include <random>
#include <string>

#include "transartm/collection_builder.h"

namespace transartm {

// Words, triples and baskets of up to 40 products. Container 1 is long enough for threads to share.
inline Collection RandomHypergraph(uint32_t seed, size_t num_containers, size_t long_edges = 0) {
  std::mt19937 random(seed);
  CollectionBuilder builder({.batch_edges = 2000});
  const BlockId basket = builder.vocabulary().AddBlock({"basket", "product"});
  for (size_t d = 0; d < num_containers; ++d) {
    builder.BeginContainer(std::to_string(d));
    const auto name = [&](size_t spread) { return std::to_string(d % 4 * 50 + random() % spread); };
    for (size_t x = d == 1 && long_edges > 0 ? long_edges : random() % 40; x > 0; --x) {
      if (x % 8 == 0) {
        std::vector<VertexId> products(4 + random() % 37);
        for (VertexId& product : products) product = builder.vocabulary().Add(basket, name(80));
        builder.AddEdge(products);
      } else if (x % 2 == 0) {
        builder.AddWord(name(70), 1 + random() % 3);
      } else {
        builder.AddTransaction("buy",
                               {{"product", name(300)}, {"store", name(9)}, {"week", name(52)}});
      }
    }
  }
  return builder.Finish();
}

}  // namespace transartm
