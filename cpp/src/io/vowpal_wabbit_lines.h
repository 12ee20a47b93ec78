#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "transartm/vocabulary.h"

namespace transartm {

// The syntax of Vowpal Wabbit lines, with BigARTM's transactions. Gathers what they hold, under
// vertex ids of its own, which stay the same after Clear.
class VowpalWabbitLines {
 public:
  struct Container {
    std::optional<std::string> title;
    uint64_t line = 0;
    size_t num_edges = 0;
  };
  struct Edge {
    double weight = 0;
    size_t num_vertices = 0;
  };
  // How a transaction type is written. Having both kinds suggests a forgotten "||".
  struct Shapes {
    bool has_joint = false;
    uint64_t unclosed_groups = 0;  // of several vertices, each then a transaction of its own
    uint64_t first_unclosed_line = 0;
  };

  // `bigartm` is as in ReadOptions.
  explicit VowpalWabbitLines(bool bigartm) : bigartm_(bigartm) {}

  // Throws InvalidArgument.
  void Add(std::string_view line, uint64_t number, const std::function<void()>& may_stop);
  void Clear();

  const Vocabulary& vocabulary() const { return vocabulary_; }
  const std::vector<Container>& containers() const { return containers_; }
  const std::vector<Edge>& edges() const { return edges_; }
  const std::vector<VertexId>& vertices() const { return vertices_; }
  const std::unordered_map<std::string, Shapes>& shapes() const { return shapes_; }

 private:
  void AddVertex(std::string_view field);
  void SetModality(std::string_view field);
  void SetType(std::string_view field);
  BlockId FindBlock();
  void CloseTransaction();
  // Vertices that are still open stay transactions of their own.
  void EndType();

  bool bigartm_;
  Vocabulary vocabulary_;
  std::vector<Container> containers_;
  // A vertex is first an edge of its own. "||" joins the open ones, from `first_open_` on.
  std::vector<Edge> edges_;
  size_t first_open_ = 0;
  std::vector<VertexId> vertices_;
  std::unordered_map<std::string, Shapes> shapes_;

  std::string type_;
  bool type_has_joint_ = false;
  // Transactions name the same few modalities over and over. These are as the lines spell them.
  using KnownBlocks = std::vector<std::pair<std::string, BlockId>>;
  std::unordered_map<std::string, KnownBlocks> blocks_by_type_;
  KnownBlocks* known_blocks_ = nullptr;  // those of `type_`, once needed
  std::string_view modality_;
  std::optional<BlockId> block_id_;
  double modality_weight_ = 1;
  std::string scratch_;
};

}  // namespace transartm
