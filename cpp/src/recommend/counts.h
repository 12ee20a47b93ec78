#pragma once

#include "recommend/histories.h"
#include "recommend/item_regression.h"
#include "transartm/matrix.h"

namespace transartm::recommend {

// The training histories, indexed for the questions that Evidence asks.
struct Counts {
  // Of the ledger's edges under these weights.
  Counts(const Catalog& catalog, std::span<const float> weights, ProcessorPool& pool);

  // What a container did in a context.
  struct Use {
    uint32_t container;
    uint32_t item;
  };

  Clock clock;
  Histories histories;
  // Rows by item, each summing to 1. The first is the share of an item among the containers' items;
  // the others count repeats, recent transactions, or recent first ones.
  Matrix popularity;
  // By row of Phi.
  Rows<uint32_t> holders;
  Rows<Use> uses;
  Rows<Weighted> context_items;        // the most used first, with their shares
  std::vector<float> context_lengths;  // the Euclidean length of each row above
  // By container: its distinct items, the latest last, and one over the root of its number of
  // traits.
  Rows<uint32_t> items;
  std::vector<float> inverse_lengths;
  ItemRegression regression;
};

}  // namespace transartm::recommend
