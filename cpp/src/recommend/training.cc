#include "recommend/training.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/memory.h"
#include "recommend/roles.h"
#include "recommend/validation.h"
#include "transartm/ranking.h"

namespace transartm::recommend {
namespace {

constexpr size_t kFreshPasses = 20;
constexpr size_t kFurtherPasses = 3;
// In hundredths. The search starts with two neighbours, and walks on while that helps.
constexpr int kPowers[] = {44, 52, 60, 68, 76, 84, 92, 100};
constexpr size_t kFirstPower = 3;
constexpr double kAlwaysAffordableTopics = 128;
constexpr double kMostEdgesTimesTopics = 1e8;
// A Phi may have so many cells, or so many for each edge.
constexpr double kAlwaysAffordableCells = 5e7;
constexpr double kMostCellsPerEdge = 16;
constexpr size_t kPowerQueries = 600;
constexpr size_t kPowerRanks = 50;
constexpr size_t kMostQueries = 3000;
constexpr size_t kMostContextQueries = 8000;
// Queries times items, which keeps the validation of a huge catalogue short.
constexpr size_t kMostScores = 2'000'000'000;
constexpr size_t kFewestQueries = 500;

enum Stream : uint64_t { kSplit, kQuestions, kStarts, kSamples, kBlend };

// Half the root of the number of edges, in whole vectors, but fewer where that would take long, or
// where a huge catalogue of rare items would fill the memory.
size_t DefaultTopics(const Catalog& catalog) {
  const double edges = static_cast<double>(catalog.ledger.edges.num_edges());
  const double affordable = std::max(kAlwaysAffordableTopics, kMostEdgesTimesTopics / edges);
  const double cells = std::max(kAlwaysAffordableCells, kMostCellsPerEdge * edges);
  const double roomy = cells / static_cast<double>(catalog.num_rows());
  const auto topics =
      static_cast<size_t>(std::max(2.0, std::min({std::sqrt(edges) / 2, affordable, roomy})));
  return topics < Matrix::kRowMultiple ? topics : Matrix::StrideFor(topics);
}

class Trainer {
 public:
  Trainer(const Ledger& ledger, const RecommenderOptions& options, ProcessorPool& pool,
          const Monitor& monitor)
      : options_(options),
        pool_(pool),
        monitor_(monitor),
        learnt_{FindRoles(ledger, options)},
        catalog_(ledger, learnt_.settings) {
    learnt_.settings.num_topics = options.num_topics ? options.num_topics : DefaultTopics(catalog_);
    learnt_.settings.num_starts = options.num_starts;
    RequireMemory(
        static_cast<double>(Matrix::BytesFor(1, learnt_.settings.num_topics)) *
            static_cast<double>(ledger.size() + catalog_.num_rows() +
                                options.num_starts * (catalog_.num_rows() + catalog_.num_items())),
        "the recommender's topics");
  }

  Learnt Run() && {
    Validate();
    const Batch& edges = catalog_.ledger.edges;
    Histories all;
    all.Add(edges, edges.weights, catalog_.meanings, catalog_, Clock(catalog_, edges.weights),
            pool_);
    TemperedEm em = EmOn(all);
    for (auto& start : starts_) *start = em.Continued(std::move(*start), power(), kFurtherPasses);
    learnt_.starts.assign(starts_.begin(), starts_.end());
    return std::move(learnt_);
  }

 private:
  uint64_t Seed(Stream stream) const { return Combine(options_.seed, stream); }
  float power() const { return static_cast<float>(learnt_.settings.power); }

  TemperedEm EmOn(const Histories& histories) {
    return {catalog_, histories, learnt_.settings.num_topics, pool_, [this] {
              const uint64_t planned = options_.num_starts * (kFreshPasses + 2 * kFurtherPasses);
              ++passes_;
              monitor_.Report({"passes", passes_, std::max(planned, passes_)});
            }};
  }

  void Validate() {
    const Holdout holdout = HoldOut(catalog_, Seed(kSplit));
    const Counts kept(catalog_, holdout.weights, pool_);
    Examiner examiner(catalog_, holdout, kept, Seed(kQuestions));
    const bool by_contexts = learnt_.settings.validation == ValidationSplit::kContexts;
    const size_t affordable = std::max(kFewestQueries, kMostScores / catalog_.num_items());
    const Questions questions[2] = {
        examiner.Ask(false, std::min(affordable, kMostQueries), pool_),
        examiner.Ask(true,
                     std::min(affordable, by_contexts ? kMostContextQueries : kMostQueries / 3),
                     pool_)};
    FitStarts(kept, questions[by_contexts]);
    const Topics topics(catalog_, {starts_.begin(), starts_.end()}, pool_);
    for (const bool with_contexts : {false, true}) {
      const Blend start = Blend::Default(ShapeOfInputs(catalog_, kept, with_contexts));
      auto examples = Examples(kept, topics, questions[with_contexts], start);
      learnt_.blends[with_contexts] = LearnBlend(start, std::move(examples), Seed(kBlend), pool_);
    }
  }

  // The starts that try the powers are kept, and brought to the best.
  void FitStarts(const Counts& kept, const Questions& questions) {
    TemperedEm em = EmOn(kept.histories);
    const auto add_start = [&](float power) {
      const uint64_t seed = Combine(Seed(kStarts), starts_.size());
      starts_.push_back(std::make_shared<Start>(em.Fresh(power, seed, kFreshPasses)));
    };
    if (options_.power) {
      learnt_.settings.power = *options_.power;
    } else {
      const auto quality_at = [&](size_t step) {
        add_start(static_cast<float>(kPowers[step] / 100.0));
        return Quality(kept, starts_.back(), questions);
      };
      const double first = quality_at(kFirstPower), second = quality_at(kFirstPower + 1);
      const int direction = second > first ? 1 : -1;
      size_t best = kFirstPower + (second > first);
      for (double quality = std::max(first, second); best + direction < std::size(kPowers);) {
        const double next = quality_at(best + direction);
        if (next <= quality) break;
        quality = next;
        best += direction;
      }
      learnt_.settings.power = kPowers[best] / 100.0;
    }
    std::ranges::stable_sort(starts_, {},
                             [&](auto& start) { return std::abs(start->power - power()); });
    starts_.resize(std::min(starts_.size(), options_.num_starts));
    for (auto& start : starts_) {
      if (start->power != power())
        *start = em.Continued(std::move(*start), power(), kFurtherPasses);
    }
    while (starts_.size() < options_.num_starts) add_start(power());
  }

  // The NDCG of one start. Seen items take part if the question is which of them suit a context.
  double Quality(const Counts& kept, std::shared_ptr<const Start> start,
                 const Questions& questions) {
    const std::span queries =
        std::span(questions.queries).first(std::min(kPowerQueries, questions.queries.size()));
    double balance = 0;
    for (size_t q = 0; q < queries.size(); ++q) {
      const std::span<const Event> events = queries[q].events();
      const bool seen = std::ranges::count(events, questions.answers[q][0], &Event::item) > 0;
      balance += seen ? 1 : -1;
    }
    const bool with_seen = balance > 0 && !queries[0].contexts.empty();
    const Topics topics(catalog_, {std::move(start)}, pool_);
    std::vector<std::vector<uint32_t>> ranked(queries.size());
    Ranker(catalog_, kept, topics, pool_).Run(queries, [&](const Ranker::Scored& each) {
      if (!with_seen) {
        for (const Event& event : queries[each.position].events())
          each.scores[event.item] = kExcluded;
      }
      for (const Weighted& item : TopN(each.scores, kPowerRanks)) {
        ranked[each.position].push_back(item.id);
      }
    });
    RankingMeter meter({kPowerRanks});
    for (size_t q = 0; q < queries.size(); ++q) meter.Add(ranked[q], questions.answers[q]);
    return meter.Mean(RankingMetric::kNdcg, kPowerRanks).mean;
  }

  std::vector<Example> Examples(const Counts& kept, const Topics& topics,
                                const Questions& questions, const Blend& blend) {
    // An item that only hidden transactions have would teach that the least popular are wanted.
    std::vector<uint8_t> absent;
    for (const uint32_t row : catalog_.item_rows) {
      absent.push_back(kept.holders[row].empty() ? kAbsent : 0);
    }
    std::vector<Example> examples(questions.queries.size());
    Ranker(catalog_, kept, topics, pool_).Run(questions.queries, [&](const Ranker::Scored& each) {
      const Query& query = questions.queries[each.position];
      const Inputs& inputs = each.evidence.Gather(query, each.scores.data());
      std::vector<float> scores(PaddedItems(absent.size()));
      blend.Score(inputs, scores.size(), scores.data());
      std::vector<uint8_t> flags = absent;
      for (const Event& event : query.events()) flags[event.item] |= kSeen;
      for (const uint32_t item : questions.answers[each.position]) flags[item] |= kHidden;
      examples[each.position] = SampleExample(inputs, std::span(scores).first(flags.size()), flags,
                                              Combine(Seed(kSamples), each.position));
    });
    return examples;
  }

  const RecommenderOptions& options_;
  ProcessorPool& pool_;
  const Monitor& monitor_;
  Learnt learnt_;
  const Catalog catalog_;
  std::vector<std::shared_ptr<Start>> starts_;
  uint64_t passes_ = 0;
};

}  // namespace

Learnt Train(const Ledger& ledger, const RecommenderOptions& options, ProcessorPool& pool,
             const Monitor& monitor) {
  return Trainer(ledger, options, pool, monitor).Run();
}

}  // namespace transartm::recommend
