#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "em/vertex_map.h"
#include "em/window.h"
#include "transartm/bigartm/master.h"

namespace transartm::bigartm {

// What the scores of the settings have gathered from some documents.
class DocumentSums {
 public:
  struct Likelihood {
    double raw = 0, normalizer = 0, zeros = 0;
  };
  struct Sums {
    std::map<std::string, Likelihood> by_type;
    double zero_topics = 0, total_topics = 0;
    std::map<size_t, std::pair<int32_t, std::vector<float>>> snippet;  // by slot
  };

  explicit DocumentSums(const Settings& settings) : by_score(settings.scores.size()) {}

  DocumentSums& operator+=(const DocumentSums& other);
  void Report(const Settings& settings, ScoreValues& values) const;

  std::vector<Sums> by_score;
  double items = 0, batches = 0, weight = 0, weight_in_effect = 0;
  double wrong_labels = 0, predicted_labels = 0;
};

// Turns the windows of one collection into sums. The arguments must outlive it.
class DocumentScorer {
 public:
  DocumentScorer(const Settings& settings, const Layout& layout, const Collection& data,
                 const VertexMap& vertices, const Monitor& monitor);

  // `ids` are those of the window's batch.
  void Add(const Window& window, std::span<const int32_t> ids, DocumentSums& sums) const;

 private:
  struct Prepared {
    std::vector<size_t> topics;
    // By vertex: its class's weight if it counts and otherwise 0, and its value in the dictionary.
    std::vector<float> weights, values;
    std::vector<double> type_weights;
  };

  Prepared PreparePerplexity(const Part& part, const Layout& layout, const VertexMap& vertices,
                             const Monitor& monitor) const;
  void AddLikelihood(const Window& window, const Prepared& score, DocumentSums::Sums& sums) const;
  void AddItems(const Window& window, const Prepared& score, DocumentSums& sums) const;
  // The weight of an edge in the likelihood, without that of its type.
  static double WeightOf(const Batch& batch, size_t edge, const Prepared& score);
  size_t TypeOf(const Batch& batch, size_t edge) const {
    return types_.size() == 1 ? 0 : type_of_block_[vocabulary_.block_of(batch.edge(edge)[0])];
  }

  const Settings& settings_;
  const Vocabulary& vocabulary_;
  std::vector<std::string> types_;
  std::vector<size_t> type_of_block_;
  std::vector<Prepared> scores_;
};

}  // namespace transartm::bigartm
