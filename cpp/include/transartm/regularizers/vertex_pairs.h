#pragma once

#include <string>
#include <vector>

#include "transartm/parameters.h"
#include "transartm/vocabulary.h"

namespace transartm {

// Weighted pairs of vertices by name: the edges of a graph, co-occurrences or translations.
class VertexPairs {
 public:
  struct Pair {
    uint32_t first;
    uint32_t second;
    float weight;
  };

  // Without weights each is 1. Throws InvalidArgument for no pairs, lists of different lengths or a
  // negative weight.
  VertexPairs(const std::vector<std::string>& first, const std::vector<std::string>& second,
              const std::vector<double>& weights = {});
  // Stored as the lists pairs.first, pairs.second and pairs.weight.
  explicit VertexPairs(const Parameters& parameters);
  void Describe(Parameters& parameters) const;

  // As ids, the pairs of positive weight whose two vertices are in these blocks.
  std::vector<Pair> Find(const Vocabulary& vocabulary, BlockId first, BlockId second) const;
  // One pair, for messages.
  std::string Example() const;

 private:
  Vocabulary names_;  // each once, so that it is looked up once
  std::vector<Pair> pairs_;
  std::vector<double> weights_;
};

}  // namespace transartm
