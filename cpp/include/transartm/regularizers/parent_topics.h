#pragma once

#include "transartm/monitor.h"
#include "transartm/regularizer.h"

namespace transartm {

// The counts n_va of a parent model, row by row. Shares of a vertex below 1e-5 are left out.
struct ParentCounts {
  std::vector<std::string> topic_names;
  std::shared_ptr<const Vocabulary> vocabulary;
  // Vertex v has the entries [offsets[v], offsets[v + 1]).
  std::vector<size_t> offsets{0};
  std::vector<uint32_t> topics;
  std::vector<float> counts;

  static ParentCounts Of(const ModelState& parent);
  // As the parameters "parent.*".
  static ParentCounts From(const Parameters& parameters);
  void Describe(Parameters& parameters) const;
};

struct LinkOptions {
  // Drives each subtopic toward few parents: see ParentTopics.
  double sparsing = 0;
  // The EM passes that find Psi, from uniform, at each update.
  size_t passes = 10;
  // BigARTM's sparsing, which adds sparsing * psi_sa / sum_b psi_sb and never makes a zero.
  bool bigartm = false;
};

// How a level's topics s make up the topics a of the level above. Both are subtopics x parents.
struct TopicLinks {
  Matrix psi;     // p(s|a)
  Matrix shares;  // p(a|s)
};

// R = tau * sum_va n_va ln sum_s phi_vs psi_sa, which makes each parent topic a mixture of this
// model's topics (Chirkova and Vorontsov, Additive Regularization for Hierarchical Multimodal Topic
// Modeling, 2016). Psi is learnt too. Its counts n_sa gain sparsing * n_s * (p(a|s) - 1/A) for A
// parents, which cuts weak links but never the strongest of a subtopic or of a parent.
//
// With `strength` and gamma 0, the parent weighs that much beside the data.
class ParentTopics : public PhiRegularizer {
 public:
  static constexpr const char* kKind = "parent_topics";

  ParentTopics(RegularizerOptions options, ParentCounts parent, LinkOptions links = {});
  explicit ParentTopics(const Parameters& parameters);

  const std::vector<std::string>& parent_names() const { return parent_.topic_names; }
  TopicLinks Links(const ModelState& model, const Monitor& monitor = {}) const;
  Term Prepare(const PhiContext& context) const override;

 private:
  void Describe(Parameters& parameters) const override;

  ParentCounts parent_;
  LinkOptions links_;
};

}  // namespace transartm
