#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "transartm/collection_tools.h"
#include "transartm/matrix.h"

namespace transartm {

// The defaults are the sizes in I. Zharikov, "Multimodal Topic Models on Hypergraphs".
struct SimulationOptions {
  size_t num_topics = 50;
  size_t num_background_topics = 3;  // the last ones
  size_t num_containers = 5000;
  size_t num_classes = 5;
  size_t num_vertices = 1000;  // shared evenly among the modalities
  // For each type, the modality of each vertex beside the container. They are numbered from 0.
  std::vector<std::vector<size_t>> types = {{0},    {1},       {2},       {0, 1},   {0, 2},
                                            {1, 2}, {0, 1, 2}, {0, 0, 1}, {1, 2, 2}};
  size_t num_edges = 13'500'000;  // before equal ones are merged
  // The chance of each entry of Theta and Phi to be zeroed. No distribution is left empty.
  double sparsity = 0.65;
  // An entry is |N(0, 1)|, and a dominant one |N(dominance, 1)|.
  double dominance = 3;
  // The chance of a vertex to be dominant in a subject topic, drawn anew for each type.
  double dominant_share = 0.1;
  uint64_t seed = 0;
};

// Three views of the same edges.
enum class SimulatedLayout {
  kTransactions,
  kMultimodal,  // each vertex of an edge on its own, without the type
  kPlsa,        // the same, as words of one modality
};

// A random hypergraph topic model, and data drawn from it. Container d is of class d mod
// num_classes, and subject topic t is dominant in class t mod num_classes. The model does not
// depend on num_edges. Const members may be called from many threads.
class Simulation {
 public:
  // Throws InvalidArgument, naming the option, or OutOfMemory.
  explicit Simulation(SimulationOptions options, const Monitor& monitor = {});

  const SimulationOptions& options() const { return options_; }
  size_t class_of(size_t container) const { return container % options_.num_classes; }
  // Containers x topics.
  const Matrix& theta() const { return theta_; }
  // Vertices x topics, with the rows of vocabulary(). Types are named type_0 and so on, modalities
  // modality_0, and vertices and containers by their numbers.
  const Matrix& phi() const { return phi_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }

  // A container uses each type with probability 1/2 and at least one, and has between a half and
  // one and a half times the mean number of edges.
  Collection Draw(SimulatedLayout layout, Destination destination = {},
                  const Monitor& monitor = {}) const;

 private:
  void DrawTheta(const Monitor& monitor);
  void DrawPhi(const Monitor& monitor);

  SimulationOptions options_;
  Vocabulary vocabulary_;
  std::vector<std::vector<BlockId>> type_blocks_;  // shaped as options_.types
  std::vector<VertexId> block_starts_{0};
  Matrix theta_;
  Matrix phi_;
};

}  // namespace transartm
