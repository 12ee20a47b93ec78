#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/matrix.h"
#include "transartm/metadata.h"
#include "transartm/vocabulary.h"

namespace transartm {

// Entries of Phi and Theta below this are zero, and a word less likely than this is impossible.
inline constexpr float kSmallestProbability = 1e-16f;

struct RowRange {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
};

// Limits a regularizer or score. An empty list means all.
struct Scope {
  std::vector<std::string> topics;  // names of topics or of topic groups
  std::vector<std::string> modalities;
  std::vector<std::string> transaction_types;

  // A block that is shared between types belongs to each of them.
  bool Includes(const Block& block) const;
};

// What a model's rows and columns stand for. Lookups throw InvalidArgument for an unknown name,
// listing the near ones.
struct Layout {
  std::vector<std::string> topic_names;
  std::map<std::string, std::vector<std::string>> topic_groups;
  // A vertex id is a row of Phi, and the rows of a block are consecutive.
  std::shared_ptr<const Vocabulary> vocabulary = std::make_shared<Vocabulary>();
  std::vector<RowRange> block_rows;
  // By block, the positions within it of vertices that no fit has met, such as the empty columns of
  // a matrix of counts. They keep their rows, but count as unknown.
  std::map<BlockId, std::vector<uint32_t>> unseen;
  bool shared_phi = false;
  // Those seen in training, and the modalities among them that had one-vertex transactions.
  std::set<std::string> transaction_types;
  std::set<std::string> single_modalities;
  std::shared_ptr<const Metadata> metadata = std::make_shared<Metadata>();

  size_t num_topics() const { return topic_names.size(); }

  // The block that holds the vertices of this block of a collection, if there is one.
  std::optional<BlockId> BlockFor(const Block& block) const;
  // The only block that matches; an empty name matches any.
  BlockId OnlyBlock(std::string_view modality = {}, std::string_view transaction_type = {}) const;
  // `owner` starts the error messages.
  std::vector<BlockId> Blocks(const Scope& scope, std::string_view owner) const;
  // 1 for each topic in the scope and 0 for the rest, padded as a row of a Matrix is.
  std::vector<float> TopicMask(const Scope& scope, std::string_view owner) const;
  bool IsUnseen(VertexId row) const;
  // Such as "modality 'product' of type 'buy'".
  std::string Describe(BlockId block) const;
};

// Where a model's topics and counters come from.
struct Lineage {
  struct Counted {
    uint64_t fingerprint = 0;
    double forgetting = 0;  // when its fit ended
  };

  // Changes when a fit starts afresh, and with it the meaning of the topics.
  uint64_t origin = 0;
  // The sum of -ln decay over all updates. Counters keep exp(-growth) of their weight as it grows.
  double forgetting = 0;
  // The latest collections that were fitted, oldest first.
  std::vector<Counted> counted;
};

// A model between two updates. It never changes, so it may be kept and read from any thread.
struct ModelState {
  std::shared_ptr<const Layout> layout;
  // Vertices x topics. Within a block a column of Phi sums to 1, or to 0 if the topic is dead.
  std::shared_ptr<const Matrix> phi;
  // n_vtk, without what regularizers add.
  std::shared_ptr<const Matrix> counts;
  // Blocks x topics: the column sums of the counts.
  std::shared_ptr<const Matrix> topic_mass;
  // What Fit learnt to add to n_td, by topic, and to n_vtk, by block. Plain EM has neither.
  std::vector<float> theta_prior;
  std::vector<float> phi_prior;
  uint64_t num_updates = 0;
  uint64_t num_online_updates = 0;
  // The parameters that regularizers have learnt, by the regularizer's name.
  std::map<std::string, std::shared_ptr<const Matrix>> learnt;
  Lineage lineage;

  size_t num_topics() const { return layout->num_topics(); }
  // Each topic's share of all counts.
  std::vector<double> TopicSizes() const;
};

}  // namespace transartm
