#include "bigartm/parent_pass.h"

#include <algorithm>
#include <numeric>

#include "base/settings.h"
#include "bigartm/translation.h"
#include "io/text_fields.h"
#include "transartm/limits.h"

namespace transartm::bigartm {
namespace {

// Adds a row of a matrix to the counts of each container.
class GivenTerm : public ThetaRegularizer {
 public:
  explicit GivenTerm(Matrix term)
      : ThetaRegularizer(std::string(kHierarchySparsing), {.tau = {1}}), term_(std::move(term)) {}

  Term Prepare(const BatchContext&) const override {
    return [this](const ContainerState& state, std::span<float> out) {
      std::ranges::copy(term_[state.container], out.begin());
    };
  }

 private:
  Matrix term_;
};

Collection TopicsAsDocuments(const TokenMatrix& parent) {
  const Vocabulary& tokens = *parent.tokens->vocabulary;
  const auto vocabulary = std::make_shared<Vocabulary>();
  for (const Block& block : tokens.blocks())
    vocabulary->AddBlock({std::string(kBigArtmDefaultType), block.modality});
  for (VertexId row = 0; row < tokens.size(); ++row)
    vocabulary->Add(tokens.block_of(row), tokens.name(row));
  const auto batch = std::make_shared<Batch>();
  for (size_t a = 0; a < parent.topic_names.size(); ++a) {
    for (const VertexId row : parent.tokens->order) {
      if ((*parent.values)[row][a] < kSmallestProbability) continue;
      batch->vertices.push_back(row);
      batch->weights.push_back((*parent.values)[row][a]);
    }
    batch->container_ids.push_back(parent.topic_names[a]);
    batch->container_offsets.push_back(static_cast<uint32_t>(batch->num_edges()));
  }
  return Collection::FromBatches(vocabulary, {batch}, {}, true);
}

}  // namespace

// The pass over the data warns of the settings, so this one is quiet.
ParentPass::ParentPass(const Settings& settings, const Layout& layout, ProcessorPool& pool,
                       const Monitor& monitor)
    : settings_(settings),
      documents_(TopicsAsDocuments(*settings.parent)),
      options_(OptionsFor(settings, layout, {std::string(kBigArtmDefaultType)}, {})),
      e_step_(options_, layout, documents_, pool),
      scorer_(settings, layout, documents_, e_step_.vertices(), {}) {
  RequireRange("the parent's weight", settings.parent_weight, 0, kMaxTypeWeight);
  if (!e_step_.vertices().any_known())
    throw InvalidArgument("the model shares no token with its parent");
  for (const Part& part : settings.regularizers) {
    if (part.spec.kind != kHierarchySparsing) continue;
    const size_t given = part.spec.parameters.Numbers("parent_topic_proportion").size();
    if (given != 0 && given != documents_.num_containers()) {
      throw InvalidArgument("parent_topic_proportion needs a value for each of the " +
                            std::to_string(documents_.num_containers()) + " parent topics");
    }
    const std::vector<std::string> topics = Chosen(part, "topics", layout.topic_names, monitor);
    if (!topics.empty())
      sparsing_.emplace_back(&part.spec.parameters, layout.TopicMask({.topics = topics}, {}));
  }
}

// Sparsing ties the documents together, so they then take each inner pass in step.
Matrix ParentPass::Run(const ModelState& state, const Matrix* start, Matrix* counters,
                       DocumentSums* sums) {
  const size_t passes = settings_.num_document_passes;
  if (sparsing_.empty()) return Infer(state, {start, 0, passes}, counters, sums);
  const auto regularizers = options_.regularizers;
  Matrix psi;
  for (size_t pass = 0; pass < passes; ++pass) {
    const InnerPasses one{pass == 0 ? start : &psi, pass, pass + 1};
    options_.regularizers.clear();
    Matrix term = SparsingTerm(Infer(state, one, nullptr, nullptr), pass);
    options_.regularizers = regularizers;
    options_.regularizers.push_back(std::make_shared<GivenTerm>(std::move(term)));
    const bool is_last = pass + 1 == passes;
    psi = Infer(state, one, is_last ? counters : nullptr, is_last ? sums : nullptr);
  }
  options_.regularizers = regularizers;
  return psi;
}

Matrix ParentPass::Infer(const ModelState& state, InnerPasses passes, Matrix* counters,
                         DocumentSums* sums) {
  Matrix psi(documents_.num_containers(), state.num_topics());
  std::vector<int32_t> ids(psi.rows());
  std::iota(ids.begin(), ids.end(), 0);
  EStepRequest request{.parts = WholeBatches(0, 1),
                       .counters = counters,
                       .batch_weights = {&settings_.parent_weight, 1}};
  request.inner_passes = [&](size_t, const Batch&) { return passes; };
  request.on_window = [&](const Window& window) {
    std::copy_n(window.theta.data(), (window.last - window.first) * psi.stride(),
                psi.data(window.first));
    if (sums) scorer_.Add(window, ids, *sums);
  };
  e_step_.Run(state, request);
  return psi;
}

// tau alpha_i (psi_ta p_a / sum_b psi_tb p_b - 1/A), where BigARTM divides 1/A as integers.
Matrix ParentPass::SparsingTerm(const Matrix& psi, size_t pass) const {
  Matrix term(psi.rows(), psi.columns());
  for (const auto& [settings, mask] : sparsing_) {
    const std::vector<double> alphas = settings->Numbers("inner_pass_weights");
    const double scale = settings->Number("tau", 1) * (pass < alphas.size() ? alphas[pass] : 1);
    std::vector<double> proportions = settings->Numbers("parent_topic_proportion");
    proportions.resize(psi.rows(), 1);
    for (size_t t = 0; t < psi.columns(); ++t) {
      double total = 0;
      for (size_t a = 0; a < psi.rows(); ++a) total += psi[a][t] * proportions[a];
      for (size_t a = 0; a < psi.rows() && total > 0; ++a) {
        const double share = psi[a][t] * proportions[a] / total;
        term[a][t] += static_cast<float>(mask[t] * scale * (share - (psi.rows() == 1)));
      }
    }
  }
  return term;
}

}  // namespace transartm::bigartm
