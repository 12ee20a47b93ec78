#include "model/checks.h"

#include <algorithm>
#include <set>

#include "base/settings.h"
#include "transartm/limits.h"
#include "transartm/regularizers/sequence.h"
#include "transartm/scores/perplexity.h"

namespace transartm {
namespace {

void CheckCount(const std::string& name, size_t value, size_t low, size_t high) {
  RequireRange(name, static_cast<double>(value), static_cast<double>(low),
               static_cast<double>(high));
}

void CompleteTopics(ModelOptions& options) {
  if (!options.topic_names.empty()) options.num_topics = options.topic_names.size();
  CheckCount("num_topics", options.num_topics, 1, kMaxTopics);
  for (size_t t = options.topic_names.size(); t < options.num_topics; ++t) {
    options.topic_names.push_back("topic_" + std::to_string(t));
  }
  std::set<std::string_view> seen;
  for (const std::string& name : options.topic_names) {
    if (name.empty() || !IsUtf8(name) || !seen.insert(name).second) {
      throw InvalidArgument("topic_names must be distinct, not empty and UTF-8: see " +
                            Quote(name));
    }
  }
  for (const auto& [group, members] : options.topic_groups) {
    if (seen.contains(group) || members.empty()) {
      throw InvalidArgument("topic_groups: " + Quote(group) + " is empty or is a topic's name");
    }
    for (const std::string& member : members) {
      if (!seen.contains(member)) IndexOfName("topic_groups", "topic", member, options.topic_names);
    }
  }
}

void CompleteScores(ModelOptions& options) {
  std::set<std::string> names;
  for (const auto& score : options.scores) {
    if (!score) throw InvalidArgument("scores holds a null pointer");
    if (!names.insert(score->name()).second) {
      throw InvalidArgument("two scores are named " + Quote(score->name()) + "; give one a name");
    }
  }
  if (!names.contains(Perplexity::kKind)) {
    options.scores.insert(options.scores.begin(), std::make_shared<Perplexity>());
  }
}

template <typename Visit>
void ForEachScope(const ModelOptions& options, Visit visit) {
  for (const auto& item : options.regularizers) visit(item->options().scope, item->name());
  for (const auto& item : options.scores) visit(item->options().scope, item->name());
}

std::string BlockList(const Vocabulary& vocabulary) {
  std::vector<std::string> names;
  for (const auto& [type, modality] : vocabulary.blocks()) {
    names.push_back(type.empty() ? modality : type + "/" + modality);
  }
  return QuoteList(names);
}

std::vector<std::string> DeadTopics(const ModelState& state) {
  const Matrix& phi = *state.phi;
  std::vector<size_t> unseen(phi.columns());
  for (size_t t = 0; t < unseen.size(); ++t) unseen[t] = t;
  for (size_t row = 0; row < phi.rows() && !unseen.empty(); ++row) {
    std::erase_if(unseen, [&](size_t t) { return phi[row][t] > 0; });
  }
  const std::vector<double> sizes = state.TopicSizes();
  std::vector<std::string> names;
  for (size_t t = 0; t < sizes.size(); ++t) {
    if (sizes[t] == 0 || std::binary_search(unseen.begin(), unseen.end(), t)) {
      names.push_back(state.layout->topic_names[t]);
    }
  }
  return names;
}

}  // namespace

ModelOptions Completed(ModelOptions options) {
  CompleteTopics(options);
  CheckCount("num_threads", options.num_threads, 0, kMaxThreads);
  CheckCount("num_document_passes", options.num_document_passes, 1, 1'000'000);
  if (options.theta_tolerance) RequireRange("theta_tolerance", *options.theta_tolerance, 0, 2);
  for (const auto& [name, weight] : options.transaction_weights) {
    RequireRange("transaction_weights[" + Quote(name) + "]", weight, 0, kMaxTypeWeight);
  }
  for (const auto& [name, weight] : options.modality_weights) {
    RequireRange("modality_weights[" + Quote(name) + "]", weight, 0, kMaxTypeWeight);
  }
  for (const auto& regularizer : options.regularizers) {
    if (!regularizer) throw InvalidArgument("regularizers holds a null pointer");
  }
  CompleteScores(options);
  const Layout topics{.topic_names = options.topic_names, .topic_groups = options.topic_groups};
  ForEachScope(options,
               [&](const Scope& scope, const auto& name) { topics.TopicMask(scope, name); });
  return options;
}

void CheckNames(const ModelOptions& options, const Layout& layout) {
  const std::vector types(layout.transaction_types.begin(), layout.transaction_types.end());
  for (const auto& [name, weight] : options.transaction_weights) {
    IndexOfName("transaction_weights", "transaction type", name, types);
  }
  for (const auto& [name, weight] : options.modality_weights) {
    IndexOfName("modality_weights", "modality", name, layout.vocabulary->Modalities());
  }
  ForEachScope(options, [&](const Scope& scope, const auto& name) { layout.Blocks(scope, name); });
  for (const auto& regularizer : options.regularizers) {
    if (layout.shared_phi && dynamic_cast<const PhiRegularizer*>(regularizer.get()) &&
        !regularizer->options().scope.transaction_types.empty()) {
      throw InvalidArgument(regularizer->name() + ": with shared_phi all types have one Phi, so " +
                            "it cannot be limited to transaction_types");
    }
  }
}

void CheckModalityWeights(const ModelOptions& options, const Layout& layout) {
  for (const auto& [name, weight] : options.modality_weights) {
    if (weight != 1 && !layout.single_modalities.contains(name)) {
      throw InvalidArgument("modality_weights: " + Quote(name) + " occurs only in transactions " +
                            "of several vertices, where its weight would have no effect. Weigh " +
                            "their type with transaction_weights");
    }
  }
}

void CheckOrder(const ModelOptions& options, const Collection& data) {
  for (const auto& regularizer : options.regularizers) {
    if (!data.ordered() && dynamic_cast<const SequenceRegularizer*>(regularizer.get())) {
      throw InvalidArgument(regularizer->name() + " follows the order of transactions, so it " +
                            "needs a collection read with keep_order");
    }
  }
}

std::string NothingKnown(const Layout& layout, const Collection& data) {
  if (data.num_edges() == 0) return "the collection has no transactions";
  return "no vertex of the data is in the model's vocabulary. The model has the type/modality " +
         BlockList(*layout.vocabulary) + ", and the data " + BlockList(data.vocabulary());
}

void WarnOfEmptiedContainers(const Evaluation& evaluation, const Monitor& monitor) {
  if (evaluation.num_emptied_containers == 0) return;
  monitor.Warn("sparsing has emptied " + std::to_string(evaluation.num_emptied_containers) +
               " of " + std::to_string(evaluation.num_containers) +
               " containers, whose theta is all zeros, among them " +
               QuoteList(evaluation.emptied_ids));
}

void WarnAfterFit(const ModelState& state, const Evaluation& evaluation, const Monitor& monitor) {
  if (const std::vector<std::string> dead = DeadTopics(state); !dead.empty()) {
    monitor.Warn(std::to_string(dead.size()) + " of " + std::to_string(state.num_topics()) +
                 " topics are dead, with nothing left in them: " + QuoteList(dead, 50));
  }
  WarnOfEmptiedContainers(evaluation, monitor);
  if (const double share = evaluation.Total().UnknownShare(); share > 0) {
    monitor.Warn(FormatNumber(100 * share) + "% of the transactions hold vertices that the model " +
                 "does not know, which were left out. partial_fit learns new vertices");
  }
}

}  // namespace transartm
