#pragma once

#include "transartm/scores/top_list_score.h"

namespace transartm {

// Means over the pairs of a list, where u comes before v and e = 1e-12 (Roeder, Both and Hinneburg,
// Exploring the Space of Topic Coherence Measures, 2015):
enum class CoherenceMeasure {
  kNpmi,   // ln((p_uv + e) / (p_u p_v)) / -ln(p_uv + e), from -1 to 1
  kUMass,  // ln((p_uv + e) / p_u), from ln e to 0
};

// What vertices co-occur in: a run of `size` consecutive vertices of their block, or with 0 a whole
// container. A shorter container is one run. Runs need an ordered collection.
struct CoherenceWindow {
  size_t size = 0;
  // Counts as gensim does: its sliding window forgets a vertex as soon as one occurrence of it
  // leaves, even if another is still inside.
  bool as_gensim = false;

  static CoherenceWindow From(const Parameters& parameters);
};

struct ListCoherence {
  // Over the pairs of vertices that the collection has. Without one, the measure's lowest value.
  std::vector<double> values;
  // The share of each list that the collection lacks.
  std::vector<double> missing_shares;
};

// The coherence of lists of vertices of one block, best first, in one pass over `data`. A
// probability is the share of windows that hold the vertices. If `data` lacks the block's type,
// every type with its modality serves.
ListCoherence MeasureCoherence(std::span<const std::vector<std::string>> lists, const Block& block,
                               const Collection& data, CoherenceMeasure measure,
                               CoherenceWindow window = {}, const Monitor& monitor = {});

// The coherence of each topic's best vertices in the scored collection, with the field
// "missing_share".
class Coherence : public TopListScore {
 public:
  Input input() const override { return Input::kCollection; }

 protected:
  Coherence(std::string kind, CoherenceMeasure measure, ScoreOptions options, TopListOptions top,
            CoherenceWindow window);

 private:
  TopicTable::Columns EvaluateTopics(const BlockContext& context) const override;
  void Describe(Parameters& parameters) const override;

  CoherenceMeasure measure_;
  CoherenceWindow window_;
};

class Npmi : public Coherence {
 public:
  static constexpr const char* kKind = "npmi";

  explicit Npmi(ScoreOptions options = {}, TopListOptions top = {}, CoherenceWindow window = {})
      : Coherence(kKind, CoherenceMeasure::kNpmi, std::move(options), top, window) {}
  explicit Npmi(const Parameters& parameters)
      : Npmi(ScoreOptions::From(parameters), TopListOptions::From(parameters),
             CoherenceWindow::From(parameters)) {}
};

class UMass : public Coherence {
 public:
  static constexpr const char* kKind = "umass";

  explicit UMass(ScoreOptions options = {}, TopListOptions top = {}, CoherenceWindow window = {})
      : Coherence(kKind, CoherenceMeasure::kUMass, std::move(options), top, window) {}
  explicit UMass(const Parameters& parameters)
      : UMass(ScoreOptions::From(parameters), TopListOptions::From(parameters),
              CoherenceWindow::From(parameters)) {}
};

}  // namespace transartm
