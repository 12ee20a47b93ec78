#include "model/training_containers.h"

#include "base/hash.h"
#include "base/text.h"
#include "transartm/error.h"
#include "transartm/regularizer.h"

namespace transartm {
namespace {

// Of what the regularizer knows, whatever its coefficient.
uint64_t Fingerprint(const Regularizer& regularizer) {
  const Spec spec = regularizer.ToSpec();
  uint64_t hash = 0;
  for (const auto& [name, value] : spec.parameters.values()) {
    if (name == "tau" || name == "strength") continue;
    if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
      hash = HashText(
          hash, {reinterpret_cast<const char*>(numbers->data()), numbers->size() * sizeof(double)});
    } else {
      for (const std::string& text : std::get<1>(value)) hash = HashText(hash, text);
    }
  }
  return hash;
}

// The same however the collection is cut into batches or numbers its vertices.
uint64_t Fingerprint(const Collection& data) {
  const std::vector<uint64_t>& occurrences = data.statistics().vertex_occurrences;
  uint64_t hash = data.num_containers();
  for (VertexId vertex = 0; vertex < occurrences.size(); ++vertex) {
    hash += occurrences[vertex] * HashText(0, data.vocabulary().name(vertex));
  }
  return hash;
}

bool HoldsAny(const Collection& data, const ContainerIndex& containers) {
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const auto batch = data.LoadBatch(index);
    for (size_t d = 0; d < batch->num_containers(); ++d) {
      if (containers.contains(batch->container_ids[d])) return true;
    }
  }
  return false;
}

}  // namespace

bool IsNumberedByPosition(const Collection& data) {
  if (!data.metadata().container_name.empty()) return false;
  const auto batch = data.LoadBatch(0);
  for (size_t d = 0; d < batch->num_containers(); ++d) {
    if (batch->container_ids[d] != std::to_string(d)) return false;
  }
  return true;
}

void WarnIfNumberedAgain(const Collection& data, const Monitor& monitor) {
  if (data.num_containers() == 0 || !IsNumberedByPosition(data)) return;
  monitor.Warn(
      "these containers are numbered from 0, so they continue the earlier ones of those numbers. "
      "If they are new, give them ids");
}

void MatchTrainingContainers(const ModelOptions& options, const Collection& data, Layout& layout) {
  for (const auto& regularizer : options.regularizers) {
    const auto* theta = dynamic_cast<const ThetaRegularizer*>(regularizer.get());
    const ContainerIndex* containers = theta ? theta->training_containers() : nullptr;
    if (!containers) continue;
    const std::string key = "training_containers." + theta->name();
    const std::string knowledge = std::to_string(Fingerprint(*theta)) + " of ";
    const std::string note = knowledge + std::to_string(Fingerprint(data));
    const auto noted = layout.metadata->attributes.find(key);
    if (noted != layout.metadata->attributes.end() && noted->second.starts_with(knowledge)) {
      if (noted->second == note || !IsNumberedByPosition(data)) continue;
      throw InvalidArgument(theta->name() + " describes the containers of an earlier collection, " +
                            "and this one numbers its own from 0 too. Give the containers ids, " +
                            "or set a regularizer that describes the new ones");
    }
    if (!HoldsAny(data, *containers)) {
      throw InvalidArgument(theta->name() + ": the data has none of its containers, such as " +
                            Quote(containers->begin()->first));
    }
    auto metadata = std::make_shared<Metadata>(*layout.metadata);
    metadata->attributes[key] = note;
    layout.metadata = std::move(metadata);
  }
}

}  // namespace transartm
