#include "transartm/regularizers/similar_phi.h"

#include "regularizers/pooled_counts.h"
#include "regularizers/support.h"
#include "transartm/error.h"

namespace transartm {

// phi_vtk dR/dphi_vtk = q_vt
PhiRegularizer::Term SimilarPhi::Prepare(const PhiContext& context) const {
  const ModelState& model = context.model;
  const Vocabulary& vocabulary = *model.layout->vocabulary;
  std::map<std::string, std::vector<BlockId>> blocks_of;
  for (const BlockId block : context.blocks) blocks_of.try_emplace(vocabulary.blocks()[block].modality);
  for (BlockId block = 0; block < vocabulary.blocks().size(); ++block) {
    const auto modality = blocks_of.find(vocabulary.blocks()[block].modality);
    if (modality != blocks_of.end()) modality->second.push_back(block);
  }

  Vocabulary pooled_vertices;
  std::vector<size_t> groups(vocabulary.size(), kNoGroup);
  auto inverse_mass = std::make_shared<Matrix>(vocabulary.blocks().size(), model.num_topics());
  for (const auto& [modality, blocks] : blocks_of) {
    if (blocks.size() < 2) continue;
    const BlockId pool = pooled_vertices.AddBlock({"", modality});
    std::vector<float> mass(model.num_topics());
    for (const BlockId block : blocks) {
      AddScaled(model.topic_mass->data(block), 1, mass.size(), mass.data());
      const RowRange rows = model.layout->block_rows[block];
      for (auto row = static_cast<VertexId>(rows.begin); row < rows.end; ++row) {
        groups[row] = pooled_vertices.Add(pool, vocabulary.name(row));
      }
    }
    for (const BlockId block : blocks) {
      for (size_t t = 0; t < mass.size(); ++t) (*inverse_mass)[block][t] = Ratio(1, mass[t]);
    }
  }
  if (pooled_vertices.size() == 0) {
    throw InvalidArgument(name() + " needs a modality that occurs in several transaction types, " +
                          "and a model without shared_phi");
  }
  auto pooled = std::make_shared<Matrix>(PooledCounts(context, groups, pooled_vertices.size()));
  return RowByRow(context, [pooled, inverse_mass, groups = std::move(groups)](
                               BlockId block, size_t row, float* out) {
    if (groups[row] == kNoGroup) return;
    const float *counts = pooled->data(groups[row]), *scales = inverse_mass->data(block);
    for (size_t t = 0; t < pooled->columns(); ++t) out[t] = counts[t] * scales[t];
  });
}

}  // namespace transartm
