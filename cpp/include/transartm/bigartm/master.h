#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "transartm/bigartm/batches.h"
#include "transartm/bigartm/dictionary.h"
#include "transartm/bigartm/token_matrix.h"
#include "transartm/model.h"
#include "transartm/parameters.h"

// The engine under BigARTM's conventions, which docs/bigartm.md lists.

namespace transartm::bigartm {

// A regularizer or score, with the dictionary that gives it token values or pairs.
struct Part {
  Spec spec;
  std::shared_ptr<const TokenDictionary> dictionary;
};

struct Settings {
  std::string phi_name = "pwt";
  std::string counts_name = "nwt";
  // If not empty, a fit also keeps Theta as this matrix, with the titles for tokens.
  std::string theta_name;
  size_t num_threads = 0;
  size_t num_document_passes = 10;
  // If there are any, a name that is not listed weighs 0.
  std::map<std::string, double> class_weights, type_weights;
  // Our own kinds, and "hierarchy_sparsing". Names that the model lacks draw a warning.
  std::vector<Part> regularizers;
  // A kind is BigARTM's class without "Score", and parameters have the names of its arguments.
  std::vector<Part> scores;
  bool cache_theta = false;
  bool reuse_theta = false;
  // The counters of the level above. Each of its topics is one more document of an offline fit.
  std::optional<TokenMatrix> parent;
  double parent_weight = 1;
};

// A row for each document, or for each of their transactions.
struct DocumentTable {
  std::vector<int32_t> ids;
  StringTable titles;
  std::vector<std::string> columns;
  Matrix values;
};

// The fields of each score's message, by the score's name.
using ScoreValues = std::map<std::string, Parameters>;
// Theta by batch id.
using ThetaCache = std::vector<std::pair<std::string, std::shared_ptr<const DocumentTable>>>;

// Named matrices and what fits leave behind. Copies are cheap. Not thread-safe, and not to be read
// from a monitor's callbacks. A call that throws leaves the last whole update. A missing matrix
// throws NotFitted.
class Master {
 public:
  std::map<std::string, TokenMatrix> matrices;
  ThetaCache theta_cache;
  // Theta of the parent's topics, kept for reuse_theta.
  std::shared_ptr<const Matrix> psi;
  // Each update of Phi appends its scores.
  std::vector<ScoreValues> score_history;
  // Of the latest pass over documents.
  ScoreValues document_scores;
  // Those that fits have met.
  std::set<std::string> transaction_types;

  const TokenMatrix& matrix(const std::string& name) const;
  // In the matrices and the cached Theta that have these topics.
  void RenameTopics(const std::vector<std::string>& from, const std::vector<std::string>& to);
  // Adds to the cache, and to the matrix `theta_name`. What they had of other batches and titles
  // stays, unless it has other topics.
  void KeepTheta(const ThetaCache& theta, const Settings& settings);

  void FitOffline(const Corpus& data, const Settings& settings, const OfflineOptions& options,
                  const Monitor& monitor = {});
  // The step size counts updates from 1 in each call, so move tau0 to carry on.
  void FitOnline(const Corpus& data, const Settings& settings, const OnlineOptions& options,
                 const Monitor& monitor = {});
  // The E-step alone. It stores the counters as the matrix `counts_name` unless that is empty.
  ThetaCache Process(const Corpus& data, const Settings& settings, const std::string& counts_name,
                     bool keep_theta, const Monitor& monitor = {});
  // The sum of the terms of the regularizers of Phi.
  TokenMatrix Regularize(const Settings& settings, const Monitor& monitor = {}) const;

  // p(t|d,x) of each transaction.
  DocumentTable TransactionTopics(const Corpus& data, const Settings& settings,
                                  const Monitor& monitor = {}) const;
  // p(token|d) over a class, whose tokens in the documents are hidden from theta.
  DocumentTable Predict(const Corpus& data, const Settings& settings, const std::string& class_id,
                        const Monitor& monitor = {});
  // Theta of the parent's topics.
  DocumentTable Psi(const Settings& settings, const Monitor& monitor = {}) const;
  // Scores of Phi as it is now, and the latest ones of documents.
  ScoreValues Scores(const Settings& settings, const Monitor& monitor = {}) const;

  // The same model under our default names, sharing the matrices.
  MasterModel ToMasterModel(const Settings& settings, const Monitor& monitor = {}) const;
};

DocumentTable Joined(const ThetaCache& tables);

}  // namespace transartm::bigartm
