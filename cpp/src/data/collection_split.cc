#include <algorithm>
#include <cmath>

#include "base/draws.h"
#include "base/text.h"
#include "data/collection_copier.h"
#include "data/for_each_container.h"
#include "transartm/collection_tools.h"

namespace transartm {
namespace {

void Check(const Collection& data, const SplitOptions& options) {
  if (options.by == SplitBy::kLast) {
    if (options.last == 0) throw InvalidArgument("last must be at least 1");
    if (!data.ordered()) {
      throw InvalidArgument(
          "last needs the order of the transactions: read the collection with keep_order");
    }
  } else if (options.by == SplitBy::kVertices) {
    if (options.vertices.size() != data.vocabulary().size()) {
      throw InvalidArgument("vertices needs one mark for each vertex");
    }
  } else if (!(options.share > 0 && options.share < 1)) {
    throw InvalidArgument("share must be between 0 and 1, not " + FormatNumber(options.share));
  }
  if (!options.together.empty() && options.by != SplitBy::kTransactions) {
    throw InvalidArgument("together applies only to a split by transactions");
  }
  for (const std::string& name : options.together) {
    IndexOfName("together", "modality", name, data.vocabulary().Modalities());
  }
  if (options.containers && options.containers->size() != data.num_containers()) {
    throw InvalidArgument("containers needs one mark for each container");
  }
  if (options.by != SplitBy::kContainers) return;
  if (options.blocks.modalities || options.blocks.transaction_types || options.containers) {
    throw InvalidArgument(
        "modalities, transaction_types and containers apply only to a split within containers");
  }
  if (data.num_containers() < 2) {
    throw InvalidArgument("a split by containers needs at least 2 of them");
  }
}

// A hash of the edge's vertices in these modalities, if it has any, whatever their order and type.
std::optional<uint64_t> GroupOf(std::span<const VertexId> edge, const Vocabulary& vocabulary,
                                const std::vector<std::string>& modalities) {
  std::optional<uint64_t> hash;
  for (const VertexId v : edge) {
    const auto found =
        std::ranges::find(modalities, vocabulary.blocks()[vocabulary.block_of(v)].modality);
    if (found == modalities.end()) continue;
    hash = hash.value_or(0) + HashText(found - modalities.begin(), vocabulary.name(v));
  }
  return hash;
}

// Sets the weight that each edge of a container gives to the held-out part.
void HoldOut(const ContainerView& container, const SplitOptions& options, const Collection& data,
             const std::vector<bool>& blocks, std::vector<double>& held) {
  const Vocabulary& vocabulary = data.vocabulary();
  const uint64_t seed = Combine(Mix(options.seed), container.position);
  Draws draws(seed);
  size_t wanted = options.last;
  held.assign(container.last_edge - container.first_edge, 0);
  if (options.containers && !(*options.containers)[container.position]) return;
  for (size_t i = held.size(); i-- > 0;) {
    const size_t x = container.first_edge + i;
    const auto edge = container.batch.edge(x);
    if (std::ranges::none_of(edge, [&](VertexId v) { return blocks[vocabulary.block_of(v)]; })) {
      continue;
    }
    const double weight = container.batch.weights[x];
    if (options.by == SplitBy::kLast) {
      held[i] = weight;
      if (--wanted == 0) return;
    } else if (options.by == SplitBy::kVertices) {
      held[i] = weight * std::ranges::any_of(edge, [&](VertexId v) { return options.vertices[v]; });
    } else if (const auto group = GroupOf(edge, vocabulary, options.together)) {
      // Without the size, a second split of the kept part with the same seed would hold out
      // nothing.
      Draws of_group(Combine(Combine(seed, data.num_edges()), *group));
      held[i] = weight * (of_group.Uniform() < options.share);
    } else {
      // What is left of the weight after its whole units moves as one piece.
      const double units = options.by == SplitBy::kCounts ? std::floor(weight) : 0;
      held[i] = draws.Binomial(units, options.share);
      if (weight > units && draws.Uniform() < options.share) held[i] += weight - units;
    }
  }
}

}  // namespace

std::pair<Collection, Collection> Split(const Collection& data, const SplitOptions& options,
                                        Destination kept, Destination held_out,
                                        const Monitor& monitor) {
  Check(data, options);
  const std::vector<bool> blocks = options.blocks.Resolve(data.vocabulary());
  CollectionCopier first(std::move(kept), data.ordered());
  CollectionCopier second(std::move(held_out), data.ordered());
  first.ReadFrom(data.vocabulary());
  second.ReadFrom(data.vocabulary());

  if (options.by == SplitBy::kContainers) {
    const auto total = static_cast<double>(data.num_containers());
    double wanted = std::clamp(std::round(options.share * total), 1.0, total - 1);
    Draws draws(Mix(options.seed));
    ForEachContainer(data, monitor, [&](const ContainerView& container) {
      // Selection sampling: every set of the wanted size is equally likely.
      const bool chosen = draws.Uniform() < wanted / (total - container.position);
      wanted -= chosen;
      (chosen ? second : first).AddContainer(container);
    });
  } else {
    std::vector<double> held;
    ForEachContainer(data, monitor, [&](const ContainerView& container) {
      HoldOut(container, options, data, blocks, held);
      first.BeginContainer(container.id);
      second.BeginContainer(container.id);
      for (size_t i = 0; i < held.size(); ++i) {
        const size_t x = container.first_edge + i;
        first.AddEdge(container.batch.edge(x), container.batch.weights[x] - held[i]);
        second.AddEdge(container.batch.edge(x), held[i]);
      }
    });
  }
  return {first.Finish(data.metadata()), second.Finish(data.metadata())};
}

}  // namespace transartm
