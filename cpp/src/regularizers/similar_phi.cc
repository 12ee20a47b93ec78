#include "transartm/regularizers/similar_phi.h"

#include <algorithm>

#include "regularizers/relatives.h"
#include "transartm/error.h"

namespace transartm {

// phi_vtk dR/dphi_vtk = n_vk q_vtk
PhiRegularizer::Term SimilarPhi::Prepare(const PhiContext& context) const {
  const Layout& layout = *context.model.layout;
  const std::vector<Block>& blocks = layout.vocabulary->blocks();
  std::map<std::string, std::vector<BlockId>> blocks_of;
  for (BlockId block = 0; block < blocks.size(); ++block) {
    blocks_of[blocks[block].modality].push_back(block);
  }

  Vocabulary vertices;
  std::vector<size_t> families(layout.vocabulary->size(), kNoFamily);
  std::vector<bool> has_siblings(blocks.size());
  for (const BlockId chosen : context.blocks) {
    const std::vector<BlockId>& siblings = blocks_of[blocks[chosen].modality];
    if (siblings.size() < 2 || has_siblings[chosen]) continue;
    const BlockId modality = vertices.AddBlock({"", blocks[chosen].modality});
    for (const BlockId block : siblings) {
      has_siblings[block] = true;
      const RowRange rows = layout.block_rows[block];
      for (auto row = static_cast<VertexId>(rows.begin); row < rows.end; ++row) {
        families[row] = vertices.Add(modality, layout.vocabulary->name(row));
      }
    }
  }
  if (vertices.size() == 0) {
    throw InvalidArgument(name() + " needs a modality that occurs in several transaction types, " +
                          "and a model without shared_phi");
  }
  return [term = TopicsOfRelatives(context, std::move(families), vertices.size()), has_siblings,
          stride = context.model.phi->stride()](BlockId block, RowRange rows, float* out) {
    if (has_siblings[block]) return term(block, rows, out);
    std::fill_n(out, rows.size() * stride, 0.f);
  };
}

}  // namespace transartm
