// The members of Master that fit it.

#include <optional>

#include "base/memory.h"
#include "bigartm/corpus_pass.h"
#include "bigartm/master_support.h"
#include "bigartm/parent_pass.h"
#include "bigartm/phi_scores.h"
#include "bigartm/states.h"
#include "bigartm/translation.h"
#include "em/schedule.h"
#include "model/checks.h"
#include "transartm/bigartm/matrix_steps.h"
#include "transartm/error.h"

namespace transartm::bigartm {
namespace {

class NoCheckpoints : public Checkpoints {
 public:
  Bookmark TakeStart() override { return {}; }
  bool Due() override { return false; }
  void Save(Bookmark) override {}
};

// While it lives the store alone holds Phi and the counters, so that their memory can be reused.
class Loan {
 public:
  Loan(Master& master, const Settings& settings, StateStore& store)
      : store_(store),
        phi_(master.matrices.at(settings.phi_name)),
        counts_(master.matrices[settings.counts_name] = phi_) {
    phi_.values = counts_.values = nullptr;
  }
  ~Loan() {
    phi_.values = store_.state()->phi;
    counts_.values = store_.state()->counts;
  }

 private:
  StateStore& store_;
  TokenMatrix &phi_, &counts_;
};

// A fit works on the tokens of the counters. One that Phi lacks starts with its document's topics.
TokenMatrix StartingPhi(const Master& master, const Settings& settings) {
  const TokenMatrix& phi = master.matrix(settings.phi_name);
  const auto counts = master.matrices.find(settings.counts_name);
  if (counts == master.matrices.end() || HaveSameTokens(phi, counts->second)) return phi;
  return Aligned(phi, counts->second.tokens, phi.topic_names, 1);
}

void Fit(Master& master, const Corpus& data, const Settings& settings, Schedule schedule,
         const Monitor& monitor) {
  RequireDistinctNames(settings);
  TokenMatrix phi = StartingPhi(master, settings);
  StateStore store;
  store.Publish(StateOf(phi, master.matrices.contains(settings.counts_name)
                                 ? master.matrix(settings.counts_name)
                                 : phi));
  const std::shared_ptr<const Layout> layout = store.state()->layout;
  const ModelOptions options = OptionsFor(settings, *layout, TypesOf(data), monitor);
  const VertexMap vertices(*layout, options, data.collection);
  RequireKnown(*layout, data.collection, vertices);
  RequireMemory(2.0 * Matrix::BytesFor(phi.values->rows(), phi.values->columns()), "fitting");

  ProcessorPool pool(settings.num_threads, monitor);
  const bool keeps_theta = settings.cache_theta || !settings.theta_name.empty();
  CorpusPass pass(data, settings, *layout, vertices, master, keeps_theta, monitor);
  const PhiScores phi_scores(master, settings, *layout, monitor);
  std::optional<ParentPass> parent;
  if (settings.parent) parent.emplace(settings, *layout, pool, monitor);
  const bool reuses_psi = parent && settings.reuse_theta && keeps_theta;
  std::shared_ptr<const Matrix> psi = ReusedPsi(master, settings);

  // An asynchronous update overlaps only the next E-step.
  std::vector<DocumentSums> of_step(2, DocumentSums(settings));
  DocumentSums of_pass(settings);
  schedule.run_e_step = [&](size_t step, EStep& e_step, const ModelState& state,
                            EStepRequest request) {
    DocumentSums& sums = of_step[step % 2] = DocumentSums(settings);
    if (request.parts.front().batch == 0) of_pass = sums;
    const Evaluation evaluation = pass.Run(e_step, state, request, sums);
    if (parent) {
      Matrix inferred = parent->Run(state, psi.get(), request.counters, &sums);
      if (reuses_psi) psi = std::make_shared<Matrix>(std::move(inferred));
    }
    of_pass += sums;
    return evaluation;
  };
  schedule.after_update = [&](size_t step) {
    ScoreValues values;
    of_step[step % 2].Report(settings, values);
    phi_scores.Measure(*store.state(), values);
    master.score_history.push_back(std::move(values));
  };
  schedule.step = [step = std::move(schedule.step)](size_t index) {
    Schedule::Step lenient = step(index);
    lenient.blend.may_empty = true;
    return lenient;
  };

  master.matrices[settings.phi_name] = std::move(phi);
  master.transaction_types.merge(TypesOf(data));
  {
    const Loan loan(master, settings, store);
    NoCheckpoints checkpoints;
    RunSchedule({options, data.collection, store, pool, monitor, checkpoints}, schedule);
  }
  if (schedule.num_steps == 0) return;
  master.document_scores.clear();
  of_pass.Report(settings, master.document_scores);
  if (!keeps_theta) master.theta_cache.clear();
  master.KeepTheta(pass.theta(), settings);
  master.psi = psi;
  WarnAfterFit(*store.state(), {}, monitor);
}

}  // namespace

void Master::FitOffline(const Corpus& data, const Settings& settings, const OfflineOptions& options,
                        const Monitor& monitor) {
  Fit(*this, data, settings, OfflineSchedule(options, data.collection.num_batches()), monitor);
}

void Master::FitOnline(const Corpus& data, const Settings& settings, const OnlineOptions& options,
                       const Monitor& monitor) {
  if (settings.parent) throw InvalidArgument("a model with a parent can only be fitted offline");
  Fit(*this, data, settings, OnlineSchedule(options, data.collection.num_batches(), 0), monitor);
}

}  // namespace transartm::bigartm
