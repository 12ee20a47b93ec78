#include "transartm/dictionary.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.h"
#include "data/for_each_container.h"
#include "transartm/error.h"

namespace transartm {
namespace {

void Require(bool condition, const char* message) {
  if (!condition) throw InvalidArgument(std::string("in a dictionary, ") + message);
}

template <typename Number>
bool AreFrequencies(const std::vector<Number>& values, size_t size) {
  return values.size() == size &&
         std::ranges::all_of(values, [](Number x) { return x >= 0 && std::isfinite(x); });
}

void CheckPairs(const Cooccurrences& pairs, const Vocabulary& vocabulary) {
  const size_t size = pairs.size();
  Require(pairs.second.size() == size && pairs.df.size() == size &&
              AreFrequencies(pairs.tf, size) && AreFrequencies(pairs.ppmi, size) &&
              AreFrequencies(pairs.ppmi_df, size),
          "each pair needs all its values, finite and not negative");
  for (size_t i = 0; i < size; ++i) {
    const VertexId u = pairs.first[i], v = pairs.second[i];
    Require(u < v && v < vocabulary.size() && vocabulary.block_of(u) == vocabulary.block_of(v),
            "a pair must join two known vertices of one modality, the earlier one first");
    Require(i == 0 || std::tie(pairs.first[i - 1], pairs.second[i - 1]) < std::tie(u, v),
            "pairs must be sorted and distinct");
  }
}

// Returns the number, in `pooled`, of the vertex's modality and name.
VertexId Pool(const Vocabulary& source, VertexId vertex, Vocabulary& pooled) {
  const BlockId block = pooled.AddBlock({"", source.blocks()[source.block_of(vertex)].modality});
  return pooled.Add(block, source.name(vertex));
}

void CheckBounds(const std::string& name, double least, double most, double limit) {
  for (const auto& [side, bound] : {std::pair{"min_", least}, {"max_", most}}) {
    if (bound >= 0 && bound <= limit) continue;
    throw InvalidArgument(side + name + " must be " + (limit == 1 ? "from 0 to 1" : "at least 0") +
                          ", not " + FormatNumber(bound));
  }
  if (least > most) throw InvalidArgument("min_" + name + " is larger than max_" + name);
}

}  // namespace

void FrequencyFilter::Validate() const {
  CheckBounds("tf", min_tf, max_tf, kUnbounded);
  CheckBounds("df", min_df, max_df, kUnbounded);
  CheckBounds("df as a share", min_df_share, max_df_share, 1);
}

Dictionary::Dictionary(Entries entries, Cooccurrences cooccurrences) {
  const Vocabulary& vocabulary = entries.vocabulary;
  for (const Block& block : vocabulary.blocks()) Require(block.type.empty(), "blocks have no type");
  Require(AreFrequencies(entries.tf, vocabulary.size()) && entries.df.size() == vocabulary.size(),
          "each vertex needs a tf and a df, finite and not negative");
  CheckPairs(cooccurrences, vocabulary);
  entries_ = std::make_shared<Entries>(std::move(entries));
  cooccurrences_ = std::make_shared<Cooccurrences>(std::move(cooccurrences));
}

Dictionary Dictionary::Gather(const Collection& data, const Monitor& monitor) {
  Entries entries{.num_containers = data.num_containers(), .metadata = data.metadata()};
  StopCheck stop_check(monitor);
  std::vector<VertexId> entry_of(data.vocabulary().size());
  for (VertexId vertex = 0; vertex < entry_of.size(); ++vertex) {
    stop_check();
    entry_of[vertex] = Pool(data.vocabulary(), vertex, entries.vocabulary);
    entries.tf.resize(entries.vocabulary.size());
    entries.tf[entry_of[vertex]] += data.statistics().vertex_weights[vertex];
  }
  entries.df.resize(entries.tf.size());
  std::vector<size_t> counted_before(entries.df.size());  // a container's position
  ForEachContainer(data, monitor, [&](const ContainerView& container) {
    for (size_t x = container.first_edge; x < container.last_edge; ++x) {
      for (const VertexId vertex : container.batch.edge(x)) {
        const VertexId entry = entry_of[vertex];
        entries.df[entry] += counted_before[entry] <= container.position;
        counted_before[entry] = container.position + 1;
      }
    }
  });
  return Dictionary(std::move(entries));
}

std::vector<double> Dictionary::Shares() const {
  std::vector<double> shares = entries_->tf;
  std::vector<double> totals(vocabulary().blocks().size());
  for (VertexId v = 0; v < size(); ++v) totals[vocabulary().block_of(v)] += shares[v];
  for (VertexId v = 0; v < size(); ++v) {
    if (shares[v] > 0) shares[v] /= totals[vocabulary().block_of(v)];
  }
  return shares;
}

std::optional<VertexId> Dictionary::Find(std::string_view modality, std::string_view name) const {
  const auto block = vocabulary().FindBlock({"", std::string(modality)});
  return block ? vocabulary().Find(*block, name) : std::nullopt;
}

std::vector<std::optional<VertexId>> Dictionary::Match(const Vocabulary& other) const {
  std::vector<std::optional<VertexId>> matches(other.size());
  for (VertexId v = 0; v < other.size(); ++v) {
    matches[v] = Find(other.blocks()[other.block_of(v)].modality, other.name(v));
  }
  return matches;
}

Dictionary Dictionary::Filter(const FrequencyFilter& filter) const {
  filter.Validate();
  const std::vector<std::string> modalities = vocabulary().Modalities();  // in block order
  std::vector<bool> filtered(modalities.size(), !filter.apply_to);
  for (const std::string& name : filter.apply_to.value_or(std::vector<std::string>())) {
    filtered[IndexOfName("apply_to", "modality", name, modalities)] = true;
  }
  const std::vector<double>& tf = entries_->tf;
  std::vector<bool> keep(size());
  std::vector<std::vector<VertexId>> passed(modalities.size());
  for (VertexId v = 0; v < size(); ++v) {
    const auto df = static_cast<double>(entries_->df[v]);
    const double share = df / std::max<uint64_t>(entries_->num_containers, 1);
    if (!filtered[vocabulary().block_of(v)]) {
      keep[v] = true;
    } else if (tf[v] >= filter.min_tf && tf[v] <= filter.max_tf && df >= filter.min_df &&
               df <= filter.max_df && share >= filter.min_df_share &&
               share <= filter.max_df_share) {
      passed[vocabulary().block_of(v)].push_back(v);
    }
  }
  for (std::vector<VertexId>& vertices : passed) {
    if (filter.max_size && vertices.size() > *filter.max_size) {
      std::ranges::nth_element(vertices, vertices.begin() + *filter.max_size, {},
                               [&](VertexId v) { return std::pair(-tf[v], vocabulary().name(v)); });
      vertices.resize(*filter.max_size);
    }
    for (const VertexId v : vertices) keep[v] = true;
  }
  return Select(keep);
}

Dictionary Dictionary::Select(const std::vector<bool>& keep) const {
  if (keep.size() != size()) {
    throw InvalidArgument("the mask has " + std::to_string(keep.size()) +
                          " values, but the dictionary has " + std::to_string(size()) +
                          " vertices");
  }
  Entries kept{.num_containers = entries_->num_containers, .metadata = entries_->metadata};
  std::vector<VertexId> renumbered(size());
  for (VertexId v = 0; v < size(); ++v) {
    if (!keep[v]) continue;
    renumbered[v] = Pool(vocabulary(), v, kept.vocabulary);
    kept.tf.push_back(entries_->tf[v]);
    kept.df.push_back(entries_->df[v]);
  }
  const Cooccurrences& all = *cooccurrences_;
  Cooccurrences pairs;
  for (size_t i = 0; i < all.size(); ++i) {
    if (!keep[all.first[i]] || !keep[all.second[i]]) continue;
    pairs.first.push_back(renumbered[all.first[i]]);
    pairs.second.push_back(renumbered[all.second[i]]);
    pairs.tf.push_back(all.tf[i]);
    pairs.df.push_back(all.df[i]);
    pairs.ppmi.push_back(all.ppmi[i]);
    pairs.ppmi_df.push_back(all.ppmi_df[i]);
  }
  return Dictionary(std::move(kept), std::move(pairs));
}

}  // namespace transartm
