#include "bigartm/translation.h"

#include <algorithm>
#include <cmath>

#include "base/settings.h"
#include "model/checks.h"
#include "transartm/regularizer.h"

namespace transartm::bigartm {
namespace {

// The term of another regularizer, times alpha_i for inner pass i and, with a power p, p n_td^p.
class Modulated : public ThetaRegularizer {
 public:
  explicit Modulated(Spec spec)
      : ThetaRegularizer(spec.kind, RegularizerOptions::From(spec.parameters)),
        alphas_(spec.parameters.Numbers("inner_pass_weights")),
        power_(static_cast<float>(spec.parameters.Number("power", 0))),
        starts_even_(spec.parameters.Flag("starts_even")) {
    RequireFinite(name() + ": alpha_iter", alphas_);
    RequireRange(name() + ": power_value", power_, 0, 16);
    // So that SelectTopics gives its plain term, and condemns no topic.
    spec.parameters.Set("tau", 0.0);
    inner_ = std::dynamic_pointer_cast<const ThetaRegularizer>(MakeRegularizer(spec));
  }

  Term Prepare(const BatchContext& context) const override {
    // BigARTM's topic selection takes all topics for equally large in its first pass.
    const Term even = [](const ContainerState& state, std::span<float> out) {
      std::ranges::transform(state.counts, out.begin(), std::negate());
    };
    const bool is_even = starts_even_ && context.model.num_updates == 0;
    return [this, term = is_even ? even : inner_->Prepare(context)](const ContainerState& state,
                                                                    std::span<float> out) {
      term(state, out);
      const auto alpha = static_cast<float>(
          alphas_.empty() ? 1 : alphas_[std::min(state.inner_pass, alphas_.size() - 1)]);
      for (size_t t = 0; t < out.size(); ++t) {
        out[t] *= power_ == 0 ? alpha : alpha * power_ * std::pow(state.counts[t], power_);
      }
    };
  }

 private:
  std::vector<double> alphas_;
  float power_;
  bool starts_even_;
  std::shared_ptr<const ThetaRegularizer> inner_;
};

// Each of these gives a regularizer of Phi what it needs to know of one class, and returns false if
// that leaves it nothing to act on.

bool SetValues(const TokenDictionary& dictionary, const Layout& layout, BlockId block,
               Parameters& parameters) {
  const Vocabulary& vocabulary = *layout.vocabulary;
  std::vector<std::string> tokens;
  std::vector<double> values;
  for (VertexId row = layout.block_rows[block].begin; row < layout.block_rows[block].end; ++row) {
    if (const auto token =
            dictionary.Find(vocabulary.blocks()[block].modality, vocabulary.name(row))) {
      tokens.emplace_back(vocabulary.name(row));
      values.push_back(dictionary.value[*token]);
    }
  }
  parameters.Set("vertex_weights.keys", std::move(tokens));
  parameters.Set("vertex_weights.values", values);
  return !values.empty();
}

bool SetPairs(const TokenDictionary& dictionary, const Layout& layout, BlockId block,
              Parameters& parameters) {
  const Vocabulary& own = dictionary.vocabulary;
  std::vector<bool> known(dictionary.size());
  for (VertexId token = 0; token < known.size(); ++token) {
    known[token] = dictionary.class_of(token) == layout.vocabulary->blocks()[block].modality &&
                   layout.vocabulary->Find(block, own.name(token));
  }
  std::vector<std::string> firsts, seconds;
  std::vector<double> weights;
  for (const auto& [first, second, value] : dictionary.pairs) {
    if (!known[first] || !known[second] || value == 0) continue;
    firsts.emplace_back(own.name(first));
    seconds.emplace_back(own.name(second));
    weights.push_back(value);
  }
  parameters.Set("pairs.first", std::move(firsts));
  parameters.Set("pairs.second", std::move(seconds));
  parameters.Set("pairs.weight", weights);
  return !weights.empty();
}

bool SetOrder(const Layout& layout, BlockId block, Parameters& parameters) {
  std::vector<std::string> order;
  for (VertexId row = layout.block_rows[block].begin; row < layout.block_rows[block].end; ++row) {
    order.emplace_back(layout.vocabulary->name(row));
  }
  parameters.Set("order", std::move(order));
  return true;
}

bool Specialise(const Part& part, const Layout& layout, BlockId block, Parameters& parameters) {
  if (part.spec.kind == "smooth_time") return SetOrder(layout, block, parameters);
  if (part.spec.kind == "biterms" || part.spec.kind == "improve_coherence") {
    return part.dictionary && SetPairs(*part.dictionary, layout, block, parameters);
  }
  return !part.dictionary || SetValues(*part.dictionary, layout, block, parameters);
}

// One for each class where it is a regularizer of Phi, since tokens are known by name alone.
std::vector<Spec> SpecsOf(const Part& part, const Layout& layout, const Monitor& monitor,
                          const Renaming* renaming) {
  Spec spec = part.spec;
  const std::vector<std::string> topics = Chosen(part, "topics", layout.topic_names, monitor);
  if (topics.empty()) return {};
  if (!spec.parameters.Strings("topics").empty()) spec.parameters.Set("topics", topics);
  if (!spec.parameters.values().contains("modalities")) return {spec};

  std::vector<Spec> specs;
  const auto classes = Chosen(part, "modalities", layout.vocabulary->Modalities(), monitor);
  for (const std::string& class_id : classes) {
    Spec own = spec;
    own.parameters.Set("modalities", renaming ? renaming->Modality(class_id) : class_id);
    if (Specialise(part, layout, *layout.BlockFor({"", class_id}), own.parameters))
      specs.push_back(std::move(own));
  }
  if (specs.empty() && !classes.empty()) {
    monitor.Warn(Quote(spec.parameters.String("name")) +
                 " has no effect: it needs a dictionary with " +
                 "the model's tokens, and with their co-occurrences if it works on pairs");
  }
  return specs;
}

std::shared_ptr<const Regularizer> Make(const Spec& spec, bool only_native,
                                        const Monitor& monitor) {
  if (spec.kind != "select_topics" && spec.kind != "seed_containers") return MakeRegularizer(spec);
  const bool is_plain = spec.parameters.Numbers("inner_pass_weights").empty() &&
                        spec.parameters.Number("power", 0) == 0;
  if (only_native && !is_plain) {
    monitor.Warn("the MasterModel has " + Quote(spec.parameters.String("name")) +
                 " without its alpha_iter and kl_function_info");
  }
  if (only_native || (is_plain && spec.kind == "seed_containers")) return MakeRegularizer(spec);
  return std::make_shared<Modulated>(spec);
}

}  // namespace

double ListedWeight(const std::map<std::string, double>& weights, const std::string& name) {
  const auto found = weights.find(name);
  return found != weights.end() ? found->second : weights.empty() ? 1 : 0;
}

std::vector<std::string> Chosen(const Part& part, const std::string& key,
                                const std::vector<std::string>& known, const Monitor& monitor) {
  const std::vector<std::string> listed = part.spec.parameters.Strings(key);
  if (listed.empty()) return known;
  std::set<std::string> wanted(listed.begin(), listed.end());
  std::vector<std::string> chosen;
  for (const std::string& name : known) {
    if (wanted.erase(name) > 0) chosen.push_back(name);
  }
  if (!wanted.empty()) {
    monitor.Warn(Quote(part.spec.parameters.String("name")) + " names " +
                 QuoteList(std::vector(wanted.begin(), wanted.end())) +
                 ", but the model has only " + QuoteList(known));
  }
  return chosen;
}

ModelOptions OptionsFor(const Settings& settings, const Layout& layout,
                        const std::set<std::string>& types, const Monitor& monitor,
                        const Renaming* renaming) {
  ModelOptions options{.topic_names = layout.topic_names,
                       .num_threads = settings.num_threads,
                       .shared_phi = true,
                       .num_document_passes = settings.num_document_passes};
  for (const std::string& name : layout.vocabulary->Modalities()) {
    options.modality_weights[renaming ? renaming->Modality(name) : name] =
        ListedWeight(settings.class_weights, name);
  }
  for (const std::string& name : types) {
    options.transaction_weights[renaming ? renaming->Type(name) : name] =
        ListedWeight(settings.type_weights, name);
  }
  for (const Part& part : settings.regularizers) {
    if (part.spec.kind == kHierarchySparsing) continue;
    for (const Spec& spec : SpecsOf(part, layout, monitor, renaming)) {
      options.regularizers.push_back(Make(spec, renaming != nullptr, monitor));
    }
  }
  options = Completed(std::move(options));
  options.scores.clear();
  return options;
}

}  // namespace transartm::bigartm
