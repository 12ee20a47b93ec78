#include "recommend/fitted.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/text.h"
#include "transartm/error.h"

namespace transartm::recommend {
namespace {

void SetContexts(const Catalog& catalog, const std::vector<GivenVertex>& all_given,
                 const Monitor& monitor, std::vector<Query>& queries) {
  const RecommenderSettings& settings = catalog.settings;
  for (const GivenVertex& given : all_given) {
    if (given.modality == settings.time || std::ranges::count(settings.parents, given.modality)) {
      monitor.Warn("given: " + Quote(given.modality) + " is not used, as it is " +
                   (given.modality == settings.time ? "the time" : "fixed by the item"));
      continue;
    }
    if (settings.contexts.empty()) {
      throw InvalidArgument("given: " + Quote(given.modality) +
                            " is no context; the recommender's transactions have none");
    }
    const size_t slot = IndexOfName("given", "context", given.modality, settings.contexts);
    const std::vector<uint32_t> rows = FindGiven(
        given, queries.size(),
        [&](std::string_view name) { return catalog.Find(given.modality, name).row; }, monitor);
    for (size_t q = 0; q < queries.size(); ++q) {
      if (rows[q] == kNone) continue;
      queries[q].contexts.resize(settings.contexts.size(), kNone);
      queries[q].contexts[slot] = rows[q];
    }
  }
}

}  // namespace

Fitted::Fitted(Ledger all, Learnt what, ProcessorPool& pool)
    : ledger(std::move(all)),
      learnt(std::move(what)),
      catalog(ledger, learnt.settings),
      counts(catalog, ledger.edges.weights, pool),
      topics(catalog, learnt.starts, pool) {}

Inputs ShapeOfInputs(const Catalog& catalog, const Counts& counts, bool with_contexts) {
  Query query;
  if (with_contexts) query.contexts.resize(catalog.settings.contexts.size(), kNone);
  Inputs inputs = Evidence(catalog, counts).Gather(query, counts.popularity.data());
  for (simd::Column& column : inputs.columns) column.values = nullptr;
  return inputs;
}

Ranker::Ranker(const Catalog& catalog, const Counts& counts, const Topics& topics,
               ProcessorPool& pool)
    : catalog_(catalog), counts_(counts), topics_(topics), pool_(pool) {}

void Ranker::Run(std::span<const Query> queries, const std::function<void(const Scored&)>& use) {
  // The queries of one container come together, and share its theta.
  std::vector<size_t> order(queries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t q) { return queries[q].index; });
  std::vector<std::unique_ptr<Worker>> workers(pool_.size());
  topics_.panels.Score(
      queries.size(),
      [&](size_t i, size_t worker, float* theta) {
        if (!workers[worker]) {
          workers[worker].reset(new Worker{{catalog_, topics_, pool_}, {catalog_, counts_}});
        }
        workers[worker]->inference.Infer(queries[order[i]], theta);
      },
      [&](size_t i, size_t worker, const float* theta, float* scores) {
        use({order[i], theta, std::span(scores, catalog_.num_items()), workers[worker]->inference,
             workers[worker]->evidence});
      },
      pool_);
}

Recommendations AnswerQueries(const Fitted& fitted, std::vector<Query> queries,
                              const RecommendOptions& options, ProcessorPool& pool,
                              const Monitor& monitor) {
  const Catalog& catalog = fitted.catalog;
  const std::string& target = catalog.settings.target;
  SetContexts(catalog, options.given, monitor, queries);
  const auto candidates = FindCandidates(
      options, [&](std::string_view name) { return catalog.Find(target, name).item; }, monitor);

  std::vector<Answer> answers = RoomForAnswers(
      queries.size(), options.n, candidates ? candidates->size() : catalog.num_items());
  std::atomic<uint64_t> done = 0;
  const std::thread::id caller = std::this_thread::get_id();
  Ranker(catalog, fitted.counts, fitted.topics, pool).Run(queries, [&](const Ranker::Scored& each) {
    const Query& query = queries[each.position];
    float* scores = each.scores.data();
    float log_total = 0;
    if (!options.topics_only) {
      fitted.learnt.blends[!query.contexts.empty()].Score(each.evidence.Gather(query, scores),
                                                          PaddedItems(each.scores.size()), scores);
      log_total = simd::ActiveKernels().ranking.log_sum_exp(scores, each.scores.size());
    }
    if (options.exclude_seen) {
      for (const Event& event : query.events()) scores[event.item] = kExcluded;
    }
    Answer& answer = answers[each.position];
    answer.items = TopN(each.scores, options.n, candidates);
    if (!options.topics_only) {
      for (Weighted& item : answer.items) item.weight = std::exp(item.weight - log_total);
    }
    if (options.explain > 0) each.inference.Explain(query, each.theta, options.explain, answer);
    const uint64_t count = ++done;
    if (count % 64 == 0 && std::this_thread::get_id() == caller) {
      monitor.Report({"queries", count, queries.size()});
    }
  });
  return Collect(std::move(answers), target, [&](uint32_t item) { return catalog.name(item); });
}

}  // namespace transartm::recommend
