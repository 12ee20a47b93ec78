#pragma once

#include <span>

#include "em/row_tasks.h"
#include "parallel/processor_pool.h"
#include "transartm/collection.h"
#include "transartm/model_state.h"
#include "transartm/options.h"

// Making states, and changing which vertices they hold.

namespace transartm {

// No vertices yet.
ModelState EmptyState(const ModelOptions& options);
// The rows of each block, for a vocabulary whose blocks are consecutive.
std::vector<RowRange> BlockRows(const Vocabulary& vocabulary);
void SetVocabulary(Layout& layout, std::shared_ptr<const Vocabulary> vocabulary);
// Blocks x columns.
Matrix ColumnSums(const Matrix& values, const Layout& layout);
// The same in double precision.
BlockSums ColumnSums(const Matrix& values, std::span<const RowRange> block_rows);

// Notes the data's types, shapes and metadata, but not its vertices.
Layout Acquainted(Layout layout, const Collection& data);
// Notes those, and appends each new vertex to its block.
Layout Extended(const Layout& layout, const Collection& data);
// The same for the vertices of another model. None is noted as unseen.
Layout Joined(const Layout& own, const Layout& other);

// Notes which of the layout's vertices have occurred neither in `data` nor for the `old` layout.
void NoteUnseen(const Layout& old, const Collection& data, Layout& layout);
// Takes every vertex for known, as a schedule that is not ours must.
ModelState WithAllSeen(ModelState state);

// `state` on a layout that extends its own. A new vertex starts with random counts that depend on
// the seed and its name alone, and add up to 1 for each topic over a new block. So does one
// that is seen for the first time, if its row has become zeros.
ModelState WithLayout(const ModelState& state, Layout layout, uint64_t seed, ProcessorPool& pool);

// As MasterModel::SetPhi.
ModelState WithBlock(const ModelState& state, const Block& block,
                     std::span<const std::string> vertices, const Matrix& phi,
                     const std::string& dtype);

}  // namespace transartm
