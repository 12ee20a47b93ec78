#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/collection.h"
#include "transartm/monitor.h"

namespace transartm {

// Which vertices to keep. Every bound is inclusive.
struct FrequencyFilter {
  static constexpr double kUnbounded = std::numeric_limits<double>::infinity();

  double min_tf = 0, max_tf = kUnbounded;
  double min_df = 0, max_df = kUnbounded;
  double min_df_share = 0, max_df_share = 1;  // of the containers
  // Then keeps this many vertices of each modality, by largest tf and then by name.
  std::optional<size_t> max_size;
  // The modalities to filter; the others pass whole. Without a list, all are filtered.
  std::optional<std::vector<std::string>> apply_to;

  // Throws InvalidArgument for bounds that make no sense.
  void Validate() const;
};

struct CooccurrenceOptions {
  // Pairs each vertex with this many after it, which needs an ordered collection. Without a
  // window, all vertices of a container are paired.
  std::optional<size_t> window;
  // Rarer pairs are dropped once PPMI is known.
  double min_tf = 0;
  uint64_t min_df = 0;
};

// A sparse symmetric matrix over a dictionary's vertices. Each pair of different vertices of one
// modality stands once, with first < second, sorted by first and then second.
struct Cooccurrences {
  std::vector<VertexId> first, second;
  std::vector<float> tf;     // n_uv: over all meetings, the product of the two weights
  std::vector<uint32_t> df;  // the containers in which they meet
  // max(0, ln(n n_uv / (n_u n_v))), where n_u sums n_uv over v, and n sums n_u over the modality.
  std::vector<float> ppmi;
  // The same from containers: n_uv, n_u and n_v are df, and n is the number of containers.
  std::vector<float> ppmi_df;

  size_t size() const { return first.size(); }
  bool operator==(const Cooccurrences&) const = default;
};

// The frequencies of each (modality, vertex), pooled over transaction types. Immutable: copies
// are cheap and may be used from many threads.
class Dictionary {
 public:
  struct Entries {
    Vocabulary vocabulary;     // one block for each modality, with an empty type
    std::vector<double> tf;    // by vertex: the summed weight of its occurrences
    std::vector<uint64_t> df;  // by vertex: the containers that hold it
    uint64_t num_containers = 0;
    Metadata metadata;
  };

  // Throws InvalidArgument unless the parts fit together.
  explicit Dictionary(Entries entries, Cooccurrences cooccurrences = {});
  static Dictionary Gather(const Collection& data, const Monitor& monitor = {});

  const Entries& entries() const { return *entries_; }
  const Vocabulary& vocabulary() const { return entries_->vocabulary; }
  const Cooccurrences& cooccurrences() const { return *cooccurrences_; }
  size_t size() const { return vocabulary().size(); }
  // By vertex: tf divided by the sum over its modality.
  std::vector<double> Shares() const;

  std::optional<VertexId> Find(std::string_view modality, std::string_view name) const;
  // For each vertex of a collection or model, the same one in this dictionary.
  std::vector<std::optional<VertexId>> Match(const Vocabulary& other) const;

  // Both keep the order of the vertices, and the pairs among them.
  Dictionary Filter(const FrequencyFilter& filter) const;
  Dictionary Select(const std::vector<bool>& keep) const;

  // Counts in `data` the pairs of this dictionary's vertices. Each modality is a sequence of its
  // own, in which vertices that the dictionary lacks still take up their places.
  Dictionary WithCooccurrences(const Collection& data, const CooccurrenceOptions& options = {},
                               const Monitor& monitor = {}) const;

 private:
  std::shared_ptr<const Entries> entries_;
  std::shared_ptr<const Cooccurrences> cooccurrences_;
};

}  // namespace transartm
