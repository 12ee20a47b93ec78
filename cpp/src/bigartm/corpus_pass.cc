#include "bigartm/corpus_pass.h"

#include <algorithm>

#include "io/text_fields.h"
#include "transartm/error.h"

namespace transartm::bigartm {

bool HasTransactions(const Batch& batch, const Vocabulary& vocabulary) {
  const auto is_typed = [](const Block& block) { return block.type != kBigArtmDefaultType; };
  return !batch.edge_offsets.empty() ||
         (std::ranges::any_of(vocabulary.blocks(), is_typed) &&
          std::ranges::any_of(batch.vertices, [&](VertexId vertex) {
            return is_typed(vocabulary.blocks()[vocabulary.block_of(vertex)]);
          }));
}

CorpusPass::CorpusPass(const Corpus& data, const Settings& settings, const Layout& layout,
                       const VertexMap& vertices, const Master& master, bool keeps_theta,
                       const Monitor& monitor)
    : data_(data),
      settings_(settings),
      topic_names_(layout.topic_names),
      scorer_(settings, layout, data.collection, vertices, monitor),
      keeps_theta_(keeps_theta),
      kept_(data.batch_ids.size()) {
  if (!settings.reuse_theta) return;
  const auto named = master.matrices.find(settings.theta_name);
  if (named != master.matrices.end() && named->second.topic_names == topic_names_) {
    earlier_by_title_ = named->second;
  } else {
    earlier_ = {master.theta_cache.begin(), master.theta_cache.end()};
  }
}

Evaluation CorpusPass::Run(EStep& e_step, const ModelState& state, EStepRequest request,
                           DocumentSums& sums) {
  request.inner_passes = [&](size_t index, const Batch& batch) {
    const bool has_extra = HasTransactions(batch, data_.collection.vocabulary());
    return InnerPasses{StartOf(index, batch), 0, settings_.num_document_passes + has_extra};
  };
  size_t part = 0;
  request.on_window = [&](const Window& window) {
    while (data_.item_ids[request.parts[part].batch].empty()) ++part;
    const size_t index = request.parts[part].batch;
    scorer_.Add(window, data_.item_ids[index], sums);
    if (keeps_theta_) Keep(window, index);
    part += window.last == window.batch->num_containers();
  };
  return e_step.Run(state, request);
}

ThetaCache CorpusPass::theta() const {
  ThetaCache tables;
  for (size_t index = 0; index < kept_.size(); ++index) {
    if (kept_[index]) tables.emplace_back(data_.batch_ids[index], kept_[index]);
  }
  return tables;
}

const Matrix* CorpusPass::StartOf(size_t index, const Batch& batch) {
  if (!settings_.reuse_theta) return nullptr;
  if (kept_[index]) return &kept_[index]->values;
  if (earlier_by_title_) {
    start_ = Matrix(batch.num_containers(), topic_names_.size());
    for (size_t d = 0; d < start_.rows(); ++d) {
      if (const auto row = earlier_by_title_->tokens->vocabulary->Find(0, batch.container_ids[d])) {
        std::ranges::copy((*earlier_by_title_->values)[*row], start_.data(d));
      } else {
        std::ranges::fill(start_[d], 1.f / static_cast<float>(start_.columns()));
      }
    }
    return &start_;
  }
  const auto found = earlier_.find(data_.batch_ids[index]);
  const bool suits = found != earlier_.end() && found->second->columns == topic_names_ &&
                     found->second->titles == batch.container_ids;
  return suits ? &found->second->values : nullptr;
}

void CorpusPass::Keep(const Window& window, size_t index) {
  const Batch& batch = *window.batch;
  if (window.first == 0) {
    open_ = std::make_shared<DocumentTable>(
        DocumentTable{data_.item_ids[index], batch.container_ids, topic_names_,
                      Matrix(batch.num_containers(), topic_names_.size())});
  }
  std::copy_n(window.theta.data(), (window.last - window.first) * window.theta.stride(),
              open_->values.data(window.first));
  if (window.last == batch.num_containers()) kept_[index] = std::move(open_);
}

DocumentTable Joined(const ThetaCache& tables) {
  if (tables.empty()) return {};
  DocumentTable whole{.columns = tables[0].second->columns};
  for (const auto& [id, table] : tables) {
    if (table->columns != whole.columns) throw InvalidArgument("the tables have different topics");
    whole.ids.insert(whole.ids.end(), table->ids.begin(), table->ids.end());
  }
  whole.values = Matrix(whole.ids.size(), whole.columns.size());
  for (const auto& [id, table] : tables) {
    std::copy(table->values.data(), table->values.data(table->ids.size()),
              whole.values.data(whole.titles.size()));
    for (size_t d = 0; d < table->ids.size(); ++d) whole.titles.push_back(table->titles[d]);
  }
  return whole;
}

TokenMatrix ByTitle(const DocumentTable& theta, const TokenMatrix* earlier) {
  Vocabulary listed;
  const BlockId block = listed.AddBlock({"", std::string(kDocumentsClass)});
  std::vector<std::pair<VertexId, const float*>> rows;
  for (VertexId row = 0; earlier && row < earlier->values->rows(); ++row) {
    rows.emplace_back(listed.Add(block, earlier->tokens->vocabulary->name(row)),
                      earlier->values->data(row));
  }
  for (size_t d = 0; d < theta.titles.size(); ++d)
    rows.emplace_back(listed.Add(block, theta.titles[d]), theta.values.data(d));
  const auto values = std::make_shared<Matrix>(listed.size(), theta.columns.size());
  for (const auto& [row, source] : rows) std::copy_n(source, values->columns(), values->data(row));
  return {theta.columns, std::make_shared<Tokens>(listed), values};
}

}  // namespace transartm::bigartm
