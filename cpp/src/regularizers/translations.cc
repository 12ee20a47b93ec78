#include "transartm/regularizers/translations.h"

#include <array>

#include "base/settings.h"
#include "regularizers/support.h"

namespace transartm {
namespace {

using Links = std::vector<VertexPairs::Pair>;

// Topics do not interact, so a task takes a run of them.
constexpr size_t kRun = Matrix::kRowMultiple;
using Run = std::array<float, kRun>;

// pi, and the expected counts n_ut p(v | u, t) that it gives, for a run of topics.
class Alignment {
 public:
  Alignment(const ModelState& model, const Links& links, size_t first_topic, size_t num_steps)
      : model_(model),
        links_(links),
        first_topic_(first_topic),
        values_(links.size()),
        sums_(model.phi->rows()) {
    for (size_t i = 0; i < links.size(); ++i) values_[i].fill(links[i].weight);
    Normalise(&VertexPairs::Pair::second);
    for (size_t step = 0; step < num_steps; ++step) {
      TurnIntoCounts();
      // A trace of the dictionary keeps pi a distribution where a topic has no counts.
      for (size_t i = 0; i < links.size(); ++i) {
        for (float& value : values_[i]) value += 1e-15f * links[i].weight;
      }
      Normalise(&VertexPairs::Pair::second);
    }
  }

  void TurnIntoCounts() {
    Multiply(*model_.phi, &VertexPairs::Pair::second);
    Normalise(&VertexPairs::Pair::first);
    Multiply(*model_.counts, &VertexPairs::Pair::first);
  }

  const Run& operator[](size_t link) const { return values_[link]; }

 private:
  using End = uint32_t VertexPairs::Pair::*;

  void Multiply(const Matrix& matrix, End end) {
    for (size_t i = 0; i < links_.size(); ++i) {
      const float* factors = matrix.data(links_[i].*end) + first_topic_;
      for (size_t j = 0; j < kRun; ++j) values_[i][j] *= factors[j];
    }
  }

  // Over the links that share this end.
  void Normalise(End end) {
    for (const auto& link : links_) sums_[link.*end].fill(1e-35f);
    for (size_t i = 0; i < links_.size(); ++i) {
      AddScaled(values_[i].data(), 1, kRun, sums_[links_[i].*end].data());
    }
    for (size_t i = 0; i < links_.size(); ++i) {
      const Run sums = sums_[links_[i].*end];
      for (size_t j = 0; j < kRun; ++j) values_[i][j] /= sums[j];
    }
  }

  const ModelState& model_;
  const Links& links_;
  size_t first_topic_;
  std::vector<Run> values_;  // by link
  std::vector<Run> sums_;    // by row of Phi
};

}  // namespace

Translations::Translations(RegularizerOptions options, VertexPairs pairs, size_t num_steps)
    : PhiRegularizer(kKind, std::move(options)), pairs_(std::move(pairs)), num_steps_(num_steps) {
  const std::vector<std::string>& languages = this->options().scope.modalities;
  if (languages.size() != 2 || languages[0] == languages[1]) {
    throw InvalidArgument(name() + ": set modalities to the two languages, in the order of pairs");
  }
  RequireRange(name() + ": num_steps", static_cast<double>(num_steps), 0, 100);
}

Translations::Translations(const Parameters& parameters)
    : Translations(RegularizerOptions::From(parameters), VertexPairs(parameters),
                   parameters.Count("num_steps", kSteps)) {}

void Translations::Describe(Parameters& parameters) const {
  pairs_.Describe(parameters);
  parameters.Set("num_steps", static_cast<double>(num_steps_));
}

Links Translations::LinksInto(const Layout& layout, BlockId block) const {
  const std::vector<std::string>& languages = options().scope.modalities;
  const auto& [type, modality] = layout.vocabulary->blocks()[block];
  const bool is_first = IndexOfName(name(), "language", modality, languages) == 0;
  // The other language of the same transaction type, or else its only block.
  const std::string& language = languages[is_first ? 1 : 0];
  const std::optional<BlockId> sibling = layout.vocabulary->FindBlock({type, language});
  const BlockId other = sibling ? *sibling : layout.OnlyBlock(language);
  if (!is_first) return pairs_.Find(*layout.vocabulary, other, block);
  Links links = pairs_.Find(*layout.vocabulary, block, other);
  for (auto& link : links) std::swap(link.first, link.second);
  return links;
}

// phi_vt dR/dphi_vt = sum_u n_ut norm_v(pi_uvt phi_vt)
PhiRegularizer::Term Translations::Prepare(const PhiContext& context) const {
  const ModelState& model = context.model;
  // Only the words that have a translation get a row of `sums`.
  std::vector<std::optional<uint32_t>> slots(model.phi->rows());
  uint32_t num_slots = 0;
  std::vector<Links> links_by_block;
  for (const BlockId block : context.blocks) {
    for (const auto& link : links_by_block.emplace_back(LinksInto(*model.layout, block))) {
      if (!slots[link.second]) slots[link.second] = num_slots++;
    }
  }
  if (num_slots == 0) {
    throw InvalidArgument(name() + ": the languages " + QuoteList(options().scope.modalities) +
                          ", in this order, have the words of no pair, such as " +
                          pairs_.Example());
  }
  auto sums = std::make_shared<Matrix>(num_slots, model.num_topics());
  const size_t num_runs = sums->stride() / kRun;
  context.parallel_for(links_by_block.size() * num_runs, [&](size_t task) {
    const Links& links = links_by_block[task / num_runs];
    const size_t first_topic = task % num_runs * kRun;
    Alignment alignment(model, links, first_topic, num_steps_);
    alignment.TurnIntoCounts();
    for (size_t i = 0; i < links.size(); ++i) {
      AddScaled(alignment[i].data(), 1, kRun, sums->data(*slots[links[i].second]) + first_topic);
    }
  });
  return RowByRow(context, [sums, slots = std::move(slots)](BlockId, size_t row, float* out) {
    if (slots[row]) std::copy_n(sums->data(*slots[row]), sums->stride(), out);
  });
}

TranslationProbabilities Translations::Probabilities(const ModelState& model, BlockId block) const {
  const Links links = LinksInto(*model.layout, block);
  TranslationProbabilities pi{.values = Matrix(links.size(), model.num_topics())};
  for (const auto& link : links) {
    pi.from.push_back(link.second);
    pi.to.push_back(link.first);
  }
  for (size_t first = 0; first < model.num_topics(); first += kRun) {
    const Alignment alignment(model, links, first, num_steps_);
    const size_t count = std::min(kRun, model.num_topics() - first);
    for (size_t i = 0; i < links.size(); ++i) {
      std::copy_n(alignment[i].data(), count, pi.values.data(i) + first);
    }
  }
  return pi;
}

}  // namespace transartm
