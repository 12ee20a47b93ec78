#include <algorithm>
#include <cmath>

#include "base/stop_check.h"
#include "base/text.h"
#include "transartm/texts.h"

namespace transartm {
namespace {

// How often the words and n-grams of one modality occur.
class PhraseCounts {
 public:
  PhraseCounts(const Collection& data, BlockId words, BlockId ngrams)
      : vocabulary_(data.vocabulary()),
        counts_(data.statistics().vertex_weights),
        blocks_{words, ngrams} {
    for (VertexId vertex = 0; vertex < vocabulary_.size(); ++vertex) {
      if (vocabulary_.block_of(vertex) == words) total_ += counts_[vertex];
    }
  }

  // The least NPMI = ln(p(uv) / (p(u) p(v))) / -ln p(uv) over the ways to cut the n-gram into
  // parts u and v. Stop words at the cut belong to neither part, and have no counts.
  double Cohesion(VertexId ngram) const {
    const std::string_view phrase = vocabulary_.name(ngram);
    const double joint = counts_[ngram] / total_;
    double least = 1;
    for (size_t cut = phrase.find(' '); cut != phrase.npos; cut = phrase.find(' ', cut + 1)) {
      const double left = Share(phrase.substr(0, cut));
      double right = 0;
      for (size_t at = cut; right == 0 && at != phrase.npos; at = phrase.find(' ', at + 1)) {
        right = Share(phrase.substr(at + 1));
      }
      if (left == 0 || right == 0) continue;
      least = std::min(least, std::log(joint / (left * right)) / -std::log(joint));
    }
    return least;
  }

 private:
  double Share(std::string_view phrase) const {
    for (const BlockId block : blocks_) {
      if (const auto vertex = vocabulary_.Find(block, phrase)) return counts_[*vertex] / total_;
    }
    return 0;
  }

  const Vocabulary& vocabulary_;
  const std::vector<double>& counts_;
  BlockId blocks_[2];
  double total_ = 0;
};

}  // namespace

WordsByModality FindCollocations(const Collection& data, const CollocationOptions& options,
                                 const Monitor& monitor) {
  if (!(options.threshold >= -1 && options.threshold <= 1)) {
    throw InvalidArgument("threshold must be from -1 to 1, not " + FormatNumber(options.threshold));
  }
  if (!(options.min_count >= 0)) {
    throw InvalidArgument("min_count must be at least 0, not " + FormatNumber(options.min_count));
  }
  StopCheck stop_check(monitor);
  const Vocabulary& vocabulary = data.vocabulary();
  WordsByModality found;
  for (BlockId words = 0; words < vocabulary.blocks().size(); ++words) {
    const std::string& modality = vocabulary.blocks()[words].modality;
    const auto ngrams = vocabulary.FindBlock({std::string(kDefaultType), NgramModality(modality)});
    if (!ngrams) continue;
    const PhraseCounts counts(data, words, *ngrams);
    for (VertexId vertex = 0; vertex < vocabulary.size(); ++vertex) {
      if (vocabulary.block_of(vertex) != *ngrams) continue;
      if (data.statistics().vertex_weights[vertex] < options.min_count) continue;
      stop_check();
      if (counts.Cohesion(vertex) >= options.threshold) {
        found[modality].emplace_back(vocabulary.name(vertex));
      }
    }
  }
  return found;
}

}  // namespace transartm
