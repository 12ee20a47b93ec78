#pragma once

#include <memory>
#include <vector>

#include "bigartm/document_scores.h"
#include "em/e_step.h"

namespace transartm::bigartm {

// The class of the tokens of a matrix that holds Theta.
inline constexpr std::string_view kDocumentsClass = "@documents_class";

// Whether BigARTM would take its path for transactions, which has one more inner pass.
bool HasTransactions(const Batch& batch, const Vocabulary& vocabulary);

// Runs E-steps over a corpus under BigARTM's conventions, scores them, and keeps their Theta.
class CorpusPass {
 public:
  // With reuse_theta, theta starts from what `master` holds. The other arguments must outlive this.
  CorpusPass(const Corpus& data, const Settings& settings, const Layout& layout,
             const VertexMap& vertices, const Master& master, bool keeps_theta,
             const Monitor& monitor);

  Evaluation Run(EStep& e_step, const ModelState& state, EStepRequest request, DocumentSums& sums);
  ThetaCache theta() const;

 private:
  // Null where there is nothing to start from.
  const Matrix* StartOf(size_t index, const Batch& batch);
  void Keep(const Window& window, size_t index);

  const Corpus& data_;
  const Settings& settings_;
  const std::vector<std::string>& topic_names_;
  DocumentScorer scorer_;
  bool keeps_theta_;
  std::map<std::string, std::shared_ptr<const DocumentTable>> earlier_;  // by batch id
  std::optional<TokenMatrix> earlier_by_title_;
  Matrix start_;
  std::vector<std::shared_ptr<const DocumentTable>> kept_;  // by batch
  std::shared_ptr<DocumentTable> open_;
};

// With the titles for tokens, after those of any `earlier` matrix of the same topics. Of equal
// titles the last counts.
TokenMatrix ByTitle(const DocumentTable& theta, const TokenMatrix* earlier);

}  // namespace transartm::bigartm
